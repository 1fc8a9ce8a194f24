//! Matches the metrics of a new run with those of an earlier run.

use crate::model::metric::MetricId;
use crate::results::Manifest;
use crate::runner::TrialContext;

/// Where an earlier run (the source) has the values of a new run's metrics.
#[derive(Clone, Default)]
pub struct Columns {
    /// For each metric of the new run, the source's column. `None` for a planner's own metric that the source lacks,
    /// and for a metric over repeats, which is always measured again.
    pub in_source: Vec<Option<MetricId>>,
    /// Whether the source has traces of the metric that the new run traces.
    pub has_traces: bool,
}

impl Columns {
    /// Fails, with the reason, if the source lacks a metric that the kind measures for every planner.
    pub fn matching(target: &TrialContext, source: &Manifest) -> Result<Self, String> {
        let manifest = &target.manifest;
        let measures = target
            .kind
            .measures(&manifest.settings, manifest.has_costs, None)
            .map_err(|error| error.to_string())?;
        // If either run has no costs, the maps that both runs have are without costs too.
        let pairs =
            if source.has_costs && manifest.has_costs { &[][..] } else { &measures.equal_without_costs };
        let are_equal =
            |a: &str, b: &str| a == b || pairs.iter().any(|pair| *pair == [a, b] || *pair == [b, a]);
        let column = |name: &str| {
            let equal = || source.judged_metrics().find(|&id| are_equal(&source.metric(id).name, name));
            source.metric_named(name).ok().or_else(equal)
        };

        if let Some(missing) = measures.metrics.iter().find(|metric| column(&metric.name).is_none()) {
            return Err(format!("it has no `{}`", missing.name));
        }
        let traced = source.traced.as_deref().zip(manifest.traced.as_deref());
        Ok(Self {
            in_source: manifest
                .metrics
                .iter()
                .map(|metric| column(&metric.name).filter(|_| !metric.over_repeats))
                .collect(),
            has_traces: source.trace && traced.is_some_and(|(a, b)| are_equal(a, b)),
        })
    }
}
