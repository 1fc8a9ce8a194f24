//! Uniform random sampling of spots over a mesh's area.

use rand::RngExt;

use super::face::FaceId;
use super::{Mesh, Position, Spot};
use crate::algorithms::geometry::{Point, round6};
use crate::algorithms::random::Rng;

/// A sample is rejected if rounding moves it off its face. That is likely only in a face about 0.000001 wide.
const MAX_ATTEMPTS: usize = 1000;

/// Picks a face with a probability proportional to its area, and then a uniform point in that face.
pub struct Sampler<'a> {
    mesh: &'a Mesh,
    /// The faces sorted by region, each with the cumulative area up to and including it.
    faces: Vec<(FaceId, f64)>,
}

impl<'a> Sampler<'a> {
    pub fn new(mesh: &'a Mesh) -> Self {
        let mut ids: Vec<_> = (0..mesh.faces.len() as FaceId).collect();
        ids.sort_by_key(|&id| mesh.face(id).region);
        let mut area = 0.0;
        let with_area = |id| {
            area += mesh.face(id).area();
            (id, area)
        };
        Self { mesh, faces: ids.into_iter().map(with_area).collect() }
    }

    /// A random spot anywhere on the mesh, or `None` if the mesh is empty or its faces are too small.
    pub fn anywhere(&self, rng: &mut Rng) -> Option<Spot> {
        self.sample_range(0, self.faces.len(), rng)
    }

    /// A random spot in the same connected region as `other`.
    pub fn connected_to(&self, other: Spot, rng: &mut Rng) -> Option<Spot> {
        let region = self.mesh.face(other.face).region;
        let before = |region| self.faces.partition_point(|&(id, _)| self.mesh.face(id).region < region);
        self.sample_range(before(region), before(region + 1), rng)
    }

    /// A random spot on the faces `first..end`. Its coordinates are rounded to 6 decimals, so that
    /// `Mesh::locate` finds the same spot again from a saved position.
    fn sample_range(&self, first: usize, end: usize, rng: &mut Rng) -> Option<Spot> {
        let faces = &self.faces[first..end];
        let min_area = first.checked_sub(1).map_or(0.0, |before| self.faces[before].1);
        let max_area = faces.last()?.1;
        (0..MAX_ATTEMPTS).find_map(|_| {
            let area = min_area + (max_area - min_area) * rng.random::<f64>();
            let (face, _) =
                faces[faces.partition_point(|&(_, cumulative)| cumulative < area).min(faces.len() - 1)];
            let [a, b, c] = self.mesh.face(face).vertices;
            let exact = a.lerp(b.lerp(c, rng.random()), rng.random::<f64>().sqrt());
            let spot = Spot { at: Point::new(round6(exact.x), round6(exact.y)), face };
            let written = Position { at: spot.at, height: round6(self.mesh.position(spot).height) };
            (self.mesh.locate(written) == Some(spot)).then_some(spot)
        })
    }
}
