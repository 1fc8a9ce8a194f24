//! Which variants may be as good as the leader.
//!
//! A variant is excluded only if the leader beats it significantly. Because the test uses joint intervals, it
//! wrongly excludes the truly best variant at most 5% of the time.

use serde::{Deserialize, Serialize};

use super::{Comparison, Verdict};

/// With just enough cases for the expected interval to exclude 0, the test's power is 50%. With this many
/// times as many cases, its power is 80%.
const CASES_FOR_POWER: f64 = 1.8;

/// How a variant compares with the leader.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum VersusLeader {
    Beaten,
    /// It has the same result as the leader on every case.
    Identical,
    /// It is not significantly different from the leader.
    Tied {
        /// About how many cases would separate the two, if the difference is as large as it seems.
        cases_needed: Option<u64>,
    },
}

impl VersusLeader {
    /// Classifies a variant by its comparison with the leader. Either of the two may be that comparison's
    /// baseline.
    pub fn of(comparison: &Comparison) -> Self {
        match comparison.verdict() {
            Verdict::Better | Verdict::Worse | Verdict::Unknown => Self::Beaten,
            _ if comparison.tied == comparison.cases => Self::Identical,
            _ => Self::Tied { cases_needed: cases_needed(comparison) },
        }
    }
}

fn cases_needed(comparison: &Comparison) -> Option<u64> {
    let gain = comparison.gain.filter(|&gain| gain != 0.0)?;
    let joint = comparison.joint?;
    let margin = (joint.high - joint.low) / 2.0;
    Some((comparison.cases as f64 * CASES_FOR_POWER * (margin / gain).powi(2).max(1.0)).ceil() as u64)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::algorithms::random::{self, Rng};
    use crate::model::metric::Better;
    use crate::stats::{Pair, PairedSample, compare_jointly};

    /// Lengths on common cases, each with a rare long detour. The first variant is the best, and each later
    /// one is longer by a further `gap` times the case's size.
    fn lengths(variants: usize, cases: usize, gap: f64, rng: &mut Rng) -> Vec<Vec<f64>> {
        let sizes: Vec<f64> = (0..cases).map(|_| rng.random_range(20.0..400.0)).collect();
        let mut length = |variant: usize, size: f64| {
            let detour = if random::chance(rng, 0.1) { rng.random::<f64>() } else { 0.0 };
            size * (1.0 + gap * variant as f64 + 0.02 * rng.random::<f64>() + detour)
        };
        (0..variants).map(|variant| sizes.iter().map(|&size| length(variant, size)).collect()).collect()
    }

    fn rivals(lengths: &[Vec<f64>]) -> Vec<VersusLeader> {
        let total = |lengths: &&Vec<f64>| lengths.iter().sum::<f64>();
        let leader = lengths.iter().min_by(|a, b| total(a).total_cmp(&total(b))).unwrap();
        let compare = |own: &Vec<f64>| {
            let pairs = leader.iter().zip(own).map(|(&baseline, &contender)| Pair { baseline, contender });
            PairedSample::new(pairs.collect(), Better::Lower)
        };
        compare_jointly(&lengths.iter().map(compare).collect::<Vec<_>>())
            .iter()
            .map(VersusLeader::of)
            .collect()
    }

    #[test]
    fn the_tied_set_holds_the_truly_best_and_drops_the_clearly_worse() {
        let rng = &mut random::seeded(0);
        for (variants, gap) in [(2, 1e-4), (5, 1e-4), (13, 1e-4), (40, 1e-4), (13, 0.03)] {
            let samples: Vec<_> = (0..500).map(|_| rivals(&lengths(variants, 100, gap, rng))).collect();
            let kept = |variant: usize| {
                samples.iter().filter(|rivals| rivals[variant] != VersusLeader::Beaten).count() as f64 / 5.0
            };
            println!("{variants} variants, {gap} apart: the best is kept in {}%", kept(0));
            assert!(kept(0) >= 93.0 && (gap < 0.01 || kept(variants - 1) < 5.0));
        }
    }

    #[test]
    fn about_as_many_cases_as_it_says_settle_a_tie() {
        let rng = &mut random::seeded(0);
        let needed = |_| {
            rivals(&lengths(2, 100, 0.03, rng)).into_iter().find_map(|rival| match rival {
                VersusLeader::Tied { cases_needed } => cases_needed,
                _ => None,
            })
        };
        let mut guesses: Vec<_> = (0..200).filter_map(needed).collect();
        guesses.sort_unstable();
        let typical = guesses[guesses.len() / 2] as usize;
        let settled =
            (0..100).filter(|_| rivals(&lengths(2, typical, 0.03, rng))[1] == VersusLeader::Beaten).count();
        assert!(typical < 3000 && settled >= 70, "{typical} cases settle {settled} of 100");
    }
}
