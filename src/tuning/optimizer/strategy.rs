//! Plans each round of the race: which candidates run, and on how many cases.
//!
//! In each search round, a few survivors and some new candidates run on the same new cases. The first new
//! candidates are a Latin hypercube sample, and later ones come from maximising the acquisition function. The
//! final rounds then narrow the candidates down to one.

use std::collections::BTreeSet;

use super::acquisition::{Acquisition, Margin, PosteriorDraw, RoundResult};
use super::point::{Axis, UnitPoint, latin_hypercube};
use crate::algorithms::random::{self, Rng};

/// The number of entrants in a search round.
const ROUND_SIZE: usize = 12;
/// This many of those entrants are reserved for survivors.
const RESERVED_FOR_SURVIVORS: usize = 2;

/// The maximum number of search rounds, which are the rounds that add new candidates.
const MAX_SEARCH_ROUNDS: usize = 28;
/// The search rounds' share of the budget.
const SEARCH_BUDGET_PERCENT: usize = 90;

/// The share of the search rounds that use only Latin hypercube samples.
const INITIAL_DESIGN_SHARE: f64 = 0.1;
/// The acquisition function is maximised from a random one of this many best candidates.
const MAX_START_POINTS: usize = 8;

/// The standard deviation of the noise that is added to a proposal, at the start and at the end of the
/// search.
const JITTER: [f64; 2] = [0.2, 0.08];

/// The steps of hill climbing for a proposal, and for the one candidate that enters after the search.
const PROPOSAL_STEPS: usize = 40;
const FINAL_STEPS: usize = 200;
const HILL_CLIMB_STEP_SIZE: f64 = 0.2;

/// A random point that breaks a rule is drawn again, up to this many times.
const MAX_REDRAWS: usize = 200;

/// From this round on, the models of the limits are calibrated on this share of the recent candidates, the best ones.
/// Poor candidates can use 100 times a limit, and say little about the bias near it.
const FIRST_SELECTIVE_ROUND: usize = 4;
const CALIBRATION_PERCENT: usize = 40;

/// How many candidates survive into each of the final rounds.
const FINALISTS: [usize; 2] = [5, 3];

/// A candidate is dropped if it is more than this many standard errors behind the leader.
const ELIMINATION_STD_ERRORS: f64 = 3.0;

/// Applies the conditions and rules of the search space to a point: gives it the coordinates by which the model
/// knows its settings, or returns `None` if those settings are forbidden.
pub type Constrain<'a> = &'a dyn Fn(UnitPoint) -> Option<UnitPoint>;

/// The candidates of a round, and the number of cases that each runs on.
pub struct RoundPlan {
    /// The leader comes first.
    pub entrants: Vec<usize>,
    pub cases: usize,
}

pub struct Strategy {
    spaces: Vec<Vec<Axis>>,
    budget: usize,
    seed: u64,
    acquisition: Acquisition,
    /// Each candidate's point.
    points: Vec<UnitPoint>,
    /// Every candidate with its acquisition value, the best first. In a tie, the earlier candidate comes
    /// first.
    ranking: Vec<(usize, f64)>,
    rounds: usize,
    spent: usize,
    /// The number of rounds that come from an earlier race, and the trials that they used.
    inherited_rounds: usize,
    inherited_trials: usize,
}

impl Strategy {
    /// The maximum number of candidates in a race, not counting the untuned and the inherited ones.
    pub const MAX_NEW_CANDIDATES: usize = MAX_SEARCH_ROUNDS * ROUND_SIZE;

    /// The `untuned` points are the first candidates, and all of them enter the first round. `limits` is the
    /// number of limits, and `budget` is in trials.
    pub fn new(
        spaces: Vec<Vec<Axis>>,
        untuned: Vec<UnitPoint>,
        limits: usize,
        budget: usize,
        seed: u64,
    ) -> Self {
        let acquisition = Acquisition::new(&spaces, limits);
        let ranking = (0..untuned.len()).map(|candidate| (candidate, 0.0)).collect();
        Self {
            spaces,
            budget,
            seed,
            acquisition,
            points: untuned,
            ranking,
            rounds: 0,
            spent: 0,
            inherited_rounds: 0,
            inherited_trials: 0,
        }
    }

    /// For a race whose first `rounds` come from an earlier race. The search then opens again, on the rest of the
    /// budget.
    pub fn inheriting(self, rounds: usize) -> Self {
        Self { inherited_rounds: rounds, ..self }
    }

    /// Adds the results of a round that used `trials` of the budget. `points` holds the point of every
    /// candidate so far.
    pub fn update(&mut self, points: &[UnitPoint], result: RoundResult, trials: usize) {
        self.acquisition.update(points, result);
        self.points = points.into();
        self.rounds += 1;
        self.spent += trials;
        if self.rounds <= self.inherited_rounds {
            self.inherited_trials = self.spent;
        }

        let is_searching = self.rounds < self.inherited_rounds + self.search_rounds();
        let function =
            self.acquisition.mean_function(if is_searching { Margin::None } else { Margin::StdError });
        self.ranking = points.iter().map(|point| function.at(point)).enumerate().collect();
        self.ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
    }

    /// Which of the `recent` candidates to pool the limits' usage over, for the next [`update`](Self::update).
    pub fn calibration_set(&self, recent: &BTreeSet<usize>) -> Vec<usize> {
        if self.rounds < FIRST_SELECTIVE_ROUND {
            return recent.iter().copied().collect();
        }
        let mut ranked: Vec<_> = self.ranking().filter(|candidate| recent.contains(candidate)).collect();
        ranked.truncate((ranked.len() * CALIBRATION_PERCENT).div_ceil(100));
        ranked
    }

    /// The trials that this race adds to any that it inherited.
    fn own_budget(&self) -> usize {
        self.budget.saturating_sub(self.inherited_trials)
    }

    fn search_budget(&self) -> usize {
        self.own_budget() * SEARCH_BUDGET_PERCENT / 100
    }

    /// The number of search rounds, not counting inherited ones.
    fn search_rounds(&self) -> usize {
        let max_rounds = (MAX_SEARCH_ROUNDS * self.own_budget()).div_ceil(self.budget);
        (self.search_budget() / (2 * ROUND_SIZE)).min(max_rounds).max(2)
    }

    /// The candidates, the best first.
    pub fn ranking(&self) -> impl Iterator<Item = usize> {
        self.ranking.iter().map(|&(candidate, _)| candidate)
    }

    /// Plans the next round. `None` when the race is over.
    ///
    /// `add_candidate` turns a point into a new candidate and returns its index. It returns `None` if the
    /// settings are invalid or have been tried already.
    pub fn next(
        &self,
        constrain: Constrain,
        mut add_candidate: impl FnMut(&UnitPoint) -> Option<usize>,
    ) -> Option<RoundPlan> {
        let rng = &mut random::seeded(random::derive([self.seed, self.rounds as u64]));
        let own_rounds = self.rounds - self.inherited_rounds;
        let search_rounds = self.search_rounds();

        let (entrants, trials) = if own_rounds < search_rounds {
            let inherited_share = self.inherited_trials as f64 / self.budget as f64;
            let progress =
                inherited_share + (1.0 - inherited_share) * (own_rounds as f64 / search_rounds as f64);
            let proposals = self.proposals(progress, constrain, rng);
            let new_candidates: Vec<_> = proposals
                .filter_map(|point| add_candidate(&point))
                .take(ROUND_SIZE - RESERVED_FOR_SURVIVORS)
                .collect();
            let max_count = if self.rounds == 0 { usize::MAX } else { ROUND_SIZE - new_candidates.len() };
            let trials = (self.inherited_trials + self.search_budget()).saturating_sub(self.spent)
                / (search_rounds - own_rounds);
            ([self.survivors(max_count), new_candidates].concat(), trials)
        } else {
            let final_round = own_rounds - search_rounds;
            if final_round >= FINALISTS.len() {
                return None;
            }
            let mut entrants = self.survivors(FINALISTS[final_round]);
            let leader = &self.points[entrants[0]];
            if final_round == 0 && !leader.coordinates.is_empty() {
                let function = self.acquisition.mean_function(Margin::StdError);
                let optimum = self.hill_climb(leader, &function, FINAL_STEPS, constrain, rng);
                if let Some(candidate) = add_candidate(&optimum) {
                    entrants.push(candidate);
                }
            }
            (entrants, self.budget.saturating_sub(self.spent) / (FINALISTS.len() - final_round))
        };
        let cases = (trials / entrants.len()).max(1);
        let is_affordable = self.spent + cases * entrants.len() <= self.budget;
        (is_affordable && (entrants.len() > 1 || self.rounds == 0)).then_some(RoundPlan { entrants, cases })
    }

    /// The best candidates, up to `max_count`, without those that are clearly worse than the leader.
    fn survivors(&self, max_count: usize) -> Vec<usize> {
        let (leader, best) = self.ranking[0];
        let may_be_better = |&&(other, value): &&(usize, f64)| {
            let std_error =
                self.acquisition.std_error_of_difference(&self.points[leader], &self.points[other]);
            best - value <= ELIMINATION_STD_ERRORS * std_error
        };
        self.ranking.iter().take(max_count).filter(may_be_better).map(|&(candidate, _)| candidate).collect()
    }

    /// Points for new candidates. There are more than a round needs, because some will be rejected.
    /// `progress` goes from 0 to 1 over the search rounds.
    fn proposals<'a>(
        &'a self,
        progress: f64,
        constrain: Constrain<'a>,
        rng: &'a mut Rng,
    ) -> impl Iterator<Item = UnitPoint> + 'a {
        let tunable_spaces: Vec<_> =
            (0..self.spaces.len()).filter(|&space| !self.spaces[space].is_empty()).collect();
        let sample = |&space: &usize| latin_hypercube(space, &self.spaces[space], ROUND_SIZE, rng);
        let mut samples: Vec<_> = tunable_spaces.iter().map(sample).collect();

        (0..2 * ROUND_SIZE).filter_map(move |attempt| {
            let turn = (self.rounds * ROUND_SIZE + attempt) % tunable_spaces.len();
            // In the first half of the search, the spaces take turns at every third proposal, so that a
            // contender that began badly is still explored.
            let is_space_fixed = progress < 0.5 && attempt % 3 == 0;
            let may_start = |point: &&UnitPoint| {
                !point.coordinates.is_empty() && (!is_space_fixed || point.space == tunable_spaces[turn])
            };
            let starts = self.ranking().map(|candidate| &self.points[candidate]).filter(may_start);
            let starts: Vec<_> = starts.take(MAX_START_POINTS).collect();
            if progress < INITIAL_DESIGN_SHARE || attempt >= ROUND_SIZE || starts.is_empty() {
                let sample = samples[turn].pop()?;
                let (space, axes) = (sample.space, &self.spaces[sample.space]);
                let redraws = (0..MAX_REDRAWS).flat_map(|_| latin_hypercube(space, axes, 1, rng));
                return [sample].into_iter().chain(redraws).find_map(constrain);
            }

            let optimum = self.hill_climb(
                starts[random::index(rng, starts.len())],
                &self.acquisition.perturbed_function(rng),
                PROPOSAL_STEPS,
                constrain,
                rng,
            );
            let step = JITTER[0] * (1.0 - progress) + JITTER[1] * progress;
            (0..MAX_REDRAWS)
                .find_map(|_| constrain(optimum.perturbed(&self.spaces[optimum.space], step, 1.0, rng)))
        })
    }

    /// Maximises the acquisition function by stochastic hill climbing from `start`.
    fn hill_climb(
        &self,
        start: &UnitPoint,
        function: &PosteriorDraw,
        steps: usize,
        constrain: Constrain,
        rng: &mut Rng,
    ) -> UnitPoint {
        let axes = &self.spaces[start.space];
        let mut best_point = start.clone();
        let mut best_value = function.at(start);
        for _ in 0..steps {
            let point = best_point.perturbed(axes, HILL_CLIMB_STEP_SIZE, 2.0 / axes.len() as f64, rng);
            let Some(point) = constrain(point) else { continue };
            let value = function.at(&point);
            if value > best_value {
                best_point = point;
                best_value = value;
            }
        }
        best_point
    }
}
