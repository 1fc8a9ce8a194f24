//! The mesh itself: face adjacency, connected regions and point location.

use rustc_hash::FxHashSet;

use super::bvh::{BoundingBox, Bvh};
use super::face::{Face, FaceId, Segment, WALL, orient2d, segment_distance, step_length};
use super::topology::Topology;
use crate::algorithms::geometry::Point;

/// A point within this distance of the mesh counts as on it. This allows for coordinates rounded to 6
/// decimals.
const ON_MESH_TOLERANCE: f64 = 2e-6;

/// A point in space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    /// The coordinates in plan view.
    pub at: Point,
    /// The height of the point.
    pub height: f64,
}

impl From<Point> for Position {
    /// The position at height 0.
    fn from(at: Point) -> Self {
        Self { at, height: 0.0 }
    }
}

/// A point on one floor of a mesh. A spot is valid only for the mesh that it came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spot {
    pub(super) at: Point,
    pub(super) face: FaceId,
}

impl Spot {
    /// The coordinates in plan view.
    pub fn at(self) -> Point {
        self.at
    }
}

/// Walkable floor: triangles that are joined wherever two share an edge. Every other edge is a wall.
pub struct Mesh {
    pub(super) faces: Vec<Face>,
    /// The heights of each face's vertices. Empty means that all heights are 0.
    pub(super) heights: Vec<[f64; 3]>,
    pub(super) topology: Topology,
    bvh: Bvh,
}

/// An edge, as the index of a face and the index of the edge within that face.
pub(super) type EdgeId = (usize, usize);

impl Mesh {
    /// The memory that the mesh uses, in bytes.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.faces[..])
            + size_of_val(&self.heights[..])
            + self.topology.bytes()
            + self.bvh.bytes()
    }

    /// Builds a mesh from anticlockwise triangles. Two triangles become neighbours if they share an edge in
    /// plan view and `may_join` accepts the pair.
    pub(super) fn from_triangles(
        triangles: &[[Point; 3]],
        may_join: impl Fn(EdgeId, EdgeId) -> bool,
    ) -> Self {
        let mut faces: Vec<_> = triangles.iter().copied().map(Face::new).collect();
        let mut edges = Vec::with_capacity(3 * faces.len());
        for (id, face) in faces.iter().enumerate() {
            edges.extend((0..3).map(|side| {
                // Adding 0.0 turns -0.0 into 0.0, so that equal coordinates have equal bits.
                let [a, b] = face.edge(side).map(|end| [end.x, end.y].map(|n| (n + 0.0).to_bits()));
                ([a.min(b), a.max(b)], a < b, (id, side))
            }));
        }
        edges.sort_unstable();
        for shared in edges.chunk_by(|a, b| a.0 == b.0) {
            let (backward, forward) = shared.split_at(shared.partition_point(|edge| !edge.1));
            for &(_, _, one) in backward {
                let is_open = |&(id, side): &EdgeId| faces[id].neighbours[side] == WALL;
                let mut partners = forward.iter().map(|edge| edge.2).filter(is_open);
                if let Some(other) = partners.find(|&other| may_join(one, other)) {
                    join(&mut faces, one, other);
                }
            }
        }
        label_regions(&mut faces);
        let bvh = Bvh::new(&Vec::from_iter(triangles.iter().copied().map(BoundingBox::around)));
        Self { topology: Topology::new(&faces), bvh, faces, heights: Vec::new() }
    }

    /// Every face, in plan view.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Point; 3]> {
        self.faces.iter().map(|face| face.vertices)
    }

    /// The spot over or under `position`, on the floor that is nearest to it in height.
    pub fn locate(&self, position: Position) -> Option<Spot> {
        self.nearest_of(self.spots_at(position.at), position)
    }

    /// The position of `spot`, with its height interpolated from the vertices of its face.
    pub fn position(&self, spot: Spot) -> Position {
        let face = self.face(spot.face);
        let height = self.heights.get(spot.face as usize).map_or(0.0, |&[a, b, c]| {
            let barycentric = |side| orient2d(face.edge(side), spot.at) / (2.0 * face.area());
            a + (b - a) * barycentric(2) + (c - a) * barycentric(0)
        });
        Position { at: spot.at, height }
    }

    /// Whether any route joins the two spots.
    pub fn connects(&self, a: Spot, b: Spot) -> bool {
        self.face(a.face).region == self.face(b.face).region
    }

    /// The number of connected pieces.
    pub(crate) fn region_count(&self) -> usize {
        self.faces.iter().map(|face| face.region as usize + 1).max().unwrap_or(0)
    }

    /// The spot nearest to `position` among those within `radius` of it in plan view.
    pub(crate) fn nearest(&self, position: Position, radius: f64) -> Option<Spot> {
        self.nearest_of(self.spots_near(position.at, radius), position)
    }

    /// A spot on each face that contains `point`.
    pub(crate) fn spots_at(&self, point: Point) -> Vec<Spot> {
        self.spots_near(point, ON_MESH_TOLERANCE)
    }

    /// The minimum and maximum corners of the mesh's bounding box.
    pub(crate) fn bounds(&self) -> (Point, Point) {
        (self.bvh.bounds().min, self.bvh.bounds().max)
    }

    /// The walls that have floor behind them in plan view, such as the sides of a bridge.
    pub(crate) fn walls_over_floor(&self) -> impl Iterator<Item = Segment> {
        self.walls().filter(|&[a, b]| {
            let outwards = Point::new(b.y - a.y, a.x - b.x) * (10.0 * ON_MESH_TOLERANCE / a.distance(b));
            !self.spots_at(a.lerp(b, 0.5) + outwards).is_empty()
        })
    }

    /// Whether no two faces overlap in plan view, even at the same height.
    pub(super) fn is_single_layer(&self) -> bool {
        // Every overlap is bounded by a wall somewhere, so only the faces near walls need to be tested.
        self.faces.iter().all(|face| {
            let mut has_no_overlap = true;
            for [a, b] in face.walls() {
                self.bvh.near(a.lerp(b, 0.5), a.distance(b) / 2.0, &mut |other| {
                    has_no_overlap &= !face.overlaps(self.face(other));
                });
            }
            has_no_overlap
        })
    }

    pub(super) fn walls(&self) -> impl Iterator<Item = Segment> {
        self.faces.iter().flat_map(Face::walls)
    }

    pub(super) fn face(&self, id: FaceId) -> &Face {
        &self.faces[id as usize]
    }

    /// The nearest spot of each face within `radius` of `point`, the nearest first.
    pub(super) fn spots_near(&self, point: Point, radius: f64) -> Vec<Spot> {
        let mut spots = Vec::new();
        self.bvh.near(point, radius, &mut |face| {
            let at = self.face(face).nearest(point);
            if at.distance(point) <= radius {
                spots.push(Spot { at, face });
            }
        });
        spots.sort_by(|a, b| a.at.distance(point).total_cmp(&b.at.distance(point)).then(a.face.cmp(&b.face)));
        spots
    }

    /// A flood fill from the faces in `first` through the portals within `radius` of `segment`. The result
    /// includes `first`. Following portals excludes the floors above and below.
    pub(super) fn faces_along(&self, first: &[FaceId], segment: Segment, radius: f64) -> Vec<FaceId> {
        let mut seen: FxHashSet<_> = first.iter().copied().chain([WALL]).collect();
        let mut found = first.to_vec();
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            for (edge, neighbour) in self.face(id).edges() {
                if !seen.contains(&neighbour) && segment_distance(edge, segment) <= radius {
                    seen.insert(neighbour);
                    found.push(neighbour);
                }
            }
            next += 1;
        }
        found
    }

    /// Returns the spot that is nearest to `position` in three dimensions.
    fn nearest_of(&self, spots: Vec<Spot>, position: Position) -> Option<Spot> {
        let distance_3d = |&spot: &Spot| {
            Point::new(spot.at.distance(position.at), self.position(spot).height - position.height).length()
        };
        spots.into_iter().min_by(|a, b| distance_3d(a).total_cmp(&distance_3d(b)))
    }
}

/// Makes two faces neighbours across the given edges.
fn join(faces: &mut [Face], one: EdgeId, other: EdgeId) {
    let cost = step_length(faces[one.0].centroid, faces[one.0].edge(one.1), faces[other.0].centroid);
    for ((id, side), (neighbour, _)) in [(one, other), (other, one)] {
        faces[id].neighbours[side] = neighbour as FaceId;
        faces[id].costs[side] = cost;
    }
}

/// Labels the connected components by flood fill. They are numbered from 0, in the order of their first
/// faces.
fn label_regions(faces: &mut [Face]) {
    let mut is_labelled = vec![false; faces.len()];
    let mut regions = 0;
    for first in 0..faces.len() {
        if is_labelled[first] {
            continue;
        }

        let mut open = vec![first];
        while let Some(id) = open.pop() {
            if !is_labelled[id] {
                is_labelled[id] = true;
                faces[id].region = regions;
                open.extend(faces[id].neighbours.iter().filter(|&&id| id != WALL).map(|&id| id as usize));
            }
        }
        regions += 1;
    }
}
