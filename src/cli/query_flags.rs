//! Turns flags such as `--objective`, `--limit` and `--map` into a choice of what to analyse.

use anyhow::{Context, Result};

use super::args::ObjectiveFlags;
use crate::analysis::AnalysisSpec;
use crate::results::Manifest;

impl ObjectiveFlags {
    /// The experiment's own analysis spec, overridden by these flags and by the name of another `baseline`.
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

/// The sorted indices that `find` returns for any of the patterns, or `None` if there are no patterns.
pub fn matching_indices(
    patterns: &[String],
    find: impl Fn(&str) -> Result<Vec<usize>>,
) -> Result<Option<Vec<usize>>> {
    if patterns.is_empty() {
        return Ok(None);
    }
    let mut indices = patterns.iter().map(|pattern| find(pattern)).collect::<Result<Vec<_>>>()?.concat();
    indices.sort_unstable();
    indices.dedup();
    Ok(Some(indices))
}
