//! The trait that every grid planner implements, with its input and output types.

use std::any::Any;
use std::borrow::Cow;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::algorithms::evolve::{Evolved, Hooks};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::{Found, Searcher};
use crate::kinds::Call;
use crate::model::metric::Metric;
use crate::programs::Program;

pub const DEFAULT_STRETCH: f64 = 1.15;

/// The input of one trial.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub start: Cell,
    pub goal: Cell,
    pub call: Call,
    /// The experiment's `stretch`: how much longer than the shortest a good route may be.
    pub stretch: f64,
    /// The result of [`Planner::prepare`] for this map.
    pub prepared: &'a Precomputed,
    /// Whether this is the extra, untimed call in which the planner may report its best answers so far.
    pub trace: bool,
}

impl<'a> Task<'a> {
    pub fn new((start, goal): (Cell, Cell), call: Call, prepared: &'a Precomputed) -> Self {
        Self { start, goal, call, stretch: DEFAULT_STRETCH, prepared, trace: false }
    }
}

/// The data that a planner has precomputed for one map. All workers share it.
#[derive(Default)]
pub struct Precomputed {
    value: Option<Box<dyn Any + Send + Sync>>,
    pub bytes: usize,
}

impl Precomputed {
    pub const NONE: &Self = &Self { value: None, bytes: 0 };

    pub fn new(value: impl Any + Send + Sync, bytes: usize) -> Self {
        Self { value: Some(Box::new(value)), bytes }
    }

    pub fn get<T: Any>(&self) -> Result<&T> {
        self.value.as_ref().and_then(|value| value.downcast_ref()).context("the map was not prepared")
    }
}

/// A way in which an experiment may differ from the default: 8-way movement, no corner cutting and uniform costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// A diagonal step may pass the corner of a blocked cell.
    CornerCutting,
    /// There are no diagonal steps.
    FourWay,
    /// Some cells cost more to cross than others.
    Costs,
}

impl Rule {
    /// The rule as an error message names it.
    pub(super) fn description(self) -> &'static str {
        match self {
            Self::CornerCutting => "`corner_cutting: true`",
            Self::FourWay => "`moves: 4`",
            Self::Costs => "terrain costs",
        }
    }
}

/// A planner's answer, which exp then validates and measures. Create one with `into()`, from `Some` waypoints that
/// lead from the start to the goal, from `None` if there is no path, or from the result of a built-in planner.
#[derive(Default)]
pub struct Plan {
    pub(super) path: Option<Vec<Cell>>,
    pub(super) counters: Counters,
    /// The values that the planner reports, each with the name of its metric.
    pub(super) readings: Vec<(Cow<'static, str>, f64)>,
    /// The time that a self-timed planner says it took.
    pub(super) claimed_ns: Option<u64>,
    /// See [`Outcome::preparation_ns`](crate::model::trial::Outcome::preparation_ns).
    pub(super) preparation_ns: u64,
    /// How the path breaks a rule that applies only to this planner. Such a path counts as colliding.
    pub(super) violation: Option<String>,
    pub(super) trace: Vec<TracePoint>,
    /// Warnings for the user. Each is printed after the planner's name, so it starts with a verb.
    pub(super) warnings: Vec<String>,
}

impl Plan {
    /// Reports a value of `expansions`, `evaluations`, `repairs` or a metric that the planner declares.
    pub fn with(mut self, metric: &'static str, value: f64) -> Self {
        self.readings.push((metric.into(), value));
        self
    }

    /// Reports the planner's best answers so far, in order, for its convergence curve. They are used only if
    /// [`Case::trace`](crate::tool::Case::trace) is set.
    pub fn with_trace(mut self, points: impl IntoIterator<Item = TracePoint>) -> Self {
        self.trace.extend(points);
        self
    }
}

/// A planner's best answer after some of its work. exp validates and measures the path itself.
#[derive(Clone, Debug)]
pub struct TracePoint {
    pub(super) evaluations: u64,
    pub(super) time: Option<Duration>,
    pub(super) path: Option<Vec<Cell>>,
}

impl TracePoint {
    /// The best path after this many evaluations.
    pub fn new(evaluations: u64, path: Vec<Cell>) -> Self {
        Self { evaluations, time: None, path: Some(path) }
    }

    /// Adds the time that has passed since the planner was called.
    pub fn after(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }
}

impl From<Option<Vec<Cell>>> for Plan {
    fn from(path: Option<Vec<Cell>>) -> Self {
        Self { path, ..Self::default() }
    }
}

impl From<Found> for Plan {
    fn from(found: Found) -> Self {
        let counters =
            Counters { expansions: Some(found.expansions), evaluations: Some(0), repairs: Some(0) };
        Self { counters, ..found.path.into() }
    }
}

impl From<Evolved> for Plan {
    fn from(Evolved { path, evaluations, repairs, expansions }: Evolved) -> Self {
        let counters =
            Counters { expansions: Some(expansions), evaluations: Some(evaluations), repairs: Some(repairs) };
        Self { counters, ..path.into() }
    }
}

/// The operations that a planner counted. A count is `None` if the planner does not report it.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    pub expansions: Option<u64>,
    pub evaluations: Option<u64>,
    pub repairs: Option<u64>,
}

pub trait Planner: Send + Sync {
    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan>;

    /// Whether the planner works under a rule. An experiment is refused if a planner does not support its rules.
    fn supports(&self, _rule: Rule) -> bool {
        true
    }

    /// Whether the planner's paths have straight lines at any angle, and not only steps to neighbouring cells.
    fn is_any_angle(&self) -> bool {
        false
    }

    /// The cache key of [`prepare`](Self::prepare)'s result, or `None` if the planner prepares nothing. Planners with
    /// the same key share one result.
    fn preparation(&self) -> Option<String> {
        None
    }

    /// Precomputes data for a map. This is timed separately from the trials. If it fails, every trial on the map
    /// fails. `cases` lists the upcoming cases, but may be empty unless the planner is a [`program`](Self::program).
    fn prepare(&self, _grid: &Grid, _cases: &[(Cell, Cell)]) -> Result<Precomputed> {
        Ok(Precomputed::default())
    }

    /// The extra metrics that the planner reports.
    fn metrics(&self) -> Vec<Metric> {
        Vec::new()
    }

    /// The user's own program, if the planner runs one.
    fn program(&self) -> Option<Program> {
        None
    }

    /// Called before each trial, and not timed as part of it. `map_id` identifies the grid within this process.
    /// `cases` lists the upcoming cases, as for [`prepare`](Self::prepare). Returns whether the planner had to load the
    /// map.
    fn before_trial(&self, _grid: &Grid, _map_id: u64, _cases: &[(Cell, Cell)], _call: Call) -> Result<bool> {
        Ok(false)
    }

    /// Plans within the budget of `hooks`, and calls their observers. Returns `None` if the planner is not evolutionary.
    fn evolve(&self, _searcher: &mut Searcher, _task: Task, _hooks: Hooks<Cell>) -> Option<Evolved> {
        None
    }
}
