//! A perfect maze (one without loops), made by randomised depth-first search over a lattice of square
//! chambers.

use super::rect::Rect;
use crate::algorithms::grid::Map;
use crate::algorithms::random::{self, Rng};

pub fn carve(map: &mut Map, corridor: i32, rng: &mut Rng) {
    let pitch = corridor + 1;
    let count = |side: u16| ((i32::from(side) - 1) / pitch).max(1);
    let (columns, rows) = (count(map.width()), count(map.height()));
    // Opens two neighbouring chambers and the wall between them.
    let mut join = |a: (i32, i32), b: (i32, i32)| {
        let (x, y) = (1 + a.0.min(b.0) * pitch, 1 + a.1.min(b.1) * pitch);
        let (width, height) = (corridor + (a.0 - b.0).abs() * pitch, corridor + (a.1 - b.1).abs() * pitch);
        Rect { x, y, width, height }.fill(map, true);
    };

    let mut visited = vec![false; (columns * rows) as usize];
    let index = |(x, y): (i32, i32)| (y * columns + x) as usize;
    let mut stack = vec![(0, 0)];
    join((0, 0), (0, 0));
    while let Some(&(x, y)) = stack.last() {
        visited[index((x, y))] = true;
        let mut neighbours = vec![(x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)];
        neighbours
            .retain(|&(x, y)| (0..columns).contains(&x) && (0..rows).contains(&y) && !visited[index((x, y))]);
        if neighbours.is_empty() {
            stack.pop();
        } else {
            let next = *random::pick(rng, &neighbours);
            join((x, y), next);
            stack.push(next);
        }
    }
}
