//! Races on a noisy function whose peak is known.

use super::place::bell;
use super::*;
use crate::algorithms::random;

/// Three of six parameters matter, and two of those only together.
fn truth(at: &[f64]) -> f64 {
    -4.0 * (at[0] - 0.7).powi(2) - 2.0 * (at[1] + at[2] - 0.6).powi(2)
}

/// Gives the winner and the trials spent. `load` is how much of a limit some settings use.
fn race(seed: u64, budget: usize, load: impl Fn(&[f64]) -> f64) -> (Vec<f64>, usize) {
    let mut places = vec![UnitPoint { space: 0, at: vec![0.1, 0.9, 0.9, 0.5, 0.5, 0.5] }];
    let mut strategy = Strategy::new(vec![vec![Axis::Ordered; 6]], places.clone(), 1, budget, seed);
    let rng = &mut random::seeded(seed);
    let mut loads_by_round = Vec::new();
    let mut spent = 0;
    while let Some(Lineup { entrants, cases }) = strategy.next(|place| {
        places.push(place.clone());
        Some(places.len() - 1)
    }) {
        let difficulty = 3.0 * bell(rng);
        let entrant = |&candidate: &usize| {
            let at = &places[candidate].at;
            let lead = truth(at) + difficulty + 0.5 * bell(rng) / (cases as f64).sqrt();
            Entrant { candidate, lead, loads: vec![Some(load(at))] }
        };
        let entrants: Vec<_> = entrants.iter().map(entrant).collect();
        loads_by_round
            .push(entrants.iter().flat_map(|one| one.loads[0]).sum::<f64>() / entrants.len() as f64);
        let latest = &loads_by_round[recent(loads_by_round.len())];
        let recent_loads = vec![Some(latest.iter().sum::<f64>() / latest.len() as f64)];
        let trials = cases * entrants.len();
        spent += trials;
        strategy.learn(&places, Heat { cases, entrants, recent_loads }, trials);
    }
    (places[strategy.ranking().next().unwrap()].at.clone(), spent)
}

#[test]
fn the_peak_is_found_through_noise_and_within_the_budget() {
    for seed in 0..5 {
        let (winner, spent) = race(seed, 500, |_| 0.0);
        assert!(truth(&winner) > -0.15 && (450..=500).contains(&spent), "{winner:?} in {spent}");
    }
}

#[test]
fn a_limit_that_cuts_off_the_peak_is_approached_from_within() {
    for seed in 0..5 {
        let (winner, _) = race(seed, 500, |at| at[0] / 0.4);
        assert!((0.25..0.41).contains(&winner[0]), "{winner:?}");
    }
}
