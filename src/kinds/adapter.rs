//! What it takes to be a kind of experiment.

use anyhow::Result;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Measures, PlannerEntry};
use crate::algorithms::random::Rng;
use crate::input::Problem;
use crate::maps::{LoadedMap, MapFile, Sources};
use crate::model::metric::Metric;
use crate::model::scene::{Replay, Scene};
use crate::model::trace::Trace;
use crate::model::trial::{CaseColumn, Outcome, Role};
use crate::programs::Program;

pub struct KindInfo {
    pub name: &'static str,
    pub case_columns: &'static [CaseColumn],
    pub detail: Detail,
    /// An entry of `maps:`, for messages.
    pub example_map: &'static str,
    pub default_baseline: &'static str,
    /// The `contenders:` of an experiment that names none, as JSON.
    pub default_contenders: &'static str,
}

/// What a trial leaves in the last column of `paths.csv`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Waypoints, which can be compared between repeats.
    Route,
    /// Something that only the kind can read, under this heading.
    Other(&'static str),
}

impl Detail {
    pub fn column(self) -> &'static str {
        match self {
            Self::Route => "waypoints",
            Self::Other(column) => column,
        }
    }
}

/// The parts of an experiment that a kind's metrics may depend on.
#[expect(dead_code, reason = "no kind's metrics depend on its settings or its baseline yet")]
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
    /// The kind's own keys at the top of an experiment file.
    type Settings: Serialize + DeserializeOwned + JsonSchema;
    /// The kind's own keys in an entry of `maps:`. It must accept `file`.
    type Entry: DeserializeOwned + JsonSchema;
    type Planner: Send + Sync + 'static;
    /// What a planner works out once for a map. The runner keeps it for as long as the map is in use.
    type Prepared: Default + Send + Sync + 'static;
    type Case;
    /// One worker's memory, reused from trial to trial.
    type Scratch<'a>;
    /// What a planner hands back, before it has been checked.
    type Answer;

    /// What the kind measures in one experiment. `None` if the maps have costs and the kind cannot use them.
    fn measures(context: MeasureContext<Self::Settings, Self::Planner>) -> Option<Measures>;

    /// The planners that come with exp.
    fn planners() -> Vec<PlannerEntry<Self::Planner>>;

    /// The user's own program, if the planner runs one.
    fn program(_planner: &Self::Planner) -> Option<Program> {
        None
    }

    /// What a planner measures of itself. These columns follow the kind's.
    fn own_metrics(_planner: &Self::Planner) -> Vec<Metric> {
        Vec::new()
    }

    /// Names something about the experiment that the planner cannot work with, if there is anything.
    fn unsupported(_planner: &Self::Planner, _settings: &Self::Settings, _has_costs: bool) -> Option<String> {
        None
    }

    fn read_maps(
        entry: Self::Entry,
        settings: &Self::Settings,
        sources: &mut Sources,
    ) -> Result<Vec<LoadedMap>, Problem>;

    /// `count` rows of case columns, end to end. Fewer cases must be a prefix of more.
    fn draw_cases(map: &MapFile, settings: &Self::Settings, count: usize, rng: Rng) -> Result<Vec<f64>>;

    fn open(map: &MapFile, settings: Self::Settings) -> Result<Self>;

    fn case(&self, row: &[f64]) -> Result<Self::Case>;

    /// Tells it the cases to come, for a user's program that takes them in batches. Others may still be asked.
    fn expect(&mut self, _cases: Vec<Self::Case>) {}

    /// A warning about cases that the user listed, if they deserve one.
    fn review_cases(&self, _rows: &[&[f64]]) -> Option<String> {
        None
    }

    fn scratch(&self) -> Self::Scratch<'_>;

    /// Names what [`prepare`](Self::prepare) makes for a planner, if anything. Planners that give the same
    /// name share one preparation.
    fn preparation(_planner: &Self::Planner) -> Option<String> {
        None
    }

    /// One-off work, which is timed apart from the trials.
    fn prepare(&self, _planner: &Self::Planner) -> Result<Self::Prepared> {
        Ok(Self::Prepared::default())
    }

    /// The memory that a preparation holds.
    fn bytes(_prepared: &Self::Prepared) -> usize {
        0
    }

    /// Called on a worker's thread before each of its trials, off the clock. Says whether the planner had to take
    /// in the map, which counts as its preparation.
    fn get_ready(&self, _planner: &Self::Planner) -> Result<bool> {
        Ok(false)
    }

    /// The part of a trial that is timed.
    fn solve(
        &self,
        planner: &Self::Planner,
        prepared: &Self::Prepared,
        case: &Self::Case,
        seed: u64,
        scratch: &mut Self::Scratch<'_>,
    ) -> Result<Self::Answer>;

    /// Checks and measures an answer, taking nothing on trust.
    fn judge(&self, planner: &Self::Planner, case: &Self::Case, answer: Self::Answer) -> Result<Outcome>;

    /// Solves a case once more, off the clock, and notes how the answer improves. Only a planner that is
    /// [`iterating`](PlannerEntry::iterating) is asked.
    fn trace(
        &self,
        _planner: &Self::Planner,
        _case: &Self::Case,
        _seed: u64,
        _scratch: &mut Self::Scratch<'_>,
    ) -> Trace {
        Trace::default()
    }

    fn scene(&self, case: &Self::Case, trials: &[SavedTrial]) -> Scene;

    /// `None` when there is nothing to watch. This must never run a user's program.
    fn replay(&self, _planner: &Self::Planner, _case: &Self::Case, _seed: u64) -> Option<Replay> {
        None
    }
}

/// A saved trial that a scene is to show.
pub struct SavedTrial {
    pub role: Role,
    pub name: String,
    pub detail: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NoSettings {}
