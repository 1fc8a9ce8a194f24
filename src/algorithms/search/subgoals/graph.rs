//! The subgoal graph. Each corner is a node, with an edge to every corner at which a path may bend next.

use rustc_hash::FxHashMap;

use super::corners::CornerScanner;
use super::edges::{Edge, EdgePath, NodeId, Shortcuts};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::cost::octile;

pub struct Graph {
    /// The cell of each node.
    pub cells: Vec<Cell>,
    /// The edges of each node. The graph is undirected, so every edge is stored at both of its ends.
    pub edges: Vec<Vec<Edge>>,
    pub shortcuts: Shortcuts,
}

impl Graph {
    pub fn new(grid: &Grid, scanner: &CornerScanner, cells: Vec<Cell>) -> Self {
        let nodes = node_ids(&cells);
        let mut edges = vec![Vec::new(); cells.len()];
        for (node, &cell) in (0..).zip(&cells) {
            scanner.visit_from_corner(grid, cell, |next| {
                let edge = Edge { cost: octile(cell, next), to: nodes[&next], path: EdgePath::DIRECT };
                edges[node as usize].push(edge);
                edges[edge.to as usize].push(Edge { to: node, ..edge });
            });
        }
        for edges in &mut edges {
            edges.sort_unstable_by_key(|edge| edge.to);
            edges.dedup_by_key(|edge| edge.to);
            edges.shrink_to_fit();
        }
        Self { cells, edges, shortcuts: Shortcuts::default() }
    }
}

/// Maps each cell to its index in `cells`.
pub fn node_ids(cells: &[Cell]) -> FxHashMap<Cell, NodeId> {
    cells.iter().copied().zip(0..).collect()
}
