//! A memetic path planner: an evolutionary algorithm combined with local search.
//!
//! One grid search finds a path, which is smoothed and copied to make a very small population. Mutation tries
//! other routes for parts of a path (detours or, on a map with costs, grafts), and then improves each bend by
//! local search. Crossover combines the cheapest parts of two parents.
//!
//! Every individual is always a clear path, so the planner cannot fail where a path exists.

mod crossover;
mod detour;
mod graft;
mod local_search;
mod merge;
mod params;
mod species;

pub use params::Params;
use species::ClearPathSpecies;

use super::{Evolved, PathObserver, evolve};
use crate::algorithms::grid::Cell;
use crate::algorithms::random;
use crate::algorithms::search::{Searcher, smooth};

/// Plans a clear path from `start` to `goal`. The same seed always gives the same path.
pub fn plan(searcher: &mut Searcher, start: Cell, goal: Cell, params: &Params, seed: u64) -> Evolved {
    plan_observed(searcher, start, goal, params, seed, &mut |_, _| {})
}

/// Like [`plan`], and also passes each generation to `watch`.
pub(crate) fn plan_observed(
    searcher: &mut Searcher,
    start: Cell,
    goal: Cell,
    params: &Params,
    seed: u64,
    watch: PathObserver,
) -> Evolved {
    let grid = searcher.grid();
    if !grid.has_costs() && grid.is_clear(start, goal) {
        return Evolved { path: Some(vec![start, goal]), ..Evolved::default() };
    }

    let found = searcher.jps(start, goal);
    let mut initial_path = match found.path {
        Some(path) if path.len() > 1 && !grid.is_four_way() => path,
        // There is nothing to improve: no path, a path of one cell, or a four-way grid, where A*'s path is
        // optimal.
        path => return Evolved { path, expansions: found.expansions, ..Evolved::default() },
    };
    smooth(grid, &mut initial_path);

    let rng = &mut random::seeded(seed);
    let mut species = ClearPathSpecies::new(searcher, params.detour_rate.get(), found.expansions);
    let mut initial_genomes = vec![initial_path; params.population.get()];
    if species.explores() && !grid.has_costs() && params.generations.get() > 0 {
        // For diversity, every second individual starts as a detour of the whole path.
        for genome in initial_genomes.iter_mut().skip(1).step_by(2) {
            if let Some(detour) = species.detour(genome, rng) {
                *genome = detour;
            }
        }
    }

    let (path, evaluations) = evolve(&mut species, initial_genomes, &params.schedule(), rng, watch);
    Evolved { path: Some(path), evaluations, repairs: 0, expansions: species.expansions }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::samples::{random_cell, random_grids, random_terrain};

    #[test]
    fn the_path_is_clear_and_never_costs_more_than_the_smoothed_search() {
        let mut shortened = 0;
        for (grid, mut rng) in random_grids(300).chain(random_terrain(60)) {
            let searcher = &mut Searcher::new(&grid);
            for seed in 0..10 {
                let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
                let path = plan(searcher, start, goal, &Params::default(), seed).path;
                assert_eq!(path.is_some(), grid.connects(start, goal));
                let (Some(path), Some(mut control)) = (path, searcher.jps(start, goal).path) else {
                    continue;
                };
                smooth(&grid, &mut control);
                assert!(grid.is_walkable(&path) && (path[0], path[path.len() - 1]) == (start, goal));
                let [cost, control] = [path, control].map(|path| grid.map().line_cost(&path));
                let rounding = if grid.has_costs() { 1e-6 } else { 1e-9 };
                assert!(cost <= control + rounding);
                shortened += usize::from(cost < control - 1e-6);
            }
        }
        assert!(shortened > 300, "{shortened}");
    }
}
