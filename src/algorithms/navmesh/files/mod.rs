//! Reading mesh files. Every format is brought to one canonical form: equal vertices are welded, polygons are
//! triangulated, seams are stitched and the triangles are sorted.

mod axes;
mod obj;
mod ply;
mod seams;
#[cfg(test)]
mod tests;
mod vertices;

use self::axes::Slopes;
pub use self::axes::Up;
use self::vertices::{Vertex, build_mesh, to_fixed, triangulate_face};
use super::{Mesh, MeshError};

/// The largest absolute value that a coordinate may have.
const MAX_COORDINATE: f64 = 1e6;
/// The limit on the total number of vertices, faces and other elements in a file.
const MAX_ELEMENTS: usize = 2_000_000;

/// A mesh that was read from a file.
pub struct Loaded {
    /// The walkable floor.
    pub mesh: Mesh,
    /// The number of faces that were skipped because they have no area or intersect themselves in plan view.
    pub skipped: usize,
}

impl Loaded {
    /// Joins the faces along every seam, where they share only part of an edge.
    pub(crate) fn stitched(self) -> Self {
        Self { mesh: self.mesh.stitched().unwrap_or(self.mesh), ..self }
    }
}

/// Checks the coordinates and converts them to fixed point.
fn vertex(coordinates: [f64; 3]) -> Result<Vertex, String> {
    match coordinates.into_iter().find(|n| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(n)) {
        Some(n) if n.is_nan() => Err("a coordinate is NaN; fix the vertex and export the mesh again".into()),
        Some(_) => Err("a coordinate exceeds the limit of 1 million; scale the mesh down".into()),
        None => Ok(coordinates.map(to_fixed)),
    }
}

fn too_many_elements() -> String {
    "the mesh exceeds the limit of 2 million vertices and faces; simplify it".into()
}

/// The triangulated faces of a file, before they are joined into a mesh.
pub struct Faces {
    up: Up,
    triangles: Vec<[Vertex; 3]>,
    skipped: usize,
    slopes: Slopes,
}

impl Faces {
    fn new(up: Up) -> Self {
        Self { up, triangles: Vec::new(), skipped: 0, slopes: Slopes::default() }
    }

    pub fn slopes(&self) -> &Slopes {
        &self.slopes
    }

    fn add_face(&mut self, face_vertices: &[Vertex]) -> Result<(), String> {
        if face_vertices.len() < 3 {
            return Err(format!(
                "a face needs at least 3 vertices, but this one has {}; is the file cut off?",
                face_vertices.len()
            ));
        }
        if self.triangles.len() + face_vertices.len() > MAX_ELEMENTS {
            return Err(too_many_elements());
        }

        let triangles = triangulate_face(face_vertices);
        self.skipped += usize::from(triangles.is_empty());
        self.slopes.add(face_vertices, !triangles.is_empty());
        self.triangles.extend(triangles);
        Ok(())
    }

    /// Builds the mesh without stitching its seams: two faces are joined only if they share both ends of an edge.
    pub fn join(self) -> Result<Loaded, MeshError> {
        let Self { up, triangles, skipped, .. } = self;
        let up = up.letter().to_ascii_uppercase();
        if triangles.is_empty() {
            return Err(MeshError(match skipped {
                0 => "the file has no faces; export the mesh with its faces".into(),
                _ => {
                    format!("seen from above, no face has any area; export the mesh with {up} as the up axis")
                }
            }));
        }
        Ok(Loaded { mesh: build_mesh(triangles), skipped })
    }
}
