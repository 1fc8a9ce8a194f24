//! A* and Dijkstra's algorithm, which both find a shortest path.

use super::buckets::Buckets;
use super::canonical::Onward;
use super::cost::{self, Heuristic};
use super::{Found, Searcher};
use crate::grid::{Cell, Direction};

impl Searcher<'_> {
    /// A shortest path. Ties go to the cell reached last, which keeps the search heading for the goal.
    pub fn astar(&mut self, start: Cell, goal: Cell, heuristic: Heuristic) -> Found {
        match heuristic {
            Heuristic::Octile => self.shortest(start, goal, |cell| cost::octile(cell, goal)),
            Heuristic::Euclidean => self.shortest(start, goal, |cell| cost::euclidean(cell, goal)),
        }
    }

    /// A shortest path, found with no estimate of the distance left.
    pub fn dijkstra(&mut self, start: Cell, goal: Cell) -> Found {
        self.shortest(start, goal, |_| 0)
    }

    /// Cells within a bucket come out in no exact order. Two things keep the path optimal all the same:
    /// a cell is expanded again if a cheaper way to it turns up, and the goal's bucket is drained.
    fn shortest(&mut self, start: Cell, goal: Cell, estimate: impl Fn(Cell) -> u64) -> Found {
        if !self.begin(start, goal) {
            return Found::default();
        }
        let (map, moves) = (self.grid.map(), self.grid.moves());
        let onward = Onward::under(self.grid.corners());
        let width = map.width() as isize;
        self.labels.set(map.index(start), self.labels.origin());
        let (labels, open) = (self.labels.as_mut_slice(), &mut self.buckets);
        open.clear();
        open.push(estimate(start), start);

        let (mut expansions, mut best) = (0, None);
        let mut bucket = Some(Buckets::number(estimate(start)));
        while let Some(number) = bucket {
            while let Some(cell) = open.pop(number) {
                let index = map.index(cell);
                let label = labels[index];
                if !label.is_open() || best.is_some_and(|best| label.cost() + estimate(cell) >= best) {
                    continue;
                }
                labels[index] = label.closed();
                if cell == goal {
                    best = Some(label.cost());
                    continue;
                }
                expansions += 1;
                let legal = moves[index];
                let ways = if cell == start { legal } else { onward.steps(label.arrival(), legal) };
                // Diagonals go in last and so come out first, as the canonical way to the goal needs.
                for way in Direction::each_in(ways) {
                    let (dx, dy) = way.offset();
                    let known = &mut labels[index.wrapping_add_signed(dy as isize * width + dx as isize)];
                    let offered = label.extended(cost::step(way), way);
                    if offered.beats(*known) {
                        *known = offered;
                        open.push(offered.cost() + estimate(cell.step(way)), cell.step(way));
                    }
                }
            }
            bucket = if best.is_some() { None } else { open.next_after(number) };
        }
        Found { path: best.map(|_| self.retrace_steps(start, goal)), expansions }
    }
}
