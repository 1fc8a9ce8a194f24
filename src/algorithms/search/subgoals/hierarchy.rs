//! The contraction hierarchy, stored for fast queries.
//!
//! Between any two nodes there is a shortest path that first goes up to more important nodes and then goes
//! down. So a node needs only its upward edges.
//!
//! The most important nodes have a *hub label* instead (Abraham and others, 2011). A hub label has an edge to
//! every *hub*: a node that can be the highest point of a shortest path from the labelled node. A query does
//! not need to search beyond a labelled node.

use rustc_hash::FxHashMap;

use super::edges::{Edge, NodeId, Shortcuts};
use super::graph::{Graph, node_ids};
use crate::algorithms::grid::{Cell, Grid};

/// The nodes, numbered from the most important (0) to the least, with their upward edges or hub labels.
pub struct Hierarchy {
    cells: Vec<Cell>,
    nodes: FxHashMap<Cell, NodeId>,
    /// The edges of node `n` are `edges[starts[n]..starts[n + 1]]`.
    edges: Vec<Edge>,
    starts: Vec<u32>,
    /// The number of nodes with hub labels. They are the first nodes.
    labelled_count: NodeId,
    pub shortcuts: Shortcuts,
}

impl Hierarchy {
    /// Builds the hierarchy, and gives hub labels to the most important nodes until the labels have
    /// `max_hub_label_entries` entries in total.
    ///
    /// If some nodes were not `contracted`, they go on top with all their edges, and no node gets a hub
    /// label.
    pub fn new(grid: &Grid, mut graph: Graph, contracted: &[NodeId], max_hub_label_entries: usize) -> Self {
        let mut order: Vec<_> = (0..graph.cells.len()).collect();
        let mut ranks = vec![usize::MAX; order.len()];
        for (rank, &node) in contracted.iter().enumerate() {
            ranks[node as usize] = rank;
        }
        order.sort_by_key(|&node| std::cmp::Reverse(ranks[node]));

        let cells: Vec<_> = order.iter().map(|&node| graph.cells[node]).collect();
        let nodes = node_ids(&cells);
        let mut hierarchy = Self {
            cells,
            nodes,
            edges: Vec::new(),
            starts: vec![0],
            labelled_count: 0,
            shortcuts: graph.shortcuts,
        };
        let mut costs = vec![u64::MAX; order.len()];
        for &old in &order {
            let mut edges = std::mem::take(&mut graph.edges[old]);
            for edge in &mut edges {
                edge.to = hierarchy.node(graph.cells[edge.to as usize]);
            }
            if contracted.len() == order.len() && hierarchy.edges.len() < max_hub_label_entries {
                edges = hierarchy.next_hub_label(grid, &edges, &mut costs);
                hierarchy.labelled_count += 1;
            }
            hierarchy.edges.extend(edges);
            hierarchy.starts.push(hierarchy.edges.len() as u32);
        }
        hierarchy.edges.shrink_to_fit();
        hierarchy
    }

    /// Computes the hub label of the first node that has none, by merging the labels of the nodes that its
    /// `upward` edges lead to. `costs` is working memory, and is all `u64::MAX` before and after the call.
    fn next_hub_label(&mut self, grid: &Grid, upward: &[Edge], costs: &mut [u64]) -> Vec<Edge> {
        let mut candidates = Vec::new();
        for &first in upward {
            let self_edge = Edge::to_itself(first.to);
            for &second in self.edges(first.to).iter().chain([&self_edge]) {
                if first.cost + second.cost < costs[second.to as usize] {
                    costs[second.to as usize] = first.cost + second.cost;
                    candidates.push((first, second));
                }
            }
        }

        let mut label = Vec::new();
        for &(first, second) in &candidates {
            let (cost, hub) = (first.cost + second.cost, second.to);
            // A hub is pruned if a path to it through a more important hub is just as short.
            let is_as_short = |higher: &Edge| costs[higher.to as usize].saturating_add(higher.cost) <= cost;
            if cost > costs[hub as usize] || self.edges(hub).iter().any(is_as_short) {
                continue;
            }

            let cells = [self.labelled_count, first.to, hub].map(|node| self.cell(node));
            let halves = [first.path, second.path];
            let path = if hub == first.to { first.path } else { self.shortcuts.join(grid, cells, halves) };
            label.push(Edge { cost, to: hub, path });
        }
        for (_, second) in &candidates {
            costs[second.to as usize] = u64::MAX;
        }
        label.sort_unstable_by_key(|edge| edge.to);
        label
    }

    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn bytes(&self) -> usize {
        let nodes = self.nodes.capacity() * 8 / 7 * (size_of::<(Cell, NodeId)>() + 1);
        let lists =
            size_of_val(&self.cells[..]) + size_of_val(&self.edges[..]) + size_of_val(&self.starts[..]);
        nodes + lists + self.shortcuts.bytes()
    }

    #[inline]
    pub fn cell(&self, node: NodeId) -> Cell {
        self.cells[node as usize]
    }

    #[inline]
    pub fn node(&self, corner: Cell) -> NodeId {
        self.nodes[&corner]
    }

    #[inline]
    pub fn edges(&self, node: NodeId) -> &[Edge] {
        &self.edges[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }

    /// The edge to `hub` in the hub label of `node`, if there is one. Every node is its own hub.
    pub fn edge_to_hub(&self, node: NodeId, hub: NodeId) -> Option<Edge> {
        if node == hub {
            return Some(Edge::to_itself(node));
        }
        let label = self.edges(node);
        label.binary_search_by_key(&hub, |edge| edge.to).ok().map(|index| label[index])
    }

    #[inline]
    pub fn is_labelled(&self, node: NodeId) -> bool {
        node < self.labelled_count
    }
}
