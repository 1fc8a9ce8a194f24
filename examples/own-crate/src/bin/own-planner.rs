//! A planner of your own: it returns a straight line if that is clear, and otherwise runs weighted A*.

use exp::search::{Heuristic, Searcher};
use exp::tool::{Case, OwnPlanner, Plan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Params {
    /// How much longer than the shortest path a path may be. For example, 0.2 allows 20%.
    haste: f64,
}

fn plan(params: &Params, searcher: &mut Searcher, case: Case) -> Plan {
    if searcher.grid().is_clear(case.start, case.goal) {
        return Plan::from(Some(vec![case.start, case.goal])).with("searches", 0.0);
    }
    let found = searcher.weighted_astar(case.start, case.goal, Heuristic::Octile, 1.0 + params.haste);
    Plan::from(found).with("searches", 1.0)
}

fn main() -> std::process::ExitCode {
    exp::tool::main_with([OwnPlanner::new("hasty", plan).minimising("searches")])
}
