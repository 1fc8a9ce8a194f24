//! Grids for tests.

use rand::RngExt;

use super::{Cell, Corners, Grid, Map};
use crate::algorithms::random::{self, Rng};

/// Seeded random maps of many shapes and densities, each under both corner rules.
pub fn random_grids(count: u64) -> impl Iterator<Item = (Grid, Rng)> {
    (0..count).map(|seed| {
        let mut rng = random::seeded(seed / 2);
        let longest = if seed % 10 < 2 { 150 } else { 30 };
        let (width, height) = (rng.random_range(1..longest), rng.random_range(1..longest));
        let density = rng.random::<f64>().powi(2) * 0.5;
        let map = Map::from_fn(width, height, |_| !random::chance(&mut rng, density)).unwrap();
        (Grid::new(map, if seed % 2 == 0 { Corners::Solid } else { Corners::Cut }), rng)
    })
}

/// The maps of [`random_grids`] with patches of different costs. Every third grid is four-way.
pub fn random_terrain(count: u64) -> impl Iterator<Item = (Grid, Rng)> {
    (0..).zip(random_grids(count)).map(|(number, (grid, mut rng))| {
        let costs: &[f64] = match number % 7 {
            0 => &[0.1, 1.0, 100.0],
            1 => &[1.0, 1.0, 1.0, 1.0001],
            2 => &[0.7311, 1.3917, 2.0, 3.2468, 57.0],
            _ => &[0.5, 1.0, 1.0, 3.0, 8.0],
        };
        let side = rng.random_range(1..12);
        let patches: Vec<_> = (0..997).map(|_| *random::pick(&mut rng, costs)).collect();
        let cost = |cell: Cell| patches[usize::from(cell.x / side + cell.y / side * 150) % 997];
        let map = grid.map.with_costs(cost).unwrap();
        (if number % 3 == 2 { Grid::four_way(map) } else { Grid::new(map, grid.corners) }, rng)
    })
}

/// The maps of [`random_grids`] as four-way grids without costs.
pub fn random_four_way(count: u64) -> impl Iterator<Item = (Grid, Rng)> {
    random_grids(2 * count).step_by(2).map(|(grid, rng)| (Grid::four_way(grid.map), rng))
}

pub fn random_cell(grid: &Grid, rng: &mut Rng) -> Cell {
    Cell::new(rng.random_range(0..grid.map.width()), rng.random_range(0..grid.map.height()))
}

/// A grid drawn as rows of `.` and `@`.
pub fn drawn(rows: &[&str]) -> Grid {
    let text =
        format!("type octile\nheight {}\nwidth {}\nmap\n{}", rows.len(), rows[0].len(), rows.join("\n"));
    Grid::new(text.parse().unwrap(), Corners::Solid)
}
