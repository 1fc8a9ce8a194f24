//! The state of the memetic planner on one case, and its connection to the generic evolution loop.

use super::crossover;
use super::local_search::improve_bends;
use super::merge::PathMerger;
use super::params::Params;
use super::reshape::reshape;
use crate::algorithms::evolve::Problem;
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::random::Rng;
use crate::algorithms::search::Searcher;

/// How much local search a path gets, and when evolution counts as stagnant.
#[derive(Clone, Copy)]
struct Effort {
    /// The number of passes that local search makes along the whole path.
    passes: usize,
    /// The fraction by which the best cost must fall to count as an improvement.
    min_improvement: f64,
}

impl Effort {
    /// On terrain, evolution is cheap compared with the initial A* search. A bend also needs more passes
    /// there, because its best position is not fixed by a wall.
    const ON_TERRAIN: Self = Self { passes: 16, min_improvement: 5e-5 };
    const WITH_DETOURS: Self = Self { passes: 2, min_improvement: 5e-4 };
    /// Do not change these values: result folders from before `detour_rate` existed repeat only with them.
    const WITHOUT_DETOURS: Self = Self { passes: 1, min_improvement: 0.0 };
}

/// The problem whose genomes are clear paths between the same two cells.
pub struct ClearPathProblem<'a, 'g> {
    pub grid: &'g Grid,
    pub searcher: &'a mut Searcher<'g>,
    /// The smoothed path of the initial search.
    initial_path: Vec<Cell>,
    /// Whether the initial population includes detours.
    starts_with_detours: bool,
    pub detour_rate: f64,
    pub merger: PathMerger,
    /// Local search writes its result here, and then swaps this buffer with the original path.
    buffer: Vec<Cell>,
    pub expansions: u64,
}

impl<'a, 'g> ClearPathProblem<'a, 'g> {
    /// `expansions` is the number of cells that the initial search expanded.
    pub fn new(
        searcher: &'a mut Searcher<'g>,
        params: &Params,
        initial_path: Vec<Cell>,
        expansions: u64,
    ) -> Self {
        let grid = searcher.grid();
        let detour_rate = params.detour_rate.get();
        let starts_with_detours = detour_rate > 0.0 && !grid.has_costs() && params.generations.get() > 0;
        Self {
            grid,
            searcher,
            initial_path,
            starts_with_detours,
            detour_rate,
            merger: PathMerger::default(),
            buffer: Vec::new(),
            expansions,
        }
    }

    /// Whether mutation tries other routes. If not, all paths follow the route of the initial search.
    pub fn explores(&self) -> bool {
        self.detour_rate > 0.0
    }

    fn effort(&self) -> Effort {
        if self.grid.has_costs() || self.grid.prices_turns() {
            Effort::ON_TERRAIN
        } else if self.explores() {
            Effort::WITH_DETOURS
        } else {
            Effort::WITHOUT_DETOURS
        }
    }

    pub fn local_search(&mut self, path: &mut Vec<Cell>, rng: &mut Rng) {
        for _ in 0..self.effort().passes {
            if self.grid.prices_turns() {
                reshape(self.grid, path, rng);
            } else {
                improve_bends(self.grid, path, &mut self.buffer, rng);
                std::mem::swap(path, &mut self.buffer);
            }
        }
    }
}

impl Problem for ClearPathProblem<'_, '_> {
    type Gene = Cell;

    /// For diversity, every second individual may start as a detour of the whole path.
    fn initial_genome(&mut self, earlier: &[Vec<Cell>], rng: &mut Rng) -> Vec<Cell> {
        let path = self.initial_path.clone();
        let is_detour = self.starts_with_detours && earlier.len() % 2 == 1;
        if is_detour { self.detour(&path, rng).unwrap_or(path) } else { path }
    }

    fn cross(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, _: &mut Rng) {
        if self.grid.prices_turns() {
            // The parents cannot be split at a shared waypoint, because the turn there depends on both sides.
            *child = vec![first[0]];
            return self.merger.merge(self.grid, [first, second], child);
        }
        crossover::cross(first, second, child, |subpaths, child| {
            if self.explores() {
                self.merger.merge(self.grid, subpaths, child);
            } else {
                crossover::take_cheaper(self.grid, subpaths, child);
            }
        });
    }

    fn mutate(&mut self, genome: &mut Vec<Cell>, rng: &mut Rng) -> Option<&'static str> {
        if self.grid.has_costs() {
            self.try_grafts(genome, rng);
        } else if self.explores() {
            self.try_detours(genome, rng);
        }
        self.explores().then_some("detour")
    }

    fn refine(&mut self, genome: &mut Vec<Cell>, rng: &mut Rng) -> Option<&'static str> {
        self.local_search(genome, rng);
        Some("local_search")
    }

    fn cost(&mut self, genome: &mut Vec<Cell>) -> f64 {
        self.grid.path_cost(genome)
    }

    fn min_improvement(&self) -> f64 {
        self.effort().min_improvement
    }
}
