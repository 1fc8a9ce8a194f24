//! Adds to an experiment the metrics over repeats that its objective asks for.

use serde_json::Value;

use crate::input::{SettingError, WithKey};
use crate::kinds::Measures;
use crate::model::metric::{MAX_METRICS, Metric, MetricId};
use crate::model::objective::Objective;

/// The run's metrics: those of `measures`, and then each metric over repeats that `objective` ranks by or limits.
/// `repeats` is the experiment's number of repeats.
pub fn metrics_for(
    objective: &Value,
    measures: &Measures,
    repeats: u32,
) -> Result<Vec<Metric>, SettingError> {
    let mut metrics = measures.metrics.clone();
    // A planner's own metric of the same name comes first, and so is the one that the objective means.
    let offered = [&metrics[..], &measures.over_repeats].concat();
    let objective = Objective::read(objective, &offered, &measures.default_objective).under("objective")?;
    for (index, metric) in offered.iter().enumerate().skip(measures.metrics.len()) {
        if !objective.involves(MetricId::Judged(index)) {
            continue;
        }
        let name = &metric.name;
        if repeats < 2 {
            let why =
                format!("`{name}` compares the repeats of each case; add `repeats`, as in `repeats: 20`");
            return Err(SettingError::at("objective", why));
        }
        if metrics.len() == MAX_METRICS {
            let why =
                format!("with `{name}`, the experiment has more metrics than the limit of {MAX_METRICS}");
            return Err(SettingError::at("objective", why));
        }
        metrics.push(metric.clone());
    }
    Ok(metrics)
}
