//! The race: round after round, the strategy chooses and the workers run.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use rand::seq::SliceRandom;

use super::case_order::CaseOrder;
use super::optimizer::{self, Entrant, Heat, Lineup, Strategy, UnitPoint};
use super::race_trials::Scores;
use super::search_space::{SearchSpaces, variant_of};
use super::{Candidate, Round, TuningRun};
use crate::algorithms::random;
use crate::analysis::limits_of;
use crate::model::trial::BASELINE;
use crate::results::TrialId;
use crate::runner::{LazyMap, Shared, Supervisor, TrialContext, lock};

const FAVOURITES: usize = 10;

/// So many maps stay open from round to round. Any others are opened anew.
const OPEN_MAPS: usize = 16;

/// Goes over the rounds that the folder has, running what they lack, and then on until there is a winner.
pub fn race(supervisor: &mut Supervisor, run: &mut TuningRun) -> Result<()> {
    let shared = supervisor.shared.clone();
    let mut racing = Racing::new(&shared.context, run)?;
    let untuned = racing.places[..shared.context.manifest.variants.len() - 1].to_vec();
    let limits = limits_of(&shared.context.manifest.objective()?).count();
    let mut strategy = Strategy::new(
        racing.spaces.axes(),
        untuned,
        limits,
        racing.run.tuning.budget,
        shared.context.manifest.seed,
    );
    let lazy_maps: Vec<_> = (0..shared.context.manifest.maps.len().min(OPEN_MAPS))
        .map(|map| Arc::new(LazyMap::new(map, None)))
        .collect();

    for round in 0.. {
        if round == racing.run.race.rounds.len() {
            let Some(lineup) = choosing(&shared, || strategy.next(|place| racing.admit(place))) else {
                break;
            };
            racing.add_round(lineup)?;
        }

        let mut lazy_maps = lazy_maps.clone();
        supervisor.run(racing.missing_trials(round).into_iter().map(move |id| {
            if lazy_maps.iter().all(|lazy_map| lazy_map.map != id.map) {
                lazy_maps.truncate(OPEN_MAPS);
                lazy_maps.push(Arc::new(LazyMap::new(id.map, None)));
            }
            (id, lazy_maps[id.map.min(OPEN_MAPS)].clone())
        }))?;
        racing.run.trials.catch_up(&shared.folder)?;
        choosing(&shared, || racing.judge(round, &mut strategy))?;
    }
    racing.crown(&strategy);
    Ok(())
}

fn choosing<T>(shared: &Shared, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    *lock(&shared.writer).choosing_seconds.get_or_insert(0.0) += began.elapsed().as_secs_f64();
    result
}

struct Racing<'a> {
    context: &'a TrialContext,
    run: &'a mut TuningRun,
    case_order: CaseOrder,
    spaces: SearchSpaces,
    /// By candidate.
    places: Vec<UnitPoint>,
    /// Of every candidate, so that none comes twice.
    settings: HashSet<String>,
}

impl<'a> Racing<'a> {
    fn new(context: &'a TrialContext, run: &'a mut TuningRun) -> Result<Self> {
        let candidates = std::mem::take(&mut run.race.candidates);
        let (case_order, spaces) = (CaseOrder::of(&run.manifest), SearchSpaces::of(run));
        let mut racing =
            Self { context, run, case_order, spaces, places: Vec::new(), settings: HashSet::new() };
        candidates.into_iter().try_for_each(|candidate| racing.enter(candidate).map(drop))?;
        Ok(racing)
    }

    fn enter(&mut self, candidate: Candidate) -> Result<usize> {
        let TrialContext { kind, manifest, planners, .. } = self.context;
        let number = self.places.len();
        let variant = variant_of(&candidate, String::new(), *kind, manifest)?;
        if number + 1 >= manifest.variants.len() {
            planners.add(number + 1, kind.build(&variant)?)?;
        }
        self.settings.insert(variant.setting());
        self.places.push(self.spaces.place_of(&candidate, manifest));
        self.run.race.candidates.push(candidate);
        Ok(number)
    }

    /// `None` for settings that have been tried, or that the planner or the experiment's rules refuse.
    fn admit(&mut self, place: &UnitPoint) -> Option<usize> {
        let TrialContext { kind, manifest, .. } = self.context;
        let candidate = self.spaces.candidate_at(place);
        let variant = variant_of(&candidate, String::new(), *kind, manifest).ok()?;
        kind.admit(&kind.build(&variant).ok()?, &manifest.settings, manifest.has_costs).ok()?;
        if self.settings.contains(&variant.setting()) { None } else { self.enter(candidate).ok() }
    }

    fn add_round(&mut self, Lineup { entrants, mut cases }: Lineup) -> Result<()> {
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

    /// The baseline's trial and a candidate's, for each case in these rounds of each candidate that `is_wanted`.
    fn pairs(&self, rounds: Range<usize>, is_wanted: impl Fn(usize) -> bool) -> Vec<[TrialId; 2]> {
        let trial =
            |step, variant| self.case_order.trial(step, variant, self.context.planners[variant].is_random);
        let mut first: usize = self.run.race.rounds[..rounds.start].iter().map(|round| round.cases).sum();
        let mut pairs = Vec::new();
        for round in &self.run.race.rounds[rounds] {
            for entrant in round.entrants.iter().filter(|&&entrant| is_wanted(entrant)) {
                pairs.extend(
                    (first..first + round.cases)
                        .map(|step| [trial(step, BASELINE), trial(step, entrant + 1)]),
                );
            }
            first += round.cases;
        }
        pairs
    }

    /// Map by map, and otherwise in an order that favours no one's times.
    fn missing_trials(&self, round: usize) -> Vec<TrialId> {
        let all: BTreeSet<_> = self.pairs(round..round + 1, |_| true).into_iter().flatten().collect();
        let mut missing: Vec<_> = all.into_iter().filter(|&id| !self.run.trials.has(id)).collect();
        missing.shuffle(&mut random::seeded(round as u64));
        missing.sort_by_key(|id| id.map);
        missing
    }

    /// A trial that serves in two rounds counts once.
    fn score(&self, rounds: Range<usize>, is_wanted: impl Fn(usize) -> bool) -> Result<Scores> {
        let mut pairs = self.pairs(rounds, is_wanted);
        pairs.sort_unstable_by_key(|&[baseline, own]| (own, baseline));
        pairs.dedup_by_key(|[_, own]| *own);
        self.run.trials.score(&self.run.manifest.objective()?, &self.run.manifest.metrics, &pairs)
    }

    /// Tells the strategy how a round went, and notes who leads after it.
    fn judge(&mut self, round: usize, strategy: &mut Strategy) -> Result<()> {
        let recent_loads = self.score(optimizer::recent(round + 1), |_| true)?.loads;
        let mut heat = Heat { cases: 0, entrants: Vec::new(), recent_loads };
        for candidate in self.run.race.rounds[round].entrants.clone() {
            let Scores { standing, cases, loads } =
                self.score(round..round + 1, |other| other == candidate)?;
            heat.cases = heat.cases.max(cases);
            heat.entrants.extend(standing.score.map(|lead| Entrant { candidate, lead, loads }));
            self.run.race.candidates[candidate].standing =
                self.score(0..round + 1, |other| other == candidate)?.standing;
        }

        let so_far = self.run.race.rounds[..=round].iter().flat_map(|round| &round.entrants).max();
        let trials = self.run.race.rounds[round].spent.saturating_sub(self.spent_before(round));
        strategy.learn(&self.places[..so_far.map_or(0, |last| last + 1)], heat, trials);

        let race = &mut self.run.race;
        race.favourites = strategy.ranking().take(FAVOURITES).collect();
        race.rounds[round].leading_score =
            race.leader().and_then(|leader| race.candidates[leader].standing.score);
        Ok(())
    }

    /// The best finalist that has kept the limits, or if none has, the leader.
    fn crown(&mut self, strategy: &Strategy) {
        let race = &mut self.run.race;
        let may_win = |candidate: &usize| {
            race.entrants().contains(candidate) && race.candidates[*candidate].standing.within_limits
        };
        race.winner = strategy.ranking().find(may_win).or(strategy.ranking().next());
        // Any that were entered for a round which the budget did not allow.
        race.candidates.truncate(strategy.ranking().count());
    }
}
