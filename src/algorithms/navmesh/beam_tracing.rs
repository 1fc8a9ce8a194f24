//! Erosion by beam tracing, for walls that have another floor above or below them.
//!
//! For example, a hall forks into a ledge that climbs and a ledge that falls, and the two cross in plan view.
//! The lower ledge is only a few portals away from a wall of the upper one, but that wall must not erode it.
//! A beam is a bundle of straight rays. It starts at the wall and passes only through portals, so it stays on
//! the wall's own floor. The area that the beams cover is removed from each face.

use super::Mesh;
use super::face::{FaceId, Segment, WALL, orient2d};
use super::footprint::{Footprint, Quad};
use super::topology::{Turn, fan};
use crate::algorithms::geometry::Point;

/// Neighbouring quads overlap by this distance, so that rounding leaves no sliver of floor between them.
const OVERLAP: f64 = 1e-6;

/// A range of a beam's rays, as fractions of its width: 0 is the leftmost ray and 1 is the rightmost.
type Interval = [f64; 2];

/// A bundle of rays, each from a point of `from` to the corresponding point of `to`. Index 0 is the leftmost
/// ray. The rays are either parallel or share one origin.
struct Beam {
    from: Segment,
    to: Segment,
}

/// The parts of each face that the footprint covers as its centre slides along `wall`, an edge of `face`. One
/// parallel beam covers the strip beside the wall, and a fan of beams covers the area around each end.
pub fn covered_quads(mesh: &Mesh, footprint: &Footprint, face: FaceId, wall: Segment) -> Vec<(FaceId, Quad)> {
    let outline = footprint.outline();
    let depth = |vertex: &Point| (wall[1] - wall[0]).cross(*vertex);
    let inwards = outline.into_iter().max_by(|a, b| depth(a).total_cmp(&depth(b))).unwrap_or_default();
    let mut quads =
        Beam { from: wall, to: wall.map(|end| end + inwards) }.trace(mesh, vec![(face, [0.0, 1.0])]);

    for (end, turn) in wall.into_iter().zip([Turn::Anticlockwise, Turn::Clockwise]) {
        for (&right, &left) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let beam = Beam { from: [end; 2], to: [end + left, end + right] };
            let first = fan(&mesh.faces, face, end, turn).filter_map(|wedge| {
                let across = mesh.face(wedge.face).edge((wedge.vertex + 1) % 3);
                Some((wedge.face, beam.clip_to_segment(across, [0.0, 1.0])?))
            });
            quads.extend(beam.trace(mesh, first.collect()));
        }
    }
    quads
}

impl Beam {
    /// Traces the beam from the faces in `reached` to its end, and returns the quad that it covers in each
    /// face.
    fn trace(&self, mesh: &Mesh, mut reached: Vec<(FaceId, Interval)>) -> Vec<(FaceId, Quad)> {
        let mut next = 0;
        while let Some(&(face, interval)) = reached.get(next) {
            let portals = mesh.face(face).edges().filter(|&(_, neighbour)| neighbour != WALL);
            reached.extend(
                portals.filter_map(|(portal, neighbour)| {
                    Some((neighbour, self.clip_to_portal(portal, interval)?))
                }),
            );
            next += 1;
        }

        // Merge adjacent intervals: rays that pass on either side of a vertex may reach the same face.
        reached.sort_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
        let runs = reached.chunk_by(|a, b| a.0 == b.0 && a.1[1] == b.1[0]);
        runs.map(|run| (run[0].0, self.quad([run[0].1[0], run[run.len() - 1].1[1]]))).collect()
    }

    /// The part of `interval` whose rays point at the segment, whether or not they are long enough to reach
    /// it.
    fn clip_to_segment(&self, [right, left]: Segment, interval: Interval) -> Option<Interval> {
        let rays = [0, 1].map(|ray| [self.from[ray], self.to[ray]]);
        let interval = clip_to_positive(interval, rays.map(|ray| -orient2d(ray, right)))?;
        clip_to_positive(interval, rays.map(|ray| orient2d(ray, left)))
    }

    /// The part of `interval` whose rays cross `portal`.
    fn clip_to_portal(&self, portal: Segment, interval: Interval) -> Option<Interval> {
        clip_to_positive(self.clip_to_segment(portal, interval)?, self.to.map(|end| -orient2d(portal, end)))
    }

    /// The quad that the rays of `interval` cover, enlarged by `OVERLAP`.
    fn quad(&self, interval: Interval) -> Quad {
        let [from, to] = [self.from, self.to].map(|[a, b]| interval.map(|fraction| a.lerp(b, fraction)));
        let overlap = |direction: Point| direction * (OVERLAP / direction.length());
        let wider = overlap(self.to[1] - self.to[0]);
        let back = overlap(from[0] - to[0]);
        [from[0] + back - wider, from[1] + back + wider, to[1] + wider, to[0] - wider]
    }
}

/// Clips an interval to where a linear function is positive. The function has the value `first` at the beam's
/// leftmost ray and `last` at its rightmost.
fn clip_to_positive([low, high]: Interval, [first, last]: [f64; 2]) -> Option<Interval> {
    let zero = first / (first - last);
    let [low, high] = match (first > 0.0, last > 0.0) {
        (true, true) => [low, high],
        (true, false) => [low, high.min(zero)],
        (false, true) => [low.max(zero), high],
        (false, false) => return None,
    };
    (low < high).then_some([low, high])
}
