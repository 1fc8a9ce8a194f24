//! A run's conclusion and its one main figure, for a list of many runs.
//!
//! A finished run saves this as `timing/answer.json`, so that the list need not read any trials.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{AnalysisSpec, Answer, Conclusion, DetailLevel, Findings, Scope};
use crate::model::metric::Metric;
use crate::results::{self, Folder, Run, files};
use crate::stats::Comparison;

/// The enum variants of [`Conclusion`], without their data.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ConclusionKind {
    NoneWithinLimits,
    BaselineUnbeaten,
    Winner,
    SharedLead,
}

#[derive(Serialize, Deserialize)]
pub struct BriefAnswer {
    /// The version that saved the answer. Other versions ignore the answer, because they may conclude differently.
    exp_version: String,
    pub baseline: String,
    /// The objective's metric.
    pub metric: Metric,
    /// `None` if the baseline has solved no case.
    pub conclusion: Option<ConclusionKind>,
    /// The variant that the conclusion names: the winner, the leader or the nearest.
    pub variant: Option<String>,
    /// That variant against the baseline, with failures counted.
    pub comparison: Option<Comparison>,
    /// A reason to doubt the answer, such as an unfair comparison.
    pub caution: Option<String>,
    /// How many trials ended in `error`.
    pub errors: usize,
}

impl BriefAnswer {
    /// Analyses only as much of `run` as its conclusion needs.
    pub(super) fn compute(run: &Run) -> Result<Self> {
        let spec = AnalysisSpec::of(&run.manifest)?;
        let findings = Findings::cached(run, &spec).unwrap_or_else(|| {
            let mut metrics = run.manifest.headline_metrics_and([spec.objective.metric]);
            metrics.sort_unstable();
            Findings::part(run, &spec, &[Scope::widest(&run.manifest)], &metrics, DetailLevel::Verdicts)
        });
        let mut answer = Self::of(run, &spec, &findings);
        if !run.flaws().is_empty() {
            answer.caution =
                Some("The folder was edited or damaged, or mixes two programs; `exp show` says how.".into());
        }
        Ok(answer)
    }

    pub(super) fn of(run: &Run, spec: &AnalysisSpec, findings: &Findings) -> Self {
        let manifest = &run.manifest;
        let (scope, metric) = (Scope::widest(manifest), spec.objective.metric);
        let answer = Answer::of(manifest, spec, findings, scope);
        let concluded = answer.as_ref().map(|answer| match answer.conclusion() {
            Conclusion::NoneWithinLimits { nearest } => (ConclusionKind::NoneWithinLimits, Some(nearest)),
            Conclusion::BaselineUnbeaten { nearest } => (ConclusionKind::BaselineUnbeaten, nearest),
            Conclusion::Winner(winner) => (ConclusionKind::Winner, Some(winner)),
            Conclusion::SharedLead { leader } => (ConclusionKind::SharedLead, Some(leader)),
        });
        let row = concluded.and_then(|(_, row)| row);
        Self {
            exp_version: env!("CARGO_PKG_VERSION").into(),
            baseline: manifest.variants[spec.baseline].name.clone(),
            metric: manifest.metric(metric).clone(),
            conclusion: concluded.map(|(kind, _)| kind),
            variant: row.map(|row| manifest.variants[row.variant].name.clone()),
            comparison: row
                .filter(|row| row.variant != spec.baseline)
                .map(|row| row.against_baseline.clone()),
            caution: answer.and_then(|answer| answer.caution_about(metric)),
            errors: run.trials.errors().len(),
        }
    }

    pub(super) fn save(&self, folder: &Folder) -> Result<()> {
        folder.write_text(files::ANSWER, &format!("{}\n", serde_json::to_string(self)?))
    }

    /// The answer that a finished run saved. `None` if it is missing, damaged or out of date.
    pub(super) fn saved(folder: &Folder) -> Option<Self> {
        let answer: Self = serde_json::from_str(&folder.read_text(files::ANSWER).ok()?).ok()?;
        let is_current = answer.exp_version == env!("CARGO_PKG_VERSION")
            && folder.is_finished()
            && results::has_unedited_trials(folder);
        is_current.then_some(answer)
    }
}
