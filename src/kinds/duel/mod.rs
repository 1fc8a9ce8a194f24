//! `kind: duel`: planners move a tank under fire from a scripted enemy.

mod scenes;
#[cfg(test)]
mod tests;
mod track;

use anyhow::{Result, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use track::Track;

use super::{Adapter, Call, Detail, KindInfo, MeasureContext, Measures, PlannerEntry, SavedTrial};
use crate::algorithms::duel::orbit::{self, Orbit};
use crate::algorithms::duel::state_search::{self, StateSearch};
use crate::algorithms::duel::wander::{self, Wander};
use crate::algorithms::duel::{self, Aim, Battle, Field, Mover, OWN, Setup, TANK_HALF_SIZE};
use crate::algorithms::geometry::Point;
use crate::algorithms::params::Whole;
use crate::algorithms::random::Rng;
use crate::input::{SettingError, WithKey};
use crate::maps::{self, LoadedMap, MapContext, MapFile};
use crate::model::metric::Metric;
use crate::model::scene::{Decimator, Replay, Scene};
use crate::model::trial::{CaseColumn, Outcome, Status};

const DAMAGE_TAKEN: Metric = Metric::real("damage_taken").headline();
const WON: Metric = Metric::count("won").higher_is_better().headline();
const TICKS: Metric = Metric::count("ticks");
const STATES_EXPANDED: Metric = Metric::count("states_expanded");

/// The minimum distance between random starting positions.
const MIN_START_DISTANCE: f64 = 100.0;

type Length = Whole<200, 5000>;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// The duel ends in a draw after this many ticks.
    max_ticks: Whole<1, 100_000>,
}

impl Default for Rules {
    fn default() -> Self {
        Self { max_ticks: Whole::of(3000) }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FieldEntry {
    /// The field's [width, height]; by default [800, 600].
    field: Option<Size>,
    /// How the enemy aims; by default `head_on`.
    aim: Option<Aim>,
    /// A JSON file that holds `field` and `aim`, like the one in a result folder.
    file: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<Length>")]
#[schemars(inline)]
struct Size(Length, Length);

impl Default for Size {
    fn default() -> Self {
        Self(Length::of(800), Length::of(600))
    }
}

impl TryFrom<Vec<Length>> for Size {
    type Error = &'static str;

    fn try_from(lengths: Vec<Length>) -> Result<Self, Self::Error> {
        match lengths[..] {
            [width, height] => Ok(Self(width, height)),
            _ => Err("`field` must be a width and a height, such as [800, 600]"),
        }
    }
}

/// A map of this kind, as it is saved in a result folder.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct DuelMap {
    field: Size,
    aim: Aim,
}

impl DuelMap {
    fn field(&self) -> Field {
        Field { size: Point::new(self.field.0.get() as f64, self.field.1.get() as f64) }
    }

    fn name(&self) -> String {
        format!("{}-{}x{}", self.aim.name(), self.field.0.get(), self.field.1.get())
    }
}

pub enum Planner {
    Wander(wander::Params),
    Orbit(orbit::Params),
    StateSearch(state_search::Params),
}

impl Planner {
    fn mover(&self, seed: u64) -> Box<dyn Mover + '_> {
        match self {
            Self::Wander(params) => Box::new(Wander::new(params, seed)),
            Self::Orbit(params) => Box::new(Orbit::new(params)),
            Self::StateSearch(params) => Box::new(StateSearch::new(params)),
        }
    }
}

/// A finished duel. The simulation applies the rules and records the damage, so a planner cannot falsify the
/// result.
pub struct DuelResult {
    end: Battle,
    track: Track,
    states_expanded: u64,
}

fn simulate(planner: &Planner, setup: &Setup, seed: u64, on_tick: &mut dyn FnMut(&Battle)) -> DuelResult {
    let mut mover = planner.mover(seed);
    let mut track = Track::default();
    let end = duel::simulate(setup, mover.as_mut(), &mut |battle| {
        track.record(battle);
        on_tick(battle);
    });
    DuelResult { end, track, states_expanded: mover.states_expanded() }
}

pub struct Duel {
    map: DuelMap,
    rules: Rules,
}

impl Adapter for Duel {
    const INFO: KindInfo = KindInfo {
        name: "duel",
        case_columns: &[
            CaseColumn::defining("start_x"),
            CaseColumn::defining("start_y"),
            CaseColumn::defining("enemy_x"),
            CaseColumn::defining("enemy_y"),
        ],
        detail: Detail::Other("track"),
        example_map: "{field: [800, 600]}",
        default_baseline: "wander",
        default_contenders: r#"{"orbit": {}, "state_search": {}}"#,
    };
    type Settings = Rules;
    type Entry = FieldEntry;
    type Planner = Planner;
    type Prepared = ();
    type Case = Setup;
    type Scratch<'a> = ();
    type Answer = DuelResult;

    fn measures(context: MeasureContext<Self::Settings, Self::Planner>) -> Option<Measures> {
        (!context.has_costs)
            .then(|| Measures::new(&[DAMAGE_TAKEN, WON, TICKS, STATES_EXPANDED], &DAMAGE_TAKEN))
    }

    fn planners() -> Vec<PlannerEntry<Planner>> {
        vec![
            PlannerEntry::new("wander", Planner::Wander).random(),
            PlannerEntry::new("orbit", Planner::Orbit),
            PlannerEntry::new("state_search", Planner::StateSearch),
        ]
    }

    fn read_maps(
        entry: FieldEntry,
        _: &Rules,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        match entry {
            FieldEntry { file: None, field, aim } => {
                let map = DuelMap { field: field.unwrap_or_default(), aim: aim.unwrap_or_default() };
                Ok(vec![LoadedMap::new(map.name(), maps::json::to_map_file(&map))])
            }
            FieldEntry { file: Some(file), field: None, aim: None } => {
                maps::json::read(&file, &DuelMap::default(), sources).under("file")
            }
            _ => Err(SettingError::at(
                "file",
                "`file` cannot be combined with `field` or `aim`, because the file sets both; remove one or the other",
            )),
        }
    }

    fn draw_cases(map: &MapFile, _: &Rules, count: usize, mut rng: Rng) -> Result<Vec<f64>> {
        let field = maps::json::parse::<DuelMap>(&map.text)?.field();
        let pairs =
            std::iter::repeat_with(|| [(); 2].map(|()| field.random_position(TANK_HALF_SIZE, &mut rng)));
        let apart = pairs.filter(|[own, enemy]| own.distance(*enemy) >= MIN_START_DISTANCE);
        Ok(apart.take(count).flat_map(|[own, enemy]| [own.x, own.y, enemy.x, enemy.y]).collect())
    }

    fn open(map: &MapFile, rules: Rules) -> Result<Self> {
        Ok(Self { map: maps::json::parse(&map.text)?, rules })
    }

    fn case(&self, row: &[f64]) -> Result<Setup> {
        let field = self.map.field();
        let positions = [Point::new(row[0], row[1]), Point::new(row[2], row[3])];
        for position @ Point { x, y } in positions {
            ensure!(
                field.fits_tank(position),
                "a tank at ({x}, {y}) is not on the field; keep its centre at least {TANK_HALF_SIZE} from the walls"
            );
        }
        ensure!(
            !duel::tanks_overlap(positions[0], positions[1]),
            "the tanks overlap; start them at least 36 apart in x or in y"
        );
        Ok(Setup { field, enemy_aim: self.map.aim, positions, max_ticks: self.rules.max_ticks.get() as u32 })
    }

    fn scratch(&self) {}

    fn solve(
        &self,
        planner: &Planner,
        (): &(),
        setup: &Setup,
        call: Call,
        (): &mut (),
    ) -> Result<DuelResult> {
        Ok(simulate(planner, setup, call.seed, &mut |_| {}))
    }

    fn judge(
        &self,
        _: &Planner,
        _: &Setup,
        DuelResult { end, track, states_expanded }: DuelResult,
    ) -> Result<Outcome> {
        Ok(Outcome::new(Status::Ok, track.to_string())
            .with(&DAMAGE_TAKEN, end.damage_taken[OWN])
            .with(&WON, f64::from(end.winner() == Some(OWN)))
            .with(&TICKS, f64::from(end.time))
            .with(&STATES_EXPANDED, states_expanded as f64))
    }

    fn scene(&self, setup: &Setup, trials: &[SavedTrial]) -> Scene {
        scenes::tracks(setup, trials)
    }

    fn replay(&self, planner: &Planner, setup: &Setup, Call { seed, .. }: Call) -> Option<Replay> {
        let mut decimator = Decimator::new();
        let DuelResult { end, track, .. } =
            simulate(planner, setup, seed, &mut |battle| decimator.offer(|_| battle.clone()));
        let mut snapshots = decimator.into_vec();
        snapshots.pop_if(|last| last.time == end.time);
        snapshots.push(end);
        let frames = snapshots.iter().map(scenes::frame).collect();
        let curve = snapshots.iter().map(|battle| battle.tanks[OWN].energy.max(0.0)).collect();
        Some(Replay::new(frames, "energy", curve, track.to_string()))
    }
}
