//! Fixed-point vertices as they are read from a file, and the conversion of polygons into a mesh.

use crate::algorithms::navmesh::triangulate::{self, FixedPoint, ring_edges};
use crate::algorithms::navmesh::{Mesh, Position};

/// Fixed-point steps per map unit, so coordinates keep 6 decimals.
pub const FIXED_POINT_SCALE: f64 = 1e6;

/// The x, y and height of a vertex in fixed point. Vertices with equal coordinates are the same vertex.
pub type Vertex = [i64; 3];

pub fn to_fixed(coordinate: f64) -> i64 {
    (coordinate * FIXED_POINT_SCALE).round() as i64
}

pub fn position([x, y, height]: Vertex) -> Position {
    Position {
        at: triangulate::dequantize([x, y], FIXED_POINT_SCALE),
        height: height as f64 / FIXED_POINT_SCALE,
    }
}

/// Triangulates a polygon. The result is empty if the polygon has no area or intersects itself in plan view.
pub fn triangulate_face(face: &[Vertex]) -> Vec<[Vertex; 3]> {
    let ring: Vec<FixedPoint> = face.iter().map(|&[x, y, _]| [x, y]).collect();
    let mut sorted = face.to_vec();
    sorted.sort_unstable();
    let with_height = |point: FixedPoint| sorted[sorted.partition_point(|&[x, y, _]| [x, y] < point)];
    let triangles = triangulate::fill(ring_edges(&ring)).unwrap_or_default();
    triangles.into_iter().map(|face_vertices| face_vertices.map(with_height)).collect()
}

/// Sorts the triangles, and joins those that share both ends of an edge.
pub fn build_mesh(mut triangles: Vec<[Vertex; 3]>) -> Mesh {
    triangles.sort_unstable();
    triangles.dedup();
    let plan_view: Vec<_> =
        triangles.iter().map(|face_vertices| face_vertices.map(|vertex| position(vertex).at)).collect();
    let ends = |(face, side): (usize, usize)| (triangles[face][side], triangles[face][(side + 1) % 3]);
    let mut mesh = Mesh::from_triangles(&plan_view, |one, other| ends(one) == (ends(other).1, ends(other).0));
    mesh.heights =
        triangles.iter().map(|face_vertices| face_vertices.map(|vertex| position(vertex).height)).collect();
    mesh
}

impl Mesh {
    pub(super) fn vertices(&self, face: usize) -> [Vertex; 3] {
        let face_vertices = self.faces[face].vertices;
        let heights = self.heights.get(face).copied().unwrap_or_default();
        [0, 1, 2].map(|k| [face_vertices[k].x, face_vertices[k].y, heights[k]].map(to_fixed))
    }
}
