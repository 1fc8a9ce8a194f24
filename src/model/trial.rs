//! What every kind of experiment has in common: variants, cases and trials.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::locations::{DIRECTORY, Locations};
use super::metric::Metric;
use super::time_limit::{TIME_LIMIT, TimeLimit};
use super::trace::Trace;
use super::{precision, setting};
use crate::algorithms::geometry::round6;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The most trials a run may have.
pub const MAX_TRIALS: u64 = 50_000_000;

/// The index of a run's own baseline among its variants.
pub const BASELINE: usize = 0;

/// What stands in the `map` column of a row over all maps.
pub const ALL_MAPS: &str = "(all)";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Baseline,
    Contender,
}

impl Role {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Baseline => "baseline",
            Self::Contender => "contender",
        }
    }
}

/// A planner with a value for every parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    /// The contender that it was swept from.
    pub label: String,
    pub role: Role,
    pub planner: String,
    /// The number of trials on each case.
    pub repeats: u32,
    /// The swept parameters by dotted key, with their values as the name shows them.
    pub swept: Vec<(String, String)>,
    pub params: Map<String, Value>,
    /// The SHA-256 of each of its program's files, by the file's path from the program's directory.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// Whether it reports its own times, in place of the runner's measurements.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub self_timed: bool,
    /// Where its program is on this machine. The manifest does not hold this.
    #[serde(skip)]
    pub locations: Locations,
}

impl Variant {
    /// The working directory of its program, as it is saved. `None` if it has no such parameter.
    pub fn directory(&self) -> Option<&str> {
        self.params.get(DIRECTORY)?.as_str()
    }

    /// If this is set, the variant's results depend on the machine.
    pub fn time_limit(&self) -> Option<Duration> {
        Some(TimeLimit::deserialize(self.params.get(TIME_LIMIT)?).ok()?.0)
    }

    /// The planner and its parameters, as text that is the same however they were written and named.
    pub fn canonical_key(&self) -> String {
        let mut params = Value::Object(self.params.clone());
        params.sort_all_objects();
        format!("{} {params}", self.planner)
    }

    /// A parameter's value as names show it, whether or not this variant sweeps it.
    pub fn value_of(&self, key: &str) -> Option<String> {
        setting::get(&self.params, key).map(|value| crate::input::printable(&setting::show(value)))
    }

    /// The keys that any of them sweeps, in the order in which they first appear.
    pub fn swept_keys<'a>(variants: impl IntoIterator<Item = &'a Self>) -> Vec<&'a str> {
        let mut keys = Vec::new();
        for (key, _) in variants.into_iter().flat_map(|variant| &variant.swept) {
            if !keys.contains(&key.as_str()) {
                keys.push(key.as_str());
            }
        }
        keys
    }

    pub fn swept_value(&self, key: &str) -> Option<&str> {
        self.swept.iter().find(|(swept, _)| swept == key).map(|(_, value)| value.as_str())
    }
}

/// A column of `cases.csv`. A case is a row of numbers, with NaN for an empty cell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseColumn {
    pub name: Cow<'static, str>,
    /// False for a column that only tells about the case, such as a published length.
    pub defines_case: bool,
}

impl CaseColumn {
    pub const fn defining(name: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), defines_case: true }
    }

    pub const fn informing(name: &'static str) -> Self {
        Self { name: Cow::Borrowed(name), defines_case: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Ok,
    /// The best path found still hits a wall.
    Collides,
    NoPath,
    /// A program was stopped at its timeout.
    Timeout,
    /// A program exceeded its memory limit.
    OutOfMemory,
    Error,
}

impl Status {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Collides => "collides",
            Self::NoPath => "no_path",
            Self::Timeout => "timeout",
            Self::OutOfMemory => "out_of_memory",
            Self::Error => "error",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for Status {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        [Self::Ok, Self::Collides, Self::NoPath, Self::Timeout, Self::OutOfMemory, Self::Error]
            .into_iter()
            .find(|s| s.as_str() == text)
            .ok_or(())
    }
}

/// How a trial ended, apart from its time.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub status: Status,
    /// What was measured, by the name of its metric.
    readings: Vec<(Cow<'static, str>, f64)>,
    /// What the planner did, such as its waypoints, as words with no comma, tab or line break in them.
    pub detail: String,
    pub error: String,
    /// Why the answer is not valid, such as the step at which a path collides. The tables do not hold this.
    pub reason: String,
    pub trace: Trace,
    /// The time that replaces the runner's own: what a self-timed planner says it took, or what the kind measured.
    pub claimed_ns: Option<u64>,
    /// Time that counts as the map's preparation, although a self-timed planner spent it during this trial.
    pub preparation_ns: u64,
    /// Warnings for the user. Each is shown once, after the planner's name.
    pub warnings: Vec<String>,
}

impl Outcome {
    pub fn new(status: Status, detail: String) -> Self {
        Self {
            status,
            readings: Vec::new(),
            detail,
            error: String::new(),
            reason: String::new(),
            trace: Trace::default(),
            claimed_ns: None,
            preparation_ns: 0,
            warnings: Vec::new(),
        }
    }

    /// Adds a value that the kind has measured, unless it is `None`. Digits past 6 decimals are rounding noise, and
    /// are dropped.
    pub fn with(self, metric: &Metric, value: impl Into<Option<f64>>) -> Self {
        self.with_reported(metric, value.into().map(round6))
    }

    /// Adds a value that a user's planner has reported, unless it is `None`. A small value keeps its digits.
    pub fn with_reported(mut self, metric: &Metric, value: Option<f64>) -> Self {
        if let Some(value) = value {
            self.readings.push((metric.name.clone(), precision::round(value)));
        }
        self
    }

    /// `None` for what was not measured.
    pub fn reading(&self, metric: &Metric) -> Option<f64> {
        self.readings.iter().find(|(name, _)| *name == metric.name).map(|&(_, value)| value)
    }

    /// `message` must begin with our own words, so that a spreadsheet never takes it for a formula.
    pub fn error(message: &str) -> Self {
        let error = crate::input::printable(message).chars().take(500).collect();
        Self { error, ..Self::new(Status::Error, String::new()) }
    }
}
