//! Collision tests on the axis-aligned bounding boxes of tanks.

use crate::algorithms::geometry::Point;

/// Half the side of a tank's bounding box, which does not rotate with the tank.
pub const TANK_HALF_SIZE: f64 = 18.0;

/// Whether the bounding boxes of tanks at these two positions overlap.
pub fn tanks_overlap(a: Point, b: Point) -> bool {
    (a.x - b.x).abs() < 2.0 * TANK_HALF_SIZE && (a.y - b.y).abs() < 2.0 * TANK_HALF_SIZE
}

/// Whether the segment from `from` to `from + step` intersects the square with this `centre` and `half_size`
/// size.
pub fn segment_hits_box(from: Point, step: Point, centre: Point, half_size: f64) -> bool {
    // Separating axis test: the shapes intersect unless x, y or the segment's normal separates them.
    let offset = from + step * 0.5 - centre;
    let width = step.x.abs();
    let height = step.y.abs();
    offset.x.abs() <= half_size + width / 2.0
        && offset.y.abs() <= half_size + height / 2.0
        && offset.cross(step).abs() <= half_size * (width + height)
}
