//! A generic evolutionary algorithm, and the two path planners that use it.
//!
//! Fitness is expressed as a *cost*, so lower is better.

pub mod ea;
mod generations;
pub mod memetic;
mod population;
mod problem;
mod tournament;

pub(crate) use generations::{EvolutionSettings, Observer, evolve, on_improvement};
pub(crate) use problem::Problem;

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

/// A callback that receives each generation of paths, best first, and the number of evaluations so far.
pub(crate) type PathObserver<'a> = Observer<'a, Vec<Cell>>;
