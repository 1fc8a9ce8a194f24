//! What one experiment measures, which depends on its maps and its planners.

use anyhow::{Result, ensure};

use super::{BuiltPlanner, Kind, KindInfo};
use crate::input::{Problem, Settings, Under};
use crate::model::metric::{MAX_METRICS, Metric};
use crate::model::trial::{Role, Variant};

pub struct Measures {
    /// The columns of `trials.csv`: the kind's, and then those that planners declare.
    pub metrics: Vec<Metric>,
    /// What variants are ranked by, unless the experiment names another metric.
    pub objective: &'static str,
    /// How many of the first metrics are the kind's or the baseline's.
    pub of_baseline: usize,
}

impl Measures {
    /// Also refuses a kind or a variant that cannot work under the experiment's rules.
    pub fn settle(
        kind: &dyn Kind,
        settings: &Settings,
        has_costs: bool,
        variants: &[Variant],
    ) -> Result<Self, Problem> {
        let info = if has_costs { kind.info_with_costs() } else { Some(kind.info()) };
        let mut measures = Self::of_kind(&info.ok_or_else(|| {
            let name = kind.info().name;
            Problem::at("maps", format!("`kind: {name}` cannot work with terrain costs; leave out the costs"))
        })?);

        for variant in variants {
            let mut admit = || -> Result<(), Problem> {
                let planner = kind.build(variant)?;
                kind.admit(&planner, settings, has_costs)
                    .map_err(|why| format!("`{}` {why}", variant.planner))?;
                Ok(measures.add_those_of(&planner)?)
            };
            match variant.role {
                Role::Baseline => {
                    admit().under("baseline")?;
                    measures.of_baseline = measures.metrics.len();
                }
                Role::Contender => admit().under(variant.label.as_str()).under("contenders")?,
            }
        }
        Ok(measures)
    }

    pub fn of(info: &KindInfo, planners: &[BuiltPlanner]) -> Result<Self> {
        let mut measures = Self::of_kind(info);
        planners.iter().try_for_each(|planner| measures.add_those_of(planner))?;
        Ok(measures)
    }

    fn of_kind(info: &KindInfo) -> Self {
        Self { metrics: info.metrics.into(), objective: info.objective, of_baseline: info.metrics.len() }
    }

    /// Planners that declare the same metric share its column.
    fn add_those_of(&mut self, planner: &BuiltPlanner) -> Result<()> {
        for metric in &planner.metrics {
            match self.metrics.iter().find(|known| known.name.eq_ignore_ascii_case(&metric.name)) {
                Some(known) => ensure!(
                    known == metric,
                    "the metric `{}` is declared in two ways; declare it alike, or use two names",
                    metric.name
                ),
                None => self.metrics.push(metric.clone()),
            }
        }
        ensure!(self.metrics.len() <= MAX_METRICS, "this makes more metrics than the limit of {MAX_METRICS}");
        Ok(())
    }
}
