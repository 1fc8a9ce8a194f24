//! The top-level keys of an experiment file. Their doc comments become descriptions in `exp schema`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::algorithms::params::Whole;
use crate::model::time_limit::TimeLimit;
use crate::model::tuning::MAX_BUDGET;

/// The top-level keys that every kind has.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TopLevel {
    /// The name of the run; by default, the file's name without its extension.
    pub name: Option<String>,
    /// What the run is for. It does not affect any result.
    pub description: Option<String>,
    /// What kind of experiment this is; by default, pathfinding.
    pub kind: Option<String>,
    /// Seeds the planners' randomness.
    pub seed: u64,
    /// Seeds the choice of cases. It is separate from `seed`, so that runs with different seeds have the same cases.
    pub case_seed: u64,
    /// The number of cases on each map, or `all` for every case that a map lists; 100 by default.
    pub cases: Option<Value>,
    /// The number of trials on each case, for a planner that uses randomness.
    pub repeats: Option<Whole<1, 50_000_000>>,
    /// How many times a short trial is timed; 3 by default. The median time is used.
    pub timings: Option<Whole<1, 99>>,
    /// Whether to record how iterative planners improve their answers, for `curves.csv`.
    pub trace: bool,
    /// The time after which each planner that iterates returns its best answer so far, such as 2ms.
    pub time_limit: Option<TimeLimit>,
    /// What variants are ranked by: the name of a metric, or the keys `metric`, `penalty` and `limits`.
    pub objective: Value,
    /// For `exp tune`: the maximum number of trials that the contenders get in the race; 1,000 by default.
    pub budget: Option<Whole<1, MAX_BUDGET>>,
    /// The maps to run on.
    pub maps: Vec<Value>,
    /// For `exp tune`: maps that the race never uses. The winner is confirmed on them too.
    pub test_maps: Vec<Value>,
    /// The planner that the contenders are compared with.
    pub baseline: Value,
    /// The planners to compare, by label.
    pub contenders: Value,
}
