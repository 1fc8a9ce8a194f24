//! Data that Polyanya needs about a mesh, computed once: the corners at which a shortest route can turn, and
//! the dead ends that it can skip.

use std::f64::consts::{PI, TAU};

use super::face::{Face, FaceId, WALL};
use crate::algorithms::geometry::Point;

/// The index of a corner in its mesh.
pub type CornerId = u32;

/// Directions that differ by less than this angle, in radians, may differ only through rounding.
pub const ANGLE_EPSILON: f64 = 1e-6;

/// A vertex at which a shortest route can turn. It is either on a wall, with at least 180° of floor around
/// it, or a vertex that the floor winds around more than once. If several floors touch or overlap at a
/// vertex, each has its own corner.
pub struct Corner {
    pub at: Point,
    /// Unit vectors along the walls at which the floor begins and ends, going anticlockwise. Both are zero if
    /// the floor spans 360° or more, as it can at a fork.
    walls: [Point; 2],
}

impl Corner {
    /// Whether a line that arrives along the vector `direction`, of the given `length`, would continue into
    /// the obstacle. A shortest route never turns at the corner after such a line.
    pub fn blocks(&self, direction: Point, length: f64) -> bool {
        self.walls[1].cross(direction).min(direction.cross(self.walls[0])) > ANGLE_EPSILON * length
    }
}

/// The corners and dead ends of one face.
#[derive(Clone, Copy, Default)]
pub struct FaceTopology {
    /// The corner at each vertex, if that vertex is a corner.
    pub corner_ids: [Option<CornerId>; 3],
    /// For each edge, whether it is a portal into a dead end: a tree of faces with no other entrance.
    pub is_dead_end: [bool; 3],
    /// If the face is in a dead end, the next face towards the exit.
    pub exit: Option<FaceId>,
}

/// The corners and dead ends of a whole mesh.
pub struct Topology {
    pub corners: Vec<Corner>,
    /// Indexed by `FaceId`.
    pub faces: Vec<FaceTopology>,
}

impl Topology {
    pub fn new(faces: &[Face]) -> Self {
        let mut topology = Self { corners: Vec::new(), faces: vec![FaceTopology::default(); faces.len()] };
        topology.find_corners(faces);
        topology.find_dead_ends(faces);
        topology
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.corners[..]) + size_of_val(&self.faces[..])
    }

    fn find_corners(&mut self, faces: &[Face]) {
        let mut is_seen = vec![[false; 3]; faces.len()];
        let mut wedges = Vec::new();
        // Visit the open fans, which begin at a wall, first. Every remaining fan is then a closed loop.
        for is_open in [true, false] {
            for (id, face) in (0..).zip(faces) {
                for vertex in 0..3 {
                    if is_seen[id as usize][vertex] || (face.neighbours[vertex] == WALL) != is_open {
                        continue;
                    }

                    wedges.clear();
                    wedges.extend(fan(faces, id, face.vertices[vertex], Turn::Anticlockwise));
                    let corner = corner_of(face.vertices[vertex], &wedges, is_open);
                    for wedge in &wedges {
                        is_seen[wedge.face as usize][wedge.vertex] = true;
                        self.faces[wedge.face as usize].corner_ids[wedge.vertex] =
                            corner.as_ref().map(|_| self.corners.len() as CornerId);
                    }
                    if let Some(corner) = corner {
                        self.corners.push(corner);
                    }
                }
            }
        }
    }

    /// Repeatedly prunes each face that has only one neighbour left. The pruned faces are the dead ends, and
    /// only cycles and the paths between them remain.
    fn find_dead_ends(&mut self, faces: &[Face]) {
        for mut id in 0..faces.len() {
            while let Some(next) = self.only_neighbour(&faces[id], id) {
                self.faces[id].exit = Some(next);
                self.faces[next as usize].is_dead_end[faces[next as usize].edge_index_to(id as FaceId)] =
                    true;
                id = next as usize;
            }
        }
    }

    /// The face's one remaining neighbour, if it has exactly one and has not been pruned yet.
    fn only_neighbour(&self, face: &Face, id: usize) -> Option<FaceId> {
        let FaceTopology { is_dead_end, exit, .. } = self.faces[id];
        let mut portals = (0..3).filter(|&side| face.neighbours[side] != WALL && !is_dead_end[side]);
        let side = portals.next()?;
        (portals.next().is_none() && exit.is_none()).then_some(face.neighbours[side])
    }
}

/// The corner at the centre of `fan`, if the fan's total angle makes that vertex a corner.
fn corner_of(at: Point, fan: &[Wedge], is_open: bool) -> Option<Corner> {
    let angle = |&Wedge { right, left, .. }: &Wedge| libm::atan2(right.cross(left).abs(), right.dot(left));
    let total_angle: f64 = fan.iter().map(angle).sum();
    let walls = [fan[0].right, fan[fan.len() - 1].left].map(|wall| wall * (1.0 / wall.length()));
    let walls = if total_angle < TAU - ANGLE_EPSILON { walls } else { Default::default() };
    // A closed fan spans a multiple of 360°, so more than 540° means that it winds at least twice.
    let min_angle = if is_open { PI - ANGLE_EPSILON } else { TAU + PI };
    (total_angle > min_angle).then_some(Corner { at, walls })
}

#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    Clockwise,
    Anticlockwise,
}

/// One face of the fan around a vertex.
#[derive(Clone, Copy)]
pub struct Wedge {
    pub face: FaceId,
    /// The index of that vertex within the face.
    pub vertex: usize,
    /// The vectors from that vertex to the face's other two vertices.
    pub right: Point,
    pub left: Point,
}

/// The faces around the vertex `at`, in order from `first` until a wall is reached or the loop closes.
pub fn fan(faces: &[Face], first: FaceId, at: Point, turn: Turn) -> impl Iterator<Item = Wedge> {
    let wedge = move |face: FaceId| {
        let vertices = &faces[face as usize].vertices;
        let vertex = vertices.iter().position(|&vertex| vertex == at)?;
        Some(Wedge {
            face,
            vertex,
            right: vertices[(vertex + 1) % 3] - at,
            left: vertices[(vertex + 2) % 3] - at,
        })
    };
    std::iter::successors(wedge(first), move |last| {
        let side = if turn == Turn::Clockwise { last.vertex } else { (last.vertex + 2) % 3 };
        Some(faces[last.face as usize].neighbours[side])
            .filter(|&next| next != WALL && next != first)
            .and_then(wedge)
    })
}
