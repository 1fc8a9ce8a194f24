//! Races on a noisy function whose maximum is known.

use super::point::approximate_normal;
use super::*;
use crate::algorithms::random;

/// The function to maximise. Only 3 of its 6 parameters matter, and 2 of those only through their sum.
fn objective(coordinates: &[f64]) -> f64 {
    -4.0 * (coordinates[0] - 0.7).powi(2) - 2.0 * (coordinates[1] + coordinates[2] - 0.6).powi(2)
}

/// Runs a race, and returns the winner and the number of trials spent. `usage` gives the share of a limit
/// that a point uses.
fn race(seed: u64, budget: usize, usage: impl Fn(&[f64]) -> f64) -> (Vec<f64>, usize) {
    let mut points = vec![UnitPoint { space: 0, coordinates: vec![0.1, 0.9, 0.9, 0.5, 0.5, 0.5] }];
    let mut strategy = Strategy::new(vec![vec![Axis::Ordered; 6]], points.clone(), 1, budget, seed);
    let rng = &mut random::seeded(seed);
    let mut rounds = Vec::new();
    let mut spent = 0;
    while let Some(RoundPlan { entrants, cases }) = strategy.next(&Some, |point| {
        points.push(point.clone());
        Some(points.len() - 1)
    }) {
        let difficulty = 3.0 * approximate_normal(rng);
        let entrant = |&candidate: &usize| {
            let coordinates = &points[candidate].coordinates;
            let score =
                objective(coordinates) + difficulty + 0.5 * approximate_normal(rng) / (cases as f64).sqrt();
            EntrantResult { candidate, score, limit_utilisations: vec![Some(usage(coordinates))] }
        };
        let entrants: Vec<_> = entrants.iter().map(entrant).collect();
        rounds.push(Vec::from_iter(entrants.iter().map(|entrant| entrant.candidate)));
        let mut recent = rounds[recent_rounds(rounds.len())].concat();
        let candidates = strategy.calibration_set(&recent.iter().copied().collect());
        recent.retain(|candidate| candidates.contains(candidate));
        let total: f64 = recent.iter().map(|&candidate| usage(&points[candidate].coordinates)).sum();
        let pooled = PooledUsage { candidates, limit_utilisations: vec![Some(total / recent.len() as f64)] };
        let trials = cases * entrants.len();
        spent += trials;
        strategy.update(&points, RoundResult { cases, entrants, pooled }, trials);
    }
    (points[strategy.ranking().next().unwrap()].coordinates.clone(), spent)
}

#[test]
fn the_peak_is_found_through_noise_and_within_the_budget() {
    for seed in 0..5 {
        let (winner, spent) = race(seed, 500, |_| 0.0);
        assert!(objective(&winner) > -0.15 && (450..=500).contains(&spent), "{winner:?} in {spent}");
    }
}

#[test]
fn a_limit_that_cuts_off_the_peak_is_approached_from_within() {
    for seed in 0..5 {
        let (winner, _) = race(seed, 500, |coordinates| coordinates[0] / 0.4);
        assert!((0.25..0.41).contains(&winner[0]), "{winner:?}");
    }
}
