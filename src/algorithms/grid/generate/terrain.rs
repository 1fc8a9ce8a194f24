//! Open country with costs, from two fields of value noise.
//!
//! Low ground is water and high ground is blocked. Moist ground is forest, and the rest is grass. Roads join
//! random villages.

use rand::RngExt;

use super::rect::Rect;
use crate::algorithms::grid::{Cell, Map, walk};
use crate::algorithms::random::{self, Rng};

const ROAD: f64 = 0.5;
const GRASS: f64 = 1.0;
const FOREST: f64 = 3.0;
const WATER: f64 = 8.0;

/// The width in cells of a typical hill, forest or lake. Small maps use a smaller width.
const MAX_FEATURE_SIZE: u16 = 64;

pub fn generate(mut map: Map, rng: &mut Rng) -> Map {
    let feature_size = (map.width().max(map.height()) / 4).clamp(4, MAX_FEATURE_SIZE);
    let height = ValueNoise::new(feature_size, rng);
    let moisture = ValueNoise::new(feature_size, rng);
    let has_road = roads(&map, feature_size, rng);

    for cell in map.cells() {
        map.set(cell, has_road[map.index(cell)] || height.at(cell) < 0.7);
    }
    map.keep_largest_region();
    let width = usize::from(map.width());
    let cost = |cell: Cell| {
        if has_road[usize::from(cell.y) * width + usize::from(cell.x)] {
            ROAD
        } else if height.at(cell) < 0.34 {
            WATER
        } else if moisture.at(cell) >= 0.55 {
            FOREST
        } else {
            GRASS
        }
    };
    map.with_costs(cost).expect("there are four costs, all in range")
}

/// Value noise from 0 to 1, with 3 octaves.
struct ValueNoise {
    seed: u64,
    feature_size: f64,
}

impl ValueNoise {
    fn new(feature_size: u16, rng: &mut Rng) -> Self {
        Self { seed: rng.random(), feature_size: feature_size.into() }
    }

    fn at(&self, cell: Cell) -> f64 {
        let octave = |number: u32| {
            let scale = f64::from(1 << number) / self.feature_size;
            self.interpolate(number, f64::from(cell.x) * scale, f64::from(cell.y) * scale)
        };
        (4.0 * octave(0) + 2.0 * octave(1) + octave(2)) / 7.0
    }

    /// Interpolates between the random values at the 4 integer lattice points around (`x`, `y`).
    fn interpolate(&self, octave: u32, x: f64, y: f64) -> f64 {
        let lattice_value = |right: u64, down: u64| {
            let key = u64::from(octave) << 40 | (x as u64 + right) << 20 | (y as u64 + down);
            random::seeded(self.seed ^ key).random::<f64>()
        };
        let smoothstep = |from: f64, to: f64, fraction: f64| {
            from + (to - from) * fraction * fraction * (3.0 - 2.0 * fraction)
        };
        let row = |down| smoothstep(lattice_value(0, down), lattice_value(1, down), x.fract());
        smoothstep(row(0), row(1), y.fract())
    }
}

/// Whether each cell has a road, row by row. Each village gets roads to the 2 nearest of the earlier
/// villages.
fn roads(map: &Map, feature_size: u16, rng: &mut Rng) -> Vec<bool> {
    let mut has_road = vec![false; map.area()];
    let mut villages: Vec<Cell> = Vec::new();
    for _ in 0..3 + map.area() / (8 * usize::from(feature_size).pow(2)) {
        let village = Cell::new(rng.random_range(0..map.width()), rng.random_range(0..map.height()));
        villages.sort_by_key(|other| other.squared_distance(village));
        for &other in villages.iter().take(2) {
            let bends = winding_road(map, village, other, rng);
            for middle in bends.windows(2).flat_map(|ends| walk(ends[0], ends[1])) {
                let paved = Rect { x: middle.x.into(), y: middle.y.into(), width: 2, height: 2 };
                for cell in paved.cells().filter(|&cell| map.contains(cell)) {
                    has_road[map.index(cell)] = true;
                }
            }
        }
        villages.push(village);
    }
    has_road
}

/// The waypoints of a winding road, made by recursive midpoint displacement.
fn winding_road(map: &Map, from: Cell, to: Cell, rng: &mut Rng) -> Vec<Cell> {
    if from.distance(to) < 12.0 {
        return vec![from, to];
    }
    let (dx, dy) = from.delta_to(to);
    let displacement_percent = rng.random_range(-15..=15);
    let clamped =
        |start: u16, by: i32, side: u16| (i32::from(start) + by).clamp(0, i32::from(side) - 1) as u16;
    let middle = Cell::new(
        clamped(from.x, dx / 2 - dy * displacement_percent / 100, map.width()),
        clamped(from.y, dy / 2 + dx * displacement_percent / 100, map.height()),
    );
    [winding_road(map, from, middle, rng), winding_road(map, middle, to, rng)].concat()
}
