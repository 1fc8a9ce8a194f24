//! Theta* (Nash, Daniel, Koenig and Felner 2007) and Lazy Theta* (Nash, Koenig and Tovey 2010).
//!
//! Both are A* with one change: a successor takes the expanded cell's parent as its own parent if there is
//! line of sight between them. Paths therefore run at any angle. A four-way grid allows no such lines, so
//! there both are ordinary A*.

use super::cost::{self, STRAIGHT};
use super::labels::Label;
use super::{Found, Heuristic, Searcher};
use crate::algorithms::grid::{Cell, Direction};

impl Searcher<'_> {
    /// Finds an any-angle path with Theta*, which tests line of sight for each cell that it reaches.
    pub fn theta(&mut self, start: Cell, goal: Cell) -> Found {
        self.any_angle(start, goal, false)
    }

    /// Finds an any-angle path with Lazy Theta*, which tests line of sight only when it expands a cell.
    pub fn lazy_theta(&mut self, start: Cell, goal: Cell) -> Found {
        self.any_angle(start, goal, true)
    }

    fn any_angle(&mut self, start: Cell, goal: Cell, lazy: bool) -> Found {
        match &mut self.terrain {
            Some(terrain) if self.grid.is_four_way() => return terrain.astar(start, goal, Heuristic::Octile),
            Some(terrain) => return terrain.theta(start, goal, lazy),
            None => {}
        }

        let mut found = Found::default();
        if !self.begin(start, goal) {
            return found;
        }

        let grid = self.grid;
        let map = self.grid.map();
        self.set_parent(start, start, self.labels.start_label());
        self.heap.push(0, 0, start);
        while let Some(cell) = self.heap.pop() {
            let index = map.index(cell);
            if self.labels.close(index).is_none() {
                continue;
            }
            if lazy && !grid.is_clear(self.parents[index], cell) {
                self.reparent_to_best_neighbour(cell);
            }
            if cell == goal {
                let mut path: Vec<_> = self.ancestors(start, goal).collect();
                path.reverse();
                found.path = Some(path);
                break;
            }
            found.expansions += 1;
            let parent = self.parents[index];
            for next in Direction::in_mask(grid.moves()[index]).map(|direction| cell.step(direction)) {
                let known = self.labels.get(map.index(next));
                let direct = self.label_via(parent, next);
                // The path through `cell` is never shorter than the direct line. So if the direct line is no
                // improvement, its line of sight needs no test.
                if self.labels.is_closed(map.index(next)) || !direct.is_better_than(known) {
                    continue;
                }
                let via = if lazy || grid.is_clear(parent, next) { parent } else { cell };
                let candidate = if via == parent { direct } else { self.label_via(cell, next) };
                if candidate.is_better_than(known) {
                    self.set_parent(next, via, candidate);
                    let h = cost::euclidean(next, goal);
                    self.heap.push(candidate.g() + h, h, next);
                }
            }
        }
        found
    }

    /// The label that `cell` gets from a straight line from `parent`. Theta* does not use the arrival
    /// direction.
    fn label_via(&self, parent: Cell, cell: Cell) -> Label {
        let length = (parent.distance(cell) * STRAIGHT as f64) as i64 as u64;
        self.labels.get(self.grid.map().index(parent)).extended(length, Direction::EAST)
    }

    fn set_parent(&mut self, cell: Cell, parent: Cell, label: Label) {
        let index = self.grid.map().index(cell);
        self.labels.set(index, label);
        self.parents[index] = parent;
    }

    /// Gives `cell` its best closed neighbour as its parent. Lazy Theta* does this when the line of sight
    /// that it assumed is blocked.
    fn reparent_to_best_neighbour(&mut self, cell: Cell) {
        let map = self.grid.map();
        let (parent, label) = Direction::in_mask(self.grid.moves()[map.index(cell)])
            .map(|direction| cell.step(direction))
            .filter(|&neighbour| self.labels.is_closed(map.index(neighbour)))
            .map(|neighbour| (neighbour, self.label_via(neighbour, cell)))
            .min_by_key(|(_, label)| label.g())
            .expect("the neighbour that reached this cell is closed");
        self.set_parent(cell, parent, label.closed());
    }
}
