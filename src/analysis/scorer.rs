//! Scores variants by the objective, with a price on every failed trial.
//!
//! Suppose that the baseline's path on a case is 100 long, and that a variant's paths are usually 1.3 times as long as
//! the baseline's. With the default penalty of 2, a failure on that case counts as 260. The rule is that a failure
//! counts as the penalty times the worse of the baseline's value and the variant's usual value.
//!
//! Times are different if trials have a timeout. A failure then counts as the penalty times the timeout, for the
//! baseline too, so a variant gains by solving a case that the baseline did not.
//!
//! The scorer works on plain values for each case, so a finished run, a round of a tuning and a unit test all use it
//! in the same way.

use std::collections::BTreeMap;

use super::case_result::UsualValue;
use super::{CaseResult, Tally};
use crate::model::metric::{Better, Metric, MetricId};
use crate::model::objective::{Limit, Objective};
use crate::stats::{self, Drift, Pair, PairedSample};

/// How much slower the machine was for the second variant's times than for the first's.
type TimeDrift<'a> = Box<dyn Fn(usize, usize) -> Drift + 'a>;

pub struct Scorer<'a> {
    pub(super) objective: &'a Objective,
    metrics: &'a [Metric],
    pub(super) baseline: usize,
    /// For each metric that the objective or a limit names: by variant, and then by case.
    results: BTreeMap<MetricId, Vec<Vec<CaseResult>>>,
    /// By case, whether any variant solved it.
    is_solvable: Vec<bool>,
    time_drift: TimeDrift<'a>,
}

impl<'a> Scorer<'a> {
    /// `results` gives a variant's result on every case for a metric. All variants have the same cases.
    pub fn new(
        objective: &'a Objective,
        metrics: &'a [Metric],
        baseline: usize,
        variants: usize,
        results: impl Fn(usize, MetricId) -> Vec<CaseResult>,
    ) -> Self {
        let mut by_metric = BTreeMap::<_, Vec<_>>::new();
        for metric in objective.limits.iter().filter_map(Limit::metric).chain([objective.metric]) {
            by_metric
                .entry(metric)
                .or_insert_with(|| (0..variants).map(|variant| results(variant, metric)).collect());
        }
        let by_variant = &by_metric[&objective.metric];
        let is_solvable = |case: usize| by_variant.iter().any(|results| results[case].solved > 0);
        let is_solvable = (0..by_variant[baseline].len()).map(is_solvable).collect();
        let time_drift = Box::new(|_, _| Drift::NONE);
        Self { objective, metrics, baseline, results: by_metric, is_solvable, time_drift }
    }

    /// For variants that may have been timed in different runs.
    pub fn with_time_drift(self, drift: impl Fn(usize, usize) -> Drift + 'a) -> Self {
        Self { time_drift: Box::new(drift), ..self }
    }

    /// How many cases count in a score: those that the baseline solved, and any where its failure has a fixed price.
    pub fn scored_cases(&self) -> usize {
        self.scored(self.objective.metric, self.objective_results(self.baseline)).count()
    }

    /// A variant's value of the objective on each case that the baseline solved, with its failures priced. `None`
    /// where it has not run yet.
    pub fn values(&self, variant: usize) -> Vec<Option<f64>> {
        let results = self.objective_results(variant);
        self.priced(results, &self.prices(&[results]))
    }

    /// A variant's gain on the baseline. `None` if they have no case in common.
    pub fn score(&self, variant: usize) -> Option<f64> {
        let drift = self.drift(self.objective.metric, self.baseline, variant);
        self.gain(self.objective_results(variant), drift)
    }

    /// The score of a variant that had these results on the objective's metric.
    pub fn score_of(&self, results: &[CaseResult]) -> Option<f64> {
        self.gain(results, Drift::NONE)
    }

    /// The values from which `variant` is compared with `reference`. A failure costs both of them the same.
    pub fn paired(&self, reference: usize, variant: usize) -> PairedSample {
        let metric = self.objective.metric;
        let pairs = self.pairs(self.objective_results(reference), self.objective_results(variant));
        PairedSample { pairs, better: self.better(metric), drift: self.drift(metric, reference, variant) }
    }

    /// The part of `variant`'s gain on `reference` that comes from the cases which either of them failed. The rest
    /// of the gain comes from better answers.
    pub fn gain_from_failures(&self, reference: usize, variant: usize) -> Option<f64> {
        let results = [reference, variant].map(|variant| self.objective_results(variant));
        let prices = self.prices(&results);
        let [before, after] = results.map(|results| self.priced(results, &prices));
        let failures = self
            .scored(self.objective.metric, results[0])
            .zip(self.scored(self.objective.metric, results[1]));
        let only_failures =
            |((&before, &after), ((_, a), (_, b))): (_, ((_, CaseResult), (_, CaseResult)))| {
                let (before, after): (f64, f64) = Option::zip(before, after)?;
                Some(Pair {
                    baseline: before,
                    contender: if a.failed + b.failed > 0 { after } else { before },
                })
            };
        let means = Pair::of_means(before.iter().zip(&after).zip(failures).filter_map(only_failures))?;
        Some(means.gain(self.better(self.objective.metric)))
    }

    /// How many of a variant's trials have run and failed, over the cases that some variant solved. Failing a case
    /// that nobody can solve is no fault.
    pub fn tally(&self, variant: usize) -> Tally {
        let mut tally = Tally::default();
        for (result, &is_solvable) in self.objective_results(variant).iter().zip(&self.is_solvable) {
            if is_solvable {
                tally.trials += (result.solved + result.failed) as usize;
                tally.failed += result.failed as usize;
            }
        }
        tally
    }

    /// Whether `variant` has the same value as `other` on every case that it solved, and fails wherever `other` does.
    pub(super) fn solves_subset_of(&self, variant: usize, other: usize) -> bool {
        let is_covered = |(own, other): (&CaseResult, &CaseResult)| {
            let is_equal = |(baseline, contender)| Pair { baseline, contender }.is_tie();
            own.failed >= other.failed
                && (own.solved == 0 || own.mean().zip(other.mean()).is_some_and(is_equal))
        };
        self.objective_results(variant).iter().zip(self.objective_results(other)).all(is_covered)
    }

    /// A variant's values of any metric, where each failure counts as the variant's usual value. So giving up on the
    /// hard cases does not lower a figure such as its time.
    pub(super) fn values_at_usual(&self, variant: usize, metric: MetricId) -> Vec<Option<f64>> {
        let results = self.results(variant, metric);
        let usual = UsualValue::of(self.scored(metric, results));
        let value = |(baseline, own): (f64, CaseResult)| {
            own.mean_with_failures_at(self.fixed_price(metric).or(usual.map(|usual| usual.at(baseline))))
        };
        self.scored(metric, results).map(value).collect()
    }

    fn gain(&self, results: &[CaseResult], drift: Drift) -> Option<f64> {
        let means = Pair::of_means(self.pairs(self.objective_results(self.baseline), results))?;
        Some(drift.taken_out_of(means).gain(self.better(self.objective.metric)))
    }

    fn pairs(&self, reference: &[CaseResult], results: &[CaseResult]) -> Vec<Pair> {
        let prices = self.prices(&[reference, results]);
        Pair::zip(&self.priced(reference, &prices), &self.priced(results, &prices))
    }

    /// `prices` may be empty if nothing failed.
    fn priced(&self, results: &[CaseResult], prices: &[f64]) -> Vec<Option<f64>> {
        let cases = self.scored(self.objective.metric, results).enumerate();
        cases.map(|(case, (_, own))| own.mean_with_failures_at(prices.get(case).copied())).collect()
    }

    /// The price of a failure on each scored case, for the variants that have these results. Empty if none failed.
    fn prices(&self, variants: &[&[CaseResult]]) -> Vec<f64> {
        if variants.iter().copied().flatten().all(|result| result.failed == 0) {
            return Vec::new();
        }
        let metric = self.objective.metric;
        if let Some(price) = self.fixed_price(metric) {
            return vec![price; self.scored_cases()];
        }
        let usual_of = |results: &[CaseResult]| UsualValue::of(self.scored(metric, results));
        // A variant that solved nothing has no usual value, and is priced like the worst of all the others.
        let usual_values: Option<Vec<_>> = variants.iter().map(|results| usual_of(results)).collect();
        let usual_values = usual_values.unwrap_or_else(|| {
            self.results[&metric].iter().filter_map(|results| usual_of(results)).collect()
        });

        let better = self.better(metric);
        let worse_of = if better == Better::Lower { f64::max } else { f64::min };
        let baseline =
            self.scored(metric, self.objective_results(self.baseline)).map(|(baseline, _)| baseline);
        let worst =
            |baseline: f64| usual_values.iter().map(|usual| usual.at(baseline)).fold(baseline, worse_of);
        let sizes = baseline.clone().map(|baseline| worst(baseline).abs().max(baseline.abs()));
        let scale = stats::mean(sizes).filter(|&size| size > 0.0).unwrap_or(1.0);
        baseline
            .map(|baseline| {
                self.objective.penalised_value(worst(baseline), scale, metric.among(self.metrics))
            })
            .collect()
    }

    fn fixed_price(&self, metric: MetricId) -> Option<f64> {
        self.objective.fixed_price(metric.among(self.metrics))
    }

    /// The cases that count in a score, each as the baseline's value and the result in `results`.
    fn scored(
        &self,
        metric: MetricId,
        results: &[CaseResult],
    ) -> impl Iterator<Item = (f64, CaseResult)> + Clone {
        let cases = self.results(self.baseline, metric).iter().zip(results);
        let price = self.fixed_price(metric);
        cases.filter_map(move |(baseline, &own)| Some((baseline.mean_with_failures_at(price)?, own)))
    }

    fn objective_results(&self, variant: usize) -> &[CaseResult] {
        self.results(variant, self.objective.metric)
    }

    pub(super) fn results(&self, variant: usize, metric: MetricId) -> &[CaseResult] {
        &self.results[&metric][variant]
    }

    pub(super) fn better(&self, metric: MetricId) -> Better {
        metric.among(self.metrics).better
    }

    pub(super) fn drift(&self, metric: MetricId, reference: usize, variant: usize) -> Drift {
        if metric.among(self.metrics).is_time() { (self.time_drift)(reference, variant) } else { Drift::NONE }
    }
}
