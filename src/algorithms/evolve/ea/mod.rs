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
mod segment_cache;
mod species;
mod staircase;
#[cfg(test)]
mod tests;

use operators::CustomSpecies;
pub use operators::{Breeder, Operators};
pub use params::{MutationWeights, Params};
use species::PathSpecies;
use staircase::staircase;

use super::{Evolved, PathObserver, evolve};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::random::{self, Rng};
use crate::algorithms::search::Searcher;

/// Evolves a path from `start` to `goal`. The same seed always gives the same path.
pub fn plan(searcher: &mut Searcher, start: Cell, goal: Cell, params: &Params, seed: u64) -> Evolved {
    run(searcher, start, goal, params, seed, |species, initial_genomes, rng| {
        evolve(species, initial_genomes, &params.schedule(), rng, &mut |_, _| {})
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
    run(searcher, start, goal, params, seed, |species, initial_genomes, rng| {
        evolve(
            &mut CustomSpecies { species, operators },
            initial_genomes,
            &params.schedule(),
            rng,
            &mut |_, _| {},
        )
    })
}

/// Like [`plan`] or [`plan_with`], and also passes each generation to `watch`.
pub(crate) fn plan_observed(
    searcher: &mut Searcher,
    [start, goal]: [Cell; 2],
    params: &Params,
    seed: u64,
    operators: Option<&mut dyn Operators>,
    watch: PathObserver,
) -> Evolved {
    let grid = searcher.grid();
    let watch_decoded: PathObserver = &mut |ranked, evaluations| {
        if !grid.is_four_way() {
            return watch(ranked, evaluations);
        }
        let mut decoded = ranked.to_vec();
        for individual in &mut decoded {
            individual.genome = staircase(grid.map(), &individual.genome);
        }
        watch(&decoded, evaluations);
    };
    run(searcher, start, goal, params, seed, |species, initial_genomes, rng| match operators {
        Some(operators) => evolve(
            &mut CustomSpecies { species, operators },
            initial_genomes,
            &params.schedule(),
            rng,
            watch_decoded,
        ),
        None => evolve(species, initial_genomes, &params.schedule(), rng, watch_decoded),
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
    evolution: impl FnOnce(&mut PathSpecies, Vec<Vec<Cell>>, &mut Rng) -> (Vec<Cell>, u64),
) -> Evolved {
    if !searcher.grid().connects(start, goal) {
        return Evolved::default();
    }

    let rng = &mut random::seeded(seed);
    let mut species = PathSpecies::new(searcher, start, goal, params);
    let initial_genomes = species.initial_population(rng);
    let (path, evaluations) = evolution(&mut species, initial_genomes, rng);
    let path = decode(species.searcher.grid(), path);
    Evolved { path: Some(path), evaluations, repairs: species.repairs, expansions: species.expansions }
}

/// The path that a genome stands for: the genome itself or, on a four-way grid, its staircase.
fn decode(grid: &Grid, genome: Vec<Cell>) -> Vec<Cell> {
    if grid.is_four_way() { staircase(grid.map(), &genome) } else { genome }
}
