//! Wavefront OBJ files. Only the `v` (vertex) and `f` (face) lines are read.

use std::fmt::Write;

use super::vertices::{FIXED_POINT_SCALE, Vertex};
use super::{Builder, Loaded, MAX_ELEMENTS, too_many_elements, vertex};
use crate::algorithms::navmesh::{Mesh, MeshError};

impl Mesh {
    /// Reads an OBJ file with Y up. The vertex (x, y, z) is at (x, -z) in plan view, and has the height y.
    pub fn from_obj(text: &str) -> Result<Loaded, MeshError> {
        Self::from_obj_unstitched(text).map(Loaded::stitched)
    }

    /// Reads an OBJ file without stitching its seams: two faces are joined only if they share both ends of an
    /// edge.
    pub(crate) fn from_obj_unstitched(text: &str) -> Result<Loaded, MeshError> {
        let mut vertices = Vec::new();
        let mut builder = Builder::default();
        for (number, line) in (1..).zip(text.lines()) {
            let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
            let outcome = match words.next() {
                Some("v") if vertices.len() >= MAX_ELEMENTS => Err(too_many_elements()),
                Some("v") => read_vertex(words).map(|vertex| vertices.push(vertex)),
                Some("f") => {
                    let face_vertices =
                        words.take(MAX_ELEMENTS + 1).map(|word| read_face_vertex(word, &vertices));
                    face_vertices
                        .collect::<Result<Vec<_>, _>>()
                        .and_then(|face_vertices| builder.add_face(&face_vertices))
                }
                _ => Ok(()),
            };
            outcome.map_err(|why| MeshError(format!("line {number}: {why}")))?;
        }
        builder.finish('Y')
    }

    /// Writes the mesh as OBJ text. If the mesh came from a file, reading this text gives the same mesh.
    pub(crate) fn to_obj(&self) -> String {
        let vertices_of = |face| self.vertices(face).map(|[x, y, height]| [x, height, -y]);
        let faces: Vec<_> = (0..self.faces.len()).map(vertices_of).collect();
        let mut vertices = faces.concat();
        vertices.sort_unstable();
        vertices.dedup();
        let mut text = String::new();
        for [x, y, z] in vertices.iter().map(|vertex| vertex.map(|n| n as f64 / FIXED_POINT_SCALE)) {
            writeln!(text, "v {x} {y} {z}").expect("writing to a String cannot fail");
        }

        for face_vertices in faces {
            let [a, b, c] = face_vertices.map(|vertex| vertices.partition_point(|&other| other < vertex) + 1);
            writeln!(text, "f {a} {b} {c}").expect("writing to a String cannot fail");
        }
        text
    }
}

fn read_vertex<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Vertex, String> {
    let mut number = || {
        let word = words.next().ok_or("a vertex needs 3 numbers; is the file cut off?")?;
        word.parse::<f64>().map_err(|_| format!("`{:.40}` is not a number", word.escape_debug().to_string()))
    };

    let x = number()?;
    let height = number()?;
    let z = number()?;
    vertex([x, -z, height])
}

/// Reads one `vertex/texture/normal` entry of a face. A positive vertex index counts from 1, and a negative
/// one counts back from the latest vertex.
fn read_face_vertex(word: &str, vertices: &[Vertex]) -> Result<Vertex, String> {
    let index = match word.split('/').next().unwrap_or_default().parse::<isize>() {
        Ok(back @ ..0) => vertices.len().checked_add_signed(back),
        Ok(number) => number.unsigned_abs().checked_sub(1),
        Err(_) => None,
    };
    index.and_then(|index| vertices.get(index).copied()).ok_or_else(|| {
        let word = word.escape_debug().to_string();
        format!(
            "the face refers to vertex `{word:.40}`, but only vertices 1 to {} are defined so far",
            vertices.len()
        )
    })
}
