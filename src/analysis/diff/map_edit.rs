//! How a map was edited between two runs.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::pairing::{Both, MapPair, Pairing, Side};
use crate::algorithms::grid::{Cell, Map};
use crate::model::scene::Shape;
use crate::results::{Cases, Run};

/// If more cells than this changed, they are kept as larger tiles, so that a picture of them stays small.
const MAX_TILES: usize = 500;

/// A map that has the same name in both runs, but different content.
pub struct MapEdit {
    pub maps: Both,
    pub shared_cases: usize,
    /// Whether the runs share less than half of the cases that they could share.
    pub shares_few_cases: bool,
    /// `None` if the map is not a grid, or if a run's copy of it cannot be read.
    pub cells: Option<CellChanges>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CellChange {
    Blocked,
    Opened,
    /// The cell is free in both maps, but has another cost.
    Cost,
}

/// The cells in which two grids differ. A cell outside a grid counts as a wall.
pub struct CellChanges {
    /// The width and height of each grid.
    pub sizes: Both<[u16; 2]>,
    pub counts: BTreeMap<CellChange, usize>,
    /// The least and the greatest corner of the box around the changed cells. `None` if no cell changed.
    pub bounds: Option<[Cell; 2]>,
    /// The side of a tile, in cells.
    pub tile_size: u16,
    /// The first change in each tile, by the tile's column and row.
    pub tiles: BTreeMap<[u16; 2], CellChange>,
}

impl MapEdit {
    pub(super) fn all(pairing: &Pairing) -> Vec<Self> {
        let edited: Vec<_> = pairing.maps.iter().filter(|pair| pair.is_edited).collect();
        if edited.is_empty() {
            return Vec::new();
        }
        let cases = pairing.runs.map(|run| Cases::read(&run.folder, &run.manifest).ok());
        let edit = |pair: &MapPair| {
            let [before, after] = Side::BOTH
                .map(|side| grid(side.of(pairing.runs), cases[side as usize].as_ref()?, side.of(pair.maps)));
            let [in_a, in_b] = Side::BOTH.map(|side| side.of(pairing.runs).layout.cases(side.of(pair.maps)));
            Self {
                maps: pair.maps,
                shared_cases: pair.cases.len(),
                shares_few_cases: 2 * pair.cases.len() < in_a.min(in_b),
                cells: before.zip(after).map(|(before, after)| CellChanges::between(&before, &after)),
            }
        };
        edited.into_iter().map(edit).collect()
    }
}

/// The grid that the run's kind draws for a map.
fn grid(run: &Run, cases: &Cases, map: usize) -> Option<Arc<Map>> {
    let file = run.folder.read_map(&run.manifest.maps[map]).ok()?;
    let kind =
        run.manifest.kind().ok().filter(|kind| kind.info().case_columns == run.manifest.case_columns)?;
    let scene = kind.open(&file, &run.manifest.settings).ok()?.scene(cases.row(map, 0), &[]).ok()?;
    scene.shapes.into_iter().find_map(|shape| if let Shape::Cells(grid) = shape { Some(grid) } else { None })
}

impl CellChanges {
    fn between(before: &Map, after: &Map) -> Self {
        let mut changes = Self {
            sizes: [before, after].map(|map| [map.width(), map.height()]),
            counts: BTreeMap::new(),
            bounds: None,
            tile_size: 1,
            tiles: BTreeMap::new(),
        };
        for y in 0..before.height().max(after.height()) {
            for x in 0..before.width().max(after.width()) {
                let cell = Cell::new(x, y);
                match (before.is_free(cell), after.is_free(cell)) {
                    (true, false) => changes.add(cell, CellChange::Blocked),
                    (false, true) => changes.add(cell, CellChange::Opened),
                    (true, true) if before.cost(cell) != after.cost(cell) => {
                        changes.add(cell, CellChange::Cost)
                    }
                    _ => {}
                }
            }
        }
        changes
    }

    fn add(&mut self, cell: Cell, change: CellChange) {
        *self.counts.entry(change).or_default() += 1;
        let [min, max] = self.bounds.unwrap_or([cell; 2]);
        self.bounds = Some([
            Cell::new(min.x.min(cell.x), min.y.min(cell.y)),
            Cell::new(max.x.max(cell.x), max.y.max(cell.y)),
        ]);

        self.tiles.entry([cell.x / self.tile_size, cell.y / self.tile_size]).or_insert(change);
        while self.tiles.len() > MAX_TILES {
            self.tile_size *= 2;
            self.tiles = self.tiles.iter().map(|(&[x, y], &change)| ([x / 2, y / 2], change)).collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CellChange::{Blocked, Cost, Opened};
    use super::*;

    #[test]
    fn each_changed_cell_is_found_even_if_the_size_changed() {
        let before = Map::from_fn(4, 2, |cell| cell.x > 0).unwrap();
        let after = Map::from_fn(3, 2, |cell| cell.x > 0 || cell.y == 1).unwrap();
        let after = after.with_costs(|cell| if cell == Cell::new(1, 0) { 3.0 } else { 1.0 }).unwrap();
        let changes = CellChanges::between(&before, &after);
        assert_eq!(
            changes.tiles,
            [([0, 1], Opened), ([1, 0], Cost), ([3, 0], Blocked), ([3, 1], Blocked)].into()
        );
        assert_eq!(changes.bounds, Some([Cell::new(0, 0), Cell::new(3, 1)]));
    }

    #[test]
    fn a_large_edit_is_counted_exactly_and_kept_as_few_tiles() {
        let [before, after] = [200, 100].map(|width| Map::from_fn(200, 200, |cell| cell.x < width).unwrap());
        let changes = CellChanges::between(&before, &after);
        assert_eq!((changes.counts[&Blocked], changes.tile_size, changes.tiles.len()), (20_000, 8, 13 * 25));
    }
}
