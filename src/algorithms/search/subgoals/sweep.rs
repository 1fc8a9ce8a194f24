//! Finds the corners that every cell reaches directly, in one sweep of the map for each octant.
//!
//! A scan from one cell may follow a diagonal across the whole map, so scanning from every cell of an open
//! map takes cubic time. But a cell reaches almost the same corners as the next cell on the diagonal. So the
//! sweep derives each cell's corners from that neighbour's, as linked lists that share their tails.

use super::corners::{CornerScanner, Octant};
use super::edges::NodeId;
use super::hierarchy::Hierarchy;
use crate::algorithms::grid::{BitGrid, Cell, Grid};

/// The index of a link that does not exist, which ends a list.
const END: u32 = u32::MAX;

/// One corner in a list. `straight_steps` falls along the list.
struct Link {
    corner: NodeId,
    /// The number of straight steps from the diagonal to the corner.
    straight_steps: u32,
    next: u32,
}

/// For each cell, the corners that it reaches directly in one octant.
pub struct OctantLists {
    /// The index of each cell's first link.
    heads: Vec<u32>,
    links: Vec<Link>,
}

impl OctantLists {
    /// The lists of all 8 octants. `None` if an octant needs more than `max_links` links.
    pub fn all(
        grid: &Grid,
        scanner: &CornerScanner,
        hierarchy: &Hierarchy,
        max_links: usize,
    ) -> Option<Vec<Self>> {
        let sweep = |(octant, non_corners): &(Octant, BitGrid)| {
            Some(Self::new(grid, *octant, non_corners, hierarchy))
                .filter(|lists| lists.links.len() <= max_links)
        };
        scanner.octants.iter().map(sweep).collect()
    }

    fn new(grid: &Grid, octant: Octant, non_corners: &BitGrid, hierarchy: &Hierarchy) -> Self {
        let map = grid.map();
        let diagonal = octant.diagonal();
        let (dx, dy) = octant.straight.offset();
        let mut lists = Self { heads: vec![END; map.area()], links: Vec::new() };
        // The sweep runs against the diagonal, so that the neighbour's list is always complete.
        let rows = (0..map.height()).map(|y| if diagonal.offset().1 < 0 { y } else { map.height() - 1 - y });
        let cells = rows.flat_map(|y| (0..map.width()).map(move |x| Cell::new(x, y)));
        for cell in cells.filter(|&cell| map.is_free(cell)) {
            let neighbour = cell.step(diagonal);
            let mut head = if grid.moves()[map.index(cell)] & diagonal.bit() == 0 {
                END
            } else if non_corners.window(non_corners.position(neighbour)) & 1 == 0 {
                lists.push(hierarchy.node(neighbour), 0, END)
            } else {
                lists.heads[map.index(neighbour)]
            };

            // The wall or corner that ends this cell's straight scan hides all corners that are as far ahead.
            let steps = non_corners.free_run(non_corners.position(cell) + 1, u32::MAX) + 1;
            while let Some(link) = lists.links.get(head as usize)
                && link.straight_steps >= steps
            {
                head = link.next;
            }
            let end = cell.offset(dx * steps as i32, dy * steps as i32);
            if map.is_free(end) {
                head = lists.push(hierarchy.node(end), steps, head);
            }
            lists.heads[map.index(cell)] = head;
        }
        lists
    }

    /// Adds a link in front of the list `next`, and returns its index.
    fn push(&mut self, corner: NodeId, straight_steps: u32, next: u32) -> u32 {
        self.links.push(Link { corner, straight_steps, next });
        self.links.len() as u32 - 1
    }

    /// The corners of the cell whose index in the map is `index`.
    pub fn corners(&self, index: usize) -> impl Iterator<Item = NodeId> {
        let link = |at: u32| self.links.get(at as usize);
        std::iter::successors(link(self.heads[index]), move |last| link(last.next)).map(|link| link.corner)
    }
}
