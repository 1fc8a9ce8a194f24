//! Which axis of a mesh file points up, and how to tell that the wrong one was chosen.

use serde::Deserialize;

use super::vertices::Vertex;

/// The cosine of 60 degrees, which is the steepest slope that counts as walkable.
const MIN_WALKABLE_COSINE: f64 = 0.5;

/// The axis of a mesh file that points up.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Up {
    Y,
    Z,
}

impl Up {
    /// Rotates a file's coordinates into x and y in plan view, and height.
    pub(super) fn to_plan_view(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Y => [x, -z, y],
            Self::Z => [x, y, z],
        }
    }

    pub fn letter(self) -> char {
        match self {
            Self::Y => 'y',
            Self::Z => 'z',
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Y => Self::Z,
            Self::Z => Self::Y,
        }
    }
}

/// The surface area of a file's faces, by their slope.
#[derive(Default)]
pub struct Slopes {
    total: f64,
    /// The area of the faces that were not skipped. Vertical faces are skipped.
    floor: f64,
    walkable: f64,
    /// The area that would be walkable if the other axis pointed up.
    walkable_sideways: f64,
}

impl Slopes {
    pub(super) fn add(&mut self, face: &[Vertex], is_floor: bool) {
        let [x, y, height] = area_vector(face);
        let area = (x * x + y * y + height * height).sqrt();
        self.total += area;
        if is_floor {
            self.floor += area;
        }
        if is_floor && height.abs() >= MIN_WALKABLE_COSINE * area {
            self.walkable += area;
        }
        if y.abs() >= MIN_WALKABLE_COSINE * area {
            self.walkable_sideways += area;
        }
    }

    /// Whether most of the floor is too steep to walk on, or every face with an area is vertical.
    pub fn is_too_steep(&self) -> bool {
        2.0 * self.walkable < self.floor || (self.floor == 0.0 && self.walkable_sideways > 0.0)
    }

    /// Whether most of the mesh would be walkable with the other axis up, and is not with this one.
    pub fn is_on_its_side(&self) -> bool {
        2.0 * self.walkable < self.total && 2.0 * self.walkable_sideways > self.total
    }
}

/// A polygon's normal, with the polygon's area as its length.
fn area_vector(face: &[Vertex]) -> [f64; 3] {
    let from_first = |vertex: Vertex| [0, 1, 2].map(|axis| (vertex[axis] - face[0][axis]) as f64);
    let mut sum = [0.0; 3];
    for edge in face.windows(2) {
        let (a, b) = (from_first(edge[0]), from_first(edge[1]));
        for (axis, component) in sum.iter_mut().enumerate() {
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            *component += (a[next] * b[last] - a[last] * b[next]) / 2.0;
        }
    }
    sum
}
