//! What an analysis is about: which baseline, which objective, which variants and which cases.

use anyhow::Result;

use crate::model::metric::MetricId;
use crate::model::objective::Objective;
use crate::model::trial::BASELINE;
use crate::results::Manifest;

#[derive(Clone, Debug, PartialEq)]
pub struct AnalysisSpec {
    /// The variant that the others are compared with.
    pub baseline: usize,
    pub objective: Objective,
    /// The variants that are ranked, in the manifest's order.
    pub variants: Vec<usize>,
    /// If there is a band, only the cases in it count.
    pub band: Option<Band>,
}

/// The cases on which the baseline's value of `metric` is from `least` to `most`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub metric: MetricId,
    pub least: f64,
    pub most: f64,
}

impl AnalysisSpec {
    /// The analysis that the experiment file asked for.
    pub fn of(manifest: &Manifest) -> Result<Self> {
        let variants = (0..manifest.variants.len()).collect();
        Ok(Self { baseline: BASELINE, objective: manifest.objective()?, variants, band: None })
    }
}
