//! Scores variants by the objective, with a price on every failed trial.
//!
//! The scorer works on plain values for each case, so a finished run, a round of a tuning and a unit test all use it
//! in the same way.

use std::collections::BTreeMap;

use crate::model::metric::{Better, Metric, MetricId};
use crate::model::objective::{Limit, Objective};
use crate::model::trial::Status;
use crate::stats::{Comparison, Drift, Pair};

/// One variant's repeats on one case, for one metric.
#[derive(Clone, Copy, Debug, Default)]
pub struct CaseResult {
    /// The sum of the solved repeats' values.
    sum: f64,
    /// How many solved repeats have a value. A planner may lack a metric.
    measured: u32,
    pub solved: u32,
    pub failed: u32,
}

impl CaseResult {
    /// From the status and the value of each repeat that has run.
    pub fn of(repeats: impl IntoIterator<Item = (Status, Option<f64>)>) -> Self {
        let mut result = Self::default();
        for (status, value) in repeats {
            if status != Status::Ok {
                result.failed += 1;
                continue;
            }
            result.solved += 1;
            if let Some(value) = value {
                result.sum += value;
                result.measured += 1;
            }
        }
        result
    }

    /// The mean of the solved repeats.
    pub fn mean(self) -> Option<f64> {
        (self.measured > 0).then(|| self.sum / f64::from(self.measured))
    }

    /// The mean of all repeats, where each failed one counts as `price`.
    fn mean_with_failures_at(self, price: Option<f64>) -> Option<f64> {
        match price {
            Some(price) if self.failed > 0 => {
                Some((self.sum + price * f64::from(self.failed)) / f64::from(self.measured + self.failed))
            }
            _ => self.mean(),
        }
    }
}

/// What a failed trial counts as. With either price, giving up on hard cases improves no figure.
#[derive(Clone, Copy)]
pub enum FailurePrice {
    /// The variant's expected value: the baseline's value on the case, times the ratio of the variant to the baseline
    /// on the cases that both solved.
    Expected,
    /// The objective's penalty, or the expected value if that is worse.
    Penalty,
}

/// How much slower the machine was for the second variant's times than for the first's.
type TimeDrift<'a> = Box<dyn Fn(usize, usize) -> Drift + 'a>;

pub struct Scorer<'a> {
    pub(super) objective: &'a Objective,
    metrics: &'a [Metric],
    pub(super) baseline: usize,
    /// For each metric that the objective or a limit names: by variant, and then by case.
    results: BTreeMap<MetricId, Vec<Vec<CaseResult>>>,
    /// By case, whether any variant solved it.
    pub(super) is_solvable: Vec<bool>,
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

    /// How many cases the baseline solved. Only those cases count in a score.
    pub fn scored_cases(&self) -> usize {
        self.results(self.baseline, self.objective.metric).iter().filter_map(|result| result.mean()).count()
    }

    /// A variant's value of the objective on each case that the baseline solved. `None` where it has not run.
    pub fn values(&self, variant: usize) -> Vec<Option<f64>> {
        self.priced_values(variant, self.objective.metric, FailurePrice::Penalty)
    }

    /// A variant's gain on the baseline. `None` if they have no case in common.
    pub fn score(&self, variant: usize) -> Option<f64> {
        let metric = self.objective.metric;
        let means = Pair::of_means(paired(&self.values(self.baseline), &self.values(variant)))?;
        Some(self.drift(metric, self.baseline, variant).taken_out_of(means).gain(self.better(metric)))
    }

    /// What `variant` gains on `reference`, with its interval.
    pub fn compare(&self, reference: usize, variant: usize) -> Comparison {
        let metric = self.objective.metric;
        let pairs = paired(&self.values(reference), &self.values(variant));
        Comparison::across_runs(&pairs, self.better(metric), self.drift(metric, reference, variant))
    }

    pub(super) fn priced_values(
        &self,
        variant: usize,
        metric: MetricId,
        price: FailurePrice,
    ) -> Vec<Option<f64>> {
        let cases = self.results(self.baseline, metric).iter().zip(self.results(variant, metric));
        let cases = cases.filter_map(|(baseline, &own)| Some((baseline.mean()?, own)));
        let solved =
            cases.clone().filter_map(|(baseline, own)| Some(Pair { baseline, contender: own.mean()? }));
        let ratio = Pair::of_means(solved).map(|means| means.contender / means.baseline);
        let ratio = ratio.filter(|ratio| ratio.is_finite());

        let better = self.better(metric);
        let price_on = |baseline: f64| {
            let expected = ratio.map(|ratio| ratio * baseline);
            let penalty = self.objective.price_of_failure(baseline, better);
            let is_worse =
                |&expected: &f64| Pair { baseline: penalty, contender: expected }.lead(better) < 0.0;
            match price {
                FailurePrice::Expected => expected,
                FailurePrice::Penalty => expected.filter(is_worse).or(Some(penalty)),
            }
        };
        cases.map(|(baseline, own)| own.mean_with_failures_at(price_on(baseline))).collect()
    }

    pub(super) fn results(&self, variant: usize, metric: MetricId) -> &[CaseResult] {
        &self.results[&metric][variant]
    }

    pub(super) fn better(&self, metric: MetricId) -> Better {
        metric.among(self.metrics).better
    }

    pub(super) fn drift(&self, metric: MetricId, reference: usize, variant: usize) -> Drift {
        if metric == MetricId::Time { (self.time_drift)(reference, variant) } else { Drift::NONE }
    }
}

/// The cases on which both sides have a value.
pub(super) fn paired(baseline: &[Option<f64>], contender: &[Option<f64>]) -> Vec<Pair> {
    let pair = |(&baseline, &contender): (&Option<f64>, &Option<f64>)| {
        Some(Pair { baseline: baseline?, contender: contender? })
    };
    baseline.iter().zip(contender).filter_map(pair).collect()
}
