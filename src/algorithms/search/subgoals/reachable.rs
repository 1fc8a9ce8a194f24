//! The subgoals that each cell reaches directly. They are precomputed if they fit in the memory budget.

use super::corners::CornerScanner;
use super::edges::NodeId;
use super::hierarchy::Hierarchy;
use super::sweep::OctantLists;
use crate::algorithms::grid::{Cell, Grid};

pub enum ReachableSubgoals {
    /// The list of the cell at `index` begins at `lists[starts[index]]`, with its length followed by its
    /// nodes. Consecutive cells with equal lists share one copy.
    Precomputed { starts: Vec<u32>, lists: Vec<NodeId> },
    /// The lists would be too large, so each query scans the grid.
    OnDemand(Box<CornerScanner>),
}

impl ReachableSubgoals {
    /// Precomputes the lists, unless they would take more than `max_entries` entries.
    pub fn new(grid: &Grid, scanner: CornerScanner, hierarchy: &Hierarchy, max_entries: usize) -> Self {
        let map = grid.map();
        if map.area() >= max_entries {
            return Self::OnDemand(scanner.into());
        }

        // Each corner that a straight scan finds is a link in 2 of the 8 octants.
        let Some(octants) = OctantLists::all(grid, &scanner, hierarchy, max_entries / 4) else {
            return Self::OnDemand(scanner.into());
        };
        let mut starts = Vec::new();
        let mut lists = vec![0];
        let mut last_start = 0;
        let mut list = Vec::new();
        for cell in map.cells() {
            if map.area() + lists.len() > max_entries {
                return Self::OnDemand(scanner.into());
            }
            if map.is_free(cell) {
                list.clear();
                for octant in &octants {
                    list.extend(octant.corners(map.index(cell)));
                }
                list.sort_unstable();
                list.dedup();
                if lists[last_start + 1..] != list {
                    last_start = lists.len();
                    lists.push(list.len() as NodeId);
                    lists.extend(&list);
                }
            }
            starts.push(last_start as u32);
        }
        starts.shrink_to_fit();
        lists.shrink_to_fit();
        Self::Precomputed { starts, lists }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Precomputed { starts, lists } => size_of_val(&starts[..]) + size_of_val(&lists[..]),
            Self::OnDemand(scanner) => scanner.bytes(),
        }
    }

    /// Visits the subgoals that the free `cell` reaches directly. A subgoal may be visited twice.
    #[inline]
    pub fn visit_from(&self, grid: &Grid, hierarchy: &Hierarchy, cell: Cell, mut visit: impl FnMut(NodeId)) {
        match self {
            Self::Precomputed { starts, lists } => {
                let start = starts[grid.map().index(cell)] as usize;
                for &node in &lists[start + 1..][..lists[start] as usize] {
                    visit(node);
                }
            }
            Self::OnDemand(scanner) => {
                scanner.visit_from_cell(grid, cell, |corner| visit(hierarchy.node(corner)))
            }
        }
    }
}
