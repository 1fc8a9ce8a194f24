//! Upgrades the manifest of an earlier version in memory. The folder itself is not changed.

use super::Manifest;
use crate::kinds::{Kind, Measures};
use crate::model::metric::Metric;

/// Fills in the fields and parameters that the manifest's version did not save.
pub fn upgrade(manifest: &mut Manifest) {
    // A folder of an unknown kind cannot be upgraded, but its tables can still be read.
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
    let Some(Measures { metrics, default_objective, length, traceable, .. }) =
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
    // These formats always traced the default objective.
    manifest.traced = traceable.contains(&default_objective).then(|| default_objective.clone());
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

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::model::metric::Unit;
    use crate::results::Folder;

    /// The manifest of a released folder as it is saved, and after the upgrade.
    fn saved_and_upgraded(name: &str) -> (Manifest, Manifest) {
        let folder = Folder::at(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released").join(name));
        let saved = serde_json::from_str(&folder.read_text(Manifest::FILE).unwrap()).unwrap();
        (saved, Manifest::read(&folder).unwrap())
    }

    fn unit(manifest: &Manifest, metric: &str) -> Unit {
        manifest.metric(manifest.metric_named(metric).unwrap()).unit
    }

    #[test]
    fn format_1_gets_units_the_default_objective_and_newer_parameters() {
        let (saved, upgraded) = saved_and_upgraded("format-1/pathfinding");
        assert_eq!(
            [unit(&saved, "line_length"), unit(&upgraded, "line_length")],
            [Unit::None, Unit::MapUnits]
        );
        assert!(saved.objective.is_null());
        assert_eq!(upgraded.objective, "line_length");

        let memetic = saved.variants.iter().position(|variant| variant.planner == "memetic").unwrap();
        assert!(!saved.variants[memetic].params.contains_key("detour_rate"));
        assert_eq!(upgraded.variants[memetic].params["detour_rate"].as_f64(), Some(0.0));
    }

    #[test]
    fn format_2_gets_units_and_roles_that_depend_on_whether_it_has_terrain() {
        for (name, has_costs, traced, traced_unit) in [
            ("format-2/terrain", true, "line_cost", Unit::Cost),
            ("format-2/four-way", false, "line_length", Unit::MapUnits),
        ] {
            let (saved, upgraded) = saved_and_upgraded(name);
            assert_eq!((saved.format, saved.has_costs, &saved.traced), (2, false, &None), "{name}");
            assert_eq!(upgraded.has_costs, has_costs, "{name}");
            assert_eq!(upgraded.traced.as_deref(), Some(traced), "{name}");
            assert_eq!(upgraded.length.as_deref(), Some("grid_length"), "{name}");
            assert_eq!(unit(&upgraded, traced), traced_unit, "{name}");
            assert_eq!(upgraded.objective, saved.objective, "{name}");
        }
    }

    #[test]
    fn a_programs_own_metric_is_kept_and_has_no_unit() {
        let (_, upgraded) = saved_and_upgraded("format-2/self-timed");
        assert_eq!([unit(&upgraded, "peak"), unit(&upgraded, "turn_degrees")], [Unit::None, Unit::Degrees]);
    }
}
