//! What it takes to be a planner on a grid.

use std::any::Any;
use std::borrow::Cow;

use anyhow::{Context, Result};

use crate::algorithms::evolve::{Evolved, Watcher};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::{Found, Searcher};
use crate::model::metric::Metric;
use crate::programs::Program;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub start: Cell,
    pub goal: Cell,
    pub seed: u64,
    /// What [`Planner::prepare`] made of this map.
    pub prepared: &'a Prepared,
}

/// What a planner has worked out about one map, which all workers share.
#[derive(Default)]
pub struct Prepared {
    value: Option<Box<dyn Any + Send + Sync>>,
    pub bytes: usize,
}

impl Prepared {
    pub const NOTHING: &Self = &Self { value: None, bytes: 0 };

    pub fn new(value: impl Any + Send + Sync, bytes: usize) -> Self {
        Self { value: Some(Box::new(value)), bytes }
    }

    pub fn get<T: Any>(&self) -> Result<&T> {
        self.value.as_ref().and_then(|value| value.downcast_ref()).context("the map was not prepared")
    }
}

/// A way in which an experiment may differ from eight moves between solid corners on even ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// A diagonal step may squeeze past a blocked cell.
    CornerCutting,
    /// There are no diagonal steps.
    FourWay,
    /// Some cells cost more to cross than others.
    Costs,
}

impl Rule {
    pub(super) fn as_written(self) -> &'static str {
        match self {
            Self::CornerCutting => "`corner_cutting: true`",
            Self::FourWay => "`moves: 4`",
            Self::Costs => "terrain costs",
        }
    }
}

/// A planner's answer, which exp goes on to check and measure. Make one with `into()`: from waypoints that lead
/// from start to goal, from `None` for no path, or from what one of exp's own planners gives.
#[derive(Default)]
pub struct Plan {
    pub(super) path: Option<Vec<Cell>>,
    pub(super) work: Work,
    /// By the name of a metric.
    pub(super) readings: Vec<(Cow<'static, str>, f64)>,
    /// The time that a self-timed planner says it took.
    pub(super) claimed_ns: Option<u64>,
    /// Each to follow the planner's name.
    pub(super) warnings: Vec<String>,
}

impl Plan {
    /// Adds a reading of `expansions`, `evaluations`, `repairs` or a metric that the planner declares.
    pub fn with(mut self, metric: &'static str, value: f64) -> Self {
        self.readings.push((metric.into(), value));
        self
    }
}

impl From<Option<Vec<Cell>>> for Plan {
    fn from(path: Option<Vec<Cell>>) -> Self {
        Self { path, ..Self::default() }
    }
}

impl From<Found> for Plan {
    fn from(found: Found) -> Self {
        let work = Work { expansions: Some(found.expansions), evaluations: Some(0), repairs: Some(0) };
        Self { work, ..found.path.into() }
    }
}

impl From<Evolved> for Plan {
    fn from(Evolved { path, evaluations, repairs, expansions }: Evolved) -> Self {
        let work =
            Work { expansions: Some(expansions), evaluations: Some(evaluations), repairs: Some(repairs) };
        Self { work, ..path.into() }
    }
}

/// What a planner counted; `None` where it does not say.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub expansions: Option<u64>,
    pub evaluations: Option<u64>,
    pub repairs: Option<u64>,
}

pub trait Planner: Send + Sync {
    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan>;

    /// An experiment with a rule that one of its planners does not support is refused.
    fn supports(&self, _rule: Rule) -> bool {
        true
    }

    /// Names what [`prepare`](Self::prepare) makes, if anything. Planners that give the same name share it.
    fn preparation(&self) -> Option<String> {
        None
    }

    /// One-off work on a map, timed apart from the trials. If it fails, so does each trial on that map. Only
    /// a [`program`](Self::program) is sure to be told the `cases` to come.
    fn prepare(&self, _grid: &Grid, _cases: &[(Cell, Cell)]) -> Result<Prepared> {
        Ok(Prepared::default())
    }

    /// What it measures of itself.
    fn metrics(&self) -> Vec<Metric> {
        Vec::new()
    }

    /// The user's own program, if this runs one.
    fn program(&self) -> Option<Program> {
        None
    }

    /// Called before each trial, off the clock. `serial` tells the grid from any other in this process. Says
    /// whether the planner had to take in the map.
    fn get_ready(&self, _grid: &Grid, _serial: u64) -> Result<bool> {
        Ok(false)
    }

    /// Plans again with every generation shown to `watch`. `None` for a planner that does not evolve.
    fn evolve(&self, _searcher: &mut Searcher, _task: Task, _watch: Watcher) -> Option<Evolved> {
        None
    }
}
