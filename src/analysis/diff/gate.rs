//! Whether run B is a regression from run A.

use anyhow::{Result, ensure};

use super::{Diff, Group, Side};
use crate::model::metric::Metric;
use crate::model::trial::BASELINE;
use crate::stats::{Comparison, Verdict};

#[derive(Clone, Copy)]
pub struct Gate {
    pub percent: f64,
    pub with_time: bool,
}

/// A way in which B is worse.
pub enum Regression<'a> {
    /// By more than the gate allows.
    Loss {
        group: &'a Group,
        metric: &'a Metric,
        comparison: &'a Comparison,
    },
    MoreFailures(&'a Group),
    MoreErrors(&'a Group),
}

#[derive(Default)]
pub struct GateResult<'a> {
    pub regressions: Vec<Regression<'a>>,
    /// Those that may be chance.
    pub doubts: Vec<Regression<'a>>,
}

impl Diff<'_> {
    pub fn check(&self, gate: Gate) -> Result<GateResult<'_>> {
        ensure!(
            self.outcomes.compared > 0,
            "the runs have no trial in common, so there is nothing to check for a regression"
        );
        let has_contenders = Side::A.of(self.runs).manifest.variants.len() > 1;
        ensure!(
            !has_contenders || self.groups.iter().any(|group| group.variant != [BASELINE; 2]),
            "the runs have no contender in common, so there is nothing to check for a regression; variants pair by name, or by planner and parameters"
        );

        ensure!(
            !gate.with_time || self.runs.iter().all(|run| run.has_times()),
            "a run has no timing/trials.csv, so time cannot be checked; put that back, or leave out --with-time"
        );

        let mut findings = GateResult::default();
        for group in &self.groups {
            self.check_metrics(group, gate, &mut findings);
            self.check_failures(group, &mut findings);
        }
        Ok(findings)
    }

    fn check_metrics<'a>(&'a self, group: &'a Group, gate: Gate, findings: &mut GateResult<'a>) {
        for (metric, comparison) in self.metrics.iter().map(|shared| shared.metric).zip(&group.comparisons) {
            let counts = metric.headline || (gate.with_time && metric.is_time());
            let is_worse = comparison.gain.is_some_and(|gain| gain < 0.0);
            if counts && is_worse && comparison.diff_pct().is_none_or(|diff_pct| diff_pct < -gate.percent) {
                let loss = Regression::Loss { group, metric, comparison };
                match comparison.verdict() {
                    Verdict::Worse => findings.regressions.push(loss),
                    Verdict::Noise => findings.doubts.push(loss),
                    _ => {}
                }
            }
        }
    }

    fn check_failures<'a>(&self, group: &'a Group, findings: &mut GateResult<'a>) {
        let has_risen = |[before, after]: [usize; 2]| after > before;
        if has_risen(group.failed) {
            // Another seed deals a random planner other luck, so there the rise must be more than chance.
            let is_real = !self.was_reseeded(group) || group.failures.verdict() == Verdict::Worse;
            let list = if is_real { &mut findings.regressions } else { &mut findings.doubts };
            list.push(Regression::MoreFailures(group));
        }
        if has_risen(group.errors) {
            findings.regressions.push(Regression::MoreErrors(group));
        }
    }

    fn was_reseeded(&self, group: &Group) -> bool {
        let [a, b] = self.runs.map(|run| &run.manifest);
        let planner = || b.kind()?.build(&b.variants[Side::B.of(group.variant)]);
        a.seed != b.seed && planner().is_ok_and(|planner| planner.is_random)
    }
}
