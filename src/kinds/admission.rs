//! Checks that an experiment's variants can work under its rules, and collects their metrics.

use anyhow::Result;

use super::{BuiltPlanner, Kind, Measures};
use crate::input::{Problem, Settings, Under};
use crate::model::trial::{BASELINE, Role, Variant};

/// The measures of a whole experiment.
pub struct Admitted {
    pub measures: Measures,
    /// The number of metrics that the baseline reports. They come first, and the rest belong only to contenders.
    pub baseline_metrics: usize,
}

/// Checks that the kind and every variant can work under the experiment's rules. An error names the key at fault.
pub fn admit_all(
    kind: &dyn Kind,
    settings: &Settings,
    has_costs: bool,
    variants: &[Variant],
) -> Result<Admitted, Problem> {
    let baseline = kind.build(&variants[BASELINE]).under("baseline")?;
    let mut measures = kind.measures(settings, has_costs, Some(&baseline)).under("maps")?;
    let mut baseline_metrics = 0;
    for variant in variants {
        let mut admit = || -> Result<(), Problem> {
            let planner = kind.build(variant)?;
            kind.admit(&planner, settings, has_costs)
                .map_err(|error| format!("`{}` {error}", variant.planner))?;
            Ok(measures.add(&planner.metrics)?)
        };
        match variant.role {
            Role::Baseline => {
                admit().under("baseline")?;
                baseline_metrics = measures.metrics.len();
            }
            Role::Contender => admit().under(variant.label.as_str()).under("contenders")?,
        }
    }
    Ok(Admitted { measures, baseline_metrics })
}

/// The measures of `planners`, which must have passed [`admit_all`]. The first planner is the baseline.
pub fn measures_of<'a>(
    kind: &dyn Kind,
    settings: &Settings,
    has_costs: bool,
    planners: impl IntoIterator<Item = &'a BuiltPlanner>,
) -> Result<Measures> {
    let mut planners = planners.into_iter().peekable();
    let mut measures = kind.measures(settings, has_costs, planners.peek().copied())?;
    for planner in planners {
        measures.add(&planner.metrics)?;
    }
    Ok(measures)
}
