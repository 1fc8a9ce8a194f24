//! One run, and its findings on one question.

use anyhow::Result;

use super::{AnalysisSpec, Answer, Band, Depth, Findings, Sample, Scope, SummaryRow};
use crate::model::metric::MetricId;
use crate::results::Run;

/// Bands have about as many cases each, and are fewer if they would have under this many.
const MOST_BANDS: usize = 4;
const LEAST_IN_A_BAND: usize = 10;

pub struct Analysis<'a> {
    pub run: &'a Run,
    pub spec: AnalysisSpec,
    pub findings: Findings,
}

impl<'a> Analysis<'a> {
    pub fn new(run: &'a Run, spec: AnalysisSpec) -> Result<Self> {
        Ok(Self { run, findings: Findings::of(run, &spec)?, spec })
    }

    /// The same question in each band of the baseline's value of `metric`, within one scope.
    pub fn by_band(&self, scope: Scope, metric: MetricId) -> Vec<(Band, Self)> {
        let sample = Sample { run: self.run, spec: &self.spec, scope };
        let count = (sample.cases().count() / LEAST_IN_A_BAND).clamp(2, MOST_BANDS);
        let analysis = |band| {
            let spec = AnalysisSpec { band: Some(band), ..self.spec.clone() };
            let findings =
                Findings::part(self.run, &spec, &[scope], &self.run.manifest.all_metrics(), Depth::Full);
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

    /// The baseline's failures have no row of their own.
    pub fn baseline_failed(&self, scope: Scope) -> usize {
        match self.rows(scope, MetricId::Time).next() {
            Some(row) => row.baseline_tally.failed,
            None => self.run.tally(scope, self.spec.baseline).failed,
        }
    }

    pub fn row(&self, scope: Scope, variant: usize, metric: MetricId) -> Option<&SummaryRow> {
        self.findings.summary.get(scope, variant, metric)
    }

    /// The row for one metric of each contender that is asked about.
    pub fn rows(&self, scope: Scope, metric: MetricId) -> impl Iterator<Item = &SummaryRow> {
        self.spec.variants.iter().filter_map(move |&variant| self.row(scope, variant, metric))
    }
}
