//! The interface between the evolution loop and a particular problem.

use crate::algorithms::random::Rng;

/// A genome representation, with its genetic operators and its cost function.
pub trait Problem {
    type Genome: Clone + Default + PartialEq;

    /// Overwrites `child` with a crossover of two parents. `child` holds an old genome, so that its memory is
    /// reused.
    fn cross(&mut self, first: &Self::Genome, second: &Self::Genome, child: &mut Self::Genome, rng: &mut Rng);

    fn mutate(&mut self, genome: &mut Self::Genome, rng: &mut Rng);

    /// The fitness of a genome, as a cost: lower is better. This method may repair the genome, and must give
    /// equal costs to equal genomes.
    fn cost(&mut self, genome: &mut Self::Genome) -> f64;

    /// Returns a lower bound on the cost, and whether that bound is the exact cost. A cheap bound saves the
    /// full evaluation of genomes that are never selected, and changes no result.
    fn cost_lower_bound(&mut self, genome: &mut Self::Genome) -> (f64, bool) {
        (self.cost(genome), true)
    }

    /// The fraction by which the best cost must fall to count as an improvement for `patience`.
    fn min_improvement(&self) -> f64 {
        0.0
    }

    /// Whether a genome is an acceptable answer. `patience` ends the evolution only if the best genome is
    /// one.
    fn is_solution(&mut self, _: &Self::Genome) -> bool {
        true
    }
}
