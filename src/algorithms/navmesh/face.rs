//! One triangle of a mesh, and geometric tests on its edges.

use crate::algorithms::geometry::Point;

/// The index of a face in its mesh.
pub type FaceId = u32;

/// The value that stands for "no neighbour" across an edge that is a wall.
pub const WALL: FaceId = FaceId::MAX;

/// A line segment, directed from its first point to its second.
pub type Segment = [Point; 2];

/// A triangle. Its edges are numbered by `side`: edge `side` runs from vertex `side` to the next vertex.
pub struct Face {
    /// The vertices in anticlockwise order, so that the floor is to the left of every edge.
    pub vertices: [Point; 3],
    /// The neighbouring face across each edge, or [`WALL`].
    pub neighbours: [FaceId; 3],
    /// The connected component that the face belongs to.
    pub region: u32,
    pub centroid: Point,
    /// The travel distance from this face's centroid to the centroid of each neighbour.
    pub costs: [f64; 3],
}

impl Face {
    pub fn new(vertices: [Point; 3]) -> Self {
        let centroid = (vertices[0] + vertices[1] + vertices[2]) * (1.0 / 3.0);
        Self { vertices, neighbours: [WALL; 3], region: 0, centroid, costs: [0.0; 3] }
    }

    /// An edge as its right end and then its left end, as seen from inside the face.
    pub fn edge(&self, side: usize) -> Segment {
        [self.vertices[side], self.vertices[(side + 1) % 3]]
    }

    pub fn edges(&self) -> impl Iterator<Item = (Segment, FaceId)> {
        (0..3).map(|side| (self.edge(side), self.neighbours[side]))
    }

    pub fn walls(&self) -> impl Iterator<Item = Segment> {
        self.edges().filter(|&(_, neighbour)| neighbour == WALL).map(|(edge, _)| edge)
    }

    pub fn portal_to(&self, other: FaceId) -> Option<Segment> {
        self.edges().find(|&(_, neighbour)| neighbour == other).map(|(edge, _)| edge)
    }

    /// The index of the edge that the face shares with `neighbour`.
    pub fn edge_index_to(&self, neighbour: FaceId) -> usize {
        usize::from(self.neighbours[1] == neighbour) + 2 * usize::from(self.neighbours[2] == neighbour)
    }

    pub fn area(&self) -> f64 {
        orient2d(self.edge(0), self.vertices[2]) / 2.0
    }

    /// Whether `other` is a different face that overlaps this one in plan view, by the separating axis test.
    pub fn overlaps(&self, other: &Self) -> bool {
        let separates = |one: &Self, other: &Self| {
            one.edges().any(|(edge, _)| {
                let tolerance = 1e-7 * edge[0].distance(edge[1]);
                other.vertices.iter().all(|&vertex| orient2d(edge, vertex) <= tolerance)
            })
        };
        !std::ptr::eq(self, other) && !separates(self, other) && !separates(other, self)
    }

    /// The point of the face that is nearest to `point`.
    pub fn nearest(&self, point: Point) -> Point {
        if self.edges().all(|(edge, _)| orient2d(edge, point) > 0.0) {
            return point;
        }

        let on_edges = self.edges().map(|(edge, _)| closest_point(edge, point));
        on_edges.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point))).unwrap_or(point)
    }
}

/// Twice the signed area of the triangle `a`, `b`, `point`. It is positive when `point` is to the left of the
/// line from `a` to `b`, and proportional to the distance from that line.
pub fn orient2d([a, b]: Segment, point: Point) -> f64 {
    (b - a).cross(point - a)
}

/// The point of the segment that is closest to `point`.
pub fn closest_point([a, b]: Segment, point: Point) -> Point {
    let along = b - a;
    match (point - a).dot(along) {
        projection if projection <= 0.0 => a,
        projection if projection >= along.dot(along) => b,
        _ if orient2d([a, b], point) == 0.0 => point,
        projection => a.lerp(b, projection / along.dot(along)),
    }
}

/// The minimum distance between two segments.
pub fn segment_distance(first: Segment, second: Segment) -> f64 {
    // Rounding can make two collinear segments seem to straddle each other, however far apart they are.
    let straddles = |line: Segment, ends: Segment| {
        let [a, b] = ends.map(|end| orient2d(line, end));
        a * b < 0.0 && (a - b).abs() > 1e-9 * line[0].distance(line[1])
    };
    if straddles(first, second) && straddles(second, first) {
        return 0.0;
    }

    let from = |ends: Segment, [a, b]: Segment| ends.map(|end| end.distance_to_segment(a, b));
    from(first, second).into_iter().chain(from(second, first)).fold(f64::INFINITY, f64::min)
}

/// The midpoint of the portal between two neighbouring faces, if the straight line from `from` to `to` misses
/// the portal and so needs that extra waypoint.
pub fn portal_waypoint(from: Point, [right, left]: Segment, to: Point) -> Option<Point> {
    let misses = orient2d([from, to], right) > 0.0 || orient2d([from, to], left) < 0.0;
    misses.then(|| right.lerp(left, 0.5))
}

/// The distance from a point in one face to a point in its neighbour, by way of the [`portal_waypoint`] if
/// there is one.
pub fn step_length(from: Point, portal: Segment, to: Point) -> f64 {
    portal_waypoint(from, portal, to)
        .map_or_else(|| from.distance(to), |via| from.distance(via) + via.distance(to))
}
