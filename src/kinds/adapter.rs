//! The trait that every kind of experiment implements.

use std::path::Path;

use anyhow::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Call, Measures, PlannerEntry};
use crate::algorithms::random::Rng;
use crate::input::SettingError;
use crate::maps::{LoadedMap, MapContext, MapFile};
use crate::model::metric::Metric;
use crate::model::scene::{Replay, Scene};
use crate::model::terms::Terms;
use crate::model::trace::Trace;
use crate::model::trial::{CaseColumn, Outcome, Role};
use crate::programs::Program;

pub struct KindInfo {
    pub name: &'static str,
    pub case_columns: &'static [CaseColumn],
    pub detail: Detail,
    /// An example of an entry of `maps:`, for use in messages.
    pub example_map: &'static str,
    pub default_baseline: &'static str,
    /// The `contenders:` of an experiment that names none, as JSON.
    pub default_contenders: &'static str,
}

/// What a trial saves in the last column of `paths.csv`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Waypoints, which can be compared between repeats.
    Route,
    /// The end of a program's output. It may differ from run to run, so it is kept under `timing/` and never compared.
    /// Traces are read from the output too, and so they have times but no counts of evaluations.
    Output,
    /// Text that only the kind can parse. The value is the column's heading.
    Other(&'static str),
}

impl Detail {
    pub fn column(self) -> &'static str {
        match self {
            Self::Route => "waypoints",
            Self::Output => "output",
            Self::Other(column) => column,
        }
    }
}

/// The parts of an experiment that a kind's metrics may depend on.
pub struct MeasureContext<'a, S, P> {
    pub settings: &'a S,
    /// Whether any map has terrain costs.
    pub has_costs: bool,
    /// `None` if the baseline is not known, as when the schema is written.
    pub baseline: Option<&'a P>,
}

/// A value of the implementing type is one map, opened for trials.
pub trait Adapter: Sized + Send + Sync + 'static {
    const INFO: KindInfo;
    const TERMS: Terms = Terms::Maps;
    /// False if the kind's only planner is the user's own command. An entry then needs no `use`, and there is no
    /// default baseline.
    const HAS_BUILT_IN_PLANNERS: bool = true;
    /// The kind's own keys at the top of an experiment file.
    type Settings: Serialize + DeserializeOwned + JsonSchema;
    /// The kind's own keys in an entry of `maps:`. It must accept `file`.
    type Entry: DeserializeOwned + JsonSchema;
    type Planner: Send + Sync + 'static;
    /// The data that a planner precomputes once for a map. The runner keeps it while the map is in use.
    type Prepared: Default + Send + Sync + 'static;
    type Case;
    /// One worker's memory, reused from trial to trial.
    type Scratch<'a>;
    /// What a planner returns, before it has been checked.
    type Answer;

    /// What the kind measures in one experiment. `None` if the maps have costs and the kind cannot use them.
    fn measures(context: MeasureContext<Self::Settings, Self::Planner>) -> Option<Measures>;

    /// A warning if comparing `metric` with the baseline named `baseline` is unfair to the baseline. `baseline_mean`
    /// gives the baseline's mean of a metric, by the metric's name.
    fn caution(
        _metric: &Metric,
        _baseline: &str,
        _baseline_mean: &dyn Fn(&str) -> Option<f64>,
    ) -> Option<String> {
        None
    }

    /// The `baseline:` of an experiment that has none. `null` is [`KindInfo::default_baseline`] with its defaults.
    fn default_baseline_entry(_settings: &Self::Settings) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// The planners that come with exp.
    fn planners() -> Vec<PlannerEntry<Self::Planner>>;

    /// The user's own program, if the planner runs one. Such a planner must have a `directory` parameter, which is an
    /// absolute path by the time that this is called.
    fn program(_planner: &Self::Planner) -> Option<Program> {
        None
    }

    /// The placeholders in a planner's command. `None` if the planner has no such command.
    fn placeholders(_planner: &Self::Planner) -> Option<Placeholders> {
        None
    }

    /// Gives a user's program the absolute path that the names of [case files](Self::case_file) are relative to.
    fn set_experiment_folder(_planner: &mut Self::Planner, _folder: &Path) {}

    /// The extra metrics that a planner reports. Their columns follow those of the kind's metrics.
    fn own_metrics(_planner: &Self::Planner) -> Vec<Metric> {
        Vec::new()
    }

    /// Describes a feature of the experiment that the planner does not support, if there is one.
    fn unsupported(_planner: &Self::Planner, _settings: &Self::Settings, _has_costs: bool) -> Option<String> {
        None
    }

    fn read_maps(
        entry: Self::Entry,
        settings: &Self::Settings,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError>;

    /// Draws `count` random cases, and returns their rows of case columns as one flat list. A smaller `count` must
    /// give a prefix of the list that a larger `count` gives.
    fn draw_cases(map: &MapFile, settings: &Self::Settings, count: usize, rng: Rng) -> Result<Vec<f64>>;

    fn open(map: &MapFile, settings: Self::Settings) -> Result<Self>;

    /// Parses and checks one row of case columns.
    fn case(&self, row: &[f64]) -> Result<Self::Case>;

    /// The file that a case stands for, if the result folder does not hold the case itself.
    fn case_file(&self, _case: &Self::Case) -> Option<CaseFile<'_>> {
        None
    }

    /// Names the metric to trace, for a kind that traces the timed call and returns the trace from
    /// [`judge`](Self::judge).
    fn set_traced_metric(&mut self, _metric: Option<&Metric>) {}

    /// Announces the upcoming cases, for a user's program that solves them in batches. The runner may still run
    /// cases that it has not announced.
    fn set_upcoming_cases(&mut self, _cases: Vec<Self::Case>) {}

    /// Checks the cases that the user listed, and returns a warning if any of them look wrong.
    fn check_listed_cases(&self, _rows: &[&[f64]]) -> Option<String> {
        None
    }

    fn scratch(&self) -> Self::Scratch<'_>;

    /// The cache key of [`prepare`](Self::prepare)'s result, or `None` if the planner prepares nothing. Planners with
    /// the same key share one result.
    fn preparation(_planner: &Self::Planner) -> Option<String> {
        None
    }

    /// Precomputes a planner's data for this map. This is timed separately from the trials.
    fn prepare(&self, _planner: &Self::Planner) -> Result<Self::Prepared> {
        Ok(Self::Prepared::default())
    }

    /// The size of the precomputed data, in bytes.
    fn bytes(_prepared: &Self::Prepared) -> usize {
        0
    }

    /// Called on the worker's thread before each trial, and not timed as part of it. Returns whether the planner had
    /// to load the map. If it did, the time of this call counts as preparation.
    fn before_trial(&self, _planner: &Self::Planner, _call: Call) -> Result<bool> {
        Ok(false)
    }

    /// The part of a trial that is timed.
    fn solve(
        &self,
        planner: &Self::Planner,
        prepared: &Self::Prepared,
        case: &Self::Case,
        call: Call,
        scratch: &mut Self::Scratch<'_>,
    ) -> Result<Self::Answer>;

    /// Validates and measures an answer, without trusting what the planner says about it.
    fn judge(&self, planner: &Self::Planner, case: &Self::Case, answer: Self::Answer) -> Result<Outcome>;

    /// Measures a metric [over repeats](Measures::over_repeats). `details` are those of one variant's solved repeats
    /// of `case`, in order.
    fn measure_repeats(
        &self,
        _metric: &Metric,
        _case: &Self::Case,
        _details: &[String],
        _scratch: &mut Self::Scratch<'_>,
    ) -> Option<f64> {
        None
    }

    /// Solves a case again, outside the timed part of the trial, and records how the answer's `metric` improves. This
    /// is called only for a planner that is [`iterating`](PlannerEntry::iterating).
    fn trace(
        &self,
        _planner: &Self::Planner,
        _prepared: &Self::Prepared,
        _case: &Self::Case,
        _call: Call,
        _metric: &Metric,
        _scratch: &mut Self::Scratch<'_>,
    ) -> Result<Trace> {
        Ok(Trace::default())
    }

    /// Draws a case with the saved answers of `trials`.
    fn scene(&self, case: &Self::Case, trials: &[SavedTrial]) -> Scene;

    /// Runs a trial again as an animation, or returns `None` if there is nothing to animate. This must never run a
    /// user's program.
    fn replay(&self, _planner: &Self::Planner, _case: &Self::Case, _call: Call) -> Option<Replay> {
        None
    }
}

/// What a planner's command needs to have filled in.
pub struct Placeholders {
    pub has_instance: bool,
    pub has_seed: bool,
    /// The names under `params`.
    pub parameters: Vec<String>,
}

/// A user's file that is one case.
pub struct CaseFile<'a> {
    /// The path from the folder of the experiment file.
    pub name: &'a str,
    pub sha256: &'a str,
}

/// A saved trial to draw in a scene.
pub struct SavedTrial {
    pub role: Role,
    pub name: String,
    pub detail: String,
}

// The settings of a kind that has no top-level keys. A doc comment here would appear in the schema.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoSettings {}
