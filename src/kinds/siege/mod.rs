//! `kind: siege`: waves of agents, driven by the AI engine, attack a base that a scripted defender guards.

mod scenes;
#[cfg(test)]
mod tests;
mod tracks;

use anyhow::{Context, Result, ensure};

use super::{
    Adapter, Call, Detail, KindInfo, MeasureContext, Measures, NoSettings, PlannerEntry, SavedTrial,
};
use crate::algorithms::navmesh::Sampler;
use crate::algorithms::random::Rng;
use crate::algorithms::siege::Tactics;
use crate::algorithms::siege::battle::{AgentStatus, Attacker, Battle, BattleResult, Layout, Rules};
use crate::input::{SettingError, WithKey};
use crate::maps::grid::GridEntry;
use crate::maps::mesh::MeshMap;
use crate::maps::{self, LoadedMap, MapContext, MapFile};
use crate::model::metric::Metric;
use crate::model::scene::{Replay, Scene};
use crate::model::trial::{CaseColumn, Outcome, Status};

const BASE_REACHED: Metric = Metric::count("base_reached").higher_is_better().headline();
const TICKS: Metric = Metric::count("ticks");
const DAMAGE_DEALT: Metric = Metric::count("damage_dealt").higher_is_better().headline();
const AGENTS_LOST: Metric = Metric::count("agents_lost").headline();

/// The x, y and height columns of each named point, in the order of [`Layout::spots`].
macro_rules! point_columns {
    ($($point:literal),*) => {
        &[$(
            CaseColumn::defining(concat!($point, "_x")),
            CaseColumn::defining(concat!($point, "_y")),
            CaseColumn::defining(concat!($point, "_z")),
        )*]
    };
}

pub struct Siege {
    floor: MeshMap,
    rules: Rules,
}

impl Siege {
    fn battle(&self, layout: &Layout, seed: u64) -> Battle<'_> {
        Battle::new(&self.floor.mesh, &self.rules, *layout, seed)
    }

    /// Validates an agent's track. Returns false if it passes through a wall. A step that is too long, or a
    /// false claim to have reached the base, is an error.
    fn check_track(&self, layout: &Layout, index: usize, attacker: &Attacker) -> Result<bool> {
        let mesh = &self.floor.mesh;
        let spawn = layout.spawns[index % layout.spawns.len()];
        let max_step = self.rules.agent.speed.get() + 1e-6;
        let keeps_speed_limit =
            attacker.track.array_windows().all(|[from, to]| from.distance(*to) <= max_step);
        ensure!(
            attacker.track.first() == Some(&spawn.at()) && keeps_speed_limit,
            "agent {index} moved farther in one tick than its speed allows"
        );
        let Some(end) = mesh.trace_route(spawn, &crate::algorithms::geometry::corners(&attacker.track), 0.0)
        else {
            return Ok(false);
        };

        let is_at_base = || {
            end.at.distance(layout.base.at()) <= self.rules.base_radius.get()
                && mesh.is_same_floor(&end, layout.base)
        };
        ensure!(
            attacker.status != AgentStatus::Reached || is_at_base(),
            "agent {index} did not reach the base"
        );
        Ok(true)
    }
}

fn check_ranges(tactics: &Tactics) -> Result<(), SettingError> {
    let in_order = |lesser: (&str, f64), greater: (&str, f64), outcome: &str| {
        let (key, value) = lesser;
        let (other, limit) = greater;
        let advice =
            format!("{value} is more than `{other}`, which is {limit}, so {outcome}; change one of them");
        if value > limit { Err(SettingError::conflict(key, advice)) } else { Ok(()) }
    };

    let Tactics { detect_range, min_range, max_range, give_up_range } = *tactics;
    in_order(("min_range", min_range.get()), ("max_range", max_range.get()), "agents would never shoot")?;
    let outcome = "agents would give up each attack as soon as it starts";
    in_order(("detect_range", detect_range.get()), ("give_up_range", give_up_range.get()), outcome)
}

impl Adapter for Siege {
    const INFO: KindInfo = KindInfo {
        name: "siege",
        case_columns: point_columns!("base", "spawn1", "spawn2", "spawn3", "patrol1", "patrol2", "patrol3"),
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
    type Answer = BattleResult;

    fn measures(context: MeasureContext<Self::Settings, Self::Planner>) -> Option<Measures> {
        (!context.has_costs)
            .then(|| Measures::new(&[BASE_REACHED, TICKS, DAMAGE_DEALT, AGENTS_LOST], &BASE_REACHED))
    }

    fn planners() -> Vec<PlannerEntry<Option<Tactics>>> {
        // Both planners are random, because the defender's shots hit by chance.
        vec![
            PlannerEntry::new("runner", |_: NoSettings| None).random(),
            PlannerEntry::checked("fsm", Some, |tactics, _| check_ranges(tactics)).random(),
        ]
    }

    fn read_maps(
        entry: GridEntry,
        _: &Rules,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        if entry.wants_scenario() || entry.pairs().under("pairs")?.is_some() {
            let key = if entry.wants_scenario() { "scenario" } else { "pairs" };
            let advice = "a siege case needs a base, spawn points and patrol points, so this key cannot be used; list cases with `case_file`";
            return Err(SettingError::conflict(key, advice));
        }
        maps::mesh::read(&entry, sources, |loaded, _| Ok(loaded))
    }

    fn draw_cases(map: &MapFile, _: &Rules, count: usize, mut rng: Rng) -> Result<Vec<f64>> {
        let mesh = MeshMap::open(map)?.mesh;
        let sampler = Sampler::new(&mesh);
        let mut rows = Vec::new();
        for _ in 0..count {
            let layout = Layout::random(&sampler, &mut rng)
                .context("the map has no floor to place a random case on")?;
            rows.extend(layout.spots().flat_map(|spot| maps::mesh::columns(&mesh, spot)));
        }
        Ok(rows)
    }

    fn open(map: &MapFile, rules: Rules) -> Result<Self> {
        Ok(Self { floor: MeshMap::open(map)?, rules })
    }

    fn case(&self, row: &[f64]) -> Result<Layout> {
        let spot = |index: usize| self.floor.spot(&row[3 * index..]);
        let spawns = [spot(1)?, spot(2)?, spot(3)?];
        let patrol = [spot(4)?, spot(5)?, spot(6)?];
        let layout = Layout { base: spot(0)?, spawns, patrol };
        ensure!(
            layout.spots().all(|spot| self.floor.mesh.connects(spot, layout.base)),
            "a spawn point or patrol point is not connected to the base; move it"
        );
        Ok(layout)
    }

    fn scratch(&self) {}

    fn solve(
        &self,
        tactics: &Option<Tactics>,
        (): &(),
        layout: &Layout,
        Call { seed, .. }: Call,
        (): &mut (),
    ) -> Result<BattleResult> {
        Ok(self.battle(layout, seed).play(*tactics, |_, _| {}))
    }

    fn judge(&self, _: &Option<Tactics>, layout: &Layout, result: BattleResult) -> Result<Outcome> {
        let mut status = Status::Ok;
        for (index, attacker) in result.attackers.iter().enumerate() {
            if !self.check_track(layout, index, attacker)? {
                status = Status::Collides;
            }
        }

        let count = |status| result.attackers.iter().filter(|attacker| attacker.status == status).count();
        Ok(Outcome::new(status, tracks::write(&result.attackers))
            .with(&BASE_REACHED, count(AgentStatus::Reached) as f64)
            .with(&TICKS, result.ticks as f64)
            .with(&DAMAGE_DEALT, result.damage_dealt as f64)
            .with(&AGENTS_LOST, count(AgentStatus::Lost) as f64))
    }

    fn scene(&self, layout: &Layout, trials: &[SavedTrial]) -> Scene {
        scenes::saved_tracks(&self.floor, layout, trials)
    }

    fn replay(&self, tactics: &Option<Tactics>, layout: &Layout, Call { seed, .. }: Call) -> Option<Replay> {
        Some(scenes::replay(&self.floor, self.battle(layout, seed), *tactics, layout))
    }
}
