//! A walled town. Streets split it recursively into blocks, and each block becomes houses, a square, a garden
//! or a courtyard.

use rand::RngExt;

use super::rect::Rect;
use crate::algorithms::grid::Map;
use crate::algorithms::random::Rng;

const MAX_BLOCK_SIDE: i32 = 78;

pub fn carve(map: &mut Map, rng: &mut Rng) {
    let within_walls = Rect::of(map).inset(2);
    within_walls.fill(map, true);
    lay_out(map, within_walls.inset(4), rng);
    map.keep_largest_region();
}

fn lay_out(map: &mut Map, district: Rect, rng: &mut Rng) {
    if district.longer_side() > MAX_BLOCK_SIDE {
        let street = (district.longer_side() / 30).clamp(4, 14);
        for half in district.split(street, rng) {
            lay_out(map, half, rng);
        }
        return;
    }
    match rng.random_range(0..10) {
        0 | 1 => disc(map, district.centre(), district.width.min(district.height) / 6),
        2 => garden(map, district, rng),
        3 => courtyard(map, district, rng),
        _ => houses(map, district, rng),
    }
}

/// Blocks a disc of cells, which stands for a fountain, a tower or a tree.
fn disc(map: &mut Map, (x, y): (i32, i32), radius: i32) {
    let bounds = Rect { x, y, width: 1, height: 1 }.inset(-radius);
    let inside = |dx: i32, dy: i32| dx * dx + dy * dy <= radius * radius + radius;
    for cell in bounds.cells().filter(|cell| inside(i32::from(cell.x) - x, i32::from(cell.y) - y)) {
        map.set(cell, false);
    }
}

fn garden(map: &mut Map, block: Rect, rng: &mut Rng) {
    let lawn = block.inset(3);
    for _ in 0..lawn.width.max(0) * lawn.height.max(0) / 220 {
        let centre = (lawn.x + rng.random_range(0..lawn.width), lawn.y + rng.random_range(0..lawn.height));
        disc(map, centre, rng.random_range(1..=4));
    }
}

/// Builds a ring of buildings with one gate.
fn courtyard(map: &mut Map, block: Rect, rng: &mut Rng) {
    block.fill(map, false);
    block.inset(8).fill(map, true);
    let (x, y) = block.centre();
    let top = if rng.random() { block.y } else { y };
    Rect { x: x - 2, y: top, width: 5, height: block.height / 2 + 1 }.fill(map, true);
}

/// Builds houses of different sizes, which either touch or have an alley between them.
fn houses(map: &mut Map, plot: Rect, rng: &mut Rng) {
    if plot.longer_side() > 30 {
        let alley = if rng.random_ratio(1, 4) { 3 } else { 0 };
        for half in plot.split(alley, rng) {
            houses(map, half, rng);
        }
        return;
    }
    if rng.random_ratio(9, 10) {
        plot.inset(rng.random_range(0..3) / 2 * 2).fill(map, false);
    }
}
