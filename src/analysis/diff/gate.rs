//! The regression gate: decides whether run B is worse than run A.

use anyhow::{Result, ensure};

use super::{Diff, Group, SharedMetric, Side, Unpaired};
use crate::analysis::{AnalysisSpec, LimitCheck, Sample, Scope};
use crate::model::metric::{Metric, MetricId};
use crate::model::objective::{Bound, Limit, Objective};
use crate::model::trial::BASELINE;
use crate::results::Run;
use crate::stats::{Comparison, Verdict};

/// If a limited figure grew to this many times its earlier value, chance is not the cause.
const BEYOND_CHANCE: f64 = 2.0;

#[derive(Clone, Copy)]
pub struct Gate {
    /// A loss of up to this many percent passes.
    pub percent: f64,
    /// Whether time counts even if it is not the objective.
    pub with_time: bool,
}

/// A way in which B is worse.
pub enum Regression<'a> {
    /// A metric's mean is worse by more than the gate allows.
    Loss {
        group: &'a Group,
        metric: &'a Metric,
        comparison: &'a Comparison,
    },
    MoreFailures(&'a Group),
    MoreErrors(&'a Group),
    /// The variant breaks one of B's limits, and kept that limit in A.
    BrokenLimit(&'a Group, LimitCheck),
}

#[derive(Default)]
pub struct GateResult<'a> {
    pub regressions: Vec<Regression<'a>>,
    /// The changes for the worse that may be due to chance. They do not fail the gate.
    pub inconclusive: Vec<Regression<'a>>,
    /// The limits that a variant breaks in both runs. They do not fail the gate either.
    pub old_breaches: Vec<(&'a Group, LimitCheck)>,
}

impl<'a> GateResult<'a> {
    fn add(&mut self, regression: Regression<'a>, is_significant: bool) {
        if is_significant { &mut self.regressions } else { &mut self.inconclusive }.push(regression);
    }
}

impl Diff<'_> {
    /// Fails if the runs lack what the gate needs. Unfinished runs are checked as far as they go.
    pub fn check(&self, gate: Gate) -> Result<GateResult<'_>> {
        let objective = Side::B.of(self.runs).manifest.objective()?;
        if self.unfinished().is_empty() {
            self.ensure_checkable(gate, &objective)?;
        }

        let mut result = GateResult::default();
        let is_gated = |shared: &SharedMetric| {
            shared.is_quality() || shared.is_objective || (gate.with_time && shared.metric.is_time())
        };
        for group in &self.groups {
            self.check_metrics(group, gate, is_gated, &mut result);
            self.check_failures(group, &mut result);
        }
        self.check_limits(&objective, &mut result);

        // A figure that was already past its limit must not get worse still.
        let mut checked = Vec::new();
        for (group, breach) in result.old_breaches.clone() {
            let key = (group.variant, breach.limit.metric());
            if !checked.contains(&key) {
                checked.push(key);
                let is_limited = |shared: &SharedMetric| Some(Side::B.of(shared.ids)) == key.1;
                self.check_metrics(
                    group,
                    gate,
                    |shared| is_limited(shared) && !is_gated(shared),
                    &mut result,
                );
            }
        }
        Ok(result)
    }

    fn ensure_checkable(&self, gate: Gate, objective: &Objective) -> Result<()> {
        ensure!(
            self.outcomes.compared > 0,
            "the runs have no trial in common, so there is nothing to check for a regression"
        );
        let has_contenders = Side::A.of(self.runs).manifest.variants.len() > 1;
        ensure!(
            !has_contenders || self.groups.iter().any(|group| group.variant != [BASELINE; 2]),
            "the runs have no contender in common, so there is nothing to check for a regression; variants pair by name, or by planner and parameters"
        );
        for side in Side::BOTH {
            let manifest = &side.of(self.runs).manifest;
            let metric = manifest.objective()?.metric;
            ensure!(
                self.metrics.iter().any(|shared| side.of(shared.ids) == metric),
                "only {side:?} measures its objective, `{}`, so that cannot be checked; make the other run again with this metric",
                manifest.metric(metric).name
            );
        }

        let is_about_time = objective.involves_time()
            || self.metrics.iter().any(|shared| shared.is_objective && shared.metric.is_time());
        ensure!(
            !(gate.with_time || is_about_time) || self.runs.iter().all(|run| run.has_times()),
            "a run has no timing/trials.csv, so time cannot be checked; put that back{}",
            if is_about_time {
                ", because the objective or a limit is about time"
            } else {
                ", or leave out --with-time"
            }
        );
        Ok(())
    }

    fn check_metrics<'a>(
        &'a self,
        group: &'a Group,
        gate: Gate,
        is_checked: impl Fn(&SharedMetric) -> bool,
        result: &mut GateResult<'a>,
    ) {
        for (shared, comparison) in self.metrics.iter().zip(&group.comparisons) {
            let is_worse = comparison.gain.is_some_and(|gain| gain < 0.0);
            let is_past_threshold = comparison.diff_pct().is_none_or(|diff_pct| diff_pct < -gate.percent);
            if is_checked(shared) && is_worse && is_past_threshold {
                let loss = Regression::Loss { group, metric: shared.metric, comparison };
                result.add(loss, comparison.verdict() == Verdict::Worse);
            }
        }
    }

    fn check_failures<'a>(&self, group: &'a Group, result: &mut GateResult<'a>) {
        let has_risen = |[before, after]: [usize; 2]| after > before;
        if has_risen(group.failed) {
            let is_significant = !self.was_reseeded(group) || group.failures.verdict() == Verdict::Worse;
            result.add(Regression::MoreFailures(group), is_significant);
        }
        if has_risen(group.errors) {
            result.add(Regression::MoreErrors(group), true);
        }
    }

    /// Checks B's limits in each whole run, as `exp show` does.
    fn check_limits<'a>(&'a self, objective: &Objective, result: &mut GateResult<'a>) {
        let Some(widest) = self.groups.last().map(|group| group.scope) else { return };
        let groups: Vec<_> = self.groups.iter().filter(|group| group.scope == widest).collect();
        for &limit in &objective.limits {
            let checks = |side: Side, limit| {
                check_limit(side.of(self.runs), limit, groups.iter().map(|group| side.of(group.variant)))
            };
            let before = self.limit_in_a(limit).map(|limit| checks(Side::A, limit));
            for (index, (&group, after)) in groups.iter().zip(checks(Side::B, limit)).enumerate() {
                if !after.is_broken() {
                    continue;
                }
                let before = before.as_ref().map(|checks| checks[index]);
                if before.is_some_and(LimitCheck::is_broken) {
                    result.old_breaches.push((group, after));
                } else {
                    let growth = before.and_then(|before| Some(after.found? / before.found?));
                    let is_large = growth.is_none_or(|growth| growth.max(growth.recip()) >= BEYOND_CHANCE);
                    let is_significant = !self.varies_by_chance(group, limit)
                        || self.has_worsened(group, limit)
                        || (is_large && limit.metric().is_some());
                    result.add(Regression::BrokenLimit(group, after), is_significant);
                }
            }
        }
    }

    /// One of B's limits, with run A's id for its metric. `None` if run A does not have that metric.
    fn limit_in_a(&self, limit: Limit) -> Option<Limit> {
        let Limit::On { metric, stat, bound } = limit else { return Some(limit) };
        Some(Limit::On { metric: Side::A.of(self.metrics[self.index_of(metric)?].ids), stat, bound })
    }

    /// The index among the shared metrics of one of B's metrics.
    fn index_of(&self, metric: MetricId) -> Option<usize> {
        self.metrics.iter().position(|shared| Side::B.of(shared.ids) == metric)
    }

    /// Whether the limited figure could differ between the runs even if the planner were unchanged.
    fn varies_by_chance(&self, group: &Group, limit: Limit) -> bool {
        let has_other_cases = self.unpaired.iter().any(|found| !matches!(found, Unpaired::Variant { .. }));
        limit.metric() == Some(MetricId::Time) || has_other_cases || self.was_reseeded(group)
    }

    /// Whether the limited metric is significantly worse in B. A multiple of the baseline's figure also gets worse
    /// if the baseline improves.
    fn has_worsened(&self, group: &Group, limit: Limit) -> bool {
        let Limit::On { metric, bound, .. } = limit else {
            return group.failures.verdict() == Verdict::Worse;
        };
        let verdict = |group: &Group| self.index_of(metric).map(|index| group.comparisons[index].verdict());
        let is_baseline =
            |other: &&Group| other.scope == group.scope && Side::B.of(other.variant) == BASELINE;
        let baseline = self.groups.iter().find(is_baseline).filter(|_| matches!(bound, Bound::Times(_)));
        verdict(group) == Some(Verdict::Worse) || baseline.and_then(verdict) == Some(Verdict::Better)
    }

    /// Whether the variant drew other random numbers in B. They depend on the seed and on the map's content.
    fn was_reseeded(&self, group: &Group) -> bool {
        let [a, b] = self.runs.map(|run| &run.manifest);
        let is_edited =
            self.map_edits.iter().any(|edit| group.scope.maps(a).contains(&Side::A.of(edit.maps)));
        let planner = || b.kind()?.build(&b.variants[Side::B.of(group.variant)]);
        (a.seed != b.seed || is_edited) && planner().is_ok_and(|planner| planner.is_random)
    }
}

/// How each of `variants` stands to `limit`, over all the maps of `run`.
fn check_limit(run: &Run, limit: Limit, variants: impl Iterator<Item = usize>) -> Vec<LimitCheck> {
    let objective = Objective {
        metric: run.manifest.first_quality(),
        penalty: 1.0,
        limits: vec![limit],
        timeout_ns: run.manifest.timeout_ns,
    };
    let spec = AnalysisSpec { baseline: BASELINE, objective, variants: Vec::new(), band: None };
    let scorer = Sample { run, spec: &spec, scope: Scope::widest(&run.manifest) }.scorer();
    variants.map(|variant| scorer.check(limit, variant)).collect()
}
