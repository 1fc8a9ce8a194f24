//! Route validation. It clips each segment against the faces along it, and so is independent of the ray casts
//! that the planners use.

use super::face::{Face, FaceId, Segment, closest_point, orient2d, segment_distance};
use super::{Mesh, Spot};
use crate::algorithms::geometry::Point;

/// A distance below the precision of a saved coordinate, which has 6 decimals.
const TOLERANCE: f64 = 4e-7;

/// The end of the part of a route that has been traced so far.
pub struct RouteEnd {
    pub at: Point,
    /// The faces that contain the point. Along the foot of a ramp, they can belong to two floors.
    faces: Vec<FaceId>,
}

impl From<Spot> for RouteEnd {
    fn from(spot: Spot) -> Self {
        Self { at: spot.at, faces: vec![spot.face] }
    }
}

impl Mesh {
    /// Traces `route` from the floor of `start`, and returns its end. Returns `None` if the route leaves the
    /// mesh or comes within `radius` of a wall.
    ///
    /// The straight line from `start` to the route's first point must also stay on the mesh, but it may be
    /// closer to a wall than `radius`.
    pub(crate) fn trace_route(&self, start: Spot, route: &[Point], radius: f64) -> Option<RouteEnd> {
        let first = self.trace_segment(&start.into(), *route.first()?)?;
        route.iter().try_fold(first, |from, &to| {
            let keeps_radius = radius == 0.0 || self.has_clearance(&from, to, radius);
            self.trace_segment(&from, to).filter(|_| keeps_radius)
        })
    }

    /// Whether `spot` is on the same floor as the end of the route: portals along the line between them
    /// connect their faces.
    pub(crate) fn is_same_floor(&self, end: &RouteEnd, spot: Spot) -> bool {
        self.faces_along(&end.faces, [end.at, spot.at], TOLERANCE).contains(&spot.face)
    }

    /// Whether the segment from `from` to `to` stays at least `radius` from every wall of its own floor.
    pub(crate) fn has_clearance(&self, from: &RouteEnd, to: Point, radius: f64) -> bool {
        let line = [from.at, to];
        let near = self.faces_along(&from.faces, line, radius);
        let walls = near.iter().flat_map(|&id| self.face(id).walls().map(move |wall| (id, wall)));
        walls.filter(|&(_, wall)| segment_distance(wall, line) < radius).all(|(face, wall)| {
            // Where floors overlap, a wall that is close in plan view may belong to another floor. A wall
            // counts only if a short straight line over the floor connects the segment to it.
            let from_line = line.map(|end| [end, closest_point(wall, end)]);
            let from_wall = wall.map(|end| [closest_point(line, end), end]);
            let mut connections = from_line
                .into_iter()
                .chain(from_wall)
                .filter(|[on_line, on_wall]| on_line.distance(*on_wall) < radius);
            connections.all(|[on_line, at]| {
                self.trace_segment(from, on_line)
                    .is_some_and(|there| !self.is_same_floor(&there, Spot { at, face }))
            })
        })
    }

    /// Traces one segment. Returns its end if the faces along the segment cover all of it.
    fn trace_segment(&self, from: &RouteEnd, to: Point) -> Option<RouteEnd> {
        let line = [from.at, to];
        let mut faces = self.faces_along(&from.faces, line, TOLERANCE);
        let mut parts: Vec<_> = faces.iter().filter_map(|&id| clip_to_face(self.face(id), line)).collect();
        parts.sort_by(|a, b| a.0.total_cmp(&b.0));
        let covered = parts
            .iter()
            .try_fold(0.0, |covered, &(enters, leaves)| (enters <= covered).then_some(leaves.max(covered)))?;
        faces.retain(|&id| self.face(id).nearest(to).distance(to) <= TOLERANCE);
        (covered >= 1.0 && !faces.is_empty()).then_some(RouteEnd { at: to, faces })
    }
}

/// Clips `line` to the face. Returns the fractions of its length at which it enters and leaves.
fn clip_to_face(face: &Face, line: Segment) -> Option<(f64, f64)> {
    let mut enters = 0f64;
    let mut leaves = 1f64;
    for (edge, _) in face.edges() {
        let [first, last] = line.map(|end| orient2d(edge, end) + TOLERANCE * edge[0].distance(edge[1]));
        match (first < 0.0, last < 0.0) {
            (true, true) => return None,
            (true, false) => enters = enters.max(first / (first - last)),
            (false, true) => leaves = leaves.min(first / (first - last)),
            (false, false) => {}
        }
    }
    (enters <= leaves).then_some((enters, leaves))
}
