//! Tests of the generic loop, on a problem whose genome is one number to minimise.

use super::*;
use crate::algorithms::random::{self, Rng};

/// Mutation moves the number by up to 10, but never below `floor`. A number below 900 is a solution.
struct Countdown {
    initial: Vec<u32>,
    floor: u32,
    /// Every parent of a crossover so far.
    parents: Vec<u32>,
}

impl Countdown {
    fn new(initial: impl Into<Vec<u32>>, floor: u32) -> Self {
        Self { initial: initial.into(), floor, parents: Vec::new() }
    }

    fn evolve(&mut self, settings: EvolutionSettings, hooks: Hooks<u32>) -> (u32, u64) {
        let settings = EvolutionSettings { population: self.initial.len(), ..settings };
        let (best, evaluations) = evolve(self, &settings, &mut random::seeded(1), hooks);
        (best[0], evaluations)
    }

    /// The statistics of every generation.
    fn history(&mut self, settings: EvolutionSettings) -> Vec<Statistics> {
        let mut history = Vec::new();
        let observer = &mut |statistics: &Statistics| history.push(statistics.clone());
        self.evolve(settings, Hooks { on_statistics: Some(observer), ..Hooks::default() });
        history
    }
}

impl Problem for Countdown {
    type Gene = u32;

    fn initial_genome(&mut self, earlier: &[Vec<u32>], _: &mut Rng) -> Vec<u32> {
        vec![self.initial[earlier.len()]]
    }

    /// The child is worse than both parents.
    fn cross(&mut self, first: &[u32], second: &[u32], child: &mut Vec<u32>, _: &mut Rng) {
        self.parents.extend([first[0], second[0]]);
        *child = vec![first[0] + second[0]];
    }

    fn mutate(&mut self, genome: &mut Vec<u32>, rng: &mut Rng) -> Option<&'static str> {
        let step = 1 + random::index(rng, 10) as u32;
        let goes_up = random::chance(rng, 0.5);
        genome[0] = if goes_up { genome[0] + step } else { genome[0].saturating_sub(step).max(self.floor) };
        Some(if goes_up { "up" } else { "down" })
    }

    fn cost(&mut self, genome: &mut Vec<u32>) -> f64 {
        f64::from(genome[0])
    }

    fn is_solution(&mut self, genome: &[u32]) -> bool {
        genome[0] < 900
    }
}

const SETTINGS: EvolutionSettings = EvolutionSettings {
    population: 10,
    generations: 50,
    elites: 2,
    selection: Selection::Tournament,
    tournament_size: 3,
    crossover_rate: 0.25,
    mutation_rate: 1.0,
    max_evaluations: None,
    patience: None,
};

#[test]
fn elites_keep_the_best_from_getting_worse() {
    let history = Countdown::new([1000; 10], 0).history(SETTINGS);
    assert!(history.is_sorted_by(|a, b| a.best_cost >= b.best_cost) && history[50].best_cost < 900.0);
    assert_eq!((history.len(), history[50].evaluations), (51, 10 + 50 * 8));
}

#[test]
fn a_limit_on_evaluations_is_met_exactly() {
    let evaluations = |budget| {
        let settings = EvolutionSettings { max_evaluations: Some(101), ..SETTINGS };
        Countdown::new([1000; 10], 0).evolve(settings, Hooks::within(budget)).1
    };
    assert_eq!(evaluations(Budget::OwnLimits), 101);
    assert_eq!([0, 3, 10, 11, 5000].map(Budget::Evaluations).map(evaluations), [1, 3, 10, 11, 5000]);
}

#[test]
fn patience_waits_for_a_solution() {
    let settings = EvolutionSettings { patience: Some(3), ..SETTINGS };
    assert_eq!(Countdown::new([5; 10], 5).history(settings).len(), 4);
    assert_eq!(Countdown::new([950; 10], 950).history(settings).len(), 51);
}

/// Checks that the individuals that cost 10, 20, 40 and 80 are chosen as parents in proportion to `weights`.
fn assert_parent_probabilities(selection: Selection, weights: [f64; 4]) {
    const COSTS: [u32; 4] = [10, 20, 40, 80];
    let settings = EvolutionSettings {
        population: 4,
        generations: 1,
        elites: 0,
        selection,
        crossover_rate: 1.0,
        ..SETTINGS
    };
    let mut problem = Countdown::new([40, 10, 80, 20], 0);
    let rng = &mut random::seeded(1);
    for _ in 0..5000 {
        evolve(&mut problem, &settings, rng, Hooks::default());
    }

    let draws = problem.parents.len() as f64;
    assert_eq!(draws, 40_000.0);
    for (cost, weight) in COSTS.into_iter().zip(weights) {
        let expected = weight / weights.iter().sum::<f64>();
        let observed = problem.parents.iter().filter(|&&parent| parent == cost).count() as f64 / draws;
        let std_error = (expected * (1.0 - expected) / draws).sqrt();
        assert!((observed - expected).abs() < 4.0 * std_error, "cost {cost}: {observed} against {expected}");
    }
}

#[test]
fn a_tournament_selects_the_best_of_its_draws() {
    // Of the 64 ways to draw 3 of 4, the best individual is among the draws in 4^3 - 3^3, and so on.
    assert_parent_probabilities(Selection::Tournament, [37.0, 19.0, 7.0, 1.0]);
}

#[test]
fn roulette_selects_in_inverse_proportion_to_cost() {
    assert_parent_probabilities(Selection::Roulette, [8.0, 4.0, 2.0, 1.0]);
}

#[test]
fn rank_selection_is_linear_in_the_rank() {
    assert_parent_probabilities(Selection::Rank, [4.0, 3.0, 2.0, 1.0]);
}

#[test]
fn statistics_describe_each_generation_and_count_each_operator() {
    let mut problem = Countdown::new([1000, 1000, 1030, 1010], 0);
    let history = problem.history(SETTINGS);
    // 5 of the 6 pairs differ.
    assert_eq!(
        (history[0].best_cost, history[0].mean_cost, history[0].diversity),
        (1000.0, 1010.0, 5.0 / 6.0)
    );

    let mut counts = CountsByOperator::new();
    problem.parents.clear();
    problem.evolve(SETTINGS, Hooks { operator_counts: Some(&mut counts), ..Hooks::default() });
    let [crossover, up, down] = ["crossover", "up", "down"].map(|name| counts[name]);
    assert_eq!((crossover.applied * 2, crossover.improved), (problem.parents.len() as u64, 0));
    assert_eq!((up.applied + down.applied, up.improved, down.improved), (50 * 2, 0, down.applied));
}
