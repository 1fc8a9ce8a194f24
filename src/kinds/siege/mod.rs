//! `kind: siege`: waves of agents, driven by the AI engine, storm a base that a scripted defender guards.

mod picture;
#[cfg(test)]
mod tests;
mod tracks;

use anyhow::{Context, Result, ensure};

use super::{Adapter, Detail, KindInfo, MeasureContext, Measures, NoSettings, PlannerEntry, SavedTrial};
use crate::algorithms::navmesh::Sampler;
use crate::algorithms::random::Rng;
use crate::algorithms::siege::Tactics;
use crate::algorithms::siege::battle::{Battle, Fate, Layout, Report, Rules, Soldier};
use crate::input::{Problem, Under};
use crate::maps::grid::GridEntry;
use crate::maps::mesh::Floor;
use crate::maps::{self, LoadedMap, MapFile, Sources};
use crate::model::metric::Metric;
use crate::model::scene::{Replay, Scene};
use crate::model::trial::{CaseColumn, Outcome, Status};

const BASE_REACHED: Metric = Metric::count("base_reached").higher_is_better().headline();
const TICKS: Metric = Metric::count("ticks");
const DAMAGE_DEALT: Metric = Metric::count("damage_dealt").higher_is_better().headline();
const AGENTS_LOST: Metric = Metric::count("agents_lost").headline();

/// The x, y and height of each place, in the order of [`Layout::spots`].
macro_rules! place_columns {
    ($($place:literal),*) => {
        &[$(
            CaseColumn::defining(concat!($place, "_x")),
            CaseColumn::defining(concat!($place, "_y")),
            CaseColumn::defining(concat!($place, "_z")),
        )*]
    };
}

pub struct Siege {
    floor: Floor,
    rules: Rules,
}

impl Siege {
    fn battle(&self, layout: &Layout, seed: u64) -> Battle<'_> {
        Battle::new(&self.floor.mesh, &self.rules, *layout, seed)
    }

    /// Walks an agent's track again. False if it goes through a wall.
    fn check_track(&self, layout: &Layout, number: usize, soldier: &Soldier) -> Result<bool> {
        let mesh = &self.floor.mesh;
        let spawn = layout.spawns[number % layout.spawns.len()];
        let longest = self.rules.agent.speed.get() + 1e-6;
        let is_walked = soldier.track.array_windows().all(|[from, to]| from.distance(*to) <= longest);
        ensure!(soldier.track.first() == Some(&spawn.at()) && is_walked, "agent {number} jumped");
        let Some(end) = mesh.end_of(spawn, &crate::algorithms::geometry::corners(&soldier.track), 0.0) else {
            return Ok(false);
        };

        let is_at_base = || {
            end.at.distance(layout.base.at()) <= self.rules.base_radius.get()
                && mesh.adjoins(&end, layout.base)
        };
        ensure!(soldier.fate != Fate::Reached || is_at_base(), "agent {number} did not reach the base");
        Ok(true)
    }
}

fn check_ranges(tactics: &Tactics) -> Result<(), Problem> {
    let in_order = |lesser: (&str, f64), greater: (&str, f64), outcome: &str| {
        let (key, value) = lesser;
        let (other, limit) = greater;
        let advice =
            format!("{value} is more than `{other}`, which is {limit}, so {outcome}; change one of them");
        if value > limit { Err(Problem::at(key, advice)) } else { Ok(()) }
    };

    let Tactics { detect_range, min_range, max_range, give_up_range } = *tactics;
    in_order(("min_range", min_range.get()), ("max_range", max_range.get()), "agents would never shoot")?;
    let outcome = "agents would give up each attack as they began it";
    in_order(("detect_range", detect_range.get()), ("give_up_range", give_up_range.get()), outcome)
}

impl Adapter for Siege {
    const INFO: KindInfo = KindInfo {
        name: "siege",
        case_columns: place_columns!("base", "spawn1", "spawn2", "spawn3", "patrol1", "patrol2", "patrol3"),
        detail: Detail::Other("tracks"),
        example_map: "my.map",
        default_baseline: "runner",
        default_contenders: r#"{"fsm": {}}"#,
    };
    type Settings = Rules;
    type Entry = GridEntry;
    /// `None` for agents that never attack.
    type Planner = Option<Tactics>;
    type Prepared = ();
    type Case = Layout;
    type Scratch<'a> = ();
    type Answer = Report;

    fn measures(context: MeasureContext<Self::Settings, Self::Planner>) -> Option<Measures> {
        (!context.has_costs)
            .then(|| Measures::new(&[BASE_REACHED, TICKS, DAMAGE_DEALT, AGENTS_LOST], &BASE_REACHED))
    }

    fn planners() -> Vec<PlannerEntry<Option<Tactics>>> {
        // Both are random through the defender's aim.
        vec![
            PlannerEntry::new("runner", |_: NoSettings| None).random(),
            PlannerEntry::checked("fsm", Some, |tactics, _| check_ranges(tactics)).random(),
        ]
    }

    fn read_maps(entry: GridEntry, _: &Rules, sources: &mut Sources) -> Result<Vec<LoadedMap>, Problem> {
        if entry.wants_scenario() || entry.pairs().under("pairs")?.is_some() {
            let key = if entry.wants_scenario() { "scenario" } else { "pairs" };
            let advice = "a siege's case is a base, spawn points and a patrol; list cases with `case_file`";
            return Err(Problem::at(key, advice));
        }
        maps::mesh::read(&entry, sources, |loaded, _| Ok(loaded))
    }

    fn draw_cases(map: &MapFile, _: &Rules, count: usize, mut rng: Rng) -> Result<Vec<f64>> {
        let mesh = Floor::open(map)?.mesh;
        let sampler = Sampler::new(&mesh);
        let mut rows = Vec::new();
        for _ in 0..count {
            let layout = Layout::random(&sampler, &mut rng).context("it has no floor to draw a case on")?;
            rows.extend(layout.spots().flat_map(|spot| maps::mesh::columns(&mesh, spot)));
        }
        Ok(rows)
    }

    fn open(map: &MapFile, rules: Rules) -> Result<Self> {
        Ok(Self { floor: Floor::open(map)?, rules })
    }

    fn case(&self, row: &[f64]) -> Result<Layout> {
        let spot = |place: usize| self.floor.spot(&row[3 * place..]);
        let spawns = [spot(1)?, spot(2)?, spot(3)?];
        let patrol = [spot(4)?, spot(5)?, spot(6)?];
        let layout = Layout { base: spot(0)?, spawns, patrol };
        ensure!(
            layout.spots().all(|spot| self.floor.mesh.connects(spot, layout.base)),
            "a spawn point or a post of the patrol is cut off from the base; move it"
        );
        Ok(layout)
    }

    fn scratch(&self) {}

    fn solve(
        &self,
        tactics: &Option<Tactics>,
        (): &(),
        layout: &Layout,
        seed: u64,
        (): &mut (),
    ) -> Result<Report> {
        Ok(self.battle(layout, seed).play(*tactics, |_, _| {}))
    }

    fn judge(&self, _: &Option<Tactics>, layout: &Layout, report: Report) -> Result<Outcome> {
        let mut status = Status::Ok;
        for (number, soldier) in report.soldiers.iter().enumerate() {
            if !self.check_track(layout, number, soldier)? {
                status = Status::Collides;
            }
        }

        let count = |fate| report.soldiers.iter().filter(|soldier| soldier.fate == fate).count();
        Ok(Outcome::new(status, tracks::write(&report.soldiers))
            .with(&BASE_REACHED, count(Fate::Reached) as f64)
            .with(&TICKS, report.ticks as f64)
            .with(&DAMAGE_DEALT, report.damage_dealt as f64)
            .with(&AGENTS_LOST, count(Fate::Lost) as f64))
    }

    fn scene(&self, layout: &Layout, trials: &[SavedTrial]) -> Scene {
        picture::of_tracks(self, layout, trials)
    }

    fn replay(&self, tactics: &Option<Tactics>, layout: &Layout, seed: u64) -> Option<Replay> {
        Some(picture::replay(self, *tactics, layout, seed))
    }
}
