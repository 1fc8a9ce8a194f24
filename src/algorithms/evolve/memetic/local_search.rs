//! Local search on a path: at each bend, one random move is tried, and kept if the path stays clear and gets
//! cheaper.

use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::random::{self, Rng};

/// Makes one pass along the clear `path`, and writes the result into `improved`. The result is clear, and
/// costs no more than `path`.
pub fn improve_bends(grid: &Grid, path: &[Cell], improved: &mut Vec<Cell>, rng: &mut Rng) {
    improved.clear();
    improved.push(path[0]);
    for ahead in path[1..].windows(2) {
        let bend = Bend { grid, before: improved[improved.len() - 1], at: ahead[0], after: ahead[1] };
        match random::index(rng, 8) {
            0 if grid.can_skip(bend.before, bend.at, bend.after) => {}
            0..=2 => match bend.cut(rng) {
                Some(pair) => improved.extend(pair),
                None => improved.push(bend.at),
            },
            3..=5 => improved.push(bend.slide(rng).unwrap_or(bend.at)),
            _ => improved.push(bend.nudge(rng).unwrap_or(bend.at)),
        }
    }
    improved.push(path[path.len() - 1]);
}

/// A waypoint with its two neighbours. Each move returns `None` if it is not an improvement.
struct Bend<'g> {
    grid: &'g Grid,
    before: Cell,
    at: Cell,
    after: Cell,
}

impl Bend<'_> {
    /// Moves the waypoint by a random offset of up to 2 cells on each axis, or else by the opposite offset.
    fn nudge(&self, rng: &mut Rng) -> Option<Cell> {
        let [dx, dy] = [(); 2].map(|()| random::index(rng, 5) as i32 - 2);
        let [forward, backward] = [1, -1].map(|sign| self.at.offset(sign * dx, sign * dy));
        [forward, backward].into_iter().find(|&to| self.is_improvement(&[to]))
    }

    /// Moves the waypoint along one of its segments, which brings the other segment closer to the obstacle.
    fn slide(&self, rng: &mut Rng) -> Option<Cell> {
        let to = self.random_cell_towards(*random::pick(rng, &[self.before, self.after]), rng);
        self.is_improvement(&[to]).then_some(to)
    }

    /// Cuts the corner: replaces the waypoint with two, one on each of its segments.
    fn cut(&self, rng: &mut Rng) -> Option<[Cell; 2]> {
        let pair = [self.before, self.after].map(|end| self.random_cell_towards(end, rng));
        self.is_improvement(&pair).then_some(pair)
    }

    /// A random cell between the waypoint and `end`. Cells near the waypoint are more likely.
    fn random_cell_towards(&self, end: Cell, rng: &mut Rng) -> Cell {
        let fraction = rand::RngExt::random::<f64>(rng).powi(2);
        let (dx, dy) = self.at.delta_to(end);
        let component = |d: i32| (f64::from(d) * fraction + 0.5 * f64::from(d.signum())) as i32;
        self.at.offset(component(dx), component(dy))
    }

    /// Whether the path is clear and cheaper when the 1 or 2 cells of `replacement` replace the waypoint.
    fn is_improvement(&self, replacement: &[Cell]) -> bool {
        let (first, last) = (replacement[0], replacement[replacement.len() - 1]);
        self.grid.map().is_free(first)
            && self.grid.path_cost(&[self.before, first, last, self.after]) < self.cost() - 1e-3
            && self.grid.is_clear(first, last)
            && self.grid.is_clear(self.before, first)
            && self.grid.is_clear(last, self.after)
    }

    fn cost(&self) -> f64 {
        self.grid.path_cost(&[self.before, self.at, self.after])
    }
}
