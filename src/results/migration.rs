//! Fills in, in memory, what the manifests of earlier versions left unsaid. The folder itself is not changed.

use super::Manifest;
use crate::kinds::{Kind, Measures};
use crate::model::metric::Metric;

pub fn upgrade(manifest: &mut Manifest) {
    // The tables of a kind that this exp lacks can still be read.
    let Ok(kind) = manifest.kind() else { return };
    if manifest.format < 3 {
        add_measures(manifest, kind);
    }
    add_newer_parameters(manifest, kind);
}

/// Formats 1 and 2 did not save the metrics' units and roles, and format 1 may have no objective.
fn add_measures(manifest: &mut Manifest, kind: &dyn Kind) {
    let is_saved = |metric: &Metric| manifest.metrics.iter().any(|saved| saved.name == metric.name);
    let measures = |has_costs| kind.measures(&manifest.settings, has_costs, None).ok();
    let with_costs = measures(true).filter(|measures| measures.metrics.iter().all(is_saved));
    let has_costs = with_costs.is_some();
    let Some(Measures { metrics, default_objective, length, traced }) =
        with_costs.or_else(|| measures(false))
    else {
        return;
    };

    for saved in &mut manifest.metrics {
        if let Some(declared) = metrics.iter().find(|declared| declared.name == saved.name) {
            saved.unit = declared.unit;
        }
    }
    manifest.has_costs = has_costs;
    manifest.length = length;
    manifest.traced = traced;
    if manifest.objective.is_null() {
        manifest.objective = default_objective.into();
    }
}

/// A parameter that was added after the run gets the value at which its planner behaves as it did then.
fn add_newer_parameters(manifest: &mut Manifest, kind: &dyn Kind) {
    for planner in kind.planners() {
        for (key, value) in planner.former_values() {
            for variant in manifest.variants.iter_mut().filter(|variant| variant.planner == planner.name) {
                variant.params.entry(&key).or_insert_with(|| value.clone());
            }
        }
    }
}
