//! Planners that a user writes in Rust, and registers in a program of their own.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::metrics::own_metric;
use super::planner::{Plan, Planner, Precomputed, Rule, Task};
use super::planners::{EA_FORMER_VALUES, ENDLESS_EVOLUTION, boxed, check_weights, evolve_unobserved};
use crate::algorithms::evolve::ea::{self, Operators};
use crate::algorithms::evolve::{Evolved, Hooks};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::Searcher;
use crate::kinds::PlannerEntry;
use crate::model::metric::{Better, Metric};
use crate::model::time_limit::TIME_LIMIT;

/// The input of one trial.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The cell where the path must start.
    pub start: Cell,
    /// The cell where the path must end.
    pub goal: Cell,
    /// The random seed. If the planner takes all its randomness from this seed, the experiment is repeatable.
    pub seed: u64,
    /// Whether this is the extra, untimed call that an experiment with `trace: true` makes after each trial. In it, the
    /// planner may report its best answers so far with [`Plan::with_trace`], to get a convergence curve.
    pub trace: bool,
    /// If the experiment sets `time_limit`, the planner should return its best path so far after this long.
    pub time_limit: Option<Duration>,
}

/// A planner of your own, for [`main_with`](crate::tool::main_with).
///
/// Its parameters `P` are a struct with named fields that derives serde's `Serialize` and `Deserialize` and
/// schemars' `JsonSchema`. With `#[serde(default, deny_unknown_fields)]`, an experiment may leave out any
/// parameter, and a misspelt parameter is refused.
pub struct OwnPlanner {
    declared: Declarations,
    entry: Box<dyn FnOnce(Capabilities) -> Entry>,
}

type Entry = PlannerEntry<Box<dyn Planner>>;

/// The rules and metrics that the user has declared, before they are checked.
#[derive(Default)]
struct Declarations {
    rules: Vec<Rule>,
    metrics: Vec<(&'static str, Better)>,
}

/// The rules that a planner supports and the metrics that it reports, after they have been checked.
#[derive(Clone)]
struct Capabilities {
    rules: Vec<Rule>,
    metrics: Vec<Metric>,
}

type Prepare<P> = Arc<dyn Fn(&P, &Grid) -> Precomputed + Send + Sync>;

impl OwnPlanner {
    /// Creates the planner that `use: NAME` selects. Only the call of `plan` is timed. The searcher gives access to
    /// the grid and to exp's built-in searches. If `plan` panics, only that trial fails.
    pub fn new<P>(name: &'static str, plan: fn(&P, &mut Searcher, Case) -> Plan) -> Self
    where
        P: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static,
    {
        Self::from_functions(name, None, move |params, searcher, task| {
            Ok(plan(params, searcher, task.into()))
        })
    }

    /// Like [`new`](Self::new), for a planner that precomputes data once for each map. `prepare` returns that data
    /// and its size in bytes. It is timed separately from the trials, and all workers share its result.
    pub fn preparing<P, T>(
        name: &'static str,
        prepare: fn(&P, &Grid) -> (T, usize),
        plan: fn(&P, &T, &mut Searcher, Case) -> Plan,
    ) -> Self
    where
        P: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static,
        T: Send + Sync + 'static,
    {
        let prepare = move |params: &P, grid: &Grid| {
            let (value, bytes) = prepare(params, grid);
            Precomputed::new(value, bytes)
        };
        Self::from_functions(name, Some(Arc::new(prepare)), move |params, searcher, task| {
            Ok(plan(params, task.prepared.get()?, searcher, task.into()))
        })
    }

    /// Creates the evolutionary planner with your own mutation or crossover. It has the same parameters, replay and
    /// convergence curves as `ea`, and supports every [`Rule`]. Each trial gets a new clone of `operators`.
    pub fn ea(name: &'static str, operators: impl Operators + Clone + Send + Sync + 'static) -> Self {
        let make = move |params| boxed(OwnEa { params, operators: operators.clone() });
        let entry = PlannerEntry::checked(name, make, |params, _| check_weights(params))
            .iterating()
            .with_time_limit(ENDLESS_EVOLUTION)
            .with_former_values(EA_FORMER_VALUES);
        Self { declared: Declarations::default(), entry: Box::new(|_| entry) }
    }

    /// Declares that the planner works under `rule`. Without this, an experiment with terrain costs or `moves: 4` is
    /// refused.
    pub fn supporting(mut self, rule: Rule) -> Self {
        self.declared.rules.push(rule);
        self
    }

    /// Declares a metric for which lower is better. Report its value with [`Plan::with`].
    pub fn minimising(mut self, metric: &'static str) -> Self {
        self.declared.metrics.push((metric, Better::Lower));
        self
    }

    /// Declares a metric for which higher is better. Report its value with [`Plan::with`].
    pub fn maximising(mut self, metric: &'static str) -> Self {
        self.declared.metrics.push((metric, Better::Higher));
        self
    }

    fn from_functions<P>(
        name: &'static str,
        prepare: Option<Prepare<P>>,
        plan: impl Fn(&P, &mut Searcher, Task) -> Result<Plan> + Copy + Send + Sync + 'static,
    ) -> Self
    where
        P: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static,
    {
        let entry = move |capabilities: Capabilities| {
            let make = move |params| {
                boxed(FunctionPlanner {
                    name,
                    params,
                    capabilities: capabilities.clone(),
                    prepare: prepare.clone(),
                    plan,
                })
            };
            let entry = PlannerEntry::new(name, make).iterating().users_own();
            // A parameter of the user's own keeps its meaning.
            let has_own_limit = schemars::schema_for!(P).as_value()["properties"].get(TIME_LIMIT).is_some();
            if has_own_limit { entry } else { entry.with_time_limit("{}") }
        };
        Self { declared: Declarations::default(), entry: Box::new(entry) }
    }

    pub(in crate::kinds) fn into_entry(self) -> Result<Entry> {
        let Declarations { rules, metrics } = self.declared;
        let metrics =
            metrics.into_iter().map(|(name, better)| own_metric(name, better).map_err(anyhow::Error::msg));
        Ok((self.entry)(Capabilities { rules, metrics: metrics.collect::<Result<_>>()? }).random())
    }
}

impl From<Task<'_>> for Case {
    fn from(Task { start, goal, call, trace, .. }: Task) -> Self {
        Self { start, goal, seed: call.seed, trace, time_limit: call.time_limit }
    }
}

/// A planner made from the user's `plan` function and optional `prepare` function.
struct FunctionPlanner<P, F> {
    name: &'static str,
    params: P,
    capabilities: Capabilities,
    prepare: Option<Prepare<P>>,
    plan: F,
}

impl<P, F> Planner for FunctionPlanner<P, F>
where
    P: Serialize + Send + Sync,
    F: Fn(&P, &mut Searcher, Task) -> Result<Plan> + Send + Sync,
{
    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        (self.plan)(&self.params, searcher, task)
    }

    /// Every planner supports corner cutting, because a path that cuts no corners is still legal under that rule.
    fn supports(&self, rule: Rule) -> bool {
        rule == Rule::CornerCutting || self.capabilities.rules.contains(&rule)
    }

    fn preparation(&self) -> Option<String> {
        self.prepare.as_ref().map(|_| format!("{} {}", self.name, serde_json::json!(self.params)))
    }

    fn prepare(&self, grid: &Grid, _: &[(Cell, Cell)]) -> Result<Precomputed> {
        Ok(self.prepare.as_ref().map(|prepare| prepare(&self.params, grid)).unwrap_or_default())
    }

    fn metrics(&self) -> Vec<Metric> {
        self.capabilities.metrics.clone()
    }
}

struct OwnEa<O> {
    params: ea::Params,
    operators: O,
}

impl<O: Operators + Clone + Send + Sync> Planner for OwnEa<O> {
    fn is_any_angle(&self) -> bool {
        true
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        Ok(evolve_unobserved(self, searcher, task))
    }

    fn evolve(&self, searcher: &mut Searcher, task: Task, hooks: Hooks<Cell>) -> Option<Evolved> {
        let operators = &mut self.operators.clone();
        Some(ea::run(searcher, task.start, task.goal, &self.params, task.call.seed, Some(operators), hooks))
    }
}
