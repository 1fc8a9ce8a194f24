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
mod problem;
mod reshape;

pub use params::Params;
use problem::ClearPathProblem;

use super::{Evolved, Hooks, evolve};
use crate::algorithms::grid::Cell;
use crate::algorithms::random;
use crate::algorithms::search::{Searcher, smooth};

/// Plans a clear path from `start` to `goal`. The same seed always gives the same path.
pub fn plan(searcher: &mut Searcher, start: Cell, goal: Cell, params: &Params, seed: u64) -> Evolved {
    run(searcher, start, goal, params, seed, Hooks::default())
}

/// Like [`plan`], with a budget such as a deadline, and with observers. The initial search always runs to its
/// end. If no path can be better than its path, there is no evolution, and no observer is called.
pub fn run(
    searcher: &mut Searcher,
    start: Cell,
    goal: Cell,
    params: &Params,
    seed: u64,
    hooks: Hooks<Cell>,
) -> Evolved {
    let grid = searcher.grid();
    if !grid.has_costs() && grid.is_clear(start, goal) {
        return Evolved { path: Some(vec![start, goal]), ..Evolved::default() };
    }

    let found = searcher.jps(start, goal);
    let mut initial_path = match found.path {
        Some(path) if path.len() > 1 && (!grid.is_four_way() || grid.prices_turns()) => path,
        // There is nothing to improve: no path, a path of one cell, or a four-way grid, where A*'s path is
        // optimal unless turns have a price.
        path => return Evolved { path, expansions: found.expansions, ..Evolved::default() },
    };
    smooth(grid, &mut initial_path);

    let rng = &mut random::seeded(seed);
    let mut problem = ClearPathProblem::new(searcher, params, initial_path, found.expansions);
    let (path, evaluations) = evolve(&mut problem, &params.settings(), rng, hooks);
    Evolved { path: Some(path), evaluations, repairs: 0, expansions: problem.expansions }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;
    use crate::algorithms::evolve::{Budget, CountsByOperator};
    use crate::algorithms::grid::samples::{random_cell, random_grids, random_terrain};
    use crate::algorithms::params::Whole;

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

    #[test]
    fn with_a_price_on_turns_any_population_improves_on_the_smoothed_search() {
        let mut improved = [0, 0];
        for (grid, mut rng) in random_grids(40).chain(random_terrain(60)) {
            let grid = grid.with_turning_weight(0.1);
            let searcher = &mut Searcher::new(&grid);
            let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
            let Some(mut control) = searcher.jps(start, goal).path else { continue };
            smooth(&grid, &mut control);
            for (population, improved) in [1, 4].into_iter().zip(&mut improved) {
                let params = Params { population: Whole::of(population), ..Params::default() };
                let path = plan(searcher, start, goal, &params, 1).path.unwrap();
                assert!(grid.is_walkable(&path) && (path[0], path[path.len() - 1]) == (start, goal));
                let gain = grid.path_cost(&control) - grid.path_cost(&path);
                assert!(gain > -1e-6);
                *improved += usize::from(gain > 1e-3);
            }
        }
        assert!(improved.iter().all(|&count| count > 2), "{improved:?}");
    }

    #[test]
    fn a_run_that_a_deadline_stopped_is_repeated_and_observed_from_its_evaluations() {
        let params = Params::default();
        let mut counts = CountsByOperator::new();
        for (grid, mut rng) in random_grids(40).chain(random_terrain(10)) {
            let searcher = &mut Searcher::new(&grid);
            let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
            let deadline = Instant::now() + Duration::from_micros(random::index(&mut rng, 3000) as u64);
            let timed = run(searcher, start, goal, &params, 1, Hooks::within(Budget::Until(deadline)));
            assert!(timed.path.as_ref().is_none_or(|path| grid.is_walkable(path)));

            for expected in [timed, plan(searcher, start, goal, &params, 1)] {
                let mut hooks = Hooks::within(Budget::Evaluations(expected.evaluations));
                hooks.operator_counts = Some(&mut counts);
                assert_eq!(run(searcher, start, goal, &params, 1, hooks), expected);
            }
        }
        assert_eq!(Vec::from_iter(counts.into_keys()), ["crossover", "detour", "local_search"]);
    }
}
