//! What "best" means: a metric, the price of a failure, and limits to keep.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::metric::{Better, Metric, MetricId, Stat, Unit};
use crate::algorithms::geometry::round6;
use crate::algorithms::params::Real;
use crate::input::{self, SettingError, Settings, WithKey, typed};

const DEFAULT_PENALTY: f64 = 2.0;

/// The key of the limit on the share of trials that fail.
const FAILED: &str = "failed";

#[derive(Clone, Debug, PartialEq)]
pub struct Objective {
    pub metric: MetricId,
    /// A failed trial counts as this many times as bad as the baseline or the variant itself, whichever is worse.
    pub penalty: f64,
    pub limits: Vec<Limit>,
    /// The time after which a trial is stopped, if every variant has the same limit.
    pub timeout_ns: Option<u64>,
}

/// The worst value that a variant may have: a maximum if lower is better, and a minimum if higher is better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Limit {
    /// The greatest share of its trials that may fail.
    Failed(f64),
    On {
        metric: MetricId,
        stat: Stat,
        bound: Bound,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Bound {
    /// In the metric's own unit.
    Amount(f64),
    /// A multiple of the same figure of the baseline.
    Times(f64),
}

/// What variants are ranked by. A metric's name alone is enough.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WrittenObjective {
    /// The metric to rank by. Each kind has a default.
    metric: Option<String>,
    /// A failed trial counts as this many times the worse of the baseline's value and the variant's usual value; 2 by default.
    penalty: Option<Real<1, 1_000_000>>,
    /// Limits that the best variant must keep, such as {time: 5x, time.p99: 2ms, failed: 1%}.
    limits: Option<Settings>,
}

impl Objective {
    /// Reads the `objective:` key. `metrics` are the run's, without time. `default` is used if no metric is named.
    pub fn read(written: &Value, metrics: &[Metric], default: &str) -> Result<Self, SettingError> {
        let long_form: WrittenObjective = match written {
            Value::String(name) => {
                return Ok(Self {
                    metric: MetricId::named(name, metrics)?,
                    ..Self::read(&Value::Null, metrics, default)?
                });
            }
            _ => typed(written)?,
        };
        let mut objective = Self {
            metric: MetricId::named(long_form.metric.as_deref().unwrap_or(default), metrics)
                .under("metric")?,
            penalty: long_form.penalty.map_or(DEFAULT_PENALTY, Real::get),
            limits: Vec::new(),
            timeout_ns: None,
        };
        for (key, bound) in long_form.limits.iter().flatten() {
            let bound = typed::<Option<String>>(bound).under(key.as_str()).under("limits")?;
            objective.set_limit(key, bound.as_deref(), metrics).under(key.as_str()).under("limits")?;
        }
        Ok(objective)
    }

    /// Whether this is the objective's metric, or has a limit.
    pub fn involves(&self, metric: MetricId) -> bool {
        self.metric == metric || self.limits.iter().any(|limit| limit.metric() == Some(metric))
    }

    /// Refuses to compare with the baseline on a metric that it lacks. The baseline gives the first `given` metrics.
    pub fn check_against_baseline(&self, metrics: &[Metric], given: usize) -> Result<(), String> {
        let multiple_of = |limit: &Limit| match *limit {
            Limit::On { metric, bound: Bound::Times(_), .. } => Some(metric),
            _ => None,
        };
        let needed = [self.metric].into_iter().chain(self.limits.iter().filter_map(multiple_of));
        // The kind measures a metric over repeats for every planner.
        let mut needed = needed.filter(|metric| !metric.among(metrics).over_repeats);
        let Some(missing) =
            needed.find(|&metric| matches!(metric, MetricId::Judged(index) if index >= given))
        else {
            return Ok(());
        };
        let name = &missing.among(metrics).name;
        Err(format!(
            "the baseline gives no `{name}` to compare with; use a planner that gives it as the `baseline`"
        ))
    }

    /// Sets the limit with this key, in place of any earlier one. A `bound` of `None` removes the limit.
    pub fn set_limit(&mut self, key: &str, bound: Option<&str>, metrics: &[Metric]) -> Result<(), String> {
        let limit = Limit::read(key, bound.unwrap_or(if key == FAILED { "0" } else { "1x" }), metrics)?;
        self.limits.retain(|other| other.key(metrics) != limit.key(metrics));
        if bound.is_some() {
            self.limits.push(limit);
        }
        Ok(())
    }

    /// The objective as an experiment file would have it, with every default written out.
    pub fn written_out(&self, metrics: &[Metric]) -> Value {
        let limits: Settings =
            self.limits.iter().map(|limit| (limit.key(metrics), limit.bound(metrics).into())).collect();
        json!({"metric": self.metric.among(metrics).name, "penalty": self.penalty, "limits": limits})
    }

    /// Whether the metric or a limit is about time or another resource. If so, the ranking differs from run to run.
    pub fn involves_time(&self) -> bool {
        self.limits.iter().filter_map(Limit::metric).chain([self.metric]).any(MetricId::is_resource)
    }

    /// What every failed trial counts as in `metric`, if that is a time and trials have a timeout. With a penalty
    /// of 10, the mean of such times is known as PAR10.
    pub fn fixed_price(&self, metric: &Metric) -> Option<f64> {
        self.timeout_ns.filter(|_| metric.is_time()).map(|limit| self.penalty * limit as f64)
    }

    /// What a failed trial counts as, where `value` is what a solved one would have had.
    ///
    /// No multiple of 0 is worse than 0. So for a `value` of 0, the price is as far from it as the penalty would move
    /// a value of size `scale`. For a gap, the penalty multiplies the answer itself, so a gap of 1% becomes 102%.
    pub fn penalised_value(&self, value: f64, scale: f64, metric: &Metric) -> f64 {
        if metric.is_gap {
            return (100.0 + value.max(0.0)) * self.penalty - 100.0;
        }
        let worse = if metric.better == Better::Lower { 1.0 } else { -1.0 };
        if value == 0.0 {
            worse * scale * (self.penalty - 1.0)
        } else if value * worse > 0.0 {
            value * self.penalty
        } else {
            value / self.penalty
        }
    }
}

impl Limit {
    fn read(key: &str, bound: &str, metrics: &[Metric]) -> Result<Self, String> {
        let bound = bound.trim().to_lowercase();
        let number = |unit: &str| {
            bound.strip_suffix(unit)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
        };
        let wrong =
            |advice: &str| format!("`{:.40}` is not a limit; write {advice}", input::printable(&bound));
        if key == FAILED {
            let percent = number("%")
                .or(number("").filter(|&zero| zero == 0.0))
                .filter(|percent| (0.0..=100.0).contains(percent));
            return percent
                .map(|percent| Self::Failed(percent / 100.0))
                .ok_or_else(|| wrong("a share of the trials, as in 1%"));
        }

        let (name, stat) = key.split_once('.').unwrap_or((key, Stat::Mean.name()));
        let metric = MetricId::named(name, metrics).map_err(|why| match input::nearest(name, &[FAILED]) {
            Some(_) => input::unknown("limit", name, &[FAILED]),
            None => why,
        })?;
        let times = number("x").or(number("×")).filter(|&times| times > 0.0).map(Bound::Times);
        let unit = metric.among(metrics).unit;
        let with_unit = unit.of_resource().and_then(|units| units.read(&bound));
        let (amount, advice) = match unit {
            Unit::Nanoseconds => {
                (with_unit, "a multiple of the baseline's, as in 5x, or a time with its unit, as in 2ms")
            }
            Unit::Bytes => {
                (with_unit.or(number("")), "a multiple of the baseline's, as in 2x, or a size, as in 500MB")
            }
            _ => (number(""), "a multiple of the baseline's, as in 1.05x, or a plain number"),
        };
        let bound = times.or(amount.map(Bound::Amount)).ok_or_else(|| wrong(advice))?;
        Ok(Self::On { metric, stat: stat.parse()?, bound })
    }

    /// `None` for the limit on failures.
    pub fn metric(&self) -> Option<MetricId> {
        match *self {
            Self::Failed(_) => None,
            Self::On { metric, .. } => Some(metric),
        }
    }

    /// The limit's key, such as `time.p99`.
    pub fn key(&self, metrics: &[Metric]) -> String {
        match *self {
            Self::Failed(_) => FAILED.into(),
            Self::On { metric, stat: Stat::Mean, .. } => metric.among(metrics).name.to_string(),
            Self::On { metric, stat, .. } => format!("{}.{}", metric.among(metrics).name, stat.name()),
        }
    }

    /// The limit's value, such as `5x`, `2ms` or `1%`.
    pub fn bound(&self, metrics: &[Metric]) -> String {
        match *self {
            Self::Failed(share) => format!("{}%", round6(share * 100.0)),
            Self::On { bound: Bound::Times(times), .. } => format!("{times}x"),
            Self::On { bound: Bound::Amount(amount), metric, .. } => metric
                .among(metrics)
                .unit
                .of_resource()
                .map_or(amount.to_string(), |units| units.write(amount)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const METRICS: &[Metric] = &[Metric::real("length"), Metric::count("score").higher_is_better()];

    fn read(written: Value) -> Result<Objective, String> {
        Objective::read(&written, METRICS, "length").map_err(|problem| problem.to_string())
    }

    #[test]
    fn limits_read_as_people_type_them_and_are_written_out_so_that_they_read_back() {
        let limits = json!({"time": "5 X", "time.p99": "2500 µs", "failed": "0.5 %", "score": 70, "length.max": "1.05x"});
        let objective = read(json!({"penalty": 3, "limits": limits})).unwrap();
        let limits = json!({"time": "5x", "time.p99": "2.5ms", "failed": "0.5%", "score": "70", "length.max": "1.05x"});
        assert_eq!(
            objective.written_out(METRICS),
            json!({"metric": "length", "penalty": 3.0, "limits": limits})
        );
        assert_eq!(read(objective.written_out(METRICS)), Ok(objective));
        assert_eq!(read(json!("score")).unwrap().metric, MetricId::Judged(1));
    }

    #[test]
    fn a_limit_that_could_mean_two_things_is_refused_with_the_way_to_write_it() {
        let faults = [
            (json!({"time": 5}), "as in 2ms"),
            (json!({"failed": 0.01}), "as in 1%"),
            (json!({"length": "5%"}), "as in 1.05x"),
            (json!({"time": "-1x"}), "as in 5x"),
            (json!({"time.p42": "1x"}), "p50"),
            (json!({"fails": "1%"}), "did you mean `failed`"),
            (json!({"lenght": "2x"}), "limits.lenght: unknown metric `lenght`; did you mean `length`"),
        ];
        for (limits, advice) in faults {
            let fault = read(json!({"limits": limits})).unwrap_err();
            assert!(fault.contains(advice), "{fault}");
        }
    }

    #[test]
    fn a_failure_is_worse_than_the_baseline_whichever_way_is_better() {
        let [cost, reward] = [Metric::real("cost"), Metric::real("reward").higher_is_better()];
        let price = |baseline, metric| read(Value::Null).unwrap().penalised_value(baseline, 3.0, metric);
        assert_eq!([price(10.0, &cost), price(10.0, &reward)], [20.0, 5.0]);
        assert_eq!([price(-10.0, &cost), price(-10.0, &reward)], [-5.0, -20.0]);
        assert_eq!([price(0.0, &cost), price(0.0, &reward)], [3.0, -3.0]);
        assert_eq!(price(1.0, &Metric::real("gap").gap()), 102.0);
    }
}
