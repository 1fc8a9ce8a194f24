//! The connected components (*regions*) of a map, found by breadth-first flood fill.

use super::{Cell, Corners, Direction, Map};
use crate::algorithms::random::{self, Rng};

/// The region id of a blocked cell, and of a free cell that the flood fill has not reached yet.
const NO_REGION: u32 = u32::MAX;

pub struct Regions {
    width: usize,
    /// Each cell's region id, row by row.
    ids: Vec<u32>,
    /// The free cells, grouped by region. Region `r` is `cells[starts[r]..starts[r + 1]]`.
    cells: Vec<Cell>,
    starts: Vec<u32>,
}

impl Regions {
    pub fn new(map: &Map, corners: Corners) -> Self {
        // With solid corners, a diagonal step connects only cells that straight steps also connect.
        let directions: Vec<_> = Direction::all()
            .filter(|direction| corners == Corners::Cut || !direction.is_diagonal())
            .collect();
        let mut ids = vec![NO_REGION; map.area()];
        let mut cells = Vec::new();
        let mut starts = vec![0];
        for first in map.cells() {
            let id = starts.len() as u32 - 1;
            let mut visit = |cell: Cell, cells: &mut Vec<Cell>| {
                if map.is_free(cell) && ids[map.index(cell)] == NO_REGION {
                    ids[map.index(cell)] = id;
                    cells.push(cell);
                }
            };
            let mut next = cells.len();
            visit(first, &mut cells);
            if next < cells.len() {
                while let Some(&cell) = cells.get(next) {
                    for &direction in &directions {
                        visit(cell.step(direction), &mut cells);
                    }
                    next += 1;
                }
                starts.push(cells.len() as u32);
            }
        }
        Self { width: map.width().into(), ids, cells, starts }
    }

    fn id(&self, cell: Cell) -> usize {
        self.ids[usize::from(cell.y) * self.width + usize::from(cell.x)] as usize
    }

    fn region(&self, id: usize) -> &[Cell] {
        &self.cells[self.starts[id] as usize..self.starts[id + 1] as usize]
    }

    /// Whether two free cells are connected.
    pub fn are_connected(&self, a: Cell, b: Cell) -> bool {
        self.id(a) == self.id(b)
    }

    /// The cells of the region that contains the free `cell`.
    pub fn containing(&self, cell: Cell) -> &[Cell] {
        self.region(self.id(cell))
    }

    pub fn all(&self) -> impl Iterator<Item = &[Cell]> {
        (0..self.starts.len() - 1).map(|id| self.region(id))
    }

    /// An endless sequence of random pairs of distinct, connected cells. `None` if the map has no such pair.
    pub fn random_pairs(&self, mut rng: Rng) -> Option<impl Iterator<Item = (Cell, Cell)>> {
        let starts: Vec<_> = self.all().filter(|region| region.len() > 1).flatten().copied().collect();
        if starts.is_empty() {
            return None;
        }
        Some(std::iter::repeat_with(move || {
            let start = *random::pick(&mut rng, &starts);
            loop {
                let goal = *random::pick(&mut rng, self.containing(start));
                if goal != start {
                    return (start, goal);
                }
            }
        }))
    }
}

impl Map {
    /// The same map with only those of its `regions` that `keeps` accepts.
    pub(crate) fn with_regions(&self, regions: &Regions, keeps: impl Fn(&[Cell]) -> bool) -> Self {
        let is_kept: Vec<_> = regions.all().map(keeps).collect();
        self.restricted_to(|cell| self.is_free(cell) && is_kept[regions.id(cell)])
    }

    /// Blocks every region except the largest, so that all free cells are connected.
    pub(super) fn keep_largest_region(&mut self) {
        let regions = Regions::new(self, Corners::Solid);
        let mut by_size: Vec<_> = regions.all().collect();
        by_size.sort_by_key(|region| region.len());
        by_size.pop();
        for &cell in by_size.into_iter().flatten() {
            self.set(cell, false);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::samples::drawn;

    #[test]
    fn random_pairs_are_different_and_connected() {
        let grid = drawn(&["..@.@", "@@.@.", ".@.@."]);
        for (start, goal) in grid.regions.random_pairs(random::seeded(1)).unwrap().take(200) {
            assert!(start != goal && grid.is_walkable(&[start, goal]));
        }
    }

    #[test]
    fn cells_that_touch_at_a_corner_pair_up_only_when_corners_may_be_cut() {
        let map = drawn(&[".@", "@."]).map().clone();
        assert!(Regions::new(&map, Corners::Solid).random_pairs(random::seeded(1)).is_none());
        assert!(Regions::new(&map, Corners::Cut).random_pairs(random::seeded(1)).is_some());
    }
}
