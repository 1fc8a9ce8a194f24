//! The memetic planner's parameters.

use serde::{Deserialize, Serialize};

use crate::algorithms::evolve::{EvolutionSettings, Selection};
use crate::algorithms::params::{Ratio, Whole};

/// The memetic planner. It smooths a path from jump point search (A* on terrain), and shortens it by
/// evolution.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Params {
    /// The number of paths in each generation. With 1, the planner is a hill climber.
    pub population: Whole<1, 100_000>,
    /// The number of generations after the initial population. With 0, the answer is the search's smoothed
    /// path.
    pub generations: Whole<0, 1_000_000_000>,
    /// The probability that a child combines the shorter parts of two parents.
    pub crossover_rate: Ratio,
    /// Stop after this many generations without an improvement of 0.05% (0.005% on terrain).
    pub patience: Option<Whole<1, 1_000_000_000>>,
    /// The probability that a part of a child's path tries another route. With 0, every path keeps the
    /// search's route.
    pub detour_rate: Ratio,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            population: Whole::of(4),
            generations: Whole::of(40),
            crossover_rate: Ratio::of(1.0),
            patience: Some(Whole::of(2)),
            detour_rate: Ratio::of(0.2),
        }
    }
}

impl Params {
    pub(super) fn settings(&self) -> EvolutionSettings {
        EvolutionSettings {
            population: self.population.get(),
            generations: self.generations.get(),
            // A single path is replaced by its own mutation, which makes the planner a hill climber.
            elites: usize::from(self.population.get() > 1),
            selection: Selection::Tournament,
            tournament_size: 2,
            crossover_rate: self.crossover_rate.get(),
            mutation_rate: 1.0,
            max_evaluations: None,
            patience: self.patience.map(Whole::get),
        }
    }
}
