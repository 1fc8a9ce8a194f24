//! Checks a variant against the objective's limits.

use serde::{Deserialize, Serialize};

use super::Scorer;
use crate::model::metric::{Better, MetricId, Stat};
use crate::model::objective::{Bound, Limit, Objective};
use crate::stats::{Pair, Percentiles};

/// A variant that fails most of its trials is never the best, unless the objective has its own limit on failures.
const DEFAULT_FAILURE_LIMIT: Limit = Limit::Failed(0.5);

/// How a variant stands to one limit.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LimitCheck {
    pub limit: Limit,
    /// The variant's figure, in the terms of the limit. `None` if it has no such figure.
    pub found: Option<f64>,
    /// How far past the limit that figure is, as a share of the limit. Zero or less if the limit is kept.
    pub(super) excess: f64,
}

impl LimitCheck {
    pub fn is_broken(self) -> bool {
        self.excess > 1e-9
    }
}

/// The objective's limits, with the default limit on failures if it names none.
pub fn limits_of(objective: &Objective) -> impl Iterator<Item = Limit> {
    let limits = objective.limits.iter().copied();
    let limits_failures = limits.clone().any(|limit| matches!(limit, Limit::Failed(_)));
    limits.chain((!limits_failures).then_some(DEFAULT_FAILURE_LIMIT))
}

impl Scorer<'_> {
    /// The limit that a variant breaks by the most. `None` if it keeps them all.
    pub fn breach(&self, variant: usize) -> Option<LimitCheck> {
        self.checks(variant).filter(|check| check.is_broken()).max_by(|a, b| a.excess.total_cmp(&b.excess))
    }

    /// For each limit, the share of it that a variant uses. A share over 1 breaks the limit.
    pub fn limit_utilisations(&self, variant: usize) -> Vec<Option<f64>> {
        self.checks(variant).map(|check| check.found.map(|_| 1.0 + check.excess)).collect()
    }

    fn checks(&self, variant: usize) -> impl Iterator<Item = LimitCheck> {
        limits_of(self.objective).map(move |limit| self.check(limit, variant))
    }

    pub(super) fn check(&self, limit: Limit, variant: usize) -> LimitCheck {
        let (found, allowed, better) = match limit {
            Limit::Failed(share) => (Some(self.tally(variant).failed_share()), share, Better::Lower),
            Limit::On { metric, stat, bound: Bound::Amount(amount) } => {
                (self.amount(variant, metric, stat), amount, self.better(metric))
            }
            Limit::On { metric, stat, bound: Bound::Times(times) } => {
                (self.multiple_of_baseline(variant, metric, stat), times, self.better(metric))
            }
        };
        let scale = if allowed == 0.0 { 1e-3 } else { allowed.abs() };
        let excess = |found| -Pair { baseline: allowed, contender: found }.lead(better) / scale;
        LimitCheck { limit, found, excess: found.map_or(f64::MAX, excess).min(f64::MAX) }
    }

    fn amount(&self, variant: usize, metric: MetricId, stat: Stat) -> Option<f64> {
        let paired = self.statistic(variant, metric, stat).map(|figures| figures.contender);
        // The baseline may not give the metric at all.
        paired.or_else(|| {
            let means = self.results(variant, metric).iter().filter_map(|result| result.mean());
            Some(Percentiles::of(means)?.get(stat))
        })
    }

    /// Two figures of 0 are equal, and any other figure is a very large multiple of 0.
    fn multiple_of_baseline(&self, variant: usize, metric: MetricId, stat: Stat) -> Option<f64> {
        let drift = self.drift(metric, self.baseline, variant);
        let Pair { baseline, contender } = drift.taken_out_of(self.statistic(variant, metric, stat)?);
        Some(if contender == baseline { 1.0 } else { (contender / baseline).clamp(-1e9, 1e9) })
    }

    /// The baseline's and the variant's `stat`, over the same cases.
    fn statistic(&self, variant: usize, metric: MetricId, stat: Stat) -> Option<Pair> {
        let values = |variant| self.values_at_usual(variant, metric);
        let pairs = Pair::zip(&values(self.baseline), &values(variant));
        let figure =
            |side: fn(&Pair) -> f64| Percentiles::of(pairs.iter().map(side)).map(|all| all.get(stat));
        Some(Pair { baseline: figure(|pair| pair.baseline)?, contender: figure(|pair| pair.contender)? })
    }
}
