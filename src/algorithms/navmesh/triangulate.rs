//! Constrained Delaunay triangulation of polygons, on fixed-point coordinates.

use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use crate::algorithms::geometry::Point;

/// A point in fixed-point coordinates. Integers keep collinear points exactly collinear.
pub type FixedPoint = [i64; 2];

pub fn quantize(point: Point, steps_per_unit: f64) -> FixedPoint {
    [point.x, point.y].map(|n| (n * steps_per_unit).round() as i64)
}

pub fn dequantize([x, y]: FixedPoint, steps_per_unit: f64) -> Point {
    Point::new(x as f64 / steps_per_unit, y as f64 / steps_per_unit)
}

/// The edges of a closed ring.
pub fn ring_edges(ring: &[FixedPoint]) -> impl Iterator<Item = [FixedPoint; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// Triangulates the area inside the closed `outlines`, by the even-odd rule. Returns anticlockwise triangles,
/// or `None` if two edges cross. The order and direction of the edges do not affect the result.
pub fn fill(outlines: impl IntoIterator<Item = [FixedPoint; 2]>) -> Option<Vec<[FixedPoint; 3]>> {
    let mut edges: Vec<_> =
        outlines.into_iter().filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]).collect();
    edges.sort_unstable();
    // Duplicate edges cancel in pairs, as when an outline runs to a hole and back along the same line.
    let edges: Vec<_> =
        edges.chunk_by(|a, b| a == b).filter(|same| same.len() % 2 == 1).map(|e| e[0]).collect();
    let mut points = edges.concat();
    points.sort_unstable();
    points.dedup();

    let vertices = points.iter().map(|&[x, y]| Point2::new(x as f64, y as f64)).collect();
    // Add the constraints one by one. Spade's bulk load with constraints uses a hash set, so it breaks ties
    // differently on each run.
    let mut cdt = ConstrainedDelaunayTriangulation::<Point2<f64>>::bulk_load(vertices).ok()?;
    let to_fixed = |at: Point2<f64>| [at.x as i64, at.y as i64];
    let mut handles: Vec<_> =
        cdt.vertices().map(|vertex| (to_fixed(vertex.position()), vertex.fix())).collect();
    handles.sort_unstable_by_key(|&(point, _)| point);
    for ends in edges {
        let [from, to] = ends.map(|end| handles[handles.partition_point(|&(point, _)| point < end)].1);
        if cdt.try_add_constraint(from, to).is_empty() {
            return None;
        }
    }

    // Flood fill from the convex hull. Crossing a constraint edge switches between outside and inside.
    let mut is_inside = vec![None; cdt.num_all_faces()];
    let mut open: Vec<_> = cdt.convex_hull().map(|edge| (edge, false)).collect();
    while let Some((edge, was_inside)) = open.pop() {
        let entered = edge.rev();
        if !entered.is_outer_edge() && is_inside[entered.face().index()].is_none() {
            let inside = was_inside != edge.is_constraint_edge();
            is_inside[entered.face().index()] = Some(inside);
            open.extend([(entered.next(), inside), (entered.prev(), inside)]);
        }
    }

    let inside = cdt.inner_faces().filter(|face| is_inside[face.index()] == Some(true));
    let mut triangles: Vec<_> = inside.map(|face| smallest_first(face.positions().map(to_fixed))).collect();
    triangles.sort_unstable();
    Some(triangles)
}

/// Rotates a triangle's vertices so that the smallest comes first.
fn smallest_first(mut vertices: [FixedPoint; 3]) -> [FixedPoint; 3] {
    let smallest = (0..3).min_by_key(|&index| vertices[index]).unwrap_or(0);
    vertices.rotate_left(smallest);
    vertices
}
