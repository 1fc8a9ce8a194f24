//! The state of the EA on one case, and its connection to the generic evolution loop.

use rand::RngExt;

use super::crossover::one_point;
use super::params::{MutationDistribution, Params};
use super::segment_cache::SegmentCache;
use super::staircase::staircase;
use crate::algorithms::evolve::Problem;
use crate::algorithms::grid::Cell;
use crate::algorithms::random::{self, Rng};
use crate::algorithms::search::Searcher;

/// The deadline is checked once per this many children, which together take a few microseconds. A repair is much
/// slower, so the deadline is also checked after each repair.
const CHILDREN_PER_CLOCK_READING: u64 = 32;

/// The problem whose genomes are paths from `start` to `goal`.
pub struct PathProblem<'a, 'g> {
    pub searcher: &'a mut Searcher<'g>,
    pub params: &'a Params,
    mutations: MutationDistribution,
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
    /// Whether a repair has run since a deadline was last checked.
    pub has_new_repair: bool,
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
            mutations: params.mutation_weights.distribution(),
            start,
            goal,
            region,
            segments,
            penalty: params.collision_penalty.get() * max_cost,
            last_shortened: Default::default(),
            has_new_repair: false,
            repairs: 0,
            expansions: 0,
        }
    }

    pub fn random_gene(&self, rng: &mut Rng) -> Cell {
        *random::pick(rng, self.region)
    }

    /// The price of the turns of the path that `genome` stands for.
    #[inline]
    pub fn turning_cost(&self, genome: &[Cell]) -> f64 {
        let grid = self.searcher.grid();
        if grid.prices_turns() && grid.is_four_way() {
            grid.turning_cost(&staircase(grid.map(), genome))
        } else {
            grid.turning_cost(genome)
        }
    }

    fn random_genome(&self, rng: &mut Rng) -> Vec<Cell> {
        let length = rng.random_range(self.params.genome_length.get());
        let between = (2..length).map(|_| self.random_gene(rng));
        [self.start].into_iter().chain(between).chain([self.goal]).collect()
    }
}

impl Problem for PathProblem<'_, '_> {
    type Gene = Cell;

    /// The first genomes are random paths, and the others are one-point crossovers of those paths.
    fn initial_genome(&mut self, earlier: &[Vec<Cell>], rng: &mut Rng) -> Vec<Cell> {
        let random_count = self.params.random_init_ratio.fraction_of(self.params.population.get()).max(1);
        if earlier.len() < random_count {
            return self.random_genome(rng);
        }
        let [first, second] = [(); 2].map(|()| random::pick(rng, &earlier[..random_count]));
        let mut child = Vec::new();
        one_point(first, second, &mut child, rng);
        child
    }

    fn cross(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, rng: &mut Rng) {
        self.params.crossover.apply([first, second], child, self.goal, &mut self.segments, rng);
    }

    fn self_cross_is_copy(&self, genome: &[Cell]) -> bool {
        self.params.crossover.copies(genome, self.goal)
    }

    fn mutate(&mut self, genome: &mut Vec<Cell>, rng: &mut Rng) -> Option<&'static str> {
        let mutation = self.mutations.draw(rng)?;
        self.apply(mutation, genome, rng);
        Some(mutation.name())
    }

    fn cost(&mut self, genome: &mut Vec<Cell>) -> f64 {
        self.segments.cost(genome, self.penalty) + self.turning_cost(genome)
    }

    fn cost_within(&mut self, genome: &mut Vec<Cell>, limit: f64) -> Option<f64> {
        Some(self.segments.cost_within(genome, self.penalty, limit)? + self.turning_cost(genome))
    }

    fn is_solution(&mut self, genome: &[Cell]) -> bool {
        genome.windows(2).all(|ends| self.segments.is_clear(ends[0], ends[1]))
    }

    fn should_read_clock(&mut self, evaluations: u64) -> bool {
        std::mem::take(&mut self.has_new_repair) || evaluations.is_multiple_of(CHILDREN_PER_CLOCK_READING)
    }
}
