//! Who runs in the next round, and on how many cases.
//!
//! In each round a few survivors and some newcomers meet the same new cases. The first newcomers are spread over
//! the ranges, and later ones come from where the judge expects most. In the last rounds the field narrows to one.

use super::judge::{Acquisition, Heat, PosteriorDraw};
use super::place::{Axis, UnitPoint, scattered};
use crate::algorithms::random::{self, Rng};

/// A round has so many entrants, and at least `KEPT` of them are survivors.
const FIELD: usize = 12;
const KEPT: usize = 2;

/// The rounds that are open to newcomers: the most there are, and their percentage of the budget.
const OPEN_ROUNDS: usize = 28;
const OPEN_PERCENT: usize = 85;

/// Of those rounds, this share spreads its newcomers evenly. The others' set out from the `STARTS` best candidates.
const SCATTERING: f64 = 0.1;
const STARTS: usize = 8;

/// How far a newcomer lies from the peak that it was aimed at, in the first round and in the last.
const JITTER: [f64; 2] = [0.25, 0.1];

const CLIMBING_STEPS: usize = 40;
const CLIMBING_STEP: f64 = 0.2;

/// How many survive into each of the closing rounds.
const FINALISTS: [usize; 2] = [5, 3];

/// A candidate so many standard errors behind the leader is not worth another trial.
const CLEARLY: f64 = 3.0;

pub struct Lineup {
    /// The leader comes first.
    pub entrants: Vec<usize>,
    pub cases: usize,
}

pub struct Strategy {
    spaces: Vec<Vec<Axis>>,
    budget: usize,
    seed: u64,
    judge: Acquisition,
    /// By candidate.
    places: Vec<UnitPoint>,
    /// Every candidate with its merit, the best first. Of equals, the earlier goes first.
    ranking: Vec<(usize, f64)>,
    rounds: usize,
    spent: usize,
}

impl Strategy {
    /// No race has more candidates than this, the untuned aside.
    pub const MOST_NEWCOMERS: usize = OPEN_ROUNDS * FIELD;

    /// The first round takes in all the `untuned`, which are the first candidates.
    pub fn new(
        spaces: Vec<Vec<Axis>>,
        untuned: Vec<UnitPoint>,
        limits: usize,
        budget: usize,
        seed: u64,
    ) -> Self {
        let judge = Acquisition::new(&spaces, limits);
        let ranking = (0..untuned.len()).map(|candidate| (candidate, 0.0)).collect();
        Self { spaces, budget, seed, judge, places: untuned, ranking, rounds: 0, spent: 0 }
    }

    /// Takes in a round that cost so many `trials`, and the places of all candidates so far.
    pub fn learn(&mut self, places: &[UnitPoint], heat: Heat, trials: usize) {
        self.judge.learn(places, heat);
        let opinion = self.judge.best_opinion();
        self.ranking = places.iter().map(|place| opinion.merit(place)).enumerate().collect();
        self.ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.places = places.into();
        self.rounds += 1;
        self.spent += trials;
    }

    /// The candidates, the best first.
    pub fn ranking(&self) -> impl Iterator<Item = usize> {
        self.ranking.iter().map(|&(candidate, _)| candidate)
    }

    /// `None` when the race is over. `enter` makes a candidate of a place, unless it is one already or cannot be.
    pub fn next(&self, mut enter: impl FnMut(&UnitPoint) -> Option<usize>) -> Option<Lineup> {
        let rng = &mut random::seeded(random::derive([self.seed, self.rounds as u64]));
        let open_budget = self.budget * OPEN_PERCENT / 100;
        let open_rounds = (open_budget / (2 * FIELD)).clamp(2, OPEN_ROUNDS);

        let (entrants, trials) = match self.rounds.checked_sub(open_rounds) {
            None => {
                let proposals = self.proposals(self.rounds as f64 / open_rounds as f64, rng);
                let newcomers: Vec<_> =
                    proposals.filter_map(|place| enter(&place)).take(FIELD - KEPT).collect();
                let room = if self.rounds == 0 { usize::MAX } else { FIELD - newcomers.len() };
                let trials = open_budget.saturating_sub(self.spent) / (open_rounds - self.rounds);
                ([self.survivors(room), newcomers].concat(), trials)
            }
            Some(closing) => {
                let mut entrants = self.survivors(*FINALISTS.get(closing)?);
                let leader = &self.places[entrants[0]];
                if closing == 0 && !leader.at.is_empty() {
                    entrants.extend(enter(&self.climb(leader, &self.judge.best_opinion(), rng)));
                }
                (entrants, self.budget.saturating_sub(self.spent) / (FINALISTS.len() - closing))
            }
        };
        let cases = (trials / entrants.len()).max(1);
        let is_affordable = self.spent + cases * entrants.len() <= self.budget;
        (is_affordable && (entrants.len() > 1 || self.rounds == 0)).then_some(Lineup { entrants, cases })
    }

    /// The leader, and as many as there is `room` for of those that may still be better.
    fn survivors(&self, room: usize) -> Vec<usize> {
        let (leader, best) = self.ranking[0];
        let may_be_better = |&&(other, merit): &&(usize, f64)| {
            best - merit <= CLEARLY * self.judge.doubt(&self.places[leader], &self.places[other])
        };
        self.ranking.iter().take(room).filter(may_be_better).map(|&(candidate, _)| candidate).collect()
    }

    /// More than a round has room for, as some will have been tried. `progress` goes from 0 to 1.
    fn proposals<'a>(&'a self, progress: f64, rng: &'a mut Rng) -> impl Iterator<Item = UnitPoint> + 'a {
        let open: Vec<_> = (0..self.spaces.len()).filter(|&space| !self.spaces[space].is_empty()).collect();
        let spread = |&space: &usize| scattered(space, &self.spaces[space], FIELD, rng);
        let mut spread: Vec<_> = open.iter().map(spread).collect();

        (0..2 * FIELD).filter_map(move |attempt| {
            let turn = (self.rounds * FIELD + attempt) % open.len();
            // Until half way, a contender that began badly still gets some turns.
            let is_its_turn = progress < 0.5 && attempt % 3 == 0;
            let may_start =
                |place: &&UnitPoint| !place.at.is_empty() && (!is_its_turn || place.space == open[turn]);
            let starts = self.ranking().map(|candidate| &self.places[candidate]).filter(may_start);
            let starts: Vec<_> = starts.take(STARTS).collect();
            if progress < SCATTERING || attempt >= FIELD || starts.is_empty() {
                return spread[turn].pop();
            }

            let peak =
                self.climb(starts[random::index(rng, starts.len())], &self.judge.other_opinion(rng), rng);
            let step = JITTER[0] * (1.0 - progress) + JITTER[1] * progress;
            Some(peak.nudged(&self.spaces[peak.space], step, 1.0, rng))
        })
    }

    /// A place near `start` that has more merit, if one is found.
    fn climb(&self, start: &UnitPoint, opinion: &PosteriorDraw, rng: &mut Rng) -> UnitPoint {
        let axes = &self.spaces[start.space];
        let mut best = (start.clone(), opinion.merit(start));
        for _ in 0..CLIMBING_STEPS {
            let place = best.0.nudged(axes, CLIMBING_STEP, 2.0 / axes.len() as f64, rng);
            let merit = opinion.merit(&place);
            if merit > best.1 {
                best = (place, merit);
            }
        }
        best.0
    }
}
