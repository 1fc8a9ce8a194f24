//! Runs the race: in each round, the strategy chooses the candidates and the workers run their trials.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use rand::seq::SliceRandom;

use super::case_order::CaseOrder;
use super::optimizer::{self, EntrantResult, PooledUsage, RoundPlan, RoundResult, Strategy, UnitPoint};
use super::race_trials::Scores;
use super::search_space::{SearchSpaces, variant_of};
use super::{Candidate, Round, TuningRun, rewind};
use crate::algorithms::random;
use crate::analysis::limits_of;
use crate::model::trial::BASELINE;
use crate::results::TrialId;
use crate::runner::{LazyMap, Shared, Supervisor, TrialContext, lock};

/// How many of the best candidates `race.json` lists.
const MAX_FAVOURITES: usize = 10;

/// This many maps stay open between rounds. Any other map is opened again in each round.
const MAX_OPEN_MAPS: usize = 16;

/// Runs the race until it has a winner. The rounds that the folder already has are replayed first, and their
/// missing trials are run.
pub fn race(supervisor: &mut Supervisor, run: &mut TuningRun) -> Result<()> {
    let shared = supervisor.shared.clone();
    let spaces = &SearchSpaces::of(run);
    let constrain = &|point| spaces.constrain(point, shared.context.kind, &shared.context.manifest);
    let mut racing = Racing::new(&shared.context, spaces, run)?;
    let untuned = racing.points[..shared.context.manifest.variants.len() - 1].to_vec();
    let limits = limits_of(&shared.context.manifest.objective()?).count();
    let mut strategy = Strategy::new(
        racing.spaces.axes(),
        untuned,
        limits,
        racing.run.tuning.budget / racing.case_order.repeats_per_visit,
        shared.context.manifest.seed,
    )
    .inheriting(racing.run.race.inherited_rounds);
    let lazy_maps: Vec<_> = (0..shared.context.manifest.maps.len().min(MAX_OPEN_MAPS))
        .map(|map| Arc::new(LazyMap::new(map, None)))
        .collect();

    for round in 0.. {
        if round == racing.run.race.rounds.len() {
            let Some(plan) = count_as_optimizer_time(&shared, || {
                strategy.next(constrain, |point| racing.try_add_point(point))
            }) else {
                break;
            };
            racing.add_round(plan)?;
        }

        let mut lazy_maps = lazy_maps.clone();
        supervisor.run(racing.missing_trials(round).into_iter().map(move |id| {
            if lazy_maps.iter().all(|lazy_map| lazy_map.map != id.map) {
                lazy_maps.truncate(MAX_OPEN_MAPS);
                lazy_maps.push(Arc::new(LazyMap::new(id.map, None)));
            }
            (id, lazy_maps[id.map.min(MAX_OPEN_MAPS)].clone())
        }))?;
        racing.run.trials.refresh(&shared.folder, &shared.context.manifest)?;
        let visits = racing.case_order.visits(&racing.run.race, round..round + 1);
        racing.run.trials.measure_over_repeats(&shared.folder, &shared.context.manifest, visits)?;
        count_as_optimizer_time(&shared, || racing.score_round(round, &mut strategy))?;
    }
    racing.choose_winner(&strategy);
    Ok(())
}

/// Runs `work`, and counts its time as the optimizer's.
fn count_as_optimizer_time<T>(shared: &Shared, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    *lock(&shared.writer).optimizer_seconds.get_or_insert(0.0) += began.elapsed().as_secs_f64();
    result
}

struct Racing<'a> {
    context: &'a TrialContext,
    run: &'a mut TuningRun,
    case_order: CaseOrder,
    spaces: &'a SearchSpaces,
    /// Each candidate's point in its search space.
    points: Vec<UnitPoint>,
    /// The settings of every candidate, so that none is added twice.
    settings: HashSet<String>,
}

impl<'a> Racing<'a> {
    fn new(context: &'a TrialContext, spaces: &'a SearchSpaces, run: &'a mut TuningRun) -> Result<Self> {
        let case_order = CaseOrder::of(run, &context.planners);
        // A retry that was killed halfway may have left such trials.
        rewind::drop_discarded_trials(&case_order, run)?;
        let candidates = std::mem::take(&mut run.race.candidates);
        let mut racing =
            Self { context, run, case_order, spaces, points: Vec::new(), settings: HashSet::new() };
        for candidate in candidates {
            racing.add_candidate(candidate)?;
        }
        Ok(racing)
    }

    /// Adds a candidate to the race, and returns its index.
    fn add_candidate(&mut self, candidate: Candidate) -> Result<usize> {
        let TrialContext { kind, manifest, planners, .. } = self.context;
        let index = self.points.len();
        let variant = variant_of(&candidate, String::new(), *kind, manifest)?;
        if index + 1 >= manifest.variants.len() {
            planners.add(index + 1, kind.build(&variant)?)?;
        }
        self.settings.insert(variant.canonical_key());
        self.points.push(self.spaces.point_of(&candidate, manifest));
        self.run.race.candidates.push(candidate);
        Ok(index)
    }

    /// Adds the candidate at `point`, and returns its index. `None` if its settings have been tried already,
    /// or if the planner or the experiment's rules reject them.
    fn try_add_point(&mut self, point: &UnitPoint) -> Option<usize> {
        let TrialContext { kind, manifest, .. } = self.context;
        let candidate = self.spaces.candidate_at(point);
        let variant = variant_of(&candidate, String::new(), *kind, manifest).ok()?;
        kind.check_supported(&kind.build(&variant).ok()?, &manifest.settings, manifest.has_costs).ok()?;
        if self.settings.contains(&variant.canonical_key()) {
            None
        } else {
            self.add_candidate(candidate).ok()
        }
    }

    /// Saves a new round. If no entrant uses randomness, the round uses each case at most once.
    fn add_round(&mut self, RoundPlan { entrants, mut cases }: RoundPlan) -> Result<()> {
        if entrants.iter().all(|entrant| !self.context.planners[entrant + 1].is_random) {
            cases = cases.min(self.case_order.len());
        }
        let round = self.run.race.rounds.len();
        self.run.race.rounds.push(Round { entrants, cases, spent: 0, leading_score: None });
        let new = self.missing_trials(round).iter().filter(|id| id.variant != BASELINE).count();
        self.run.race.rounds[round].spent = self.spent_before(round) + new;
        self.run.race.write(&self.run.folder)
    }

    fn spent_before(&self, round: usize) -> usize {
        self.run.race.rounds[..round].last().map_or(0, |last| last.spent)
    }

    /// The round's trials that have not run. They are grouped by map and shuffled within each map, so that
    /// the order favours no candidate's times.
    fn missing_trials(&self, round: usize) -> Vec<TrialId> {
        let visits = self.case_order.visits(&self.run.race, round..round + 1);
        let mut missing: Vec<_> =
            visits.into_iter().flat_map(|visit| self.run.trials.missing(visit, &self.run.manifest)).collect();
        missing.shuffle(&mut random::seeded(round as u64));
        missing.sort_by_key(|id| id.map);
        missing
    }

    /// The pooled score of the wanted candidates in these rounds. A trial that is used in two rounds counts
    /// once.
    fn score(&self, rounds: Range<usize>, is_wanted: impl Fn(usize) -> bool) -> Result<Scores> {
        let mut pairs = self.case_order.pairs(&self.run.race, rounds, is_wanted);
        pairs.sort_unstable_by_key(|&[baseline, candidate]| (candidate, baseline));
        pairs.dedup_by_key(|[_, candidate]| *candidate);
        self.run.trials.score(&self.run.manifest.objective()?, &self.run.manifest.metrics, &pairs)
    }

    /// Gives a round's results to the strategy, and updates the standings and the leader.
    fn score_round(&mut self, round: usize, strategy: &mut Strategy) -> Result<()> {
        let recent = optimizer::recent_rounds(round + 1);
        let entrants = self.run.race.rounds[recent.clone()].iter().flat_map(|round| &round.entrants);
        let candidates = strategy.calibration_set(&entrants.copied().collect());
        let limit_utilisations =
            self.score(recent, |candidate| candidates.contains(&candidate))?.limit_utilisations;
        let mut result = RoundResult {
            cases: 0,
            entrants: Vec::new(),
            pooled: PooledUsage { candidates, limit_utilisations },
        };
        let mut solved_nothing = Vec::new();
        for candidate in self.run.race.rounds[round].entrants.clone() {
            let Scores { standing, cases, limit_utilisations } =
                self.score(round..round + 1, |other| other == candidate)?;
            result.cases = result.cases.max(cases);
            if let Some(score) = standing.score {
                if standing.failed == standing.trials {
                    solved_nothing.push(result.entrants.len());
                }
                result.entrants.push(EntrantResult { candidate, score, limit_utilisations });
            }
            self.run.race.candidates[candidate].standing =
                self.score(0..round + 1, |other| other == candidate)?.standing;
        }

        // Failures are priced from a candidate's own solved trials. One that has none must not look better for it than
        // the worst of the others.
        let worst = result.entrants.iter().map(|entrant| entrant.score).fold(f64::MAX, f64::min);
        for index in solved_nothing {
            result.entrants[index].score = worst;
        }

        let last_candidate = self.run.race.rounds[..=round].iter().flat_map(|round| &round.entrants).max();
        // The strategy counts its budget in visits.
        let as_visits = |trials: usize| trials.div_ceil(self.case_order.repeats_per_visit);
        let visits =
            as_visits(self.run.race.rounds[round].spent).saturating_sub(as_visits(self.spent_before(round)));
        strategy.update(&self.points[..last_candidate.map_or(0, |last| last + 1)], result, visits);

        let race = &mut self.run.race;
        race.favourites = strategy.ranking().take(MAX_FAVOURITES).collect();
        race.rounds[round].leading_score =
            race.leader().and_then(|leader| race.candidates[leader].standing.score);
        Ok(())
    }

    /// Sets the winner: the best finalist that is within the limits or, if there is none, the leader.
    fn choose_winner(&mut self, strategy: &Strategy) {
        let race = &mut self.run.race;
        let may_win = |candidate: &usize| {
            race.entrants().contains(candidate) && race.candidates[*candidate].standing.within_limits
        };
        race.winner = strategy.ranking().find(may_win).or(strategy.ranking().next());
        // Drop the candidates that were added for a round which the budget did not allow.
        race.candidates.truncate(strategy.ranking().count());
    }
}
