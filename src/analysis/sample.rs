//! The cases that an analysis covers, and a run's values on them.

use super::{AnalysisSpec, Band, CaseResult, Scope};
use crate::model::metric::MetricId;
use crate::results::Run;
use crate::stats::Pair;

/// The cases of one scope that `spec` selects.
#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub run: &'a Run,
    pub spec: &'a AnalysisSpec,
    pub scope: Scope,
}

impl Sample<'_> {
    /// Each case, as the index of its map and its number on that map.
    pub fn cases(self) -> impl Iterator<Item = (usize, usize)> {
        self.scope.cases(&self.run.manifest).filter(move |&(map, case)| {
            self.spec.band.is_none_or(|Band { metric, least, most }| {
                self.run
                    .case_mean(map, case, self.spec.baseline, metric)
                    .is_some_and(|value| (least..=most).contains(&value))
            })
        })
    }

    /// The cases that the baseline solved, each with the baseline's value.
    pub fn solved_by_baseline(self, metric: MetricId) -> impl Iterator<Item = ((usize, usize), f64)> {
        self.cases().filter_map(move |(map, case)| {
            Some(((map, case), self.run.case_mean(map, case, self.spec.baseline, metric)?))
        })
    }

    /// The baseline's and the variant's mean on each case that both solved.
    pub fn pairs(self, variant: usize, metric: MetricId) -> impl Iterator<Item = Pair> {
        self.solved_by_baseline(metric).filter_map(move |((map, case), baseline)| {
            Some(Pair { baseline, contender: self.run.case_mean(map, case, variant, metric)? })
        })
    }

    /// A variant's result on each case, in the order of [`cases`](Self::cases).
    pub fn results(self, variant: usize, metric: MetricId) -> Vec<CaseResult> {
        let Run { layout, trials, .. } = self.run;
        let result = |(map, case)| {
            let repeats = layout.repeats(map, case, variant);
            CaseResult::of(
                repeats.filter_map(|number| Some((trials.status(number)?, trials.value(number, metric)))),
            )
        };
        self.cases().map(result).collect()
    }

    /// Splits the range of the baseline's values into at most `count` bands, with about the same number of
    /// cases in each.
    pub fn bands(self, metric: MetricId, count: usize) -> Vec<Band> {
        let mut values: Vec<_> = self.solved_by_baseline(metric).map(|(_, value)| value).collect();
        values.sort_by(f64::total_cmp);

        let mut bands = Vec::new();
        let mut rest = &values[..];
        for left in (1..=count).rev() {
            let Some(&least) = rest.first() else { break };
            let most = rest[rest.len().div_ceil(left) - 1];
            bands.push(Band { metric, least, most });
            rest = &rest[rest.partition_point(|&value| value <= most)..];
        }
        bands
    }
}
