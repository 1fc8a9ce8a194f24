//! Jump point search (Harabor and Grastien 2011), with the block-based scans and the pruning of their 2014
//! paper.
//!
//! The search follows the same [canonical](super::canonical) paths as A*, but does not put every cell on the
//! open list. It jumps along rows, columns and diagonals, and stops only at a *jump point*: a cell where a
//! wall creates a forced neighbour. Nothing is precomputed except the bit grids.

use super::canonical::{Successors, natural};
use super::cost::{self, DIAGONAL, STRAIGHT};
use super::labels::Label;
use super::{Found, Heuristic, Searcher};
use crate::algorithms::grid::{BitGrid, Cell, Corners, Direction};

impl Searcher<'_> {
    /// Finds a shortest path with jump point search, usually with far fewer expansions than A*. Jumping needs
    /// 8 moves and no costs, so on other grids this method runs A*.
    pub fn jps(&mut self, start: Cell, goal: Cell) -> Found {
        match &mut self.terrain {
            Some(terrain) => terrain.astar(start, goal, Heuristic::Octile),
            None => self.jump_search::<false>(start, goal, u64::MAX),
        }
    }

    /// Finds a shortest 8-move path, if one exists that is no longer than `max_length`. Ignores the map's
    /// costs.
    pub(crate) fn jps_within(&mut self, start: Cell, goal: Cell, max_length: f64) -> Found {
        self.jump_search::<true>(start, goal, (max_length * STRAIGHT as f64) as u64)
    }

    fn jump_search<const BOUNDED: bool>(&mut self, start: Cell, goal: Cell, max_cost: u64) -> Found {
        if !self.begin(start, goal) {
            return Found::default();
        }
        match self.grid.corners() {
            Corners::Solid => JumpSearch::<false, BOUNDED> { searcher: self, goal, max_cost }.search(start),
            Corners::Cut => JumpSearch::<true, BOUNDED> { searcher: self, goal, max_cost }.search(start),
        }
    }
}

/// The state of one search. `CUT` is whether corners may be cut, and `BOUNDED` is whether `max_cost` applies.
/// They are constants so that the scans need not test them.
struct JumpSearch<'s, 'g, const CUT: bool, const BOUNDED: bool> {
    searcher: &'s mut Searcher<'g>,
    goal: Cell,
    /// A cell with a higher f-value than this is not put on the open list.
    max_cost: u64,
}

impl<const CUT: bool, const BOUNDED: bool> JumpSearch<'_, '_, CUT, BOUNDED> {
    fn search(&mut self, start: Cell) -> Found {
        let grid = self.searcher.grid;
        let successors = Successors::for_rule(self.searcher.grid.corners());
        let mut found = Found::default();
        self.relax(start, start, self.searcher.labels.start_label());
        while let Some(cell) = self.searcher.heap.pop() {
            let index = grid.map().index(cell);
            let Some(label) = self.searcher.labels.close(index) else { continue };
            if cell == self.goal {
                found.path = Some(self.trace_path(start));
                break;
            }
            found.expansions += 1;
            let legal = grid.moves()[index];
            let arrival = label.arrival();
            let directions = if cell == start { legal } else { successors.steps(arrival, legal) };
            for direction in Direction::in_mask(directions) {
                if direction.is_diagonal() {
                    self.jump_diagonally(cell, label, direction);
                } else {
                    let bits = grid.bit_grid(direction);
                    if let Some(steps) = Self::scan(bits, bits.position(cell), bits.position(self.goal)) {
                        self.relax(
                            advance(cell, direction, steps),
                            cell,
                            label.extended(steps * STRAIGHT, direction),
                        );
                    }
                }
            }
        }
        found
    }

    /// Steps along a diagonal, and from each cell scans in the diagonal's two straight directions. The jump
    /// points that the scans find become successors of `from`, so the cells of the diagonal stay off the open
    /// list.
    fn jump_diagonally(&mut self, from: Cell, label: Label, direction: Direction) {
        let grid = self.searcher.grid;
        let mut sides = [direction.rotated(-1), direction.rotated(1)].map(|side| {
            let bits = grid.bit_grid(side);
            (side, bits, bits.position(from), bits.stride(direction), bits.position(self.goal))
        });

        let mut cell = from;
        let mut cost = 0;
        loop {
            cell = cell.step(direction);
            cost += DIAGONAL;
            // The f-value never falls along a jump, so everything beyond this cell is out of bounds too.
            if BOUNDED && label.g() + cost + cost::octile(cell, self.goal) > self.max_cost {
                return;
            }
            let legal = grid.moves()[grid.map().index(cell)];
            let is_forced =
                CUT && Successors::for_rule(Corners::Cut).steps(direction, legal) & !natural(direction) != 0;
            if cell == self.goal || is_forced {
                self.relax(cell, from, label.extended(cost, direction));
                return;
            }
            for (side, bits, position, stride, goal) in &mut sides {
                *position = position.wrapping_add_signed(*stride);
                if let Some(steps) = Self::scan(bits, *position, *goal) {
                    self.relax(
                        advance(cell, *side, steps),
                        from,
                        label.extended(cost + steps * STRAIGHT, *side),
                    );
                }
            }
            if legal & direction.bit() == 0 {
                return;
            }
        }
    }

    /// Scans along a lane from the bit position `start`. Returns the number of steps to the goal or to the
    /// first jump point, or `None` if a wall comes first.
    #[inline(always)]
    fn scan(bits: &BitGrid, start: usize, goal: usize) -> Option<u64> {
        // A window's first bit is the current cell, and its last bit is needed only to detect a forced
        // neighbour.
        const CELLS_PER_WINDOW: usize = BitGrid::WINDOW as usize - 2;
        const AHEAD_MASK: u64 = ((1 << CELLS_PER_WINDOW) - 1) << 1;
        let forced_by = |side: u64| if CUT { !side & side >> 1 } else { side & !(side << 1) };
        let mut position = start;
        loop {
            let walls = !bits.window(position);
            let forced = forced_by(bits.window(position - bits.lane_stride()))
                | forced_by(bits.window(position + bits.lane_stride()));
            let stops = (walls | forced) & AHEAD_MASK;
            if stops != 0 {
                let first = stops.trailing_zeros();
                let steps = position + first as usize - start;
                let to_goal = goal.wrapping_sub(start);
                return if to_goal <= steps {
                    Some(to_goal as u64)
                } else {
                    (walls >> first & 1 == 0).then_some(steps as u64)
                };
            }
            position += CELLS_PER_WINDOW;
        }
    }

    /// Records `label` and `parent` for `cell` and opens the cell, if the label is an improvement.
    fn relax(&mut self, cell: Cell, parent: Cell, label: Label) {
        let h = cost::octile(cell, self.goal);
        if BOUNDED && label.g() + h > self.max_cost {
            return;
        }
        let searcher = &mut *self.searcher;
        let index = searcher.grid.map().index(cell);
        if label.is_better_than(searcher.labels.get(index)) {
            searcher.labels.set(index, label);
            searcher.parents[index] = parent;
            searcher.heap.push(label.g() + h, h, cell);
        }
    }

    /// The turning points of the path. A jump that went diagonally and then straight gets its bend as a
    /// waypoint.
    fn trace_path(&self, start: Cell) -> Vec<Cell> {
        let mut path = Vec::with_capacity(32);
        path.push(self.goal);
        for parent in self.searcher.ancestors(start, self.goal).skip(1) {
            let child = path[path.len() - 1];
            for next in [parent.diagonal_first_bend(child), parent] {
                match path[..] {
                    [.., last] if last == next => {}
                    [.., before, ref mut last] if before.heading(*last) == last.heading(next) => *last = next,
                    _ => path.push(next),
                }
            }
        }
        path.reverse();
        path
    }
}

/// The cell that is `steps` steps from `cell` in `direction`.
fn advance(cell: Cell, direction: Direction, steps: u64) -> Cell {
    let (dx, dy) = direction.offset();
    cell.offset(dx * steps as i32, dy * steps as i32)
}
