//! `kind: navmesh`: routes from a start to a goal across a navigation mesh.

mod cases;
mod planner;
mod replay;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, ensure};
use planner::Planner;

use super::routes::draw_routes;
use super::{
    Adapter, Call, Detail, KindInfo, MeasureContext, Measures, NoSettings, PlannerEntry, SavedTrial,
};
use crate::algorithms::geometry::{self, Point};
use crate::algorithms::navmesh::{Found, Inset, Navigator, Spot};
use crate::algorithms::random::Rng;
use crate::input::SettingError;
use crate::maps::grid::GridEntry;
use crate::maps::mesh::MeshMap;
use crate::maps::{LoadedMap, MapContext, MapFile};
use crate::model::metric::{Metric, Unit};
use crate::model::scene::{Replay, Scene};
use crate::model::trial::{CaseColumn, Outcome, Status};

const LINE_LENGTH: Metric = Metric::real("line_length").headline().in_unit(Unit::MapUnits);
const TURNS: Metric = Metric::count("turns").headline();
const TURN_DEGREES: Metric = Metric::real("turn_degrees").in_unit(Unit::Degrees);
const EXPANSIONS: Metric = Metric::count("expansions");

pub struct Navmesh {
    floor: MeshMap,
}

impl Navmesh {
    /// Validates a planner's path. A path with the wrong endpoints is an error, and a path that leaves the
    /// mesh or comes within `radius` of a wall gets the status `Collides`.
    fn check(&self, &[start, goal]: &[Spot; 2], path: &[Point], radius: f64) -> Result<Status> {
        let (&first, &last) = path.first().zip(path.last()).context("the path has no waypoints")?;
        ensure!(
            self.is_valid_endpoint(start, first, radius) && self.is_valid_endpoint(goal, last, radius),
            "the path does not lead from the start to the goal"
        );
        let end = self.floor.mesh.trace_route(start, path, radius);
        ensure!(
            end.as_ref().is_none_or(|end| self.floor.mesh.is_same_floor(end, goal)),
            "the path ends on a different floor from the goal"
        );
        Ok(if end.is_some() { Status::Ok } else { Status::Collides })
    }

    /// Whether a path may start or end at `point` when the case asks for `end`. The two must be equal, unless
    /// the agent does not fit at `end`.
    fn is_valid_endpoint(&self, end: Spot, point: Point, radius: f64) -> bool {
        let lacks_clearance =
            || !self.floor.mesh.has_clearance(&end.into(), end.at(), Inset::safe_clearance(radius));
        let moved = end.at().distance(point);
        moved < 1e-6 || (radius > 0.0 && moved <= Inset::max_displacement(radius) + 1e-6 && lacks_clearance())
    }
}

impl Adapter for Navmesh {
    const INFO: KindInfo = KindInfo {
        name: "navmesh",
        case_columns: &[
            CaseColumn::defining("start_x"),
            CaseColumn::defining("start_y"),
            CaseColumn::defining("goal_x"),
            CaseColumn::defining("goal_y"),
            CaseColumn::defining("start_z"),
            CaseColumn::defining("goal_z"),
        ],
        detail: Detail::Route,
        example_map: "my.obj",
        default_baseline: "navmesh",
        default_contenders: r#"{"sight": {"use": "navmesh", "smooth": "sight"},
                                "funnel": {"use": "navmesh", "smooth": "funnel"}}"#,
    };
    type Settings = NoSettings;
    type Entry = GridEntry;
    type Planner = Planner;
    /// The eroded mesh, if the planner has a radius.
    type Prepared = Option<Inset>;
    type Case = [Spot; 2];
    type Scratch<'a> = Navigator;
    type Answer = Found;

    fn measures(context: MeasureContext<Self::Settings, Self::Planner>) -> Option<Measures> {
        (!context.has_costs).then(|| {
            Measures::new(&[LINE_LENGTH, TURNS, TURN_DEGREES, EXPANSIONS], &LINE_LENGTH)
                .with_length(&LINE_LENGTH)
        })
    }

    fn planners() -> Vec<PlannerEntry<Planner>> {
        vec![PlannerEntry::new("navmesh", |planner| planner)]
    }

    fn read_maps(
        entry: GridEntry,
        _: &NoSettings,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        cases::read_maps(&entry, sources)
    }

    fn draw_cases(map: &MapFile, _: &NoSettings, count: usize, rng: Rng) -> Result<Vec<f64>> {
        cases::draw(map, count, rng)
    }

    fn open(map: &MapFile, _: NoSettings) -> Result<Self> {
        Ok(Self { floor: MeshMap::open(map)? })
    }

    fn case(&self, row: &[f64]) -> Result<[Spot; 2]> {
        Ok([self.floor.spot(&[row[0], row[1], row[4]])?, self.floor.spot(&[row[2], row[3], row[5]])?])
    }

    fn check_listed_cases(&self, rows: &[&[f64]]) -> Option<String> {
        let cases = rows.iter().filter_map(|row| self.case(row).ok());
        let unsolvable = cases.filter(|&[start, goal]| !self.floor.mesh.connects(start, goal)).count();
        (unsolvable > 0)
            .then(|| format!("of {} cases, {unsolvable} cannot be solved and will be `no_path`", rows.len()))
    }

    fn scratch(&self) -> Navigator {
        Navigator::default()
    }

    fn preparation(planner: &Planner) -> Option<String> {
        let radius = planner.radius.get();
        (radius > 0.0).then(|| format!("inset by {radius}"))
    }

    fn prepare(&self, planner: &Planner) -> Result<Option<Inset>> {
        Ok(planner.erode(&self.floor.mesh))
    }

    fn bytes(inset: &Option<Inset>) -> usize {
        inset.as_ref().map_or(0, Inset::bytes)
    }

    fn solve(
        &self,
        planner: &Planner,
        inset: &Option<Inset>,
        case: &[Spot; 2],
        _: Call,
        navigator: &mut Navigator,
    ) -> Result<Found> {
        Ok(planner.solve(&self.floor.mesh, inset.as_ref(), case, navigator))
    }

    fn judge(&self, planner: &Planner, case: &[Spot; 2], found: Found) -> Result<Outcome> {
        let expansions = found.expansions as f64;
        let Some(path) = found.path() else {
            return Ok(Outcome::new(Status::NoPath, String::new()).with(&EXPANSIONS, expansions));
        };

        let status = self.check(case, &path, planner.radius.get())?;
        let (turns, degrees) = geometry::turning(&path);
        Ok(Outcome::new(status, geometry::write_route(&path))
            .with(&LINE_LENGTH, geometry::length(&path))
            .with(&TURNS, turns as f64)
            .with(&TURN_DEGREES, degrees)
            .with(&EXPANSIONS, expansions))
    }

    fn scene(&self, [start, goal]: &[Spot; 2], trials: &[SavedTrial]) -> Scene {
        let mut scene = self.floor.scene();
        draw_routes(&mut scene, trials, start.at(), goal.at());
        scene
    }

    fn replay(&self, planner: &Planner, case: &[Spot; 2], _: Call) -> Option<Replay> {
        replay::search(&self.floor, planner, case)
    }
}
