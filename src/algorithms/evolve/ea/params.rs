//! The EA's parameters. The defaults are the published ones.

use serde::{Deserialize, Serialize};

use super::crossover::Crossover;
use crate::algorithms::evolve::{EvolutionSettings, Selection};
use crate::algorithms::params::{Ratio, Real, Span, Whole};
use crate::algorithms::random::Rng;
use crate::algorithms::search::Heuristic;

/// The evolutionary path planner.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Params {
    /// The number of paths in each generation.
    pub population: Whole<1, 100_000>,
    /// The number of generations after the initial population.
    pub generations: Whole<0, 1_000_000_000>,
    /// The number of waypoints in a random initial path, including the start and the goal.
    pub genome_length: Span<2, 1000>,
    /// The fraction of the initial population that is random. The rest are one-point crossovers of the random
    /// paths.
    pub random_init_ratio: Ratio,
    /// The fraction of the population, taken from the best, that is copied unchanged into the next
    /// generation.
    pub elitism_ratio: Ratio,
    /// The size of a tournament, as a fraction of the population. It is ignored if `tournament_size` is set.
    pub tournament_ratio: Ratio,
    /// The probability that a child is made by crossover. Otherwise it is a copy of its first parent.
    pub crossover_rate: Ratio,
    /// The probability that a child gets one mutation.
    pub mutation_rate: Ratio,
    /// How likely each mutation is, relative to the others.
    pub mutation_weights: MutationWeights,
    /// The penalty for an illegal step, as a multiple of its length. On terrain it is also multiplied by the
    /// map's highest cost.
    pub collision_penalty: Real<0, 1_000_000_000>,
    /// The heuristic of the A* that repairs segments. For a fair comparison, use the baseline's heuristic.
    pub repair_heuristic: Heuristic,
    /// Stop after this many evaluations. This gives every variant the same budget when `population` is swept.
    pub max_evaluations: Option<Whole<1, 4_000_000_000>>,
    /// Stop after this many generations without improvement, once the best path is clear.
    pub patience: Option<Whole<1, 1_000_000_000>>,
    /// How each parent is chosen.
    pub selection: Selection,
    /// The number of paths in a tournament. If it is set, it takes the place of `tournament_ratio`.
    pub tournament_size: Option<Whole<1, 100_000>>,
    /// How a child is made from two parents.
    pub crossover: Crossover,
    /// Smooth the final path, if it is clear: remove each waypoint that can be skipped by a clear straight line.
    pub smooth: bool,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            population: Whole::of(40),
            generations: Whole::of(100),
            genome_length: Span::new(2, 5).expect("a valid range"),
            random_init_ratio: Ratio::of(0.5),
            elitism_ratio: Ratio::of(0.25),
            tournament_ratio: Ratio::of(0.25),
            crossover_rate: Ratio::of(0.75),
            mutation_rate: Ratio::of(0.25),
            mutation_weights: MutationWeights::default(),
            collision_penalty: Real::of(1000.0),
            repair_heuristic: Heuristic::Octile,
            max_evaluations: None,
            patience: None,
            selection: Selection::Tournament,
            tournament_size: None,
            crossover: Crossover::Guided,
            smooth: false,
        }
    }
}

impl Params {
    pub(super) fn settings(&self) -> EvolutionSettings {
        let population = self.population.get();
        EvolutionSettings {
            population,
            generations: self.generations.get(),
            elites: self.elitism_ratio.fraction_of(population),
            selection: self.selection,
            tournament_size: self
                .tournament_size
                .map_or(self.tournament_ratio.fraction_of(population), Whole::get),
            crossover_rate: self.crossover_rate.get(),
            mutation_rate: self.mutation_rate.get(),
            max_evaluations: self.max_evaluations.map(Whole::get),
            patience: self.patience.map(Whole::get),
        }
    }
}

/// The five mutation operators. [`MutationWeights`] describes each one.
#[derive(Clone, Copy, Debug)]
pub enum Mutation {
    Add,
    Delete,
    Change,
    Shorten,
    Correct,
}

impl Mutation {
    pub const ALL: [Self; 5] = [Self::Add, Self::Delete, Self::Change, Self::Shorten, Self::Correct];

    /// The mutation's key in `mutation_weights`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Delete => "delete",
            Self::Change => "change",
            Self::Shorten => "shorten",
            Self::Correct => "correct",
        }
    }
}

/// Relative weights of the five mutations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MutationWeights {
    /// Insert a random waypoint.
    pub add: Real<0, 1_000_000>,
    /// Remove a waypoint.
    pub delete: Real<0, 1_000_000>,
    /// Replace a waypoint with a random one.
    pub change: Real<0, 1_000_000>,
    /// Remove the waypoints that a clear straight line can skip.
    pub shorten: Real<0, 1_000_000>,
    /// Replace each blocked segment with an A* path.
    pub correct: Real<0, 1_000_000>,
}

impl Default for MutationWeights {
    fn default() -> Self {
        let common = Real::of(24.75);
        Self { add: common, delete: common, change: common, shorten: common, correct: Real::of(1.0) }
    }
}

impl MutationWeights {
    pub(super) fn distribution(&self) -> MutationDistribution {
        let mut sum = 0.0;
        MutationDistribution([self.add, self.delete, self.change, self.shorten, self.correct].map(|weight| {
            sum += weight.get();
            sum
        }))
    }

    pub(crate) fn are_all_zero(&self) -> bool {
        self.distribution().0[4] == 0.0
    }
}

/// The cumulative sums of the mutations' weights, in the order of [`Mutation::ALL`].
pub struct MutationDistribution([f64; 5]);

impl MutationDistribution {
    /// Draws a mutation with a probability in proportion to its weight. Returns `None` when all weights are
    /// 0.
    #[inline]
    pub fn draw(&self, rng: &mut Rng) -> Option<Mutation> {
        let draw = rand::RngExt::random::<f64>(rng) * self.0[4];
        Mutation::ALL.get(self.0.iter().filter(|&&sum| sum <= draw).count()).copied()
    }
}
