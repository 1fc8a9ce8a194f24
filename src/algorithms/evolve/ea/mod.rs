//! The evolutionary path planner of Larsson (2017), after Alsouly and Bennaceur (2016).
//!
//! A genome is a list of waypoints from the start to the goal, and each waypoint is a gene. The cost of a
//! genome is its line cost plus a penalty for every illegal step. So the first generations cross walls, and
//! selection then favours the paths that go round them.

mod crossover;
mod initialisation;
mod mutation;
mod operators;
mod params;
mod problem;
mod segment_cache;
mod staircase;
#[cfg(test)]
mod tests;

use operators::CustomProblem;
pub use operators::{Breeder, Operators};
pub use params::{MutationWeights, Params};
use problem::PathProblem;
use staircase::staircase;

use super::{Evolved, PathObserver, evolve};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::random::{self, Rng};
use crate::algorithms::search::Searcher;

/// Evolves a path from `start` to `goal`. The same seed always gives the same path.
pub fn plan(searcher: &mut Searcher, start: Cell, goal: Cell, params: &Params, seed: u64) -> Evolved {
    run(searcher, start, goal, params, seed, |problem, initial_genomes, rng| {
        evolve(problem, initial_genomes, &params.settings(), rng, &mut |_, _| {})
    })
}

/// Like [`plan`], with your own mutation or crossover.
pub fn plan_with(
    searcher: &mut Searcher,
    start: Cell,
    goal: Cell,
    params: &Params,
    seed: u64,
    operators: &mut dyn Operators,
) -> Evolved {
    run(searcher, start, goal, params, seed, |problem, initial_genomes, rng| {
        evolve(
            &mut CustomProblem { problem, operators },
            initial_genomes,
            &params.settings(),
            rng,
            &mut |_, _| {},
        )
    })
}

/// Like [`plan`] or [`plan_with`], and also passes each generation to `observer`.
pub(crate) fn plan_observed(
    searcher: &mut Searcher,
    [start, goal]: [Cell; 2],
    params: &Params,
    seed: u64,
    operators: Option<&mut dyn Operators>,
    observer: PathObserver,
) -> Evolved {
    let grid = searcher.grid();
    let decoding_observer: PathObserver = &mut |ranked, evaluations| {
        if !grid.is_four_way() {
            return observer(ranked, evaluations);
        }
        let mut decoded = ranked.to_vec();
        for individual in &mut decoded {
            individual.genome = staircase(grid.map(), &individual.genome);
        }
        observer(&decoded, evaluations);
    };
    run(searcher, start, goal, params, seed, |problem, initial_genomes, rng| match operators {
        Some(operators) => evolve(
            &mut CustomProblem { problem, operators },
            initial_genomes,
            &params.settings(),
            rng,
            decoding_observer,
        ),
        None => evolve(problem, initial_genomes, &params.settings(), rng, decoding_observer),
    })
}

/// Creates the initial population and passes it to `evolution`, which returns the best genome and the number
/// of evaluations.
fn run(
    searcher: &mut Searcher,
    start: Cell,
    goal: Cell,
    params: &Params,
    seed: u64,
    evolution: impl FnOnce(&mut PathProblem, Vec<Vec<Cell>>, &mut Rng) -> (Vec<Cell>, u64),
) -> Evolved {
    if !searcher.grid().connects(start, goal) {
        return Evolved::default();
    }

    let rng = &mut random::seeded(seed);
    let mut problem = PathProblem::new(searcher, start, goal, params);
    let initial_genomes = problem.initial_population(rng);
    let (path, evaluations) = evolution(&mut problem, initial_genomes, rng);
    let path = decode(problem.searcher.grid(), path);
    Evolved { path: Some(path), evaluations, repairs: problem.repairs, expansions: problem.expansions }
}

/// The path that a genome stands for: the genome itself or, on a four-way grid, its staircase.
fn decode(grid: &Grid, genome: Vec<Cell>) -> Vec<Cell> {
    if grid.is_four_way() { staircase(grid.map(), &genome) } else { genome }
}
