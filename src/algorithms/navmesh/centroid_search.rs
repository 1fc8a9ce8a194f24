//! Best-first search on the graph of faces: A*, Dijkstra, greedy search and Theta*.
//!
//! Each face is a node at its centroid, and each portal is an edge of the graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::face::{FaceId, WALL, step_length};
use super::{Mesh, Search, Spot};

/// The best known way to reach a face.
#[derive(Clone, Copy, Default)]
struct Label {
    /// The generation of the search that wrote this label. Any other search treats the label as unset.
    generation: u64,
    cost: f64,
    parent: FaceId,
    is_closed: bool,
}

/// The buffers of a search. The next search reuses them without clearing the labels.
#[derive(Default)]
pub struct CentroidSearch {
    labels: Vec<Label>,
    /// The open list, as (bits of the priority, face). Non-negative floats sort in the same order as their
    /// bits. Ties go to the lower face index.
    open: BinaryHeap<Reverse<(u64, FaceId)>>,
    /// The number of the current search.
    generation: u64,
}

impl CentroidSearch {
    /// Returns the nodes of a route between two connected spots, and the number of faces expanded. The start
    /// and the goal replace the centroids of their own faces.
    pub fn search(&mut self, mesh: &Mesh, start: Spot, goal: Spot, method: Search) -> (Vec<Spot>, usize) {
        if start.face == goal.face {
            return (vec![start, goal], 0);
        }

        let end_in = |face| [start, goal].into_iter().find(|end| end.face == face);
        let node = |face| end_in(face).unwrap_or_else(|| Spot { at: mesh.face(face).centroid, face });
        self.begin(mesh, start.face);
        let mut expansions = 0;
        while let Some(Reverse((_, id))) = self.open.pop() {
            if id == goal.face {
                break;
            }
            let current = self.labels[id as usize];
            if current.is_closed {
                continue;
            }
            self.labels[id as usize].is_closed = true;
            expansions += 1;
            let face = mesh.face(id);
            for (side, next) in face.neighbours.into_iter().enumerate().filter(|&(_, next)| next != WALL) {
                let known =
                    Some(self.labels[next as usize]).filter(|label| label.generation == self.generation);
                if known.is_some_and(|label| label.is_closed || method == Search::Greedy) {
                    continue;
                }
                let next_node = node(next);
                let (parent, cost) = if method == Search::Theta && mesh.sees(node(current.parent), next_node)
                {
                    let parent_cost = self.labels[current.parent as usize].cost;
                    (current.parent, parent_cost + node(current.parent).at.distance(next_node.at))
                } else if id == start.face || next == goal.face {
                    (id, current.cost + step_length(node(id).at, face.edge(side), next_node.at))
                } else {
                    (id, current.cost + face.costs[side])
                };
                if known.is_none_or(|label| cost < label.cost) {
                    let priority = match method {
                        Search::Astar | Search::Theta => cost + next_node.at.distance(goal.at),
                        Search::Dijkstra => cost,
                        Search::Greedy => next_node.at.distance(goal.at),
                        Search::Polyanya => unreachable!("the navigator runs Polyanya itself"),
                    };
                    self.labels[next as usize] =
                        Label { generation: self.generation, cost, parent, is_closed: false };
                    self.open.push(Reverse((priority.to_bits(), next)));
                }
            }
        }

        let parent = |&id: &FaceId| (id != start.face).then(|| self.labels[id as usize].parent);
        let mut nodes: Vec<_> = std::iter::successors(Some(goal.face), parent).map(node).collect();
        nodes.reverse();
        (nodes, expansions)
    }

    /// The faces that the last search expanded, each with its parent and the cost of reaching it.
    pub fn expanded(&self) -> impl Iterator<Item = (FaceId, FaceId, f64)> {
        let closed = (0..)
            .zip(&self.labels)
            .filter(|(_, label)| label.generation == self.generation && label.is_closed);
        closed.map(|(face, label)| (face, label.parent, label.cost))
    }

    fn begin(&mut self, mesh: &Mesh, start: FaceId) {
        self.labels.resize(self.labels.len().max(mesh.faces.len()), Label::default());
        self.generation += 1;
        self.labels[start as usize] =
            Label { generation: self.generation, cost: 0.0, parent: start, is_closed: false };
        self.open.clear();
        self.open.push(Reverse((0, start)));
    }
}
