//! The evolutionary planner with a mutation of your own. Half of the mutations move a waypoint by up to 2 cells.

use exp::evolve::ea::{Breeder, Operators};
use exp::grid::Cell;
use exp::tool::OwnPlanner;

#[derive(Clone)]
struct Nudge;

impl Operators for Nudge {
    fn mutate(&mut self, path: &mut Vec<Cell>, breeder: &mut Breeder) {
        if path.len() == 2 || breeder.random_below(2) == 0 {
            return breeder.mutate(path);
        }
        let chosen = 1 + breeder.random_below(path.len() - 2);
        let mut jitter = |coordinate: u16| (coordinate + breeder.random_below(5) as u16).saturating_sub(2);
        path[chosen] = Cell::new(jitter(path[chosen].x), jitter(path[chosen].y));
    }
}

fn main() -> std::process::ExitCode {
    exp::tool::main_with([OwnPlanner::ea("nudged", Nudge)])
}
