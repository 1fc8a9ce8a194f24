//! `kind: pathfinding`: planners find a path from a start to a goal on a grid map.

mod collision;
mod judge;
mod metrics;
mod own;
mod planner;
mod planners;
mod programs;
mod replay;
mod rules;
mod trace;
mod variety;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
pub use own::{Case, OwnPlanner};
pub use planner::{Plan, Rule, TracePoint};
use planner::{Planner, Precomputed, Task};
use rules::Rules;
use serde_json::{Value, json};

use super::routes::draw_routes;
use super::{Adapter, Call, Detail, KindInfo, MeasureContext, Measures, PlannerEntry, SavedTrial};
use crate::algorithms::geometry::read_route;
use crate::algorithms::grid::{Cell, Grid, Map, grid_length};
use crate::algorithms::random::Rng;
use crate::algorithms::search::Searcher;
use crate::input::SettingError;
use crate::maps::grid::GridEntry;
use crate::maps::{self, LoadedMap, MapContext, MapFile};
use crate::model::metric::Metric;
use crate::model::scene::{Replay, Scene};
use crate::model::trace::Trace;
use crate::model::trial::{CaseColumn, Outcome};

pub struct Pathfinding {
    grid: Grid,
    stretch: f64,
    /// Unique among the maps that this process opens.
    map_id: u64,
    /// The cases that will be run, if the runner has announced them.
    cases: Vec<(Cell, Cell)>,
    /// A copy of the map that all scenes share.
    background: OnceLock<Arc<Map>>,
}

impl Pathfinding {
    fn background(&self) -> Scene {
        Scene::of_cells(self.background.get_or_init(|| Arc::new(self.grid.map().clone())).clone())
    }

    /// Says where a saved path collides. `None` if it does not.
    fn collision_of(&self, trial: &SavedTrial) -> Option<String> {
        let cells =
            read_route(&trial.detail).into_iter().map(|point| Cell::new(point.x as u16, point.y as u16));
        let path: Vec<_> = cells.take_while(|&cell| self.grid.map().contains(cell)).collect();
        Some(format!("{}: {}", trial.name, collision::explain(&self.grid, &path)?))
    }
}

impl Adapter for Pathfinding {
    const INFO: KindInfo = KindInfo {
        name: "pathfinding",
        case_columns: &[
            CaseColumn::defining("start_x"),
            CaseColumn::defining("start_y"),
            CaseColumn::defining("goal_x"),
            CaseColumn::defining("goal_y"),
            CaseColumn::informing("reference_length"),
        ],
        detail: Detail::Route,
        example_map: "my.map",
        default_baseline: "astar",
        default_contenders: r#"{"ea": {}}"#,
    };
    type Settings = Rules;
    type Entry = GridEntry;
    type Planner = Box<dyn Planner>;
    type Prepared = Precomputed;
    type Case = (Cell, Cell);
    type Scratch<'a> = Searcher<'a>;
    type Answer = Plan;

    fn planners() -> Vec<PlannerEntry<Self::Planner>> {
        planners::table()
    }

    fn measures(context: MeasureContext<Self::Settings, Self::Planner>) -> Option<Measures> {
        if context.settings.fitness.is_some() {
            return Some(metrics::fitness_measures());
        }
        // The baseline is not given for a folder of an early format. Those always compared straight lines.
        let is_any_angle = context.baseline.is_none_or(|baseline| baseline.is_any_angle());
        Some(metrics::measures(context.has_costs, is_any_angle))
    }

    fn default_baseline_entry(rules: &Rules) -> Value {
        // Otherwise any planner could win by smoothing alone.
        if rules.fitness.is_some() { json!({"smooth": true}) } else { Value::Null }
    }

    fn caution(
        metric: &Metric,
        baseline: &str,
        baseline_mean: &dyn Fn(&str) -> Option<f64>,
    ) -> Option<String> {
        metrics::caution(metric, baseline, baseline_mean)
    }

    fn program(planner: &Self::Planner) -> Option<crate::programs::Program> {
        planner.program()
    }

    fn own_metrics(planner: &Self::Planner) -> Vec<Metric> {
        planner.metrics()
    }

    fn unsupported(planner: &Self::Planner, rules: &Rules, has_costs: bool) -> Option<String> {
        rules.unsupported_by(planner.as_ref(), has_costs).map(String::from)
    }

    fn read_maps(
        entry: GridEntry,
        rules: &Rules,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        let mut loaded_maps = entry.read(sources)?;
        if rules.has_margin() {
            for loaded in &loaded_maps {
                let Some(map) = loaded.file().and_then(|file| file.text.parse::<Map>().ok()) else {
                    continue;
                };
                if map.has_costs() {
                    rules.grid(map).map_err(|error| format!("on {}, {error}", loaded.name))?;
                }
            }
        }
        if rules.active(false).next().is_some() {
            // Published reference lengths assume 8-way movement without corner cutting.
            for listed in loaded_maps.iter_mut().filter_map(|loaded| loaded.listed.as_mut()) {
                maps::grid::clear_reference_lengths(listed);
            }
        }
        Ok(loaded_maps)
    }

    fn draw_cases(map: &MapFile, rules: &Rules, count: usize, rng: Rng) -> Result<Vec<f64>> {
        maps::grid::draw_cases(&map.text.parse()?, rules.corners(), count, rng)
    }

    fn open(map: &MapFile, rules: Rules) -> Result<Self> {
        static NEXT_MAP_ID: AtomicU64 = AtomicU64::new(0);
        let map_id = NEXT_MAP_ID.fetch_add(1, Ordering::Relaxed);
        Ok(Self {
            grid: rules.grid(map.text.parse()?)?,
            stretch: rules.stretch(),
            map_id,
            cases: Vec::new(),
            background: OnceLock::new(),
        })
    }

    fn case(&self, row: &[f64]) -> Result<(Cell, Cell)> {
        maps::grid::ends(self.grid.map(), row)
    }

    fn set_upcoming_cases(&mut self, cases: Vec<(Cell, Cell)>) {
        self.cases = cases;
    }

    fn check_listed_cases(&self, rows: &[&[f64]]) -> Option<String> {
        let mut searcher = None;
        let mut unsolvable = 0;
        let mut mismatches = 0;
        for row in rows {
            let (start, goal) = self.case(row).ok()?;
            if !self.grid.connects(start, goal) {
                unsolvable += 1;
            } else if let Some(reference) = maps::grid::reference_length(row) {
                let shortest = searcher.get_or_insert_with(|| self.scratch()).jps(start, goal).path?;
                mismatches += usize::from((grid_length(&shortest) - reference).abs() > 0.01);
            }
        }
        (unsolvable + mismatches > 0).then(|| {
            format!(
                "of {} cases, {unsolvable} cannot be solved and will be `no_path`, and {mismatches} have a reference \
                 length that does not fit the map",
                rows.len()
            )
        })
    }

    fn scratch(&self) -> Searcher<'_> {
        Searcher::new(&self.grid)
    }

    fn preparation(planner: &Self::Planner) -> Option<String> {
        planner.preparation()
    }

    fn prepare(&self, planner: &Self::Planner) -> Result<Precomputed> {
        planner.prepare(&self.grid, &self.cases)
    }

    fn bytes(prepared: &Precomputed) -> usize {
        prepared.bytes
    }

    fn before_trial(&self, planner: &Self::Planner, call: Call) -> Result<bool> {
        planner.before_trial(&self.grid, self.map_id, &self.cases, call)
    }

    fn solve(
        &self,
        planner: &Self::Planner,
        prepared: &Precomputed,
        &ends: &(Cell, Cell),
        call: Call,
        searcher: &mut Searcher,
    ) -> Result<Plan> {
        planner.plan(searcher, Task { stretch: self.stretch, ..Task::new(ends, call, prepared) })
    }

    fn judge(&self, planner: &Self::Planner, &ends: &(Cell, Cell), plan: Plan) -> Result<Outcome> {
        judge::judge(&self.grid, planner.as_ref(), ends, plan)
    }

    fn measure_repeats(
        &self,
        _: &Metric,
        &ends: &(Cell, Cell),
        details: &[String],
        searcher: &mut Searcher,
    ) -> Option<f64> {
        variety::good_routes(searcher, ends, details, self.stretch).map(|count| count as f64)
    }

    fn trace(
        &self,
        planner: &Self::Planner,
        prepared: &Precomputed,
        &ends: &(Cell, Cell),
        call: Call,
        metric: &Metric,
        searcher: &mut Searcher,
    ) -> Result<Trace> {
        trace::record(&self.grid, planner.as_ref(), Task::new(ends, call, prepared), metric, searcher)
    }

    fn scene(&self, &(start, goal): &(Cell, Cell), trials: &[SavedTrial]) -> Scene {
        let mut scene = self.background();
        draw_routes(&mut scene, trials, start.into(), goal.into());
        scene.caption = trials.iter().rev().find_map(|trial| self.collision_of(trial)).unwrap_or_default();
        scene
    }

    fn replay(&self, planner: &Self::Planner, &ends: &(Cell, Cell), call: Call) -> Option<Replay> {
        replay::evolution(
            &self.grid,
            || self.background(),
            planner.as_ref(),
            Task::new(ends, call, Precomputed::NONE),
        )
    }
}
