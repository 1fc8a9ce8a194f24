//! `kind: navmesh`: routes from a start to a goal across a navigation mesh.

mod cases;
mod replay;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::routes::draw_routes;
use super::{Adapter, Detail, KindInfo, MeasureContext, Measures, NoSettings, PlannerEntry, SavedTrial};
use crate::algorithms::geometry::{self, Point};
use crate::algorithms::navmesh::{Found, Inset, Mesh, Navigator, Search, Smooth, Spot};
use crate::algorithms::params::Real;
use crate::algorithms::random::Rng;
use crate::input::Problem;
use crate::maps::grid::GridEntry;
use crate::maps::mesh::Floor;
use crate::maps::{LoadedMap, MapFile, Sources};
use crate::model::metric::{Metric, Unit};
use crate::model::scene::{Replay, Scene};
use crate::model::trial::{CaseColumn, Outcome, Status};

const LINE_LENGTH: Metric = Metric::real("line_length").headline().in_unit(Unit::MapUnits);
const TURNS: Metric = Metric::count("turns").headline();
const TURN_DEGREES: Metric = Metric::real("turn_degrees").in_unit(Unit::Degrees);
const EXPANSIONS: Metric = Metric::count("expansions");

/// How a route is searched for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Method {
    /// A*, which finds the shortest route from centre to centre.
    Astar,
    /// The same route, found with no heuristic.
    Dijkstra,
    /// Best-first search on the distance to the goal alone.
    Greedy,
    /// Theta*, which passes by the centres that line of sight makes needless.
    Theta,
    /// Polyanya, which finds the shortest route of all. No smoothing changes it.
    Polyanya,
}

/// A search, and a way of smoothing its route.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Planner {
    search: Method,
    smooth: Smooth,
    /// Keep this far from every wall. An end that is nearer is first moved clear, by at most twice this.
    radius: Real<0, 1_000_000>,
}

impl Default for Planner {
    fn default() -> Self {
        Self { search: Method::Astar, smooth: Smooth::None, radius: Real::of(0.0) }
    }
}

impl Planner {
    fn route(&self, navigator: &mut Navigator, mesh: &Mesh, start: Spot, goal: Spot) -> Found {
        let search = match self.search {
            Method::Astar => Search::Astar,
            Method::Dijkstra => Search::Dijkstra,
            Method::Greedy => Search::Greedy,
            Method::Theta => Search::Theta,
            Method::Polyanya => return navigator.shortest(mesh, start, goal),
        };
        navigator.route(mesh, start, goal, search, self.smooth)
    }
}

pub struct Navmesh {
    floor: Floor,
}

impl Navmesh {
    fn check(&self, &[start, goal]: &[Spot; 2], path: &[Point], radius: f64) -> Result<Status> {
        let (&first, &last) = path.first().zip(path.last()).context("the path has no waypoints")?;
        ensure!(
            self.may_end_at(start, first, radius) && self.may_end_at(goal, last, radius),
            "the path does not lead from the start to the goal"
        );
        let end = self.floor.mesh.end_of(start, path, radius);
        ensure!(
            end.as_ref().is_none_or(|end| self.floor.mesh.adjoins(end, goal)),
            "the path ends on another floor than the goal"
        );
        Ok(if end.is_some() { Status::Ok } else { Status::Collides })
    }

    /// Whether `point` may stand for the `end` of a case: it must be that end, unless there is no room there.
    fn may_end_at(&self, end: Spot, point: Point, radius: f64) -> bool {
        let is_cramped = || !self.floor.mesh.keeps_clear(&end.into(), end.at(), Inset::ample_room(radius));
        match end.at().distance(point) {
            ..1e-6 => true,
            moved => radius > 0.0 && moved <= Inset::most_moved(radius) + 1e-6 && is_cramped(),
        }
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
    /// For a planner with a radius.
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

    fn read_maps(entry: GridEntry, _: &NoSettings, sources: &mut Sources) -> Result<Vec<LoadedMap>, Problem> {
        cases::read_maps(&entry, sources)
    }

    fn draw_cases(map: &MapFile, _: &NoSettings, count: usize, rng: Rng) -> Result<Vec<f64>> {
        cases::draw(map, count, rng)
    }

    fn open(map: &MapFile, _: NoSettings) -> Result<Self> {
        Ok(Self { floor: Floor::open(map)? })
    }

    fn case(&self, row: &[f64]) -> Result<[Spot; 2]> {
        Ok([self.floor.spot(&[row[0], row[1], row[4]])?, self.floor.spot(&[row[2], row[3], row[5]])?])
    }

    fn review_cases(&self, rows: &[&[f64]]) -> Option<String> {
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
        let radius = planner.radius.get();
        Ok((radius > 0.0).then(|| Inset::new(&self.floor.mesh, radius)))
    }

    fn bytes(inset: &Option<Inset>) -> usize {
        inset.as_ref().map_or(0, Inset::bytes)
    }

    fn solve(
        &self,
        planner: &Planner,
        inset: &Option<Inset>,
        case: &[Spot; 2],
        _: u64,
        navigator: &mut Navigator,
    ) -> Result<Found> {
        let whole = &self.floor.mesh;
        // Finding the faces under the two ends is part of what a route costs, so it is done on the clock.
        let [start, goal] = case.map(|end| whole.locate(whole.position(end)).unwrap_or(end));
        let Some(inset) = inset.as_ref().filter(|_| whole.connects(start, goal)) else {
            return Ok(planner.route(navigator, whole, start, goal));
        };
        Ok(match (inset.fit(whole, start), inset.fit(whole, goal)) {
            (Some(start), Some(goal)) => planner.route(navigator, inset.mesh(), start, goal),
            _ => Found::default(),
        })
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

    fn replay(&self, planner: &Planner, case: &[Spot; 2], _: u64) -> Option<Replay> {
        replay::search(self, planner, case)
    }
}
