//! The agent's footprint, and the polygon clipping that subtracts it from the floor.
//!
//! The footprint swept along a wall (their Minkowski sum) is the area that the agent's centre must stay out
//! of.

use std::f64::consts::{PI, TAU};

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::face::Segment;
use super::triangulate::{FixedPoint, dequantize, quantize, ring_edges};
use crate::algorithms::geometry::Point;

/// The agent's circle is approximated by a circumscribed polygon with this many sides.
const SIDES: usize = 16;
/// Fixed-point steps per map unit, for polygon clipping.
pub const FIXED_POINT_SCALE: f64 = 1e8;
/// More walls than this are split into two groups, which are merged separately.
const MAX_WALLS_PER_UNION: usize = 16;
/// The number of quads that one clipping operation subtracts.
const MAX_QUADS_PER_CLIP: usize = 64;

/// A quadrilateral, with its vertices in anticlockwise order.
pub type Quad = [Point; 4];

/// A closed outline. An outer boundary runs anticlockwise, and a hole runs clockwise.
type Ring = Vec<FixedPoint>;

/// The regular polygon that approximates the agent. It has sides parallel to both axes.
pub struct Footprint {
    vertices: [FixedPoint; SIDES],
    /// The distance from the polygon's centre to a vertex.
    pub circumradius: f64,
}

impl Footprint {
    pub fn new(radius: f64) -> Self {
        let circumradius = Self::circumradius_for(radius);
        let vertex = |index| Point::from_angle(TAU * (index as f64 + 0.5) / SIDES as f64) * circumradius;
        Self {
            vertices: std::array::from_fn(|index| quantize(vertex(index), FIXED_POINT_SCALE)),
            circumradius,
        }
    }

    /// The circumradius of the footprint for an agent of `radius`.
    pub fn circumradius_for(radius: f64) -> f64 {
        radius / libm::cos(PI / SIDES as f64)
    }

    /// The vertices relative to the centre, in anticlockwise order.
    pub fn outline(&self) -> [Point; SIDES] {
        self.vertices.map(|vertex| dequantize(vertex, FIXED_POINT_SCALE))
    }

    /// The anticlockwise outline of the footprint swept along `wall`.
    fn swept(&self, wall: Segment) -> impl Iterator<Item = FixedPoint> {
        let along = wall[1] - wall[0];
        // Each side of the polygon is placed at the end of the wall that it faces.
        ring_edges(&self.vertices).flat_map(move |[a, b]| {
            let outwards = Point::new((a[0] + b[0]) as f64, (a[1] + b[1]) as f64);
            let [x, y] = quantize(wall[usize::from(outwards.dot(along) > 0.0)], FIXED_POINT_SCALE);
            [[x + a[0], y + a[1]], [x + b[0], y + b[1]]]
        })
    }

    /// Subtracts `quads`, and the footprint swept along each of `walls`, from the polygon `floor`. Returns
    /// the boundary edges of the remainder.
    pub fn subtract_from(&self, floor: &[Point], walls: &[Segment], quads: &[Quad]) -> Vec<[FixedPoint; 2]> {
        let ring =
            |vertices: &[Point]| vertices.iter().map(|&vertex| quantize(vertex, FIXED_POINT_SCALE)).collect();
        let mut rings = boolean_op(&[ring(floor)], OverlayRule::Difference, &self.swept_union(walls));
        for batch in quads.chunks(MAX_QUADS_PER_CLIP) {
            rings = boolean_op(
                &rings,
                OverlayRule::Difference,
                &Vec::from_iter(batch.iter().map(|quad| ring(quad))),
            );
        }
        rings.iter().flat_map(|ring| ring_edges(ring)).collect()
    }

    /// The area of the footprint swept along all of `walls`. The union is computed by divide and conquer: for
    /// a large radius, a single union would intersect every outline with every other.
    fn swept_union(&self, walls: &[Segment]) -> Vec<Ring> {
        if walls.len() <= MAX_WALLS_PER_UNION {
            return walls.iter().map(|&wall| self.swept(wall).collect()).collect();
        }

        let (first, second) = walls.split_at(walls.len() / 2);
        boolean_op(&self.swept_union(first), OverlayRule::Union, &self.swept_union(second))
    }
}

/// Applies a boolean operation, such as union or difference, to two sets of polygons.
fn boolean_op(subject: &[Ring], rule: OverlayRule, clip: &[Ring]) -> Vec<Ring> {
    let mut overlay = Overlay::<i64>::new(subject.iter().chain(clip).map(Vec::len).sum());
    for (rings, role) in [(subject, ShapeType::Subject), (clip, ShapeType::Clip)] {
        for ring in rings {
            let mut points: Vec<_> = ring.iter().map(|&[x, y]| IntPoint::new(x, y)).collect();
            points.dedup();
            overlay.add_contour(&points, role);
        }
    }

    let rings = overlay.overlay(rule, FillRule::NonZero).into_iter().flatten();
    rings.map(|ring| ring.iter().map(|point| [point.x, point.y]).collect()).collect()
}
