//! The generational loop of an evolutionary algorithm, for any kind of gene.
//!
//! In each generation the best individuals (the *elites*) survive, and children replace all the others. If a
//! limit ends a generation early, its children replace only as many of the worst individuals.

use super::breeding::Breeding;
use super::budget::Budget;
use super::hooks::{Hooks, Individual};
use super::population::{Member, Population};
use super::problem::Problem;
use super::selection::{RankDistribution, Selection};
use super::statistics::Statistics;
use crate::algorithms::random::Rng;

/// The settings of the loop, and its own limits, which a [`Budget`] may lift.
#[derive(Clone, Copy)]
pub struct EvolutionSettings {
    /// The number of individuals, which must be at least 1.
    pub population: usize,
    pub generations: usize,
    /// The number of best individuals that pass unchanged into the next generation.
    pub elites: usize,
    pub selection: Selection,
    /// The number of individuals in a tournament.
    pub tournament_size: usize,
    pub crossover_rate: f64,
    pub mutation_rate: f64,
    /// No child is made after this many evaluations. This limit does not cut the initial population.
    pub max_evaluations: Option<usize>,
    /// Stop after this many generations without improvement.
    pub patience: Option<usize>,
}

/// Runs an evolution. Returns the best genome of all generations and the number of evaluations.
pub fn evolve<P: Problem>(
    problem: &mut P,
    settings: &EvolutionSettings,
    rng: &mut Rng,
    mut hooks: Hooks<P::Gene>,
) -> (Vec<P::Gene>, u64) {
    let mut evolution = Evolution::new(problem, settings, rng, &hooks);
    let mut best = Individual { genome: Vec::new(), cost: f64::INFINITY };
    let mut cost_at_last_improvement = f64::INFINITY;
    let mut stagnant_generations = 0;

    for generation in 0_u64.. {
        let leader = evolution.population.at_rank(0, evolution.problem);
        if generation == 0 || leader.cost < best.cost {
            best = Individual { genome: evolution.population.genome(leader).to_vec(), cost: leader.cost };
            if let Some(observer) = &mut hooks.on_improvement {
                observer(&best.genome, evolution.evaluations);
            }
        }
        evolution.report_generation(&mut hooks);

        if best.cost < cost_at_last_improvement * (1.0 - evolution.problem.min_improvement()) {
            stagnant_generations = 0;
            cost_at_last_improvement = best.cost;
        } else {
            stagnant_generations += 1;
        }

        let is_stagnant = settings.patience.is_some_and(|patience| stagnant_generations >= patience);
        let is_at_own_limit = hooks.budget.keeps_own_limits()
            && (generation >= settings.generations as u64
                || (is_stagnant && evolution.problem.is_solution(&best.genome)));
        if is_at_own_limit || !evolution.next_generation(rng) {
            break;
        }
    }
    if let Some((wanted, counts)) = hooks.operator_counts.zip(evolution.breeding.counts) {
        *wanted = counts;
    }
    (best.genome, evolution.evaluations)
}

struct Evolution<'a, P: Problem> {
    problem: &'a mut P,
    settings: &'a EvolutionSettings,
    budget: Budget,
    /// Whether the budget has been found to be spent. Later checks might not read the clock.
    is_spent: bool,
    population: Population<P::Gene>,
    /// The distribution of the parents' ranks.
    parent_ranks: RankDistribution,
    breeding: Breeding<P::Gene>,
    /// Working memory for one generation's children.
    children: Vec<Member>,
    evaluations: u64,
}

impl<'a, P: Problem> Evolution<'a, P> {
    /// Creates and evaluates the initial population, or as much of it as the budget allows.
    fn new(
        problem: &'a mut P,
        settings: &'a EvolutionSettings,
        rng: &mut Rng,
        hooks: &Hooks<P::Gene>,
    ) -> Self {
        let mut genomes = Vec::with_capacity(settings.population);
        let mut costs = Vec::with_capacity(settings.population);
        let mut is_spent = false;
        while genomes.len() < settings.population && !is_spent {
            let mut genome = problem.initial_genome(&genomes, rng);
            costs.push(problem.cost(&mut genome));
            genomes.push(genome);
            is_spent = hooks.budget.is_spent(genomes.len() as u64, || true);
        }

        let size = genomes.len();
        Self {
            population: Population::new(problem, genomes, &costs),
            problem,
            settings,
            budget: hooks.budget,
            is_spent,
            parent_ranks: match settings.selection {
                Selection::Tournament => RankDistribution::tournament(size, settings.tournament_size.max(1)),
                // Roulette replaces this distribution in every generation.
                Selection::Rank | Selection::Roulette => RankDistribution::linear(size),
            },
            breeding: Breeding {
                crossover_rate: settings.crossover_rate,
                mutation_rate: settings.mutation_rate,
                genome: Vec::new(),
                counts: hooks.operator_counts.as_deref().cloned(),
            },
            children: vec![Member::default(); size.saturating_sub(settings.elites)],
            evaluations: size as u64,
        }
    }

    /// Replaces the worst individuals with children. Returns false if the limits allow no child.
    fn next_generation(&mut self, rng: &mut Rng) -> bool {
        if self.is_spent {
            return false;
        }
        let allowed = match self.settings.max_evaluations {
            Some(max) if self.budget.keeps_own_limits() => {
                max.saturating_sub(self.evaluations as usize).min(self.children.len())
            }
            _ => self.children.len(),
        };
        let cutoff = self.prepare_selection();
        self.population.reserve(self.children.len());

        let Self { problem, population, parent_ranks, breeding, budget, .. } = self;
        let mut born = 0;
        for child in &mut self.children[..allowed] {
            let evaluations = self.evaluations + born as u64;
            if budget.is_spent(evaluations, || problem.should_read_clock(evaluations)) {
                self.is_spent = true;
                break;
            }
            let first = population.at_rank(parent_ranks.sample(rng), *problem);
            let second = population.at_rank(parent_ranks.sample(rng), *problem);
            *child = breeding.child(*problem, population, [first, second], cutoff, rng);
            born += 1;
        }
        if born == 0 {
            return false;
        }
        self.evaluations += born as u64;
        population.replace_worst(&self.children[..born], cutoff, *problem);
        true
    }

    /// Updates `parent_ranks`, and returns the cutoff: the cost above which a child is unlikely to be
    /// selected. The cutoff affects only the speed.
    fn prepare_selection(&mut self) -> f64 {
        let size = self.population.len();
        match self.settings.selection {
            Selection::Tournament => {
                let rank = self.settings.elites.clamp(size.div_ceil(4), size) - 1;
                self.population.at_rank(rank, self.problem).cost
            }
            Selection::Rank => f64::INFINITY,
            Selection::Roulette => {
                let members = self.population.rank_all(self.problem);
                let weights = members.iter().map(|member| self.problem.roulette_weight(member.cost));
                self.parent_ranks = RankDistribution::weighted(weights.collect());
                f64::INFINITY
            }
        }
    }

    fn report_generation(&mut self, hooks: &mut Hooks<P::Gene>) {
        if let Some(observer) = &mut hooks.on_generation {
            let ranked = self.population.ranked_genomes(self.problem).into_iter();
            let individuals = ranked.map(|(genome, cost)| Individual { genome: genome.to_vec(), cost });
            observer(&individuals.collect::<Vec<_>>(), self.evaluations);
        }
        if let Some(observer) = &mut hooks.on_statistics {
            observer(&Statistics::of(&self.population.ranked_genomes(self.problem), self.evaluations));
        }
    }
}
