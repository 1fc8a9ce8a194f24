//! Builds a contraction hierarchy (Geisberger and others, 2008).
//!
//! Nodes are *contracted* (removed from the graph) one at a time, the least important first. If the only
//! shortest path between two neighbours ran through the removed node, a *shortcut* edge replaces that path. A
//! *witness search* looks for another path that is as short, which makes the shortcut unnecessary.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::edges::{Edge, NodeId};
use super::graph::Graph;
use crate::algorithms::grid::Grid;

/// A node with more edges than this is not contracted, because it would need too many shortcuts.
const MAX_DEGREE: usize = 200;
/// A witness search gives up after popping this many nodes. At worst, that adds an unnecessary shortcut.
const MAX_SETTLED: usize = 100;

/// Contracts nodes until all are done or `max_work` is spent. Returns them in the order of contraction, and
/// the work that was done, which may exceed `max_work` by the work of the last node.
///
/// Each contracted node keeps only its edges to the nodes that were still in the graph at that time.
pub fn contract(grid: &Grid, graph: &mut Graph, max_work: u64) -> (Vec<NodeId>, u64) {
    let count = graph.cells.len();
    let mut witness = WitnessSearch {
        costs: vec![u64::MAX; count],
        cost_to_match: vec![0; count],
        ..WitnessSearch::default()
    };
    let mut depths = vec![0; count];
    let mut queue: BinaryHeap<_> = (0..count as NodeId).map(|node| Reverse((0, node))).collect();
    let mut order = Vec::new();
    let work = |witness: &WitnessSearch, graph: &Graph| witness.work + graph.shortcuts.count() as u64 * 100;
    while let Some(Reverse((queued_priority, node))) = queue.pop()
        && work(&witness, graph) < max_work
    {
        let degree = graph.edges[node as usize].len();
        if degree > MAX_DEGREE {
            // Try the node once more at the end, when its degree may have fallen.
            if queued_priority != usize::MAX {
                queue.push(Reverse((usize::MAX, node)));
            }
            continue;
        }

        // Lazy updates: priorities go out of date as the graph changes, so each is recomputed when it is
        // popped.
        let shortcuts = witness.shortcuts(&graph.edges, node);
        let priority = 100 * depths[node as usize] + 200 * shortcuts.len() / degree.max(1);
        if queue.peek().is_some_and(|&Reverse((next, _))| priority > next) {
            queue.push(Reverse((priority, node)));
            continue;
        }

        for edge in graph.edges[node as usize].clone() {
            graph.edges[edge.to as usize].retain(|back| back.to != node);
            depths[edge.to as usize] = depths[edge.to as usize].max(depths[node as usize] + 1);
        }
        for [a, b] in shortcuts {
            let cells = [a.to, node, b.to].map(|node| graph.cells[node as usize]);
            let path = graph.shortcuts.join(grid, cells, [a.path, b.path]);
            for (from, to) in [(a.to, b.to), (b.to, a.to)] {
                let edges = &mut graph.edges[from as usize];
                edges.retain(|longer| longer.to != to);
                edges.push(Edge { cost: a.cost + b.cost, to, path });
            }
        }
        order.push(node);
    }
    (order, work(&witness, graph))
}

/// Working memory for witness searches.
#[derive(Default)]
struct WitnessSearch {
    /// The g-value of each node, or `u64::MAX` if the search has not reached it.
    costs: Vec<u64>,
    /// For each target that has no witness yet, the cost of the path through the contracted node. Otherwise
    /// 0.
    cost_to_match: Vec<u64>,
    /// The nodes whose entries in `costs` must be reset before the next search.
    reached: Vec<NodeId>,
    open: BinaryHeap<Reverse<(u64, NodeId)>>,
    /// The work done so far: 1 for each edge that was examined, and 10 for each push.
    work: u64,
}

impl WitnessSearch {
    /// The pairs of `node`'s edges that have no witness, and so need a shortcut if `node` is contracted.
    fn shortcuts(&mut self, edges: &[Vec<Edge>], node: NodeId) -> Vec<[Edge; 2]> {
        let mut shortcuts = Vec::new();
        let mut others = edges[node as usize].clone();
        others.sort_unstable_by_key(|edge| (edge.cost, edge.to));
        while let Some(first) = others.pop() {
            for other in &others {
                self.cost_to_match[other.to as usize] = first.cost + other.cost;
            }
            self.search(edges, node, first.to, &others);
            for &other in &others {
                if std::mem::take(&mut self.cost_to_match[other.to as usize]) != 0 {
                    shortcuts.push([first, other]);
                }
            }
        }
        shortcuts
    }

    /// Runs Dijkstra's algorithm from `from` without passing through `avoided`, and sets `cost_to_match` to 0
    /// for each target that gets a witness. `targets` must be sorted by increasing cost.
    fn search(&mut self, edges: &[Vec<Edge>], avoided: NodeId, from: NodeId, mut targets: &[Edge]) {
        for node in self.reached.drain(..) {
            self.costs[node as usize] = u64::MAX;
        }
        self.reached.extend([from, avoided]);
        self.costs[from as usize] = 0;
        self.costs[avoided as usize] = 0;
        self.open.clear();
        self.open.push(Reverse((0, from)));

        for _ in 0..MAX_SETTLED {
            while let [rest @ .., last] = targets
                && self.cost_to_match[last.to as usize] == 0
            {
                targets = rest;
            }
            let (Some(farthest), Some(Reverse((cost, node)))) = (targets.last(), self.open.pop()) else {
                return;
            };
            let limit = self.cost_to_match[farthest.to as usize];
            if cost >= limit {
                return;
            }
            if cost > self.costs[node as usize] {
                continue;
            }

            self.work += edges[node as usize].len() as u64;
            for edge in &edges[node as usize] {
                let (cost, to) = (cost + edge.cost, edge.to as usize);
                if cost <= limit && cost < self.costs[to] {
                    self.costs[to] = cost;
                    self.reached.push(edge.to);
                    self.open.push(Reverse((cost, edge.to)));
                    self.work += 10;
                    if cost <= self.cost_to_match[to] {
                        self.cost_to_match[to] = 0;
                    }
                }
            }
        }
    }
}
