//! Erosion of a mesh by an agent's radius, which leaves the area where the agent's centre may be.
//!
//! Every wall is thickened by the radius and subtracted from the floor, and the remainder is triangulated
//! again. Any route on the result keeps that distance from the walls, whatever search or smoothing made it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::face::{FaceId, Segment};
use super::footprint::{FIXED_POINT_SCALE, Footprint, Quad};
use super::triangulate::{self, FixedPoint};
use super::{Mesh, Spot, beam_tracing};
use crate::algorithms::geometry::Point;

/// Points of neighbouring faces are welded if they are within this many fixed-point steps on each axis.
const WELD_DISTANCE: i64 = 2_000;
/// This margin is added to the radius, to cover the errors of rounding and welding.
const MARGIN: f64 = 5e-5;
/// The maximum number of pieces that a wall is divided into when finding the faces near it.
const MAX_PIECES: f64 = 64.0;

/// A mesh eroded by an agent's radius: a strip is removed along every wall, which closes the gaps that are
/// too narrow for the agent.
pub struct Inset {
    mesh: Mesh,
    radius: f64,
    /// For each face, the face of the original mesh that it came from. Empty if the mesh is flat and has one
    /// layer.
    origins: Vec<FaceId>,
}

impl Inset {
    /// Erodes `original` for an agent of `radius`. A negative radius counts as 0. The strip that is removed
    /// is up to 2% wider than the radius.
    pub fn new(original: &Mesh, radius: f64) -> Self {
        let radius = radius.max(0.0);
        let (min, max) = original.bounds();
        if 2.0 * radius >= (max.x - min.x).min(max.y - min.y) {
            return Self { mesh: Mesh::from_triangles(&[], |_, _| true), radius, origins: Vec::new() };
        }

        let footprint = Footprint::new(radius + MARGIN);
        let heights = original.heights.as_flattened();
        if heights.is_empty()
            || (heights.iter().all(|&height| height == heights[0]) && original.is_single_layer())
        {
            return Self { mesh: erode_flat(original, &footprint), radius, origins: Vec::new() };
        }

        let (mesh, origins) = erode_per_face(original, &footprint);
        Self { mesh, radius, origins }
    }

    /// The mesh to plan on. It has no heights, so find spots on it with [`fit`](Self::fit).
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// The memory that the inset uses, in bytes.
    pub(crate) fn bytes(&self) -> usize {
        self.mesh.bytes() + size_of_val(&self.origins[..])
    }

    /// Maps a `spot` of the `original` mesh to the inset. If the agent does not fit there, the result is the
    /// nearest spot where it does fit that is in line of sight and at most twice the radius away, or `None`.
    pub fn fit(&self, original: &Mesh, spot: Spot) -> Option<Spot> {
        let is_in_sight = |near: &Spot| match self.origins.get(near.face as usize) {
            Some(&face) => original.sees(spot, Spot { at: original.face(face).nearest(near.at), face }),
            None => original.raycast(spot, near.at).is_some(),
        };
        self.mesh.spots_near(spot.at, Self::max_displacement(self.radius)).into_iter().find(is_in_sight)
    }

    /// How far [`fit`](Self::fit) may move a spot.
    pub(crate) fn max_displacement(radius: f64) -> f64 {
        2.0 * (radius + MARGIN)
    }

    /// The clearance from every wall at which [`fit`](Self::fit) is guaranteed not to move a spot.
    pub(crate) fn safe_clearance(radius: f64) -> f64 {
        Footprint::circumradius_for(radius + 2.0 * MARGIN)
    }
}

fn triangulate_outlines(outlines: impl IntoIterator<Item = [FixedPoint; 2]>) -> Option<Vec<[Point; 3]>> {
    let vertices =
        |points: [FixedPoint; 3]| points.map(|point| triangulate::dequantize(point, FIXED_POINT_SCALE));
    Some(triangulate::fill(outlines)?.into_iter().map(vertices).collect())
}

/// Erodes a flat mesh with one layer. The thickened walls are subtracted from the bounding box in one
/// operation, and the triangles that lie on the floor are kept.
fn erode_flat(original: &Mesh, footprint: &Footprint) -> Mesh {
    let (min, max) = original.bounds();
    let bounding_box = [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y)];
    let outlines = footprint.subtract_from(&bounding_box, &Vec::from_iter(original.walls()), &[]);
    let mut triangles = triangulate_outlines(outlines).expect("the outlines of an overlay do not cross");
    triangles.retain(|vertices| !original.spots_at(vertices[0]).is_empty());
    Mesh::from_triangles(&triangles, |_, _| true)
}

/// Erodes each face separately, so that a wall does not erode the floors above or below it. Also returns the
/// original face of each new face.
fn erode_per_face(original: &Mesh, footprint: &Footprint) -> (Mesh, Vec<FaceId>) {
    let mut triangles = Vec::new();
    let mut origins = Vec::new();
    let mut welder = Welder::default();
    for (id, ClipShapes { walls, quads }) in (0..).zip(clip_shapes(original, footprint)) {
        let outlines = footprint.subtract_from(&original.face(id).vertices, &walls, &quads);
        let welded = outlines.iter().map(|ends| ends.map(|end| welder.weld(end)));
        triangles.extend(
            triangulate_outlines(welded).or_else(|| triangulate_outlines(outlines)).unwrap_or_default(),
        );
        origins.resize(triangles.len(), id);
    }

    let mesh = Mesh::from_triangles(&triangles, |(one, _), (other, _)| {
        origins[one] == origins[other] || original.face(origins[one]).neighbours.contains(&origins[other])
    });
    (mesh, origins)
}

/// The shapes to subtract from one face.
#[derive(Clone, Default)]
struct ClipShapes {
    /// The wall segments within the footprint's circumradius of the face.
    walls: Vec<Segment>,
    /// The quads that beam tracing found, for walls that are near an overlapping floor.
    quads: Vec<Quad>,
}

/// Finds what to subtract from each face, using only the walls of its own floor.
///
/// A long wall is handled in short pieces. Otherwise the search for nearby faces could go around one end of
/// the wall and reach the floor under its other end.
fn clip_shapes(original: &Mesh, footprint: &Footprint) -> Vec<ClipShapes> {
    let mut clip_shapes = vec![ClipShapes::default(); original.faces.len()];
    for (id, face) in (0..).zip(&original.faces) {
        for wall in face.walls() {
            let with_faces = |piece| (piece, original.faces_along(&[id], piece, footprint.circumradius));
            let pieces: Vec<_> = pieces(wall, footprint.circumradius).map(with_faces).collect();
            if pieces.iter().flat_map(|(_, near)| near).any(|&other| face.overlaps(original.face(other))) {
                for (face, quad) in beam_tracing::covered_quads(original, footprint, id, wall) {
                    clip_shapes[face as usize].quads.push(quad);
                }
                continue;
            }

            let mut beside_previous = FxHashSet::default();
            for (piece, near) in pieces {
                for face in &near {
                    let walls = &mut clip_shapes[*face as usize].walls;
                    match walls.last_mut() {
                        Some(stretch) if beside_previous.contains(face) => stretch[1] = piece[1],
                        _ => walls.push(piece),
                    }
                }
                beside_previous = FxHashSet::from_iter(near);
            }
        }
    }
    clip_shapes
}

/// Divides a segment into equal pieces of at most `length`, or into `MAX_PIECES` if that is fewer.
fn pieces([from, to]: Segment, length: f64) -> impl Iterator<Item = Segment> {
    let count = (from.distance(to) / length).ceil().min(MAX_PIECES);
    let cut = move |index: u32| from.lerp(to, f64::from(index) / count);
    (0..count as u32).map(move |index| [cut(index), cut(index + 1)])
}

/// A spatial hash that merges nearly equal points. Two faces each round the point where the eroded boundary
/// crosses their portal, and welding makes the two results equal.
#[derive(Default)]
struct Welder(FxHashMap<FixedPoint, FixedPoint>);

impl Welder {
    fn weld(&mut self, point: FixedPoint) -> FixedPoint {
        let [column, row] = point.map(|n| n.div_euclid(WELD_DISTANCE));
        let around = (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| [column + dx, row + dy]));
        let mut known = around.filter_map(|bucket| self.0.get(&bucket).copied());
        let near = known.find(|known| (0..2).all(|axis| (known[axis] - point[axis]).abs() <= WELD_DISTANCE));
        near.unwrap_or_else(|| *self.0.entry([column, row]).or_insert(point))
    }
}
