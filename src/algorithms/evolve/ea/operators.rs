//! Lets a user's own mutation or crossover run in the EA's loop.

use super::problem::PathProblem;
use crate::algorithms::evolve::Problem;
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::random::{self, Rng};

/// Your own mutation, crossover or both, for [`plan_with`](super::plan_with). A method that you do not
/// implement uses the published operator.
///
/// A path is a list of waypoints from the start to the goal, and may cross walls. After each of your
/// operators, the EA removes the waypoints that cannot be reached, and restores the start and the goal if
/// they are missing.
///
/// ```
/// use exp::evolve::ea::{self, Breeder, Operators};
/// use exp::grid::{Cell, Corners, Grid};
/// use exp::search::Searcher;
///
/// /// Half of all mutations move a waypoint by a cell.
/// struct Nudge;
///
/// impl Operators for Nudge {
///     fn mutate(&mut self, path: &mut Vec<Cell>, breeder: &mut Breeder) {
///         if path.len() == 2 || breeder.random_below(2) == 0 {
///             return breeder.mutate(path);
///         }
///         let chosen = 1 + breeder.random_below(path.len() - 2);
///         let mut near = |at: u16| (at + breeder.random_below(3) as u16).saturating_sub(1);
///         path[chosen] = Cell::new(near(path[chosen].x), near(path[chosen].y));
///     }
/// }
///
/// let grid = Grid::new("type octile\nheight 2\nwidth 3\nmap\n.@.\n...".parse()?, Corners::Solid);
/// let (start, goal) = (Cell::new(0, 0), Cell::new(2, 0));
/// let evolved = ea::plan_with(&mut Searcher::new(&grid), start, goal, &Default::default(), 7, &mut Nudge);
/// assert_eq!(evolved.path.map(|path| exp::grid::line_length(&path)), Some(4.0));
/// # Ok::<(), exp::grid::ParseError>(())
/// ```
pub trait Operators {
    /// Mutates a child. The EA calls this method for each child with probability `mutation_rate`.
    fn mutate(&mut self, path: &mut Vec<Cell>, breeder: &mut Breeder) {
        breeder.mutate(path);
    }

    /// Fills the empty `child` from two parents. The EA calls this method for each child with probability
    /// `crossover_rate`.
    fn cross(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, breeder: &mut Breeder) {
        breeder.cross(first, second, child);
    }
}

/// What [`Operators`] work with: the grid, the trial's random numbers and the published operators.
pub struct Breeder<'a> {
    problem: &'a mut dyn PublishedOperators,
    rng: &'a mut Rng,
}

impl Breeder<'_> {
    /// The grid that is planned on.
    pub fn grid(&self) -> &Grid {
        self.problem.grid()
    }

    /// A random number in `0..bound`, or 0 if `bound` is 0. The numbers depend only on the seed.
    pub fn random_below(&mut self, bound: usize) -> usize {
        random::index(self.rng, bound)
    }

    /// Applies one of the published mutations, drawn by `mutation_weights`.
    pub fn mutate(&mut self, path: &mut Vec<Cell>) {
        self.problem.published_mutate(path, self.rng);
    }

    /// Overwrites `child` with a crossover of two paths, of the kind that the parameter `crossover` selects.
    ///
    /// # Panics
    /// If either path is empty.
    pub fn cross(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>) {
        self.problem.published_cross(first, second, child, self.rng);
    }
}

/// The part of [`PathProblem`] that a [`Breeder`] needs. As a trait object it hides two lifetimes, which
/// would otherwise appear in every user's signatures.
trait PublishedOperators {
    fn grid(&self) -> &Grid;
    fn published_mutate(&mut self, path: &mut Vec<Cell>, rng: &mut Rng);
    fn published_cross(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, rng: &mut Rng);
}

impl PublishedOperators for PathProblem<'_, '_> {
    fn grid(&self) -> &Grid {
        self.searcher.grid()
    }

    fn published_mutate(&mut self, path: &mut Vec<Cell>, rng: &mut Rng) {
        self.make_valid(path);
        self.mutate(path, rng);
    }

    fn published_cross(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, rng: &mut Rng) {
        self.cross(first, second, child, rng);
    }
}

impl PathProblem<'_, '_> {
    /// Turns any list of cells into a valid genome: reachable cells only, from the start to the goal.
    fn make_valid(&self, path: &mut Vec<Cell>) {
        path.retain(|&cell| self.grid().connects(self.start, cell));
        if path.first() != Some(&self.start) {
            path.insert(0, self.start);
        }
        if path[1..].last() != Some(&self.goal) {
            path.push(self.goal);
        }
    }
}

/// The EA's problem, with a user's operators instead of the published ones.
pub(super) struct CustomProblem<'p, 'a, 'g> {
    pub problem: &'p mut PathProblem<'a, 'g>,
    pub operators: &'p mut dyn Operators,
}

impl Problem for CustomProblem<'_, '_, '_> {
    type Gene = Cell;

    fn initial_genome(&mut self, earlier: &[Vec<Cell>], rng: &mut Rng) -> Vec<Cell> {
        self.problem.initial_genome(earlier, rng)
    }

    fn cross(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, rng: &mut Rng) {
        child.clear();
        self.operators.cross(first, second, child, &mut Breeder { problem: self.problem, rng });
        self.problem.make_valid(child);
    }

    fn mutate(&mut self, genome: &mut Vec<Cell>, rng: &mut Rng) -> Option<&'static str> {
        self.operators.mutate(genome, &mut Breeder { problem: self.problem, rng });
        self.problem.make_valid(genome);
        Some("mutation")
    }

    fn cost(&mut self, genome: &mut Vec<Cell>) -> f64 {
        self.problem.cost(genome)
    }

    fn cost_within(&mut self, genome: &mut Vec<Cell>, limit: f64) -> Option<f64> {
        self.problem.cost_within(genome, limit)
    }

    fn is_solution(&mut self, genome: &[Cell]) -> bool {
        self.problem.is_solution(genome)
    }
}
