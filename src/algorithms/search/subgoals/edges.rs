//! The edges between subgoals, and how an edge is unpacked into a path of cells.
//!
//! An edge is either direct or a *shortcut*, which stands for two edges that meet at a middle cell.

use crate::algorithms::grid::{Cell, Grid};

/// The index of a subgoal.
pub type NodeId = u32;

/// An edge to the node `to`.
#[derive(Clone, Copy)]
pub struct Edge {
    pub cost: u64,
    pub to: NodeId,
    pub path: EdgePath,
}

impl Edge {
    /// The edge of cost 0 from `node` to itself.
    pub fn to_itself(node: NodeId) -> Self {
        Self { cost: 0, to: node, path: EdgePath::DIRECT }
    }
}

/// The path that an edge stands for: an index into [`Shortcuts`], or [`DIRECT`](Self::DIRECT). The same value
/// serves both directions, and does not store the path's ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct EdgePath(u32);

impl EdgePath {
    /// The path between two cells that are [directly walkable](is_directly_walkable).
    pub const DIRECT: Self = Self(u32::MAX);
}

/// Two paths that meet at `middle`. The first half leads to the end that comes first in row order.
struct Shortcut {
    middle: Cell,
    halves: [EdgePath; 2],
}

/// The table of all paths that are not direct.
#[derive(Default)]
pub struct Shortcuts(Vec<Shortcut>);

impl Shortcuts {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// Joins two paths into one. `cells` holds the start, the middle and the end, and `halves` holds the
    /// paths between them.
    pub fn join(&mut self, grid: &Grid, cells: [Cell; 3], halves: [EdgePath; 2]) -> EdgePath {
        let [from, middle, to] = cells;
        if halves == [EdgePath::DIRECT; 2] && is_directly_walkable(grid, from, to) {
            return EdgePath::DIRECT;
        }
        self.0.push(Shortcut { middle, halves: in_order(from, to, halves) });
        EdgePath(self.0.len() as u32 - 1)
    }

    /// Appends the path `edge_path` to `builder`. That path leads from the current end of `builder` to the
    /// cell `to`.
    pub fn unpack(&self, mut edge_path: EdgePath, to: Cell, builder: &mut PathBuilder) {
        while edge_path != EdgePath::DIRECT {
            let shortcut = &self.0[edge_path.0 as usize];
            let [first, second] = in_order(builder.end, to, shortcut.halves);
            self.unpack(first, shortcut.middle, builder);
            edge_path = second;
        }
        builder.extend_to(to);
    }
}

/// Converts between the order of travel from `from` to `to` and the order in which a [`Shortcut`] stores its
/// halves.
fn in_order(from: Cell, to: Cell, [first, second]: [EdgePath; 2]) -> [EdgePath; 2] {
    if from.to_bits() < to.to_bits() { [first, second] } else { [second, first] }
}

/// Whether two shortest paths between `a` and `b` are both clear: the one with all its diagonal steps first,
/// and the one with all of them last.
pub fn is_directly_walkable(grid: &Grid, a: Cell, b: Cell) -> bool {
    [a.diagonal_first_bend(b), b.diagonal_first_bend(a)]
        .into_iter()
        .all(|bend| grid.is_clear(a, bend) && grid.is_clear(bend, b))
}

/// Builds a path as a list of its turning points.
pub struct PathBuilder {
    turns: Vec<Cell>,
    end: Cell,
    heading: (i32, i32),
}

impl PathBuilder {
    pub fn starting_at(start: Cell) -> Self {
        Self { turns: Vec::with_capacity(32), end: start, heading: (0, 0) }
    }

    /// Extends the path to a cell that is [directly walkable](is_directly_walkable) from its end. Keeps the
    /// current heading first if it can, which saves a turn.
    pub fn extend_to(&mut self, to: Cell) {
        let diagonal_first = self.heading == self.end.heading(to);
        self.line_to(if diagonal_first {
            self.end.diagonal_first_bend(to)
        } else {
            to.diagonal_first_bend(self.end)
        });
        self.line_to(to);
    }

    fn line_to(&mut self, to: Cell) {
        let heading = self.end.heading(to);
        if to != self.end && heading != self.heading {
            self.turns.push(self.end);
            self.heading = heading;
        }
        self.end = to;
    }

    pub fn into_path(mut self) -> Vec<Cell> {
        self.turns.push(self.end);
        self.turns
    }
}
