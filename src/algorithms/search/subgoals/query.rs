//! One shortest-path query in the hierarchy.
//!
//! Two A* searches follow upward edges, one from the start and one from the goal. Neither goes beyond a node
//! with a hub label. The shortest path passes either through a node that both searches reached, or through a
//! hub that is in the labels of both sides.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::edges::{Edge, EdgePath, NodeId, PathBuilder};
use super::hierarchy::Hierarchy;
use super::reachable::ReachableSubgoals;
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::Found;
use crate::algorithms::search::cost::octile;

/// A cost that is higher than that of any path.
const INFINITE_COST: u64 = 1 << 44;
/// The parent of a subgoal that was reached directly from the start or the goal.
const NO_PARENT: NodeId = NodeId::MAX;
const NEVER_REACHED: Edge = Edge { cost: INFINITE_COST << 18, to: NO_PARENT, path: EdgePath::DIRECT };

/// Working memory for queries.
#[derive(Default)]
pub struct QueryMemory {
    /// For each node and each side, the edge to the parent. Its `cost` is the g-value of the node plus
    /// `offset`.
    parents: Vec<[Edge; 2]>,
    /// An amount that is added to every g-value. It falls with each query, so the values of earlier queries
    /// count as unreached and need no clearing.
    offset: u64,
    /// The open list of both sides, as (f-value, node, side).
    open: BinaryHeap<Reverse<(u64, NodeId, u8)>>,
    /// The nodes with hub labels that each side has reached.
    labelled: [Vec<NodeId>; 2],
    /// For each hub, the lowest cost from the start through one of the labelled nodes.
    to_hub: Vec<u64>,
}

impl QueryMemory {
    /// Starts a new query on a hierarchy of `node_count` nodes. Clears the memory only when the offset runs
    /// out.
    fn reset(&mut self, node_count: usize) {
        if self.offset == 0 || self.parents.len() < node_count {
            self.parents.clear();
            self.parents.resize(node_count, [NEVER_REACHED; 2]);
            self.to_hub.clear();
            self.to_hub.resize(node_count, NEVER_REACHED.cost);
            self.offset = NEVER_REACHED.cost;
        }
        self.offset -= INFINITE_COST;
        self.open.clear();
        for nodes in &mut self.labelled {
            nodes.clear();
        }
    }
}

pub struct Query<'a> {
    hierarchy: &'a Hierarchy,
    memory: &'a mut QueryMemory,
    /// The start and the goal. A `side` is an index into this array.
    ends: [Cell; 2],
    /// The cost of the best path so far, which includes the offset once for each side.
    best_cost: u64,
    /// The node at which the two sides of that path meet.
    meeting_node: NodeId,
}

impl<'a> Query<'a> {
    pub fn new(hierarchy: &'a Hierarchy, memory: &'a mut QueryMemory, ends: [Cell; 2]) -> Self {
        memory.reset(hierarchy.count());
        let best_cost = 2 * memory.offset + INFINITE_COST;
        Self { hierarchy, memory, ends, best_cost, meeting_node: NO_PARENT }
    }

    /// Finds the shortest of the paths that pass through at least one subgoal.
    pub fn run(mut self, grid: &Grid, reachable: &ReachableSubgoals) -> Found {
        let offset = self.memory.offset;
        for (side, end) in self.ends.into_iter().enumerate() {
            reachable.visit_from(grid, self.hierarchy, end, |subgoal| {
                let cost = offset + octile(end, self.hierarchy.cell(subgoal));
                self.enqueue(side, subgoal, Edge { cost, to: NO_PARENT, path: EdgePath::DIRECT });
            });
        }

        let mut expansions = 0;
        while let Some(Reverse((f, node, side))) = self.memory.open.pop()
            && f + offset < self.best_cost
        {
            let side = usize::from(side);
            let cost = self.memory.parents[node as usize][side].cost;
            // An entry is stale if the node was reached more cheaply after the entry was pushed.
            if f == cost + self.heuristic(side, node) {
                expansions += 1;
                self.expand(side, node, cost);
            }
        }
        expansions += self.memory.labelled.iter().map(|nodes| nodes.len() as u64).sum::<u64>();
        self.match_hub_labels();
        Found { path: (self.meeting_node != NO_PARENT).then(|| self.trace_path()), expansions }
    }

    fn expand(&mut self, side: usize, node: NodeId, cost: u64) {
        let edges = self.hierarchy.edges(node);
        // Stall-on-demand: a node that is cheaper to reach from a higher node is on no shortest upward path.
        if !edges.iter().any(|edge| self.memory.parents[edge.to as usize][side].cost + edge.cost < cost) {
            for edge in edges {
                self.enqueue(side, edge.to, Edge { cost: cost + edge.cost, to: node, path: edge.path });
            }
        }
    }

    /// Relaxes `node`. If that is an improvement, puts the node on the open list, or on the list of labelled
    /// nodes.
    #[inline]
    fn enqueue(&mut self, side: usize, node: NodeId, parent_edge: Edge) {
        let is_new = self.memory.parents[node as usize][side].cost >= self.memory.offset + INFINITE_COST;
        if !self.relax(side, node, parent_edge) {
            return;
        }
        if !self.hierarchy.is_labelled(node) {
            let f = parent_edge.cost + self.heuristic(side, node);
            self.memory.open.push(Reverse((f, node, side as u8)));
        } else if is_new {
            self.memory.labelled[side].push(node);
        }
    }

    /// Finds the best hub that is in the labels of both sides, and records the path through it if that is the
    /// best so far. The loops track only costs, which needs few branches; the edges are looked up afterwards.
    fn match_hub_labels(&mut self) {
        let hierarchy = self.hierarchy;
        let QueryMemory { parents, labelled, to_hub, .. } = &mut *self.memory;
        let label =
            |node: NodeId| [Edge::to_itself(node)].into_iter().chain(hierarchy.edges(node).iter().copied());
        for &node in &labelled[0] {
            let cost = parents[node as usize][0].cost;
            // `for_each` runs the two parts of the chain as separate loops, which a `for` loop does not.
            label(node).for_each(|edge| {
                let known = &mut to_hub[edge.to as usize];
                *known = (*known).min(cost + edge.cost);
            });
        }

        let mut min_cost = self.best_cost;
        let mut best_goal_side_node = None;
        for &node in &labelled[1] {
            let cost = parents[node as usize][1].cost;
            let through = |edge: &Edge| to_hub[edge.to as usize] + edge.cost + cost;
            if let Some(cheapest) =
                label(node).map(|edge| through(&edge)).min().filter(|&cheapest| cheapest < min_cost)
            {
                min_cost = cheapest;
                best_goal_side_node = Some(node);
            }
        }
        let Some(goal_side_node) = best_goal_side_node else { return };

        let via = |side: usize, node: NodeId, edge: Edge| Edge {
            cost: parents[node as usize][side].cost + edge.cost,
            to: node,
            ..edge
        };
        let goal_edge = label(goal_side_node)
            .find(|&edge| to_hub[edge.to as usize] + via(1, goal_side_node, edge).cost == min_cost);
        let goal_edge = goal_edge.expect("one edge of this label gave the lowest cost");
        let hub = goal_edge.to;
        let mut start_edges =
            labelled[0].iter().filter_map(|&node| Some(via(0, node, hierarchy.edge_to_hub(node, hub)?)));
        let start_edge = start_edges
            .find(|start_edge| start_edge.cost == to_hub[hub as usize])
            .expect("one labelled node set the cost of this hub");
        let goal_edge = via(1, goal_side_node, goal_edge);
        self.relax(0, hub, start_edge);
        self.relax(1, hub, goal_edge);
    }

    /// Records `parent_edge` for `node` if it lowers the g-value, and updates the best path. Returns whether
    /// it did.
    #[inline]
    fn relax(&mut self, side: usize, node: NodeId, parent_edge: Edge) -> bool {
        let known = &mut self.memory.parents[node as usize];
        let is_better = parent_edge.cost < known[side].cost;
        if is_better {
            known[side] = parent_edge;
            let through = parent_edge.cost + known[1 - side].cost;
            if through < self.best_cost {
                self.best_cost = through;
                self.meeting_node = node;
            }
        }
        is_better
    }

    /// The h-value: the octile distance from `node` to the other end of the query.
    #[inline]
    fn heuristic(&self, side: usize, node: NodeId) -> u64 {
        octile(self.hierarchy.cell(node), self.ends[1 - side])
    }

    fn trace_path(&self) -> Vec<Cell> {
        let mut builder = PathBuilder::starting_at(self.ends[0]);
        let mut upward: Vec<_> = self.ancestors(0).collect();
        while let Some((node, parent_edge)) = upward.pop() {
            self.hierarchy.shortcuts.unpack(parent_edge.path, self.hierarchy.cell(node), &mut builder);
        }
        for (_, parent_edge) in self.ancestors(1) {
            let next =
                if parent_edge.to == NO_PARENT { self.ends[1] } else { self.hierarchy.cell(parent_edge.to) };
            self.hierarchy.shortcuts.unpack(parent_edge.path, next, &mut builder);
        }
        builder.into_path()
    }

    /// The nodes from the meeting node down to one end of the query, each with the edge to its parent.
    fn ancestors(&self, side: usize) -> impl Iterator<Item = (NodeId, Edge)> {
        let step =
            move |node: NodeId| (node != NO_PARENT).then(|| (node, self.memory.parents[node as usize][side]));
        std::iter::successors(step(self.meeting_node), move |(_, parent_edge)| step(parent_edge.to))
    }
}
