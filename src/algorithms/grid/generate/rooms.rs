//! Rooms from binary space partitioning: the map is split recursively, each leaf gets a room, and corridors
//! join the two halves of each split.

use rand::RngExt;

use super::rect::Rect;
use crate::algorithms::grid::Map;
use crate::algorithms::random::{self, Rng};

const MAX_PLOT_SIDE: i32 = 26;

pub fn carve(map: &mut Map, rng: &mut Rng) {
    let rooms = build_rooms(map, Rect::of(map).inset(1), rng);
    // A large room gets a pillar near each corner.
    for room in rooms.into_iter().filter(|room| room.width.min(room.height) >= 11) {
        let Rect { x, y, width, height } = room.inset(2);
        for (x, y) in [(x, y), (x + width - 2, y), (x, y + height - 2), (x + width - 2, y + height - 2)] {
            Rect { x, y, width: 2, height: 2 }.fill(map, false);
        }
    }
    map.keep_largest_region();
}

/// Builds connected rooms on `plot`, and returns them.
fn build_rooms(map: &mut Map, plot: Rect, rng: &mut Rng) -> Vec<Rect> {
    if plot.longer_side() <= MAX_PLOT_SIDE {
        let mut shrink = |start: i32, length: i32| {
            let spare = rng.random_range(0..=length.max(0) / 3);
            (start + rng.random_range(0..=spare), length - spare)
        };

        let (x, width) = shrink(plot.x, plot.width);
        let (y, height) = shrink(plot.y, plot.height);
        let room = Rect { x, y, width, height };
        room.fill(map, true);
        return vec![room];
    }

    let [mut first, second] = plot.split(2, rng).map(|half| build_rooms(map, half, rng));
    // A second corridor between large halves creates a loop, and so a choice of routes.
    let corridors = if first.len() > 2 { 2 } else { 1 };
    for _ in 0..corridors {
        let near = nearest(&second, *random::pick(rng, &first));
        dig_corridor(map, nearest(&first, near).centre(), near.centre());
    }
    first.extend(second);
    first
}

fn nearest(rooms: &[Rect], to: Rect) -> Rect {
    let (x, y) = to.centre();
    let distance = |room: &&Rect| (room.centre().0 - x).abs() + (room.centre().1 - y).abs();
    *rooms.iter().min_by_key(distance).expect("every plot has a room")
}

/// Digs an L-shaped corridor, 2 cells wide, from `a` to `b`.
fn dig_corridor(map: &mut Map, a: (i32, i32), b: (i32, i32)) {
    Rect { x: a.0.min(b.0), y: a.1, width: (a.0 - b.0).abs() + 2, height: 2 }.fill(map, true);
    Rect { x: b.0, y: a.1.min(b.1), width: 2, height: (a.1 - b.1).abs() + 2 }.fill(map, true);
}
