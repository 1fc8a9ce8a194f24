//! What one experiment measures, and which of its metrics have a special role.

use anyhow::{Result, ensure};

use crate::model::metric::{MAX_METRICS, Metric};

pub struct Measures {
    /// The columns of `trials.csv`: first the kind's metrics, then those that planners declare.
    pub metrics: Vec<Metric>,
    /// The metric that variants are ranked by, unless the experiment names another.
    pub default_objective: String,
    /// The metric that defines a case's length. The length is the baseline's value of this metric on the case.
    pub length: Option<String>,
    /// The metric that convergence curves follow. `None` if no planner of the kind iterates.
    pub traced: Option<String>,
}

impl Measures {
    pub fn new(metrics: &[Metric], default_objective: &Metric) -> Self {
        let default_objective = default_objective.name.to_string();
        Self { metrics: metrics.into(), default_objective, length: None, traced: None }
    }

    pub fn with_length(self, metric: &Metric) -> Self {
        Self { length: Some(metric.name.to_string()), ..self }
    }

    pub fn with_trace(self, metric: &Metric) -> Self {
        Self { traced: Some(metric.name.to_string()), ..self }
    }

    /// Adds the metrics that a planner declares. Planners that declare the same metric share its column.
    pub fn add(&mut self, declared: &[Metric]) -> Result<()> {
        for metric in declared {
            match self.metrics.iter().find(|known| known.name.eq_ignore_ascii_case(&metric.name)) {
                Some(known) => ensure!(
                    known == metric,
                    "the metric `{}` is declared in two different ways; make the declarations equal, or use two names",
                    metric.name
                ),
                None => self.metrics.push(metric.clone()),
            }
        }
        ensure!(
            self.metrics.len() <= MAX_METRICS,
            "the experiment has more metrics than the limit of {MAX_METRICS}"
        );
        Ok(())
    }
}
