//! A generic evolutionary algorithm, and the two path planners that use it.
//!
//! Fitness is expressed as a *cost*, so lower is better.

mod breeding;
mod budget;
pub mod ea;
mod generations;
mod hooks;
pub mod memetic;
mod population;
mod problem;
mod selection;
mod statistics;
#[cfg(test)]
mod tests;

pub use budget::Budget;
pub(crate) use generations::{EvolutionSettings, evolve};
pub use hooks::{Hooks, ImprovementObserver, Individual, Observer};
pub(crate) use problem::Problem;
pub use selection::Selection;
pub use statistics::{CountsByOperator, OperatorCounts, Statistics};

use crate::algorithms::grid::Cell;

/// The best path that evolution found, and the work it took.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Evolved {
    /// The best path. `None` when no path joins the start and the goal. A path from [`ea`] may still cross a
    /// wall.
    pub path: Option<Vec<Cell>>,
    /// The number of individuals that were evaluated.
    pub evaluations: u64,
    /// The number of A* searches that repaired a segment.
    pub repairs: u64,
    /// The number of cells expanded by the searches that seeded or repaired paths.
    pub expansions: u64,
}
