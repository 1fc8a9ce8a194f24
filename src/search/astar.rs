//! A* and Dijkstra's algorithm, which both find a shortest path.

use super::buckets::Buckets;
use super::cost::{self, Heuristic};
use super::{Found, Searcher};
use crate::grid::{Cell, Corners, Direction};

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
        let onward = &ONWARD[usize::from(self.grid.corners() == Corners::Cut)];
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
                let ways = if cell == start { legal } else { onward[label.arrival().index()][usize::from(legal)] };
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

/// [`onward_steps`] by movement rule, direction of arrival and legal moves.
static ONWARD: [[[u8; 256]; 8]; 2] = {
    let mut table = [[[0; 256]; 8]; 2];
    let mut entry = 0;
    while entry < 2 * 8 * 256 {
        let (cut, arrival, legal) = (entry / 2048, entry / 256 % 8, entry % 256);
        let way = Direction::from_index(arrival as u64);
        table[cut][arrival][legal] = onward_steps(cut == 1, way, legal as u8);
        entry += 1;
    }
    table
};

/// The legal steps that can be part of a shortest path. A right angle or sharper is a detour, unless a
/// wall stood in the way of the short cut.
const fn onward_steps(cut_corners: bool, arrival: Direction, legal: u8) -> u8 {
    let mut steps = arrival.bit();
    let mut side = -1;
    while side <= 1 {
        steps |= arrival.turned(side).bit();
        if arrival.is_diagonal() == cut_corners && legal & arrival.turned(3 * side).bit() == 0 {
            steps |= arrival.turned(2 * side).bit();
        }
        side += 2;
    }
    steps & legal
}
