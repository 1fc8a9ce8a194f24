//! Stitching seams, also known as T-junction removal.
//!
//! A seam is a stretch where the walls of two faces coincide although their endpoints differ, as between the
//! tiles of an exported navmesh. Each face is split at the other's vertices, so that they share whole edges.

use std::collections::BTreeMap;

use super::vertices::{Vertex, build_mesh, position, triangulate_face};
use crate::algorithms::navmesh::bvh::{BoundingBox, Bvh};
use crate::algorithms::navmesh::face::{WALL, orient2d};
use crate::algorithms::navmesh::mesh::EdgeId;
use crate::algorithms::navmesh::{Mesh, Position, Spot};

/// The distance in plan view by which an exporter's rounding may separate two edges that should coincide.
const EXPORT_TOLERANCE: f64 = 1e-4;
/// Edges that differ in height by more than this are on different floors.
const MAX_HEIGHT_GAP: f64 = 0.01;
/// Stitching is repeated, because dropping a sliver triangle leaves a crack that the next pass must close.
const MAX_PASSES: usize = 4;

/// Disconnected pieces that are this close, both in plan view and in height, were probably meant to be
/// joined.
const NEAR_MISS_DISTANCE: f64 = 0.05;
const NEAR_MISS_HEIGHT: f64 = 0.3;

impl Mesh {
    /// The mesh with its seams stitched, or `None` if it has no seams.
    pub(crate) fn stitched(&self) -> Option<Self> {
        let pass = |mesh: &Self| Seams::find(mesh).apply(mesh);
        std::iter::successors(pass(self), pass).take(MAX_PASSES).last()
    }

    /// A position where two disconnected pieces of the mesh nearly touch, if there is one.
    pub(crate) fn find_near_miss(&self) -> Option<Position> {
        if self.faces.iter().all(|face| face.region == 0) {
            return None;
        }

        let ends = (0..)
            .zip(&self.faces)
            .flat_map(|(face, triangle)| triangle.walls().map(move |[at, _]| Spot { at, face }));
        let mut ends = ends.map(|end| (end, self.position(end)));
        let found = ends.find(|&(end, Position { at, height })| {
            let is_level = |other| (self.position(other).height - height).abs() <= NEAR_MISS_HEIGHT;
            self.spots_near(at, NEAR_MISS_DISTANCE)
                .into_iter()
                .any(|other| !self.connects(end, other) && is_level(other))
        });
        found.map(|(_, position)| position)
    }
}

struct Wall {
    side: EdgeId,
    ends: [Vertex; 2],
}

/// The changes that would close a mesh's seams.
#[derive(Default)]
struct Seams {
    /// Points within this distance in plan view count as coincident.
    tolerance: f64,
    /// Maps a vertex to the vertex that replaces it, which always sorts earlier.
    welds: BTreeMap<Vertex, Vertex>,
    /// The vertices at which each wall is split.
    splits: BTreeMap<EdgeId, Vec<Vertex>>,
}

impl Seams {
    fn find(mesh: &Mesh) -> Self {
        let mut walls = Vec::new();
        for (id, face) in mesh.faces.iter().enumerate() {
            let triangle = mesh.vertices(id);
            let sides = (0..3).filter(|&side| face.neighbours[side] == WALL);
            walls.extend(
                sides.map(|side| Wall { side: (id, side), ends: [triangle[side], triangle[(side + 1) % 3]] }),
            );
        }
        let boxes = walls.iter().map(|wall| BoundingBox::around(wall.ends.map(|end| position(end).at)));
        let tree = Bvh::new(&Vec::from_iter(boxes));

        // Most exporters work in single precision, which is coarser far from the origin.
        let (min, max) = mesh.bounds();
        let farthest = [min.x, min.y, max.x, max.y].into_iter().map(f64::abs).fold(0.0, f64::max);
        let tolerance = (EXPORT_TOLERANCE + farthest * f64::from(f32::EPSILON)).min(MAX_HEIGHT_GAP);
        let mut seams = Self { tolerance, ..Self::default() };
        for wall in &walls {
            for end in wall.ends {
                tree.near(position(end).at, tolerance, &mut |other| {
                    let other = &walls[other as usize];
                    if seams.is_on(other, end) && seams.form_seam(wall, other) {
                        seams.attach(end, other);
                    }
                });
            }
        }
        seams
    }

    /// Whether `vertex` lies on `wall`, within the tolerances.
    fn is_on(&self, wall: &Wall, vertex: Vertex) -> bool {
        let [from, to] = wall.ends.map(position);
        let Position { at, height } = position(vertex);
        let along = to.at - from.at;
        let fraction = ((at - from.at).dot(along) / along.dot(along)).clamp(0.0, 1.0);
        from.at.lerp(to.at, fraction).distance(at) <= self.tolerance
            && (from.height + (to.height - from.height) * fraction - height).abs() <= MAX_HEIGHT_GAP
    }

    /// Whether two walls run in opposite directions along a common stretch. Walls that meet at only one
    /// point, such as the side of a ramp and the floor beside it, do not.
    fn form_seam(&self, one: &Wall, other: &Wall) -> bool {
        let [direction, other_direction] =
            [one, other].map(|wall| position(wall.ends[1]).at - position(wall.ends[0]).at);
        let on_both = one
            .ends
            .into_iter()
            .chain(other.ends)
            .filter(|&end| self.is_on(one, end) && self.is_on(other, end));
        let BoundingBox { min, max } = BoundingBox::around(on_both.map(|end| position(end).at));
        one.side.0 != other.side.0
            && direction.dot(other_direction) < 0.0
            && min.distance(max) > 10.0 * self.tolerance
    }

    /// Makes `vertex` a vertex of `wall`: welds it to an endpoint if one is close, and otherwise splits the
    /// wall.
    fn attach(&mut self, vertex: Vertex, wall: &Wall) {
        let is_close = |end: &Vertex| position(*end).at.distance(position(vertex).at) <= 2.0 * self.tolerance;
        let Some(end) = wall.ends.into_iter().find(is_close) else {
            self.splits.entry(wall.side).or_default().push(vertex);
            return;
        };

        let [one, other] = [vertex, end].map(|vertex| self.welded(vertex));
        if one != other {
            self.welds.insert(one.max(other), one.min(other));
        }
    }

    /// The vertex that replaces `vertex` after all welds.
    fn welded(&self, vertex: Vertex) -> Vertex {
        std::iter::successors(Some(vertex), |vertex| self.welds.get(vertex).copied()).last().unwrap_or(vertex)
    }

    /// Applies the welds and splits to `mesh`. Returns `None` if they change nothing.
    fn apply(&self, mesh: &Mesh) -> Option<Mesh> {
        if self.welds.is_empty() && self.splits.is_empty() {
            return None;
        }

        let old = (0..mesh.faces.len()).map(|id| mesh.vertices(id));
        let new: Vec<_> =
            old.clone().enumerate().flat_map(|(id, triangle)| self.retriangulate(id, triangle)).collect();
        (!new.is_empty() && !new.iter().copied().eq(old)).then(|| build_mesh(new))
    }

    /// The triangles that replace a face.
    fn retriangulate(&self, face: usize, triangle: [Vertex; 3]) -> Vec<[Vertex; 3]> {
        let mut outline = Vec::new();
        for (side, vertex) in triangle.into_iter().enumerate() {
            let mut splits = self.splits.get(&(face, side)).cloned().unwrap_or_default();
            splits.sort_by_key(|&split| (position(split).at.distance(position(vertex).at).to_bits(), split));
            outline.extend([vertex].into_iter().chain(splits).map(|vertex| self.welded(vertex)));
        }
        if outline == triangle {
            return vec![triangle];
        }

        // Welding could flip a sliver triangle, so it is dropped.
        let [a, b, c] = triangle.map(|vertex| position(vertex).at);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        if orient2d([a, b], c) <= 2.0 * self.tolerance * longest {
            return Vec::new();
        }

        // A split very close to a vertex can make the outline intersect itself. Such a face is not split.
        let parts = triangulate_face(&outline);
        if parts.is_empty() { triangulate_face(&triangle.map(|vertex| self.welded(vertex))) } else { parts }
    }
}
