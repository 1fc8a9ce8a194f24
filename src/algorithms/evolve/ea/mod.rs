//! The evolutionary path planner of Larsson (2017), after Alsouly and Bennaceur (2016).
//!
//! A genome is a list of waypoints from the start to the goal, and each waypoint is a gene. The cost of a
//! genome is its [path cost](Grid::path_cost) plus a penalty for every illegal step. So the first generations cross walls, and
//! selection then favours the paths that go round them.

mod crossover;
mod mutation;
mod operators;
mod params;
mod problem;
mod segment_cache;
mod staircase;
#[cfg(test)]
mod tests;

pub use crossover::Crossover;
use operators::CustomProblem;
pub use operators::{Breeder, Operators};
pub use params::{MutationWeights, Params};
use problem::PathProblem;
use staircase::staircase;

use super::{Evolved, Hooks, Individual, evolve};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::random;
use crate::algorithms::search::{Searcher, smooth};

/// Evolves a path from `start` to `goal`. The same seed always gives the same path.
pub fn plan(searcher: &mut Searcher, start: Cell, goal: Cell, params: &Params, seed: u64) -> Evolved {
    run(searcher, start, goal, params, seed, None, Hooks::default())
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
    run(searcher, start, goal, params, seed, Some(operators), Hooks::default())
}

/// Like [`plan`] or [`plan_with`], with a budget such as a deadline, and with observers.
///
/// `on_improvement` receives paths that are smoothed if `params.smooth` is set. `on_generation` receives
/// paths that are never smoothed.
pub fn run(
    searcher: &mut Searcher,
    start: Cell,
    goal: Cell,
    params: &Params,
    seed: u64,
    operators: Option<&mut dyn Operators>,
    hooks: Hooks<Cell>,
) -> Evolved {
    let grid = searcher.grid();
    if !grid.connects(start, goal) {
        return Evolved::default();
    }

    // The loop reports genomes, but the caller's observers expect paths.
    let mut on_improvement = hooks
        .on_improvement
        .map(|observer| |genome: &[Cell], evaluations| observer(&answer(grid, params, genome), evaluations));
    let mut on_generation = hooks.on_generation.map(|observer| {
        |ranked: &[Individual<Cell>], evaluations| {
            if !grid.is_four_way() {
                return observer(ranked, evaluations);
            }
            let decoded = |one: &Individual<Cell>| Individual { genome: decode(grid, &one.genome), ..*one };
            observer(&ranked.iter().map(decoded).collect::<Vec<_>>(), evaluations);
        }
    });
    let hooks = Hooks {
        budget: hooks.budget,
        on_improvement: on_improvement.as_mut().map(|observer| observer as _),
        on_generation: on_generation.as_mut().map(|observer| observer as _),
        on_statistics: hooks.on_statistics.map(|observer| observer as _),
        operator_counts: hooks.operator_counts,
    };

    let rng = &mut random::seeded(seed);
    let problem = &mut PathProblem::new(searcher, start, goal, params);
    let (genome, evaluations) = match operators {
        Some(operators) => evolve(&mut CustomProblem { problem, operators }, &params.settings(), rng, hooks),
        None => evolve(problem, &params.settings(), rng, hooks),
    };
    let path = Some(answer(grid, params, &genome));
    Evolved { path, evaluations, repairs: problem.repairs, expansions: problem.expansions }
}

/// The path that the planner returns if `genome` is the best. A path that hits a wall is not smoothed.
fn answer(grid: &Grid, params: &Params, genome: &[Cell]) -> Vec<Cell> {
    let mut path = decode(grid, genome);
    if params.smooth && path.windows(2).all(|ends| grid.is_clear(ends[0], ends[1])) {
        smooth(grid, &mut path);
    }
    path
}

/// The path that a genome stands for: the genome itself or, on a four-way grid, its staircase.
fn decode(grid: &Grid, genome: &[Cell]) -> Vec<Cell> {
    if grid.is_four_way() { staircase(grid.map(), genome) } else { genome.to_vec() }
}
