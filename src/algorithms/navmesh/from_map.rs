//! Builds a mesh from the free cells of a grid map.

use super::triangulate::{self, FixedPoint};
use super::{Mesh, MeshError};
use crate::algorithms::geometry::Point;
use crate::algorithms::grid::{Cell, Map};

/// The limit on wall segments. Triangulation needs about 0.5 KB of memory for each.
const MAX_WALLS: usize = 2_000_000;

impl Mesh {
    /// Triangulates the free cells. Each cell is a unit square centred on its coordinates, and cells that
    /// touch only at a corner are not joined. Fails on a map with more than 2 million straight wall segments.
    pub fn from_map(map: &Map) -> Result<Self, MeshError> {
        let corner = |[x, y]: FixedPoint| Point::new(x as f64 - 0.5, y as f64 - 0.5);
        let triangles = triangulate::fill(outlines(map)?).expect("walls meet only at their ends");
        let triangles: Vec<_> = triangles.into_iter().map(|corners| corners.map(corner)).collect();
        Ok(Self::from_triangles(&triangles, |_, _| true))
    }

    /// Returns the error that [`from_map`](Self::from_map) would return, without the cost of triangulating.
    pub(crate) fn check_map(map: &Map) -> Result<(), MeshError> {
        outlines(map).map(drop)
    }
}

fn outlines(map: &Map) -> Result<Vec<[FixedPoint; 2]>, MeshError> {
    let is_free = |x: i64, y: i64| x >= 0 && y >= 0 && map.is_free(Cell::new(x as u16, y as u16));
    let (width, height) = (map.width().into(), map.height().into());
    let horizontal = walls(width, height, is_free);
    let vertical = walls(height, width, |y, x| is_free(x, y)).map(|ends| ends.map(|[y, x]| [x, y]));
    let outlines: Vec<_> = horizontal.chain(vertical).take(MAX_WALLS + 1).collect();
    if outlines.len() > MAX_WALLS {
        let advice = "use a smaller map, or one with fewer obstacles";
        return Err(MeshError(format!("the map exceeds the limit of 2 million walls for a mesh; {advice}")));
    }
    Ok(outlines)
}

/// The horizontal walls between rows of cells. Each wall extends as far as the floor stays on the same side.
fn walls(
    width: i64,
    height: i64,
    is_free: impl Fn(i64, i64) -> bool + Copy,
) -> impl Iterator<Item = [FixedPoint; 2]> {
    (0..=height).flat_map(move |y| {
        let floor_side = move |x| i8::from(is_free(x, y)) - i8::from(is_free(x, y - 1));
        let mut run_start = 0;
        (0..=width).filter(move |&x| floor_side(x) != floor_side(x - 1)).filter_map(move |x| {
            let from = std::mem::replace(&mut run_start, x);
            (floor_side(x - 1) != 0).then_some([[from, y], [x, y]])
        })
    })
}
