//! PLY files, in ASCII or binary.

use ply_rs_bw::parser::{ParseError, Parser, Reader};
use ply_rs_bw::ply::{Header, Property, PropertyAccess, PropertyAccessResult};

use super::{Faces, Loaded, MAX_ELEMENTS, Up, Vertex, too_many_elements, vertex};
use crate::algorithms::navmesh::{Mesh, MeshError};

impl Mesh {
    /// Reads a PLY file with Z up. Everything except vertex positions and faces is ignored.
    pub fn from_ply(bytes: &[u8]) -> Result<Loaded, MeshError> {
        Faces::from_ply(bytes, Up::Z)?.join().map(Loaded::stitched)
    }
}

impl Faces {
    pub fn from_ply(bytes: &[u8], up: Up) -> Result<Self, MeshError> {
        let bytes = with_ascii_header(bytes);
        let parser = Parser::<PlyElement>::new();
        let mut reader = Reader::new(&bytes[..]);
        let header = parser.read_header(&mut reader).map_err(|why| parse_error("the PLY header", &why))?;
        check_counts(&header, reader.get_ref().len()).map_err(MeshError)?;
        let payload =
            parser.read_payload(&mut reader, &header).map_err(|why| parse_error("the data", &why))?;
        if !reader.get_ref().trim_ascii().is_empty() {
            return Err(MeshError(
                "there is more data than the header declares; export the mesh again".into(),
            ));
        }

        let elements_named = |name| payload.get(name).into_iter().flatten().enumerate();
        let read_vertex = |(number, element): (usize, &PlyElement)| {
            element.vertex(up).map_err(|why| MeshError(format!("vertex {number}: {why}")))
        };

        let vertices: Vec<_> = elements_named("vertex").map(read_vertex).collect::<Result<_, _>>()?;
        let mut faces = Self::new(up);
        for (number, element) in elements_named("face") {
            let added =
                element.face_vertices(&vertices).and_then(|face_vertices| faces.add_face(&face_vertices));
            added.map_err(|why| MeshError(format!("face {number}: {why}")))?;
        }
        Ok(faces)
    }
}

/// Replaces each byte of the header that is not ASCII. A comment may be in any encoding, but the parser accepts
/// only UTF-8.
fn with_ascii_header(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.split_inclusive(|byte| b"\r\n".contains(byte));
    let header_length = lines.take_while(|line| line.trim_ascii() != b"end_header").map(<[u8]>::len).sum();
    let (header, data) = bytes.split_at(header_length);
    header.iter().map(|&byte| if byte.is_ascii() { byte } else { b'?' }).chain(data.iter().copied()).collect()
}

fn parse_error(part: &str, why: &ParseError) -> MeshError {
    // The rest of the parser's message quotes the file, which may hold anything.
    let cause = why.to_string().lines().next().unwrap_or_default().replace(char::is_control, " ");
    let cause = cause.trim_end_matches('.');
    MeshError(format!("{part} is cut off or damaged ({cause:.200}); export the mesh again"))
}

/// Rejects a header that declares more elements than the file can hold, before memory is allocated for them.
fn check_counts(header: &Header, bytes_left: usize) -> Result<(), String> {
    let mut total = 0;
    for element in header.elements.values() {
        if element.count.saturating_mul(element.properties.len().max(1)) > bytes_left {
            return Err(format!(
                "the header declares {} `{:.40}` elements, but only {bytes_left} bytes follow; the file is cut off or \
                 its header is wrong",
                element.count,
                element.name.escape_debug().to_string()
            ));
        }
        total += element.count;
    }
    if total > MAX_ELEMENTS { Err(too_many_elements()) } else { Ok(()) }
}

/// The properties that are read from one PLY element, such as a vertex or a face.
#[derive(Default)]
struct PlyElement {
    coordinates: [Option<f64>; 3],
    indices: Option<Vec<u32>>,
}

impl PlyElement {
    fn vertex(&self, up: Up) -> Result<Vertex, String> {
        let [Some(x), Some(y), Some(z)] = self.coordinates else {
            return Err("a vertex needs the properties x, y and z".into());
        };
        vertex(up.to_plan_view([x, y, z]))
    }

    fn face_vertices(&self, vertices: &[Vertex]) -> Result<Vec<Vertex>, String> {
        let indices =
            self.indices.as_ref().ok_or("a face needs `vertex_indices`, a list of non-negative integers")?;
        let look_up = |&index: &u32| {
            let missing = || {
                format!("the face refers to vertex {index}, but there are only {} vertices", vertices.len())
            };
            vertices.get(index as usize).copied().ok_or_else(missing)
        };
        indices.iter().take(MAX_ELEMENTS + 1).map(look_up).collect()
    }
}

impl PropertyAccess for PlyElement {
    fn new() -> Self {
        Self::default()
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let number = || match property {
            Property::Double(number) => Some(number),
            _ => property.to_f32_lossy().map(f64::from),
        };
        match name {
            "x" => self.coordinates[0] = number(),
            "y" => self.coordinates[1] = number(),
            "z" => self.coordinates[2] = number(),
            "vertex_indices" | "vertex_index" => self.indices = property.to_u32_list(),
            _ => return PropertyAccessResult::Ignored,
        }
        PropertyAccessResult::Set
    }
}
