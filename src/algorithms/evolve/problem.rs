//! The interface between the evolution loop and a particular problem.

use std::hash::Hash;

use crate::algorithms::random::Rng;

/// The genetic operators and the cost function for genomes that are lists of genes.
pub trait Problem {
    type Gene: Copy + Eq + Hash;

    /// Creates the next genome of the initial population. `earlier` holds the genomes created so far.
    fn initial_genome(&mut self, earlier: &[Vec<Self::Gene>], rng: &mut Rng) -> Vec<Self::Gene>;

    /// Overwrites `child` with a crossover of two parents. `child` holds an old genome, so that its memory is
    /// reused.
    fn cross(
        &mut self,
        first: &[Self::Gene],
        second: &[Self::Gene],
        child: &mut Vec<Self::Gene>,
        rng: &mut Rng,
    );

    /// Whether the crossover of `genome` with itself is sure to be a copy, and draws no random number. The
    /// loop skips such crossovers, which are the majority once a population has converged.
    fn self_cross_is_copy(&self, _genome: &[Self::Gene]) -> bool {
        false
    }

    /// Applies a mutation, and returns its name. Returns `None` if no mutation is enabled.
    fn mutate(&mut self, genome: &mut Vec<Self::Gene>, rng: &mut Rng) -> Option<&'static str>;

    /// Applies local search after a mutation, and returns its name. Only a memetic algorithm has one.
    fn refine(&mut self, _genome: &mut Vec<Self::Gene>, _rng: &mut Rng) -> Option<&'static str> {
        None
    }

    /// The fitness of a genome, as a cost: lower is better. This method may repair the genome, and must give
    /// equal costs to equal genomes.
    fn cost(&mut self, genome: &mut Vec<Self::Gene>) -> f64;

    /// Like [`cost`](Self::cost), but may return `None` as soon as the cost is sure to be above `limit`. That
    /// saves the full evaluation of genomes that are never selected, and changes no result.
    fn cost_within(&mut self, genome: &mut Vec<Self::Gene>, _limit: f64) -> Option<f64> {
        Some(self.cost(genome))
    }

    /// The weight of a cost in roulette selection. It must be positive and finite.
    fn roulette_weight(&self, cost: f64) -> f64 {
        // A path costs 0 if its start is its goal.
        1.0 / cost.max(1e-9)
    }

    /// The fraction by which the best cost must fall to count as an improvement for `patience`.
    fn min_improvement(&self) -> f64 {
        0.0
    }

    /// Whether a genome is an acceptable answer. `patience` ends the evolution only if the best genome is
    /// one.
    fn is_solution(&mut self, _: &[Self::Gene]) -> bool {
        true
    }

    /// Whether to check a deadline before the next child. A problem whose children take no longer than a
    /// reading of the clock should skip most checks.
    fn should_read_clock(&mut self, _evaluations: u64) -> bool {
        true
    }
}
