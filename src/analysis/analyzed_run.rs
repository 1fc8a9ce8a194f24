//! A run together with its findings. This is the input of `exp show` and of the report.

use anyhow::Result;

use super::{AnalysisSpec, Answer, Band, DetailLevel, Findings, Sample, Scope, SummaryRow};
use crate::model::metric::MetricId;
use crate::results::Run;

/// Cases are split into up to 4 bands of about equal size, or fewer if a band would have under 10 cases.
const MAX_BANDS: usize = 4;
const MIN_CASES_PER_BAND: usize = 10;

pub struct Analysis<'a> {
    pub run: &'a Run,
    pub spec: AnalysisSpec,
    pub findings: Findings,
}

impl<'a> Analysis<'a> {
    pub fn new(run: &'a Run, spec: AnalysisSpec) -> Result<Self> {
        Ok(Self { run, findings: Findings::of(run, &spec)?, spec })
    }

    /// Splits the cases of `scope` into bands by the baseline's value of `metric`, and repeats the analysis
    /// for each band.
    pub fn by_band(&self, scope: Scope, metric: MetricId) -> Vec<(Band, Self)> {
        let sample = Sample { run: self.run, spec: &self.spec, scope };
        let count = (sample.cases().count() / MIN_CASES_PER_BAND).clamp(2, MAX_BANDS);
        let analysis = |band| {
            let spec = AnalysisSpec { band: Some(band), ..self.spec.clone() };
            let findings = Findings::part(
                self.run,
                &spec,
                &[scope],
                &self.run.manifest.all_metrics(),
                DetailLevel::Full,
            );
            (band, Self { run: self.run, spec, findings })
        };
        sample.bands(metric, count).into_iter().map(analysis).collect()
    }

    pub fn answer(&self, scope: Scope) -> Option<Answer<'_>> {
        Answer::of(&self.run.manifest, &self.spec, &self.findings, scope)
    }

    pub fn name(&self, variant: usize) -> &str {
        &self.run.manifest.variants[variant].name
    }

    pub fn baseline_name(&self) -> &str {
        self.name(self.spec.baseline)
    }

    pub fn row(&self, scope: Scope, variant: usize, metric: MetricId) -> Option<&SummaryRow> {
        self.findings.summary.get(scope, variant, metric)
    }
}
