//! One variant against the baseline, case by case.

use std::cmp::Ordering;

use super::ScopedAnalysis;
use crate::analysis::Tally;
use crate::model::metric::{Better, Metric, MetricId};
use crate::present::wording;
use crate::results::Run;
use crate::stats::{Comparison, Pair};

/// The baseline's and one variant's results on one case.
#[derive(Clone, Copy)]
pub struct CaseRow {
    /// The map's index, and the case's number on that map.
    pub case: (usize, usize),
    /// The baseline's mean and then the variant's. A mean is `None` if no repeat was solved.
    pub means: [Option<f64>; 2],
    /// The variant's repeats on this case.
    pub tally: Tally,
}

impl CaseRow {
    pub fn of(
        analysis: ScopedAnalysis,
        (map, case): (usize, usize),
        variant: usize,
        metric: MetricId,
    ) -> Self {
        let run = analysis.run;
        Self {
            case: (map, case),
            means: [analysis.baseline(), variant].map(|variant| run.case_mean(map, case, variant, metric)),
            tally: Tally::of(run, [(map, case)].into_iter(), variant),
        }
    }

    /// `None` unless both variants solved the case.
    pub fn pair(&self) -> Option<Pair> {
        Some(Pair { baseline: self.means[0]?, contender: self.means[1]? })
    }

    /// A case that neither variant solved says nothing about which is better.
    fn is_comparable(&self) -> bool {
        self.means != [None, None]
    }

    /// Puts the variant's worse case first. More failed repeats are worse than any value.
    fn worse_first(&self, other: &Self, better: Better) -> Ordering {
        let gain = |row: &Self| match row.means {
            [Some(baseline), Some(contender)] => Pair { baseline, contender }.sort_key(better),
            [Some(_), None] => f64::MIN,
            [None, _] => f64::MAX,
        };
        (other.is_comparable().cmp(&self.is_comparable()))
            .then(other.tally.failed_share().total_cmp(&self.tally.failed_share()))
            .then(gain(self).total_cmp(&gain(other)))
            .then(other.case.cmp(&self.case))
    }
}

/// The cases that both the baseline and `variant` have run, by map and number.
pub fn in_order(analysis: ScopedAnalysis, variant: usize, metric: MetricId) -> Vec<CaseRow> {
    let variants = [analysis.baseline(), variant];
    let cases = analysis.sample().cases().filter(|&case| have_both_run(analysis.run, case, variants));
    cases.map(|case| CaseRow::of(analysis, case, variant, metric)).collect()
}

/// The same cases, from the variant's worst to its best. The cases that neither variant solved come after those.
pub fn worst_first(analysis: ScopedAnalysis, variant: usize, metric: MetricId) -> Vec<CaseRow> {
    let better = analysis.metric(metric).better;
    let mut rows = in_order(analysis, variant, metric);
    rows.sort_by(|a, b| a.worse_first(b, better));
    rows
}

/// The variant's best, median and worst case, each with that word. Empty if no case was solved.
pub fn examples(analysis: ScopedAnalysis, variant: usize, metric: MetricId) -> Vec<(&'static str, CaseRow)> {
    let mut rows = worst_first(analysis, variant, metric);
    rows.retain(CaseRow::is_comparable);
    match rows[..] {
        [] => Vec::new(),
        _ => vec![("best", rows[rows.len() - 1]), ("median", rows[rows.len() / 2]), ("worst", rows[0])],
    }
}

/// Whether each of the two variants has a finished trial on a case.
pub fn have_both_run(run: &Run, (map, case): (usize, usize), variants: [usize; 2]) -> bool {
    let has_run =
        |variant| run.layout.repeats(map, case, variant).any(|trial| run.trials.status(trial).is_some());
    variants.into_iter().all(has_run)
}

/// For example `Mean of 200 cases: 2.1% longer (95% interval: 1.2% to 3.0% longer)`.
pub fn mean_in_words(comparison: &Comparison, metric: &Metric) -> String {
    format!(
        "Mean of {}: {} (95% interval: {})",
        wording::counted_cases(comparison),
        wording::difference(comparison, metric),
        wording::interval(comparison, metric)
    )
}

/// A variant's gain on the objective's metric, for each case that both it and the baseline solved.
#[derive(Default)]
pub struct CaseGains {
    /// The gains, from the worst to the best.
    pub sorted: Vec<f64>,
    /// If the baseline's value is 0 on some case, the gains are in the metric's own unit instead.
    pub are_percentages: bool,
}

impl CaseGains {
    pub fn of(analysis: ScopedAnalysis, variant: usize) -> Self {
        let better = analysis.metric(analysis.objective()).better;
        let pairs: Vec<_> = analysis.sample().pairs(variant, analysis.objective()).collect();
        let are_percentages = pairs.iter().all(|pair| pair.baseline != 0.0 || pair.is_tie());

        let gain = |pair: &Pair| if are_percentages { pair.gain(better) } else { pair.lead(better) };
        let mut sorted: Vec<_> = pairs.iter().map(gain).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        Self { sorted, are_percentages }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_repeat_is_worse_than_any_value_and_a_case_that_neither_solved_comes_last() {
        let cases = [
            ([None, None], 2),
            ([None, Some(9.0)], 0),
            ([Some(10.0), Some(8.0)], 0),
            ([Some(10.0), Some(90.0)], 0),
            ([Some(10.0), Some(5.0)], 1),
            ([Some(10.0), None], 2),
        ];
        let row =
            |(case, (means, failed))| CaseRow { case: (0, case), means, tally: Tally { trials: 2, failed } };
        let mut rows: Vec<_> = cases.into_iter().enumerate().map(row).collect();
        rows.sort_by(|a, b| a.worse_first(b, Better::Lower));
        assert_eq!(rows.iter().map(|row| row.case.1).collect::<Vec<_>>(), [5, 4, 3, 2, 1, 0]);
    }
}
