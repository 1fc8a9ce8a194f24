//! The state of the EA on one case, and its connection to the generic evolution loop.

use super::params::Params;
use super::segment_cache::SegmentCache;
use crate::algorithms::evolve::Problem;
use crate::algorithms::grid::Cell;
use crate::algorithms::random::Rng;
use crate::algorithms::search::Searcher;

/// The problem whose genomes are paths from `start` to `goal`.
pub struct PathProblem<'a, 'g> {
    pub searcher: &'a mut Searcher<'g>,
    pub params: &'a Params,
    pub start: Cell,
    pub goal: Cell,
    /// The cells that are connected to the start. Random genes are drawn from them.
    pub region: &'g [Cell],
    pub segments: SegmentCache<'g>,
    /// The penalty per unit of length of an illegal step. It is scaled by the map's highest cost, so that
    /// crossing a wall is always worse than crossing any ground.
    pub penalty: f64,
    /// The input and the output of the last `shorten` mutation.
    pub last_shortened: (Vec<Cell>, Vec<Cell>),
    pub repairs: u64,
    pub expansions: u64,
}

impl<'a, 'g> PathProblem<'a, 'g> {
    pub fn new(searcher: &'a mut Searcher<'g>, start: Cell, goal: Cell, params: &'a Params) -> Self {
        let grid = searcher.grid();
        let region = grid.region_of(start);
        let segments = SegmentCache::new(grid);
        let max_cost = grid.map().costs().iter().copied().fold(1.0, f64::max);
        Self {
            searcher,
            params,
            start,
            goal,
            region,
            segments,
            penalty: params.collision_penalty.get() * max_cost,
            last_shortened: Default::default(),
            repairs: 0,
            expansions: 0,
        }
    }
}

impl Problem for PathProblem<'_, '_> {
    type Genome = Vec<Cell>;

    fn cross(&mut self, first: &Vec<Cell>, second: &Vec<Cell>, child: &mut Vec<Cell>, _: &mut Rng) {
        self.crossover(first, second, child);
    }

    fn mutate(&mut self, genome: &mut Vec<Cell>, rng: &mut Rng) {
        self.apply(self.params.mutation_weights.draw(rng), genome, rng);
    }

    fn cost(&mut self, genome: &mut Vec<Cell>) -> f64 {
        self.segments.cost(genome, self.penalty)
    }

    fn cost_lower_bound(&mut self, genome: &mut Vec<Cell>) -> (f64, bool) {
        self.segments.cost_lower_bound(genome, self.penalty)
    }

    fn is_solution(&mut self, genome: &Vec<Cell>) -> bool {
        genome.windows(2).all(|ends| self.segments.is_clear(ends[0], ends[1]))
    }
}
