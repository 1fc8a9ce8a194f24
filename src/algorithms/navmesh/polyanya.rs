//! Polyanya (Cui, Harabor and Grastien, 2017): optimal any-angle search on a navigation mesh.
//!
//! A shortest route is straight except where it turns at corners. Polyanya is A* over nodes that each stand
//! for many routes. A node has a *root*, which is the start or the latest corner, and an *interval*, which is
//! a part of a portal that is visible from the root.
//!
//! Expanding a node projects its interval across the next face, and splits it at the opposite vertex. These
//! are the paper's *observable* successors. A corner that comes into view enters the open list as a node of
//! its own. Expanding the corner makes it the root of intervals that cover the area hidden behind it, which
//! are the *non-observable* successors. Only the cheapest way to each corner is expanded (root pruning), and
//! dead ends that do not hold the goal are skipped.
//!
//! An interval is stored as two directions from the root, and not as two points computed on the edge. Two
//! adjacent intervals therefore agree on which of them contains a point, and rounding leaves no gap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::face::{FaceId, Segment, WALL};
use super::raycast::TOUCH_TOLERANCE;
use super::topology::{ANGLE_EPSILON, CornerId, Turn, Wedge, fan};
use super::{Mesh, Spot};
use crate::algorithms::geometry::Point;

/// The best known way to reach a corner.
#[derive(Clone, Copy, Default)]
struct Label {
    /// The generation of the search that wrote this label. Any other search treats the label as unset.
    generation: u64,
    cost: f64,
    at: Point,
    /// The face through which the route reaches the corner.
    face: FaceId,
    parent: CornerId,
    is_closed: bool,
}

/// The part of edge `side` of `face` that lies between the directions `right` and `left`, as seen from
/// `root`.
#[derive(Clone, Copy)]
struct Interval {
    root: CornerId,
    right: Point,
    left: Point,
    face: FaceId,
    side: u8,
}

/// An entry of the open list.
#[derive(Clone, Copy)]
enum Node {
    Interval(Interval),
    Corner(CornerId),
}

/// The buffers of a search. The next search reuses them without clearing the labels.
#[derive(Default)]
pub struct Polyanya {
    /// One label for each corner, followed by one for the start.
    labels: Vec<Label>,
    /// For each face in a dead end, the generation of the latest search whose goal was in or beyond that
    /// face.
    leads_to_goal: Vec<u64>,
    nodes: Vec<Node>,
    /// The open list, as (bits of the f-value, index into `nodes`). Non-negative floats sort in the same
    /// order as their bits. Ties go to the older node.
    open: BinaryHeap<Reverse<(u64, usize)>>,
    /// The number of the current search.
    generation: u64,
}

impl Polyanya {
    /// Returns the waypoints of the shortest route, and the number of times that an interval entered a face.
    pub fn search(&mut self, mesh: &Mesh, start: Spot, goal: Spot) -> (Option<Vec<Spot>>, usize) {
        self.labels.resize(self.labels.len().max(mesh.topology.corners.len() + 1), Label::default());
        self.leads_to_goal.resize(self.leads_to_goal.len().max(mesh.faces.len()), 0);
        self.nodes.clear();
        self.open.clear();
        self.generation += 1;

        let goal_faces = mesh.faces_at(goal);
        for &face in &goal_faces {
            let exit = |&face: &FaceId| mesh.topology.faces[face as usize].exit;
            for face in std::iter::successors(Some(face), exit) {
                self.leads_to_goal[face as usize] = self.generation;
            }
        }

        let mut query = Query { buffers: self, mesh, goal: goal.at, goal_faces, best: None, expansions: 0 };
        query.run(start);
        let Query { best, expansions, .. } = query;
        (best.map(|(_, last)| self.route(last, goal)), expansions)
    }

    /// The last search's tree: a segment to each corner that it reached from that corner's parent, with the
    /// cost.
    pub fn reached(&self) -> impl Iterator<Item = (Segment, f64)> {
        let reached = self.labels.iter().filter(|label| label.generation == self.generation);
        reached.map(|label| ([self.labels[label.parent as usize].at, label.at], label.cost))
    }

    /// Follows the parents back from the root `last`, and returns the route from the start to `goal`.
    fn route(&self, last: CornerId, goal: Spot) -> Vec<Spot> {
        let parent = |&id: &CornerId| Some(self.labels[id as usize].parent).filter(|&parent| parent != id);
        let roots = std::iter::successors(Some(last), parent).map(|id| self.labels[id as usize]);
        let mut route: Vec<_> =
            [goal].into_iter().chain(roots.map(|Label { at, face, .. }| Spot { at, face })).collect();
        route.reverse();
        route
    }
}

/// The state of one search.
struct Query<'a> {
    buffers: &'a mut Polyanya,
    mesh: &'a Mesh,
    goal: Point,
    /// The faces that contain the goal. There are several if the goal is on an edge.
    goal_faces: Vec<FaceId>,
    /// The length of the shortest route so far, and its last root.
    best: Option<(f64, CornerId)>,
    expansions: usize,
}

impl Query<'_> {
    fn run(&mut self, start: Spot) {
        self.expand_start(start);
        while let Some(Reverse((f_value, node))) = self.buffers.open.pop() {
            if self.best.is_some_and(|(length, _)| length <= f64::from_bits(f_value)) {
                return;
            }
            match self.buffers.nodes[node] {
                Node::Interval(interval) => self.expand_interval(interval),
                Node::Corner(corner) => self.expand_corner(corner),
            }
        }
    }

    /// Makes the start the first root, with an interval on each portal around it.
    fn expand_start(&mut self, start: Spot) {
        let root = self.mesh.topology.corners.len() as CornerId;
        let generation = self.buffers.generation;
        self.buffers.labels[root as usize] =
            Label { generation, cost: 0.0, at: start.at, face: start.face, parent: root, is_closed: true };

        let faces = self.mesh.faces_at(start);
        if faces.iter().any(|face| self.goal_faces.contains(face)) {
            self.relax_goal(root);
            return;
        }
        for &face in &faces {
            for (side, (edge, neighbour)) in (0..).zip(self.mesh.face(face).edges()) {
                self.relax_vertex(root, face, side.into());
                let [right, left] = edge.map(|end| end - start.at);
                if !faces.contains(&neighbour) && right.cross(left) > 0.0 {
                    self.push_interval(Interval { root, right, left, face, side });
                }
            }
        }
    }

    /// Projects an interval from face to face. While it has only one successor, that successor is expanded at
    /// once without going through the open list (intermediate pruning).
    fn expand_interval(&mut self, mut interval: Interval) {
        let from = self.label(interval.root).at;
        loop {
            self.expansions += 1;
            let id = self.mesh.face(interval.face).neighbours[usize::from(interval.side)];
            let face = self.mesh.face(id);
            if self.goal_faces.contains(&id) && interval.contains(self.goal - from) {
                self.relax_goal(interval.root);
                return;
            }

            // The vertex opposite the entry edge separates the two exit edges.
            let entry = face.edge_index_to(interval.face);
            let vertex = (entry + 2) % 3;
            let to_vertex = face.vertices[vertex] - from;
            let mut right = Interval { face: id, side: (entry as u8 + 1) % 3, ..interval };
            let mut left = Interval { face: id, side: vertex as u8, ..interval };
            let width_on_right = interval.right.cross(to_vertex);
            let width_on_left = to_vertex.cross(interval.left);
            if width_on_right >= 0.0 && width_on_left >= 0.0 {
                self.relax_vertex(interval.root, id, vertex);
                right.left = to_vertex;
                left.right = to_vertex;
            }

            let goes_right = width_on_right > 0.0 && self.is_passable(&right);
            let goes_left = width_on_left > 0.0 && self.is_passable(&left);
            interval = match (goes_right, goes_left) {
                (true, false) => right,
                (false, true) => left,
                (true, true) => {
                    self.push_interval(right);
                    self.push_interval(left);
                    return;
                }
                (false, false) => return,
            };
        }
    }

    /// Makes a corner the root of intervals that cover everything it hides from its parent.
    fn expand_corner(&mut self, root: CornerId) {
        let Label { at, face: first, parent, is_closed, .. } = *self.label(root);
        if is_closed {
            return;
        }
        self.buffers.labels[root as usize].is_closed = true;

        let incoming = at - self.label(parent).at;
        for (turn, overlap) in [(Turn::Anticlockwise, -ANGLE_EPSILON), (Turn::Clockwise, ANGLE_EPSILON)] {
            // Widen the hidden area slightly: the adjacent interval has another root, so it rounds
            // differently.
            let shadow_edge = incoming + Point::new(-incoming.y, incoming.x) * overlap;
            let is_visible =
                |wedge: &Wedge| wedge.right.cross(shadow_edge) < 0.0 || shadow_edge.cross(wedge.left) < 0.0;
            let shadow = fan(&self.mesh.faces, first, at, turn).skip_while(is_visible);
            for (index, Wedge { face, vertex, mut right, mut left }) in shadow.enumerate() {
                let (near, far) = if turn == Turn::Clockwise { (&mut left, 1) } else { (&mut right, 2) };
                if index == 0 {
                    *near = shadow_edge;
                }
                self.expansions += 1;
                if self.goal_faces.contains(&face) {
                    self.relax_goal(root);
                    return;
                }
                self.relax_vertex(root, face, (vertex + far) % 3);
                self.push_interval(Interval { root, right, left, face, side: (vertex as u8 + 1) % 3 });
            }
        }
    }

    /// Records the route that goes straight from `root` to the goal, if it is the shortest so far.
    fn relax_goal(&mut self, root: CornerId) {
        let length = self.label(root).cost + self.label(root).at.distance(self.goal);
        if self.best.is_none_or(|(best, _)| length < best) {
            self.best = Some((length, root));
        }
    }

    /// Handles a vertex that is visible from `root`. If it is a corner and this way to it is the cheapest so
    /// far, updates its label, and pushes it if a route can turn there.
    fn relax_vertex(&mut self, root: CornerId, face: FaceId, vertex: usize) {
        let Some(id) = self.mesh.topology.faces[face as usize].corner_ids[vertex] else { return };
        let corner = &self.mesh.topology.corners[id as usize];
        let offset = corner.at - self.label(root).at;
        let length = offset.length();
        let cost = self.label(root).cost + length;

        let generation = self.buffers.generation;
        let label = &mut self.buffers.labels[id as usize];
        if label.generation == generation && (label.is_closed || label.cost <= cost) {
            return;
        }
        *label = Label { generation, cost, at: corner.at, face, parent: root, is_closed: false };
        if length > 0.0 && !corner.blocks(offset, length) {
            self.push(cost + corner.at.distance(self.goal), Node::Corner(id));
        }
    }

    /// Whether the interval lies on a portal that a route to the goal might use, and not on a wall or at the
    /// entrance of a dead end without the goal.
    fn is_passable(&self, interval: &Interval) -> bool {
        let neighbour = self.mesh.face(interval.face).neighbours[usize::from(interval.side)];
        let is_dead_end =
            self.mesh.topology.faces[interval.face as usize].is_dead_end[usize::from(interval.side)];
        neighbour != WALL
            && (!is_dead_end || self.buffers.leads_to_goal[neighbour as usize] == self.buffers.generation)
    }

    /// Adds an interval to the open list, unless it can be pruned.
    fn push_interval(&mut self, interval: Interval) {
        if self.is_passable(&interval) {
            let &Label { at, cost, .. } = self.label(interval.root);
            let portal = self.mesh.face(interval.face).edge(interval.side.into()).map(|end| end - at);
            self.push(cost + interval.heuristic(portal, self.goal - at), Node::Interval(interval));
        }
    }

    fn push(&mut self, f_value: f64, node: Node) {
        self.buffers.open.push(Reverse((f_value.to_bits(), self.buffers.nodes.len())));
        self.buffers.nodes.push(node);
    }

    fn label(&self, corner: CornerId) -> &Label {
        &self.buffers.labels[corner as usize]
    }
}

/// All points in these methods are relative to the root.
impl Interval {
    fn contains(&self, point: Point) -> bool {
        self.right.cross(point) >= -TOUCH_TOLERANCE * self.right.length()
            && point.cross(self.left) >= -TOUCH_TOLERANCE * self.left.length()
    }

    /// A lower bound on the distance from the root to `goal` through this interval of `portal`. It ignores
    /// walls.
    fn heuristic(&self, [right, left]: Segment, goal: Point) -> f64 {
        // If the goal is on the root's side of the portal, mirror it in the portal. That does not change the
        // distance.
        let along = left - right;
        let depth = along.cross(goal - right).max(0.0);
        let goal = goal + Point::new(along.y, -along.x) * (2.0 * depth / along.dot(along));

        let (side, end) = match (self.right.cross(goal) < 0.0, goal.cross(self.left) < 0.0) {
            (false, false) => return goal.length(),
            (true, _) => (self.right, right),
            (false, true) => (self.left, left),
        };
        let fraction = right.cross(side) / side.cross(along);
        let via = if fraction > 0.0 && fraction < 1.0 { right + along * fraction } else { end };
        via.length() + via.distance(goal)
    }
}
