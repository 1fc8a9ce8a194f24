//! Wavefront OBJ files. Only the `v` (vertex) and `f` (face) lines are read.

use std::borrow::Cow;
use std::fmt::Write;

use super::vertices::{FIXED_POINT_SCALE, Vertex};
use super::{Faces, Loaded, MAX_ELEMENTS, Up, too_many_elements, vertex};
use crate::algorithms::navmesh::{Mesh, MeshError};

impl Faces {
    pub fn from_obj(text: &str, up: Up) -> Result<Self, MeshError> {
        let mut vertices = Vec::new();
        let mut faces = Self::new(up);
        for (number, statement) in statements(text) {
            let mut words = statement.split_whitespace();
            let outcome = match words.next() {
                Some("v") if vertices.len() >= MAX_ELEMENTS => Err(too_many_elements()),
                Some("v") => read_vertex(words, up).map(|vertex| vertices.push(vertex)),
                Some("f") => {
                    let face_vertices =
                        words.take(MAX_ELEMENTS + 1).map(|word| read_face_vertex(word, &vertices));
                    face_vertices
                        .collect::<Result<Vec<_>, _>>()
                        .and_then(|face_vertices| faces.add_face(&face_vertices))
                }
                _ => Ok(()),
            };
            outcome.map_err(|why| MeshError(format!("line {number}: {why}")))?;
        }
        Ok(faces)
    }
}

impl Mesh {
    /// Reads an OBJ file with Y up. The vertex (x, y, z) is at (x, -z) in plan view, and has the height y.
    pub fn from_obj(text: &str) -> Result<Loaded, MeshError> {
        Self::from_obj_unstitched(text).map(Loaded::stitched)
    }

    /// Like [`from_obj`](Self::from_obj), but two faces are joined only if they share both ends of an edge.
    pub(crate) fn from_obj_unstitched(text: &str) -> Result<Loaded, MeshError> {
        Faces::from_obj(text, Up::Y)?.join()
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

/// The statements without their comments, each with the number of its first line.
///
/// A vertex or face that ends in a backslash continues on the next line. Other statements do not, because a name
/// or a Windows path may end in a backslash.
fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let mut lines = (1..).zip(lines.map(|line| line.split('#').next().unwrap_or_default().trim()));
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let mut statement = Cow::from(line);
        let may_continue = matches!(line.split([' ', '\t', '\\']).next(), Some("v" | "f"));
        while may_continue && statement.ends_with('\\') {
            let joined = statement.to_mut();
            joined.pop();
            joined.push(' ');
            joined.push_str(lines.next().map_or("", |(_, next)| next));
        }
        Some((number, statement))
    })
}

fn read_vertex<'a>(mut words: impl Iterator<Item = &'a str>, up: Up) -> Result<Vertex, String> {
    let mut number = || {
        let word = words.next().ok_or("a vertex needs 3 numbers; is the file cut off?")?;
        word.parse::<f64>().map_err(|_| format!("`{:.40}` is not a number", word.escape_debug().to_string()))
    };

    vertex(up.to_plan_view([number()?, number()?, number()?]))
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
