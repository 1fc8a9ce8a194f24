//! The planners that an experiment can name, and their parameters.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::planner::{Plan, Planner, Precomputed, Rule, Task};
use super::programs::{Command, Gppc};
use super::variety::Via;
use crate::algorithms::evolve::{Evolved, Hooks, ea, memetic};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::params::Real;
use crate::algorithms::search::{self, Found, Heuristic, Noise, Searcher, smooth};
use crate::input::SettingError;
use crate::kinds::PlannerEntry;

/// The values at which the parameters that were added to `ea` give its earlier behaviour.
pub const EA_FORMER_VALUES: &str =
    r#"{"selection": "tournament", "tournament_size": null, "crossover": "guided", "smooth": false}"#;

/// Under a time limit, an evolution goes on until its time is up, unless the user sets another limit.
pub const ENDLESS_EVOLUTION: &str = r#"{"generations": 1000000000, "patience": null}"#;

pub fn table() -> Vec<PlannerEntry<Box<dyn Planner>>> {
    vec![
        PlannerEntry::new("astar", boxed::<AStar>)
            .random_with("noise")
            .with_former_values(r#"{"noise": 0.0}"#),
        PlannerEntry::new("dijkstra", boxed::<Dijkstra>),
        PlannerEntry::new("greedy", boxed::<Greedy>),
        PlannerEntry::new("theta", boxed::<Theta>),
        PlannerEntry::new("jps", boxed::<Jps>),
        PlannerEntry::new("subgoals", boxed::<Subgoals>),
        PlannerEntry::new("via", boxed::<Via>).random(),
        PlannerEntry::checked("ea", boxed::<ea::Params>, |params, _| check_weights(params))
            .random()
            .iterating()
            .with_time_limit(ENDLESS_EVOLUTION)
            .with_former_values(EA_FORMER_VALUES),
        PlannerEntry::new("memetic", boxed::<memetic::Params>)
            .random()
            .iterating()
            .with_time_limit(ENDLESS_EVOLUTION)
            .with_former_values(r#"{"detour_rate": 0.0}"#),
        PlannerEntry::checked("command", boxed::<Command>, Command::validate)
            .random()
            .iterating()
            .with_time_limit("{}")
            .with_former_values(r#"{"self_timed": false, "metrics": {}, "files": null}"#),
        PlannerEntry::checked("gppc", boxed::<Gppc>, Gppc::validate).with_former_values(r#"{"files": null}"#),
    ]
}

pub fn boxed<P: Planner + 'static>(planner: P) -> Box<dyn Planner> {
    Box::new(planner)
}

/// Turns a search result into a plan, and smooths its path if asked to.
fn finish_search(searcher: &Searcher, mut found: Found, should_smooth: bool) -> Result<Plan> {
    if should_smooth && let Some(path) = &mut found.path {
        smooth(searcher.grid(), path);
    }
    Ok(found.into())
}

/// A*, which finds a shortest path.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct AStar {
    heuristic: Heuristic,
    /// Multiplies the heuristic. With a weight of 2, the path may be up to 2 times as long as the shortest path.
    weight: Real<0, 1000>,
    /// Smooth the path: remove each waypoint that can be skipped by a clear straight line.
    smooth: bool,
    /// Multiplies each cell's cost by a random factor from 1 to 1 + `noise`, so that each seed gives another route.
    noise: Real<0, 4>,
}

impl Default for AStar {
    fn default() -> Self {
        Self { heuristic: Heuristic::Octile, weight: Real::of(1.0), smooth: false, noise: Real::of(0.0) }
    }
}

impl Planner for AStar {
    fn is_any_angle(&self) -> bool {
        self.smooth
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        let noise = Noise::new(self.noise, task.call.seed);
        let found = searcher.noisy_astar(task.start, task.goal, self.heuristic, self.weight.get(), noise);
        finish_search(searcher, found, self.smooth)
    }
}

/// Dijkstra's algorithm: A* with no heuristic.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Dijkstra {
    /// Smooth the path: remove each waypoint that can be skipped by a clear straight line.
    smooth: bool,
}

impl Planner for Dijkstra {
    fn is_any_angle(&self) -> bool {
        self.smooth
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        let found = searcher.dijkstra(task.start, task.goal);
        finish_search(searcher, found, self.smooth)
    }
}

/// Best-first search on the heuristic alone.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Greedy {
    heuristic: Heuristic,
    /// Smooth the path: remove each waypoint that can be skipped by a clear straight line.
    smooth: bool,
}

impl Planner for Greedy {
    fn is_any_angle(&self) -> bool {
        self.smooth
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        let found = searcher.greedy(task.start, task.goal, self.heuristic);
        finish_search(searcher, found, self.smooth)
    }
}

/// Theta*, whose paths run at any angle.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Theta {
    /// Use Lazy Theta*, which makes fewer line-of-sight checks.
    lazy: bool,
    /// Smooth the path: remove each waypoint that can be skipped by a clear straight line.
    smooth: bool,
}

impl Planner for Theta {
    fn is_any_angle(&self) -> bool {
        true
    }

    fn supports(&self, rule: Rule) -> bool {
        rule != Rule::FourWay
    }

    fn plan(&self, searcher: &mut Searcher, Task { start, goal, .. }: Task) -> Result<Plan> {
        let found = if self.lazy { searcher.lazy_theta(start, goal) } else { searcher.theta(start, goal) };
        finish_search(searcher, found, self.smooth)
    }
}

/// Jump point search, which finds a shortest path.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Jps {
    /// Smooth the path: remove each waypoint that can be skipped by a clear straight line.
    smooth: bool,
}

impl Planner for Jps {
    fn is_any_angle(&self) -> bool {
        self.smooth
    }

    fn supports(&self, rule: Rule) -> bool {
        rule == Rule::CornerCutting
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        let found = searcher.jps(task.start, task.goal);
        finish_search(searcher, found, self.smooth)
    }
}

/// Subgoal graphs, which find a shortest path in a hierarchy of corners that is prepared once for each map.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Subgoals {
    /// Smooth the path: remove each waypoint that can be skipped by a clear straight line.
    smooth: bool,
}

impl Planner for Subgoals {
    fn is_any_angle(&self) -> bool {
        self.smooth
    }

    fn supports(&self, rule: Rule) -> bool {
        rule == Rule::CornerCutting
    }

    fn preparation(&self) -> Option<String> {
        Some("subgoals".into())
    }

    fn prepare(&self, grid: &Grid, _: &[(Cell, Cell)]) -> Result<Precomputed> {
        let subgoals = search::Subgoals::new(grid)?;
        let bytes = subgoals.bytes();
        Ok(Precomputed::new(subgoals, bytes))
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        let found = searcher.subgoals(task.prepared.get()?, task.start, task.goal);
        finish_search(searcher, found, self.smooth)
    }
}

pub fn check_weights(params: &ea::Params) -> Result<(), SettingError> {
    if params.mutation_weights.are_all_zero() {
        let advice = "the weights are all zero; raise one, or write `mutation_rate: 0` for no mutations";
        return Err(SettingError::conflict("mutation_weights", advice));
    }
    Ok(())
}

impl Planner for ea::Params {
    fn is_any_angle(&self) -> bool {
        true
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        Ok(evolve_unobserved(self, searcher, task))
    }

    fn evolve(&self, searcher: &mut Searcher, task: Task, hooks: Hooks<Cell>) -> Option<Evolved> {
        Some(ea::run(searcher, task.start, task.goal, self, task.call.seed, None, hooks))
    }
}

impl Planner for memetic::Params {
    fn is_any_angle(&self) -> bool {
        true
    }

    fn plan(&self, searcher: &mut Searcher, task: Task) -> Result<Plan> {
        Ok(evolve_unobserved(self, searcher, task))
    }

    fn evolve(&self, searcher: &mut Searcher, task: Task, hooks: Hooks<Cell>) -> Option<Evolved> {
        Some(memetic::run(searcher, task.start, task.goal, self, task.call.seed, hooks))
    }
}

/// The plan of an evolutionary planner.
pub fn evolve_unobserved(planner: &impl Planner, searcher: &mut Searcher, task: Task) -> Plan {
    planner.evolve(searcher, task, Hooks::within(task.call.budget())).unwrap_or_default().into()
}
