//! Makes one child from two parents: their crossover or a copy of the first, which may then be mutated.

use super::population::{Member, Population};
use super::problem::Problem;
use super::statistics::CountsByOperator;
use crate::algorithms::random::{Rng, chance};

pub struct Breeding<G> {
    pub crossover_rate: f64,
    pub mutation_rate: f64,
    /// Working memory for the child's genome.
    pub genome: Vec<G>,
    /// Where the operators are counted, if the caller wants the counts.
    pub counts: Option<CountsByOperator>,
}

impl<G: Copy + Eq> Breeding<G> {
    /// Makes a child, and stores its genome in `population` unless a parent has the same one.
    #[inline]
    pub fn child<P: Problem<Gene = G>>(
        &mut self,
        problem: &mut P,
        population: &mut Population<G>,
        [first, second]: [Member; 2],
        cutoff: f64,
        rng: &mut Rng,
    ) -> Member {
        let may_skip_crossover = first.cross_is_copy(second) & self.counts.is_none();
        // `&` has no branch. With `&&`, the random draw would be a branch that is often mispredicted.
        let is_crossed = chance(rng, self.crossover_rate) & !may_skip_crossover;
        if is_crossed {
            problem.cross(population.genome(first), population.genome(second), &mut self.genome, rng);
            self.count("crossover", first.cost.min(second.cost), problem);
        }

        if chance(rng, self.mutation_rate) {
            if !is_crossed {
                self.genome.clear();
                self.genome.extend_from_slice(population.genome(first));
            }
            self.apply(P::mutate, problem, rng);
            self.apply(P::refine, problem, rng);
        } else if !is_crossed {
            return first;
        }

        let equal_parent =
            [first, second].into_iter().find(|&parent| population.genome(parent) == self.genome);
        equal_parent.unwrap_or_else(|| population.store(&mut self.genome, cutoff, problem))
    }

    /// Applies an operator that changes the child's genome and returns its own name.
    #[inline]
    fn apply<P: Problem<Gene = G>>(
        &mut self,
        operator: impl Fn(&mut P, &mut Vec<G>, &mut Rng) -> Option<&'static str>,
        problem: &mut P,
        rng: &mut Rng,
    ) {
        let cost_before = self.counts.is_some().then(|| cost_of_copy(problem, &self.genome));
        if let (Some(name), Some(cost_before)) = (operator(problem, &mut self.genome, rng), cost_before) {
            self.count(name, cost_before, problem);
        }
    }

    fn count<P: Problem<Gene = G>>(&mut self, operator: &'static str, cost_before: f64, problem: &mut P) {
        if let Some(counts) = &mut self.counts {
            counts.entry(operator).or_default().record(cost_before, cost_of_copy(problem, &self.genome));
        }
    }
}

/// Evaluates a copy of `genome`, because an evaluation may repair a genome, and counting must change nothing.
fn cost_of_copy<P: Problem>(problem: &mut P, genome: &[P::Gene]) -> f64 {
    problem.cost(&mut genome.to_vec())
}
