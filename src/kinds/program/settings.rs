//! The top-level keys of `kind: program`: the limits, and how to find the metrics in a program's output.

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::pattern::Pattern;
use crate::algorithms::params::Whole;
use crate::input::{printable, typed};
use crate::model::metric::{Better, Metric};
use crate::model::units;
use crate::programs::default_timeout;

/// How much worse a value is than the best known value, as a percentage of the best known value.
pub const GAP: Metric = Metric::real("gap").headline().gap();

const MAX_TIMEOUT: Duration = Duration::from_secs(1_000_000);

/// No program fits in less. A smaller number was probably meant as megabytes.
const MIN_MEMORY_LIMIT: f64 = 1e6;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ProgramSettings {
    /// The limit on the wall time of one trial, such as 30s or 5min; 60s by default.
    #[schemars(extend("type" = ["string", "number"]))]
    pub timeout: TrialTimeout,
    /// The limit on a trial's peak memory, such as 2GB.
    #[schemars(extend("type" = ["string", "number", "null"]))]
    pub memory_limit: Option<MemoryLimit>,
    /// The exit statuses that mean success; [0] by default.
    pub ok_exit: Vec<Whole<0, 255>>,
    /// The values to take from the program's output, by name.
    pub metrics: BTreeMap<MetricName, MetricSource>,
    /// A table of instances and their best known values. It adds the metric `gap`.
    pub best_known: Option<String>,
}

impl Default for ProgramSettings {
    fn default() -> Self {
        Self {
            timeout: TrialTimeout(Duration::from_secs_f64(default_timeout().get())),
            memory_limit: None,
            ok_exit: vec![Whole::of(0)],
            metrics: BTreeMap::new(),
            best_known: None,
        }
    }
}

impl ProgramSettings {
    /// The metrics that are taken from the output, in the order of `self.metrics`.
    pub fn declared_metrics(&self) -> Vec<Metric> {
        let metric = |(name, source): (&MetricName, &MetricSource)| Metric {
            name: name.0.clone().into(),
            better: source.better,
            ..Metric::real("").headline()
        };
        self.metrics.iter().map(metric).collect()
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct MetricName(pub String);

impl TryFrom<String> for MetricName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Metric::check_own_name(
            &name,
            [GAP, Metric::CPU_TIME, Metric::PEAK_MEMORY].iter().map(|metric| &*metric.name),
        )?;
        Ok(Self(name))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct MetricSource {
    /// A regular expression. Its last match in the output, or that match's first group, is the value. Without a
    /// pattern, the value is taken from the last line that is a JSON object.
    #[serde(default)]
    pub pattern: Option<Pattern>,
    /// Whether `lower` or `higher` is better; `lower` by default.
    #[serde(default = "lower")]
    pub better: Better,
}

fn lower() -> Better {
    Better::Lower
}

/// `score: higher` is short for `score: {better: higher}`.
impl<'de> Deserialize<'de> for MetricSource {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct LongForm(#[serde(with = "MetricSource")] MetricSource);

        let written = Value::deserialize(deserializer)?;
        let written = if written.is_string() { json!({"better": written}) } else { written };
        typed::<LongForm>(&written).map(|long_form| long_form.0).map_err(D::Error::custom)
    }
}

impl Serialize for MetricSource {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct TrialTimeout(pub Duration);

impl TryFrom<String> for TrialTimeout {
    type Error = String;

    /// A plain number is in seconds, as is the `timeout` of a planner.
    fn try_from(text: String) -> Result<Self, String> {
        let limit = units::read_duration(&text).or_else(|| units::read_duration(&format!("{text}s")));
        limit.filter(|limit| (Duration::from_millis(1)..=MAX_TIMEOUT).contains(limit)).map(Self).ok_or_else(
            || {
                format!(
                    "expected a time from 1ms to 1000000s, as in 30s or 5min, but found `{:.40}`",
                    printable(&text)
                )
            },
        )
    }
}

impl From<TrialTimeout> for String {
    fn from(limit: TrialTimeout) -> Self {
        units::write_duration(limit.0)
    }
}

/// In bytes.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct MemoryLimit(pub u64);

impl TryFrom<String> for MemoryLimit {
    type Error = String;

    /// A plain number is in bytes, as is `peak_memory`.
    fn try_from(text: String) -> Result<Self, String> {
        let bytes = units::MEMORY.read(&text).or_else(|| units::MEMORY.read(&format!("{text}B")));
        bytes.filter(|&bytes| bytes >= MIN_MEMORY_LIMIT).map(|bytes| Self(bytes as u64)).ok_or_else(|| {
            format!(
                "expected at least 1MB, with a unit as in 512MB or 2GB, but found `{:.40}`",
                printable(&text)
            )
        })
    }
}
