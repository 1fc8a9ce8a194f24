//! How a caller limits an evolution, and observes it.

use super::budget::Budget;
use super::statistics::{CountsByOperator, Statistics};

/// A budget and optional observers, for an evolution whose genes have the type `G`. No observer changes the
/// result, but an observer's time counts towards a deadline.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// use exp::evolve::{Budget, Hooks, ea};
/// use exp::grid::{Cell, Corners, Grid};
/// use exp::search::Searcher;
///
/// let grid = Grid::new("type octile\nheight 2\nwidth 3\nmap\n.@.\n...".parse()?, Corners::Solid);
/// let searcher = &mut Searcher::new(&grid);
/// let (start, goal, params) = (Cell::new(0, 0), Cell::new(2, 0), ea::Params::default());
/// let mut run = |budget| ea::run(searcher, start, goal, &params, 7, None, Hooks::within(budget));
///
/// let timed = run(Budget::Until(Instant::now() + Duration::from_millis(2)));
/// assert_eq!(run(Budget::Evaluations(timed.evaluations)), timed);
/// # Ok::<(), exp::grid::ParseError>(())
/// ```
#[non_exhaustive]
pub struct Hooks<'a, G> {
    /// When to stop.
    pub budget: Budget,
    /// Called after each generation that has a new best genome, including the initial generation. This
    /// observer adds almost no time.
    pub on_improvement: Option<ImprovementObserver<'a, G>>,
    /// Called after each generation, including the initial one. This observer slows the evolution.
    pub on_generation: Option<Observer<'a, G>>,
    /// Called after each generation, including the initial one. This observer slows the evolution most.
    pub on_statistics: Option<&'a mut dyn FnMut(&Statistics)>,
    /// Each application of an operator is added to these counts. That takes extra evaluations, which slow the
    /// evolution but do not count towards its limits.
    pub operator_counts: Option<&'a mut CountsByOperator>,
}

impl<G> Hooks<'_, G> {
    /// A budget, and no observers.
    pub fn within(budget: Budget) -> Self {
        Self { budget, on_improvement: None, on_generation: None, on_statistics: None, operator_counts: None }
    }
}

impl<G> Default for Hooks<'_, G> {
    fn default() -> Self {
        Self::within(Budget::OwnLimits)
    }
}

/// A member of a generation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Individual<G> {
    /// The genes. For a path planner, they are the waypoints.
    pub genome: Vec<G>,
    /// The fitness, as a cost: lower is better.
    pub cost: f64,
}

/// A callback that receives the answer that the planner would give if it stopped now, and the number of
/// evaluations so far.
pub type ImprovementObserver<'a, G> = &'a mut dyn FnMut(&[G], u64);

/// A callback that receives a generation, best first, and the number of evaluations so far.
pub type Observer<'a, G> = &'a mut dyn FnMut(&[Individual<G>], u64);
