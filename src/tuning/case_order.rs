//! The order in which a race uses its cases, and so the trials of each of its rounds.

use std::collections::BTreeSet;
use std::ops::Range;

use rand::seq::SliceRandom;

use super::visit::Visit;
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
    /// The number of trials in a visit by a planner that uses randomness.
    pub repeats_per_visit: usize,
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
        let variants = &run.manifest.variants;
        let repeats = variants.iter().map(|variant| variant.repeats as usize).max().unwrap_or(1);
        Self {
            repeats_per_visit: if run.manifest.has_metrics_over_repeats() { repeats } else { 1 },
            cases: keyed.into_iter().map(|(_, case)| case).collect(),
            is_random: (0..variants.len())
                .map(|variant| planners[variant].is_random || variants[variant].repeats > 1)
                .collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.cases.len()
    }

    /// The pairs of the baseline's visit and a candidate's visit in these rounds, for each candidate that
    /// `is_wanted` accepts.
    pub fn pairs(
        &self,
        race: &Race,
        rounds: Range<usize>,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Vec<[Visit; 2]> {
        let mut first: usize = race.rounds[..rounds.start].iter().map(|round| round.cases).sum();
        let mut pairs = Vec::new();
        for round in &race.rounds[rounds] {
            for &entrant in round.entrants.iter().filter(|&&entrant| is_wanted(entrant)) {
                let contender = race.candidates[entrant].contender;
                let pair =
                    |step| [self.visit(step, BASELINE, BASELINE), self.visit(step, entrant + 1, contender)];
                pairs.extend((first..first + round.cases).map(pair));
            }
            first += round.cases;
        }
        pairs
    }

    /// Every visit of these rounds, the baseline's included.
    pub fn visits(&self, race: &Race, rounds: Range<usize>) -> BTreeSet<Visit> {
        self.pairs(race, rounds, |_| true).into_iter().flatten().collect()
    }

    /// Every trial of these rounds, the baseline's included.
    pub fn trials(&self, race: &Race, rounds: Range<usize>) -> impl Iterator<Item = TrialId> + use<> {
        self.visits(race, rounds).into_iter().flat_map(Visit::trials)
    }

    /// The visit at position `step` of `variant`, which has the planner of `untuned`. After the last case the order
    /// starts again, and a planner that uses randomness gets a new repeat, and so a new seed.
    fn visit(&self, step: usize, variant: usize, untuned: usize) -> Visit {
        let (map, case) = self.cases[step % self.len()];
        let (pass, repeats) =
            if self.is_random[untuned] { (step / self.len(), self.repeats_per_visit) } else { (0, 1) };
        Visit { first: TrialId { map, case, variant, repeat: pass * repeats }, repeats }
    }
}
