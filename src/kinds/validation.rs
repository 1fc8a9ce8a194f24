//! Checks that an experiment's variants can work under its rules, and collects their metrics.

use anyhow::Result;

use super::{BuiltPlanner, Kind, Measures};
use crate::input::{SettingError, Settings, WithKey};
use crate::model::trial::{BASELINE, Role, Variant};
use crate::programs::FileFinder;

/// The measures of a whole experiment.
pub struct ExperimentMeasures {
    pub measures: Measures,
    /// The number of metrics that the baseline reports. They come first, and the rest belong only to contenders.
    pub baseline_metrics: usize,
}

/// Checks that the kind and every variant can work under the experiment's rules. An error names the key at fault.
pub fn validate_variants(
    kind: &dyn Kind,
    settings: &Settings,
    has_costs: bool,
    variants: &[Variant],
) -> Result<ExperimentMeasures, SettingError> {
    let baseline = kind.build(&variants[BASELINE]).under("baseline")?;
    let mut measures = kind.measures(settings, has_costs, Some(&baseline)).under("maps")?;
    let mut baseline_metrics = 0;
    let mut finder = FileFinder::default();
    for variant in variants {
        let mut check_supported = || -> Result<(), SettingError> {
            let planner = kind.build(variant)?;
            kind.check_supported(&planner, settings, has_costs)
                .map_err(|error| format!("`{}` {error}", variant.planner))?;
            if let Some(program) = &planner.program {
                finder.files_of(program).map_err(|error| SettingError::at("files", format!("{error:#}")))?;
            }
            Ok(measures.add(&planner.metrics)?)
        };
        match variant.role {
            Role::Baseline => {
                check_supported().under("baseline")?;
                baseline_metrics = measures.metrics.len();
            }
            Role::Contender => check_supported().under(variant.label.as_str()).under("contenders")?,
        }
    }
    Ok(ExperimentMeasures { measures, baseline_metrics })
}

/// The measures of `planners`, which must have passed [`validate_variants`]. The first planner is the baseline.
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
