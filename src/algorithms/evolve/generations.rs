//! The generational loop of an evolutionary algorithm, for any kind of genome.
//!
//! In each generation the best individuals (the *elites*) survive, and offspring replace all the others. Each
//! child has two parents, chosen by tournament selection. It is their crossover or a copy of the first, and
//! may then be mutated.

use super::population::{Individual, Population};
use super::problem::Problem;
use super::tournament::Tournament;
use crate::algorithms::random::{Rng, chance};

/// The settings of the loop, and its stopping conditions.
pub struct EvolutionSettings {
    pub generations: usize,
    /// The number of best individuals that pass unchanged into the next generation.
    pub elites: usize,
    /// The number of individuals in a tournament.
    pub tournament: usize,
    pub crossover_rate: f64,
    pub mutation_rate: f64,
    /// No child is made after this many evaluations. The initial population is always evaluated in full.
    pub max_evaluations: Option<usize>,
    /// Stop after this many generations without improvement.
    pub patience: Option<usize>,
}

/// A callback that receives each generation, best first, and the number of evaluations so far.
pub type Observer<'a, G> = &'a mut dyn FnMut(&[Individual<G>], u64);

/// Makes a [`Observer`] callback that calls `on_improvement` with each new best genome and the evaluations so
/// far.
pub fn on_improvement<G>(mut on_improvement: impl FnMut(&G, u64)) -> impl FnMut(&[Individual<G>], u64) {
    let mut best_cost = f64::INFINITY;
    move |ranked, evaluations| {
        if ranked[0].cost < best_cost {
            best_cost = ranked[0].cost;
            on_improvement(&ranked[0].genome, evaluations);
        }
    }
}

/// Evolves `initial_genomes`, which must not be empty. Returns the best genome of all generations and the
/// number of evaluations.
pub fn evolve<P: Problem>(
    problem: &mut P,
    initial_genomes: Vec<P::Genome>,
    settings: &EvolutionSettings,
    rng: &mut Rng,
    observer: Observer<P::Genome>,
) -> (P::Genome, u64) {
    let mut evaluations = initial_genomes.len();
    let tournament = Tournament::new(initial_genomes.len(), settings.tournament.max(1));
    let elites = settings.elites.min(initial_genomes.len());
    // Offspring are swapped with the individuals that they replace, so the memory of their genomes is reused.
    let mut offspring = vec![Individual::default(); initial_genomes.len() - elites];
    let mut population = Population::new(problem, initial_genomes);
    observer(population.ranked(), evaluations as u64);
    let mut best = population.ranked()[0].clone();
    let mut stagnant_generations = 0;
    let mut cost_at_last_improvement = best.cost;

    for _ in 0..settings.generations {
        let budget = settings.max_evaluations.map_or(usize::MAX, |max| max.saturating_sub(evaluations));
        let offspring_count = offspring.len().min(budget);
        let is_stagnant = settings.patience.is_some_and(|patience| stagnant_generations >= patience);
        if offspring_count == 0 || (is_stagnant && problem.is_solution(&best.genome)) {
            break;
        }

        for child in &mut offspring[..offspring_count] {
            let ranks = [(); 2].map(|()| tournament.winner(rng));
            population.resolve_ranks(ranks[0].max(ranks[1]) + 1, problem);
            breed(problem, ranks.map(|rank| &population.ranked()[rank]), child, settings, rng);
        }
        evaluations += offspring_count;
        population.replace_worst(&mut offspring[..offspring_count], problem);
        observer(population.ranked(), evaluations as u64);
        stagnant_generations += 1;
        let generation_best = &population.ranked()[0];
        if generation_best.cost < best.cost {
            best.genome.clone_from(&generation_best.genome);
            best.cost = generation_best.cost;
        }
        if best.cost < cost_at_last_improvement * (1.0 - problem.min_improvement()) {
            stagnant_generations = 0;
            cost_at_last_improvement = best.cost;
        }
    }
    (best.genome, evaluations as u64)
}

/// Overwrites `child` with an offspring of `parents`, and gives it a cost or a lower bound on its cost.
fn breed<P: Problem>(
    problem: &mut P,
    parents: [&Individual<P::Genome>; 2],
    child: &mut Individual<P::Genome>,
    settings: &EvolutionSettings,
    rng: &mut Rng,
) {
    if chance(rng, settings.crossover_rate) {
        problem.cross(&parents[0].genome, &parents[1].genome, &mut child.genome, rng);
    } else {
        child.genome.clone_from(&parents[0].genome);
    }
    if chance(rng, settings.mutation_rate) {
        problem.mutate(&mut child.genome, rng);
    }

    // Once a population has converged, most children equal a parent, whose cost is already known.
    let equal_parent = parents.into_iter().find(|parent| parent.genome == child.genome);
    (child.cost, child.is_exact) = match equal_parent {
        Some(parent) => (parent.cost, true),
        None => problem.cost_lower_bound(&mut child.genome),
    };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::random;

    /// The genome is a number to minimise. It counts as a solution only below 900.
    struct Countdown {
        floor: u32,
    }

    impl Problem for Countdown {
        type Genome = u32;

        fn cross(&mut self, first: &u32, second: &u32, child: &mut u32, _: &mut Rng) {
            *child = (first + second) / 2;
        }

        fn mutate(&mut self, genome: &mut u32, rng: &mut Rng) {
            *genome = (*genome + random::index(rng, 21) as u32).saturating_sub(10).max(self.floor);
        }

        fn cost(&mut self, genome: &mut u32) -> f64 {
            f64::from(*genome)
        }

        fn is_solution(&mut self, genome: &u32) -> bool {
            *genome < 900
        }
    }

    const SETTINGS: EvolutionSettings = EvolutionSettings {
        generations: 50,
        elites: 2,
        tournament: 3,
        crossover_rate: 0.5,
        mutation_rate: 1.0,
        max_evaluations: None,
        patience: None,
    };

    /// Returns the best cost of each generation, the best genome and the number of evaluations.
    fn run(first: u32, floor: u32, settings: EvolutionSettings) -> (Vec<f64>, u32, u64) {
        let mut bests = Vec::new();
        let observer = &mut |all: &[Individual<u32>], _| bests.push(all[0].cost);
        let (best, evaluations) =
            evolve(&mut Countdown { floor }, vec![first; 10], &settings, &mut random::seeded(1), observer);
        (bests, best, evaluations)
    }

    #[test]
    fn elites_keep_the_best_from_getting_worse() {
        let (bests, best, evaluations) = run(1000, 0, SETTINGS);
        assert!(bests.is_sorted_by(|a, b| a >= b) && best < 900);
        assert_eq!((bests.len(), evaluations), (51, 10 + 50 * 8));
    }

    #[test]
    fn the_budget_of_evaluations_is_met_exactly() {
        assert_eq!(run(1000, 0, EvolutionSettings { max_evaluations: Some(101), ..SETTINGS }).2, 101);
    }

    #[test]
    fn patience_waits_for_a_solution() {
        assert_eq!(run(5, 5, EvolutionSettings { patience: Some(3), ..SETTINGS }).0.len(), 4);
        assert_eq!(run(950, 950, EvolutionSettings { patience: Some(3), ..SETTINGS }).0.len(), 51);
    }
}
