//! The order in which a race uses its cases, and so the trials of each of its rounds.

use std::ops::Range;

use rand::seq::SliceRandom;

use super::{Race, TuningRun};
use crate::algorithms::random;
use crate::model::trial::BASELINE;
use crate::results::TrialId;
use crate::runner::Planners;

pub struct CaseOrder {
    /// Each case as its map's index and its index on that map.
    cases: Vec<(usize, usize)>,
    /// For the baseline and each contender, whether its planner uses randomness.
    is_random: Vec<bool>,
}

impl CaseOrder {
    /// Shuffles the cases, stratified by map, so that even a few consecutive cases are a fair sample of the
    /// maps.
    pub fn of(run: &TuningRun, planners: &Planners) -> Self {
        let rng = &mut random::seeded(run.manifest.seed);
        let mut keyed = Vec::new();
        for (map, split) in run.splits().into_iter().enumerate() {
            let mut cases: Vec<_> = split.raced().collect();
            cases.shuffle(rng);
            let sort_key = |index: usize| (index as f64 + 0.5) / cases.len() as f64;
            keyed.extend(cases.iter().enumerate().map(|(index, &case)| (sort_key(index), (map, case))));
        }
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self {
            cases: keyed.into_iter().map(|(_, case)| case).collect(),
            is_random: (0..run.manifest.variants.len()).map(|variant| planners[variant].is_random).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// The pairs of a baseline trial and a candidate's trial in these rounds, for each candidate that
    /// `is_wanted` accepts.
    pub fn pairs(
        &self,
        race: &Race,
        rounds: Range<usize>,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<[TrialId; 2]> {
        let mut first: usize = race.rounds[..rounds.start].iter().map(|round| round.cases).sum();
        let mut pairs = Vec::new();
        for round in &race.rounds[rounds] {
            for &entrant in round.entrants.iter().filter(|&&entrant| is_wanted(entrant)) {
                let contender = race.candidates[entrant].contender;
                let pair =
                    |step| [self.trial(step, BASELINE, BASELINE), self.trial(step, entrant + 1, contender)];
                pairs.extend((first..first + round.cases).map(pair));
            }
            first += round.cases;
        }
        pairs
    }

    /// Every trial of these rounds, the baseline's included. A trial may occur more than once.
    pub fn trials(&self, race: &Race, rounds: Range<usize>) -> impl Iterator<Item = TrialId> + use<> {
        self.pairs(race, rounds, |_| true).into_iter().flatten()
    }

    /// The trial at position `step` of `variant`, which has the planner of `untuned`. After the last case the order
    /// starts again, and a planner that uses randomness gets a new repeat, and so a new seed.
    fn trial(&self, step: usize, variant: usize, untuned: usize) -> TrialId {
        let (map, case) = self.cases[step % self.len()];
        TrialId { map, case, variant, repeat: if self.is_random[untuned] { step / self.len() } else { 0 } }
    }
}
