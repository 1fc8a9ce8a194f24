//! Ray casts: following a straight line across the mesh from portal to portal.

use rustc_hash::FxHashSet;

use super::face::{FaceId, Segment, WALL, orient2d, segment_distance};
use super::{Mesh, Position, Spot};
use crate::algorithms::geometry::Point;

/// A line within this distance of a vertex touches it. Routes graze corners and run along walls, so rounding
/// errors must not decide whether they can pass.
pub const TOUCH_TOLERANCE: f64 = 1e-8;

impl Mesh {
    /// Whether the straight line between two spots stays on the floor. It may touch walls.
    pub fn sees(&self, from: Spot, to: Spot) -> bool {
        self.traverse(from, to.at, |face, _| face == to.face).is_some()
    }

    /// Moves from `from` straight towards `to` by at most `distance`, without overshooting. Returns `None` if
    /// a wall blocks that step.
    pub fn step(&self, from: Spot, to: Position, distance: f64) -> Option<Spot> {
        let at = from.at.towards(to.at, distance);
        // Along the foot of a ramp, only the height of `to` tells whether the step is on the ramp or beside
        // it.
        let by_height = || {
            let goal = if self.heights.is_empty() { None } else { self.locate(to) };
            let face =
                self.faces_crossed(from, goal?)?.into_iter().rfind(|&face| self.face_contains(face, at))?;
            Some(Spot { at, face })
        };
        by_height().or_else(|| self.raycast(from, at))
    }

    /// Casts a ray from `from` to `to`. Returns the spot where it ends, or `None` if it hits a wall.
    pub(crate) fn raycast(&self, from: Spot, to: Point) -> Option<Spot> {
        self.traverse(from, to, |face, _| self.face_contains(face, to)).map(|face| Spot { at: to, face })
    }

    /// The points where the line between two spots crosses a portal, and so where the slope can change. Each
    /// is a fraction of the line's length, with the floor's height there. The spots must see each other.
    pub(crate) fn portal_crossings(&self, from: Spot, to: Spot) -> Vec<(f64, f64)> {
        let crossing = |&[face, next]: &[FaceId; 2]| {
            let portal = self.face(face).portal_to(next)?;
            let (before, after) = (orient2d(portal, from.at), orient2d(portal, to.at));
            let fraction = (before > 0.0 && after < 0.0).then(|| before / (before - after))?;
            Some((fraction, self.position(Spot { at: from.at.lerp(to.at, fraction), face }).height))
        };
        self.faces_crossed(from, to).unwrap_or_default().array_windows().filter_map(crossing).collect()
    }

    /// The faces that the line between two spots crosses, in order, or `None` if a wall blocks it.
    pub(super) fn faces_crossed(&self, from: Spot, to: Spot) -> Option<Vec<FaceId>> {
        let mut faces = Vec::new();
        self.traverse(from, to.at, |face, depth| {
            faces.truncate(depth);
            faces.push(face);
            face == to.face
        })?;
        Some(faces)
    }

    /// The face of `spot`, and any other faces of the same floor that have the spot on their boundary.
    pub(super) fn faces_at(&self, spot: Spot) -> Vec<FaceId> {
        let is_clear = |edge: Segment| orient2d(edge, spot.at) > TOUCH_TOLERANCE * edge[0].distance(edge[1]);
        if self.face(spot.face).edges().all(|(edge, _)| is_clear(edge)) {
            return vec![spot.face];
        }
        self.faces_along(&[spot.face], [spot.at; 2], TOUCH_TOLERANCE)
    }

    fn face_contains(&self, face: FaceId, point: Point) -> bool {
        self.face(face).nearest(point).distance(point) <= TOUCH_TOLERANCE
    }

    /// Searches depth first through every portal that the line touches, and returns the first face that
    /// `is_last` accepts. `is_last` receives a face and the number of portals crossed to reach it. Faces are
    /// convex, so the line stays on the floor up to that face.
    fn traverse(
        &self,
        from: Spot,
        to: Point,
        mut is_last: impl FnMut(FaceId, usize) -> bool,
    ) -> Option<FaceId> {
        let line = [from.at, to];
        let on_line = TOUCH_TOLERANCE * from.at.distance(to);
        // The search can branch or loop only where the line touches a vertex. Otherwise these two collections
        // stay empty, and nothing is allocated.
        let mut stack = Vec::new();
        let mut visited_at_vertices = FxHashSet::default();
        let mut next = Some((from.face, WALL, 0));
        while let Some((id, came_from, depth)) = next.take().or_else(|| stack.pop()) {
            if is_last(id, depth) {
                return Some(id);
            }
            let face = self.face(id);
            let sides = face.vertices.map(|corner| orient2d(line, corner));
            for (side, (edge, neighbour)) in face.edges().enumerate() {
                if neighbour == WALL || neighbour == came_from {
                    continue;
                }
                let right = sides[side];
                let left = sides[(side + 1) % 3];
                let passes = if right.abs() <= on_line || left.abs() <= on_line {
                    segment_distance(edge, line) <= TOUCH_TOLERANCE && visited_at_vertices.insert(neighbour)
                } else {
                    let is_reached =
                        || orient2d(edge, to) <= 0.0 || segment_distance(edge, line) <= TOUCH_TOLERANCE;
                    right < 0.0 && left > 0.0 && is_reached()
                };
                if passes {
                    if let Some(pending) = next {
                        stack.push(pending);
                    }
                    next = Some((neighbour, id, depth + 1));
                }
            }
        }
        None
    }
}
