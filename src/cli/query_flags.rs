//! From flags to the question that a run is asked.

use std::path::Path;

use anyhow::{Context, Result};

use super::args::ObjectiveFlags;
use super::slurm;
use crate::analysis::AnalysisSpec;
use crate::results::{Manifest, Run};

impl ObjectiveFlags {
    pub fn spec(&self, manifest: &Manifest, baseline: Option<&str>) -> Result<AnalysisSpec> {
        let mut spec = AnalysisSpec::of(manifest)?;
        if let Some(name) = baseline {
            spec.baseline = manifest.variant_named(name)?;
        }
        if let Some(name) = &self.objective {
            spec.objective.metric = manifest.metric_named(name)?;
        }
        for (key, bound) in &self.limit {
            let bound = Some(bound.as_str()).filter(|bound| !bound.eq_ignore_ascii_case("none"));
            let set = spec.objective.set_limit(key, bound, &manifest.metrics);
            set.map_err(anyhow::Error::msg).with_context(|| format!("--limit {key}"))?;
        }
        Ok(spec)
    }
}

/// Reads as little of a run as its question needs.
pub fn open(root: &Path, ask: impl FnOnce(&Manifest) -> Result<AnalysisSpec>) -> Result<(Run, AnalysisSpec)> {
    let manifest = Manifest::of_result(root)?.1;
    let spec = ask(&manifest)?;
    let run =
        if spec == AnalysisSpec::of(&manifest)? { crate::analysis::skim(root)? } else { Run::open(root)? };
    Ok((slurm::follow_jobs(run), spec))
}

/// The places that any of the patterns match, in order. `None` for no patterns.
pub fn matching(
    patterns: &[String],
    find: impl Fn(&str) -> Result<Vec<usize>>,
) -> Result<Option<Vec<usize>>> {
    let mut places = patterns.iter().map(|pattern| find(pattern)).collect::<Result<Vec<_>>>()?.concat();
    places.sort_unstable();
    places.dedup();
    Ok((!patterns.is_empty()).then_some(places))
}
