//! What one experiment measures, and which of its metrics have a special role.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::model::metric::{MAX_METRICS, Metric};

pub struct Measures {
    /// The columns of `trials.csv`: first the kind's metrics, then those that planners declare.
    pub metrics: Vec<Metric>,
    /// The metric that variants are ranked by, unless the experiment names another.
    pub default_objective: String,
    /// The metric that defines a case's length. The length is the baseline's value of this metric on the case.
    pub length: Option<String>,
    /// The metrics that can be measured on an unfinished answer, so that a convergence curve can follow them.
    pub traceable: Vec<String>,
    /// The metrics [over repeats](Metric::over_repeats) that the kind offers. A run has one only if its objective or a
    /// limit names it.
    pub over_repeats: Vec<Metric>,
    /// Pairs of metrics that have the same value on a map without terrain costs.
    pub equal_without_costs: Vec<[String; 2]>,
    /// The time after which any trial is stopped, and counts as a time-out.
    pub timeout: Option<Duration>,
}

impl Measures {
    pub fn new(metrics: &[Metric], default_objective: &Metric) -> Self {
        let default_objective = default_objective.name.to_string();
        Self {
            metrics: metrics.into(),
            default_objective,
            length: None,
            traceable: Vec::new(),
            over_repeats: Vec::new(),
            equal_without_costs: Vec::new(),
            timeout: None,
        }
    }

    pub fn with_length(self, metric: &Metric) -> Self {
        Self { length: Some(metric.name.to_string()), ..self }
    }

    pub fn with_over_repeats(self, metrics: &[Metric]) -> Self {
        Self { over_repeats: metrics.into(), ..self }
    }

    pub fn with_traceable(self, metrics: &[Metric]) -> Self {
        Self { traceable: metrics.iter().map(|metric| metric.name.to_string()).collect(), ..self }
    }

    pub fn with_equal_without_costs(self, pairs: &[[Metric; 2]]) -> Self {
        let names = |pair: &[Metric; 2]| pair.each_ref().map(|metric| metric.name.to_string());
        Self { equal_without_costs: pairs.iter().map(names).collect(), ..self }
    }

    /// The metric that traces follow: the objective if it is traceable, or else the default objective, or else the
    /// first traceable metric.
    pub fn traced_for(&self, objective: &str) -> Option<String> {
        let is_traceable = |name: &&str| self.traceable.iter().any(|traceable| traceable == name);
        [objective, &self.default_objective]
            .into_iter()
            .find(is_traceable)
            .map(String::from)
            .or_else(|| self.traceable.first().cloned())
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
