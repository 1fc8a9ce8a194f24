//! `kind: towers`: planners build the highest-scoring city on a small board.

mod notation;
mod scenes;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail, ensure};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::trace_recorder::TraceRecorder;
use super::{
    Adapter, Call, Detail, KindInfo, MeasureContext, Measures, NoSettings, PlannerEntry, SavedTrial,
};
use crate::algorithms::evolve::{Budget, CountsByOperator, Hooks};
use crate::algorithms::random::Rng;
use crate::algorithms::towers::{Board, Move, Side, Solution, anneal, ga, walk};
use crate::input::{SettingError, WithKey};
use crate::maps::{self, LoadedMap, MapContext, MapFile};
use crate::model::metric::Metric;
use crate::model::scene::{Replay, Scene};
use crate::model::trace::Trace;
use crate::model::trial::{CaseColumn, Outcome, Status};

const SCORE: Metric = Metric::count("score").higher_is_better().headline();
const MOVES: Metric = Metric::count("moves");
const EVALUATIONS: Metric = Metric::EVALUATIONS;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BoardEntry {
    /// The number of cells along one edge of the board.
    board: Option<Side>,
    /// A board saved as JSON, as in a result folder.
    file: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Towers {
    board: Side,
}

pub enum Planner {
    Random(walk::Params),
    Ga(ga::Params),
    Anneal(anneal::Params),
}

impl Towers {
    /// `on_improvement` receives the score and the evaluation count of each new best answer.
    fn plan(
        &self,
        planner: &Planner,
        call: Call,
        on_improvement: Option<&mut dyn FnMut(u32, u64)>,
    ) -> Solution {
        let is_observed = on_improvement.is_some();
        let ignore = &mut |_, _| {};
        let on_improvement =
            on_improvement.map_or(ignore as &mut dyn FnMut(u32, u64), |observer| observer as _);
        match planner {
            Planner::Random(params) => {
                walk::run(self.board, params, call.seed, call.budget(), on_improvement)
            }
            Planner::Anneal(params) => {
                // `steps` is the length of the cooling schedule, which is repeated until the time is up.
                let budget = match call.budget() {
                    Budget::AtMostUntil(deadline) => Budget::Until(deadline),
                    other => other,
                };
                anneal::run(self.board, params, call.seed, budget, on_improvement)
            }
            Planner::Ga(params) => {
                let mut board = Board::empty(self.board);
                let score_moves = &mut |moves: &[Move], evaluations| {
                    board.play(moves);
                    on_improvement(board.score(), evaluations);
                };
                let on_improvement = is_observed.then_some(score_moves as _);
                ga::run(
                    self.board,
                    params,
                    call.seed,
                    Hooks { on_improvement, ..Hooks::within(call.budget()) },
                )
            }
        }
    }
}

fn check_elites(params: &ga::Params) -> Result<(), SettingError> {
    let elites = params.elites.get();
    let population = params.population.get();
    if elites >= population {
        let fault = format!("{elites} elites leave no room for a child in a population of {population}");
        return Err(SettingError::conflict("elites", fault + "; lower `elites` or raise `population`"));
    }
    Ok(())
}

impl Adapter for Towers {
    const INFO: KindInfo = KindInfo {
        name: "towers",
        // Every attempt starts from the same empty board. Its number only selects its random stream.
        case_columns: &[CaseColumn::defining("attempt")],
        detail: Detail::Other("moves"),
        example_map: "{board: 5}",
        default_baseline: "random",
        default_contenders: r#"{"ga": {}, "anneal": {}}"#,
    };
    type Settings = NoSettings;
    type Entry = BoardEntry;
    type Planner = Planner;
    type Prepared = ();
    type Case = ();
    type Scratch<'a> = ();
    type Answer = Solution;

    fn measures(context: MeasureContext<Self::Settings, Self::Planner>) -> Option<Measures> {
        (!context.has_costs)
            .then(|| Measures::new(&[SCORE, MOVES, EVALUATIONS], &SCORE).with_traceable(&[SCORE]))
    }

    fn planners() -> Vec<PlannerEntry<Planner>> {
        vec![
            PlannerEntry::new("random", Planner::Random).random().with_time_limit(r#"{"walks": 1000000000}"#),
            PlannerEntry::checked("ga", Planner::Ga, |params, _| check_elites(params))
                .random()
                .iterating()
                .with_time_limit(r#"{"generations": 1000000000}"#)
                .with_former_values(r#"{"selection": "tournament"}"#),
            PlannerEntry::new("anneal", Planner::Anneal).random().iterating().with_time_limit("{}"),
        ]
    }

    fn read_maps(
        entry: BoardEntry,
        _: &NoSettings,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        match (entry.board, entry.file) {
            (Some(board), None) => Ok(vec![LoadedMap::new(
                format!("board-{}", board.get()),
                maps::json::to_map_file(&Self { board }),
            )]),
            (None, Some(file)) => {
                maps::json::read(&file, &Self { board: Side::of(5) }, sources).under("file")
            }
            _ => Err(SettingError::new("a map needs exactly one of `board` and `file`, as in `{board: 5}`")),
        }
    }

    fn draw_cases(_: &MapFile, _: &NoSettings, count: usize, _: Rng) -> Result<Vec<f64>> {
        Ok((0..count).map(|attempt| attempt as f64).collect())
    }

    fn open(map: &MapFile, _: NoSettings) -> Result<Self> {
        maps::json::parse(&map.text)
    }

    fn case(&self, _: &[f64]) -> Result<()> {
        Ok(())
    }

    fn scratch(&self) {}

    fn solve(&self, planner: &Planner, (): &(), (): &(), call: Call, (): &mut ()) -> Result<Solution> {
        Ok(self.plan(planner, call, None))
    }

    fn judge(&self, _: &Planner, (): &(), solution: Solution) -> Result<Outcome> {
        let Solution { moves, score: claimed, evaluations } = solution;
        let mut board = Board::empty(self.board);
        let made = board.play(&moves);
        if let Some(&illegal) = moves.get(made) {
            bail!("move {} ({}) breaks the rules", made + 1, notation::write(&board, &[illegal]));
        }

        let score = board.score();
        ensure!(score == claimed, "the planner claims a score of {claimed}, but its moves reach {score}");
        Ok(Outcome::new(Status::Ok, notation::write(&board, &moves))
            .with(&SCORE, f64::from(score))
            .with(&MOVES, moves.len() as f64)
            .with(&EVALUATIONS, evaluations as f64))
    }

    fn trace(
        &self,
        planner: &Planner,
        (): &(),
        (): &(),
        call: Call,
        _: &Metric,
        (): &mut (),
    ) -> Result<Trace> {
        let mut recorder = TraceRecorder::start();
        let solution = self.plan(
            planner,
            call,
            Some(&mut |score, evaluations| recorder.record(Some(score), evaluations)),
        );
        recorder.record(Some(solution.score), solution.evaluations);

        // Counting slows an evolution, so it has a call of its own, which leaves the times above true.
        let mut counts = CountsByOperator::new();
        if let Planner::Ga(params) = planner {
            let hooks = Hooks { operator_counts: Some(&mut counts), ..Hooks::within(call.budget()) };
            ga::run(self.board, params, call.seed, hooks);
        }
        Ok(recorder.into_trace(|score| Some(score.into()), counts))
    }

    fn scene(&self, (): &(), trials: &[SavedTrial]) -> Scene {
        scenes::side_by_side(self.board, trials)
    }

    fn replay(&self, planner: &Planner, (): &(), call: Call) -> Option<Replay> {
        Some(scenes::move_by_move(self.board, &self.plan(planner, call, None).moves))
    }
}
