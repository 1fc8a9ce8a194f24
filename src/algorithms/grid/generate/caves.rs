//! Caves from a cellular automaton: random noise, smoothed by 5 rounds of majority vote in each 3 x 3 block.

use super::rect::Rect;
use crate::algorithms::grid::{Direction, Map};
use crate::algorithms::random::{self, Rng};

pub fn carve(map: &mut Map, rng: &mut Rng) {
    let inside = Rect::of(map).inset(1);
    for cell in inside.cells() {
        map.set(cell, random::chance(rng, 0.55));
    }
    for _ in 0..5 {
        let before = map.clone();
        for cell in inside.cells() {
            let free = Direction::all().filter(|&direction| before.is_free(cell.step(direction))).count();
            map.set(cell, free + usize::from(before.is_free(cell)) >= 5);
        }
    }
    map.keep_largest_region();
}
