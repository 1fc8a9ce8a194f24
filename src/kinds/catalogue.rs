//! Every kind that this process knows, each with its table of planners.

use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};

use super::duel::Duel;
use super::navmesh::Navmesh;
use super::pathfinding::{OwnPlanner, Pathfinding};
use super::program::AnyProgram;
use super::siege::Siege;
use super::towers::Towers;
use super::{Adapter, Kind, PlannerEntry, kind};
use crate::input;

type GridPlanner = PlannerEntry<<Pathfinding as Adapter>::Planner>;

static KINDS: OnceLock<Vec<Box<dyn Kind>>> = OnceLock::new();

/// Adds the user's planners to the built-in ones. This must be called before any kind is used.
pub fn register(own_planners: impl IntoIterator<Item = OwnPlanner>) -> Result<()> {
    let own_planners = own_planners.into_iter().map(OwnPlanner::into_entry).collect::<Result<_>>()?;
    let kinds = build_kinds(add_planners(Pathfinding::planners(), own_planners)?);
    KINDS.set(kinds).map_err(|_| anyhow!("planners can be registered only once, before exp starts"))
}

/// Every kind. The first is the default.
pub fn all() -> &'static [Box<dyn Kind>] {
    KINDS.get_or_init(|| build_kinds(Pathfinding::planners()))
}

pub fn named(name: &str) -> Result<&'static dyn Kind, String> {
    let names: Vec<_> = all().iter().map(|kind| kind.info().name).collect();
    let found = all().iter().find(|kind| kind.info().name.eq_ignore_ascii_case(name));
    found.map(Box::as_ref).ok_or_else(|| input::unknown("kind", name, &names))
}

fn build_kinds(planners: Vec<GridPlanner>) -> Vec<Box<dyn Kind>> {
    vec![
        kind::<Pathfinding>(planners),
        kind::<Navmesh>(Navmesh::planners()),
        kind::<Siege>(Siege::planners()),
        kind::<Towers>(Towers::planners()),
        kind::<Duel>(Duel::planners()),
        kind::<AnyProgram>(AnyProgram::planners()),
    ]
}

/// Appends `more` to `table`, and refuses a name that is invalid or already used.
fn add_planners(mut table: Vec<GridPlanner>, more: Vec<GridPlanner>) -> Result<Vec<GridPlanner>> {
    for entry in more {
        let name = entry.info.name;
        input::check_name(name).map_err(anyhow::Error::msg)?;
        let is_new = table.iter().all(|known| known.info.name != name);
        ensure!(is_new, "there is a planner named `{name}` already; register yours under another name");
        table.push(entry);
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::algorithms::grid::{Cell, Grid};
    use crate::algorithms::search::Searcher;
    use crate::input::Settings;
    use crate::kinds::{Case, Plan, Rule, TracePoint};
    use crate::maps::MapFile;

    #[test]
    fn an_own_planner_is_given_what_it_prepared_and_only_the_rules_that_it_declares() {
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        struct Params {}
        let prepare = |_: &Params, grid: &Grid| (grid.map().width(), 2);
        let plan = |_: &Params, &width: &u16, _: &mut Searcher, case: Case| {
            Plan::from(Some(vec![case.start, case.goal])).with("width", width.into())
        };
        let own = OwnPlanner::preparing("mine", prepare, plan).supporting(Rule::Costs).maximising("width");
        let kind = kind::<Pathfinding>(vec![own.into_entry().unwrap()]);

        let variant = json!({
            "name": "mine", "label": "mine", "role": "contender", "planner": "mine", "repeats": 1, "swept": [], "params": {}
        });
        let planner = kind.build(&serde_json::from_value(variant).unwrap()).unwrap();
        let moves = |count: u8| Settings::from_iter([("moves".into(), count.into())]);
        assert!(
            kind.check_supported(&planner, &moves(8), true).is_ok()
                && kind.check_supported(&planner, &moves(4), false).is_err()
        );

        let map = MapFile::new("map", "type octile\nheight 1\nwidth 3\nmap\n...".into());
        let dyn_map = kind.open(&map, &moves(8)).unwrap();
        let prepared = dyn_map.prepare(&planner).unwrap();
        let mut solver = dyn_map.solver();
        solver.set_up(&planner, &prepared, &[0.0, 0.0, 2.0, 0.0], 0).unwrap();
        solver.solve();
        assert_eq!((solver.judge().unwrap().reading(&planner.metrics[0]), prepared.bytes), (Some(3.0), 2));
    }

    #[test]
    fn an_own_planners_trace_comes_from_an_extra_call_and_is_measured_by_exp() {
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        struct Params {}
        let plan = |_: &Params, &bend: &Cell, _: &mut Searcher, case: Case| {
            let detour = TracePoint::new(3, vec![case.start, bend, case.start, case.goal]);
            let trace = case.trace.then(|| detour.after(std::time::Duration::from_nanos(7)));
            Plan::from(Some(vec![case.start, case.goal])).with("evaluations", 10.0).with_trace(trace)
        };
        let own = OwnPlanner::preparing("mine", |_: &Params, _| (Cell::new(1, 0), 0), plan);
        let kind = kind::<Pathfinding>(vec![own.into_entry().unwrap()]);
        let variant = json!({
            "name": "mine", "label": "mine", "role": "contender", "planner": "mine", "repeats": 1, "swept": [], "params": {}
        });
        let planner = kind.build(&serde_json::from_value(variant).unwrap()).unwrap();

        let map = MapFile::new("map", "type octile\nheight 1\nwidth 3\nmap\n...".into());
        let mut dyn_map = kind.open(&map, &Settings::new()).unwrap();
        dyn_map.set_traced_metric(Some(crate::model::metric::Metric::real("grid_length")));
        let prepared = dyn_map.prepare(&planner).unwrap();
        let mut solver = dyn_map.solver();
        solver.set_up(&planner, &prepared, &[0.0, 0.0, 2.0, 0.0], 0).unwrap();
        solver.solve();
        let trace = solver.judge().unwrap().trace.to_string();
        assert!(trace.starts_with("3:4@7 10:2@"), "{trace}");
    }

    #[test]
    fn a_planner_joins_the_table_at_run_time_but_cannot_take_a_name_that_is_there() {
        let renamed = |name| {
            let mut entry = Pathfinding::planners().remove(0);
            entry.info.name = name;
            add_planners(Pathfinding::planners(), vec![entry])
        };
        let kinds = build_kinds(renamed("mine").unwrap());
        let params = kinds[0].resolve_params("mine", Default::default(), "".as_ref()).unwrap();
        assert_eq!(params["heuristic"], "octile");
        assert!(renamed("jps").err().unwrap().to_string().contains("`jps` already"));
    }
}
