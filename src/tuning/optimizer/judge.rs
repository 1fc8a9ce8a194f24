//! What the rounds so far say of any settings: how good they are, and whether they keep the limits.

use std::ops::Range;

use super::place::{Axis, UnitPoint};
use super::surrogate::{PosteriorMean, Reading, Surrogate};
use crate::algorithms::random::Rng;

/// How much merit is lost by going past a limit.
const BREACH: f64 = 10.0;

/// What one round showed.
#[derive(Clone)]
pub struct Heat {
    /// The cases that the baseline solved.
    pub cases: usize,
    pub entrants: Vec<Entrant>,
    /// By limit: the load of all the trials of the [`recent`] rounds, taken together.
    pub recent_loads: Vec<Option<f64>>,
}

#[derive(Clone)]
pub struct Entrant {
    pub candidate: usize,
    /// How far it was ahead of the baseline. Any unit will do, as long as the round has only one.
    pub lead: f64,
    /// By limit: how much of it was used, so that over 1 is a breach.
    pub loads: Vec<Option<f64>>,
}

/// The rounds that count as the latest, of so many.
pub fn recent(rounds: usize) -> Range<usize> {
    rounds / 2..rounds
}

pub struct Acquisition {
    heats: Vec<Heat>,
    quality: Surrogate,
    limits: Vec<Bounded>,
}

struct Bounded {
    load: Surrogate,
    /// The most that `load` may predict of settings that are to keep the limit. `None` while none breaks it.
    most: Option<f64>,
}

/// One view of all settings that the rounds allow.
pub struct PosteriorDraw<'a> {
    quality: PosteriorMean<'a>,
    limits: Vec<(PosteriorMean<'a>, f64)>,
}

impl PosteriorDraw<'_> {
    pub fn merit(&self, place: &UnitPoint) -> f64 {
        let excess: f64 = self.limits.iter().map(|(load, most)| (load.at(place) - most).max(0.0)).sum();
        self.quality.at(place) - BREACH * excess
    }
}

/// Loads differ by orders of magnitude, and may be zero.
fn squeezed(load: f64) -> f64 {
    libm::asinh(4.0 * load)
}

impl Acquisition {
    pub fn new(spaces: &[Vec<Axis>], limits: usize) -> Self {
        let limits = (0..limits).map(|_| Bounded { load: Surrogate::new(spaces), most: None }).collect();
        Self { heats: Vec::new(), quality: Surrogate::new(spaces), limits }
    }

    pub fn learn(&mut self, places: &[UnitPoint], heat: Heat) {
        self.heats.push(heat);
        self.learn_quality(places);
        (0..self.limits.len()).for_each(|limit| self.learn_limit(limit, places));
    }

    fn recent_entrants(&self) -> impl Iterator<Item = (&Heat, &Entrant)> {
        let heats = self.heats[recent(self.heats.len())].iter();
        heats.flat_map(|heat| heat.entrants.iter().map(move |entrant| (heat, entrant)))
    }

    /// What is modelled is the logarithm of how far an entrant was behind its round's best. So a failure that costs
    /// a hundred times the usual gap does not drown the small differences among the good.
    fn learn_quality(&mut self, places: &[UnitPoint]) {
        let regret = |heat: &Heat, entrant: &Entrant| {
            heat.entrants.iter().map(|other| other.lead - entrant.lead).fold(0.0, f64::max)
        };
        let mut regrets: Vec<_> =
            self.recent_entrants().map(|(heat, entrant)| regret(heat, entrant)).collect();
        regrets.retain(|&regret| regret > 0.0);
        regrets.sort_by(f64::total_cmp);
        let usual = regrets.get(regrets.len() / 2).map_or(1.0, |median| *median);
        let readings = self.readings(|heat, entrant| Some(-libm::log1p(regret(heat, entrant) / usual)));
        self.quality.learn(places, &readings);
    }

    /// A round's few cases seldom show the rare, costly ones, so the model is set right by the pooled load.
    fn learn_limit(&mut self, limit: usize, places: &[UnitPoint]) {
        let last = &self.heats[self.heats.len() - 1];
        let pooled = last.recent_loads[limit];
        let is_breach = |load: Option<f64>| load.is_some_and(|load| load > 1.0);
        let is_broken =
            is_breach(pooled) || last.entrants.iter().any(|entrant| is_breach(entrant.loads[limit]));
        if self.limits[limit].most.is_none() && !is_broken {
            return;
        }

        let readings = self.readings(|_, entrant| entrant.loads[limit].map(squeezed));
        self.limits[limit].load.learn(places, &readings);
        let model = &self.limits[limit].load;
        let guess = model.best_guess();
        let (mut sum, mut cases) = (0.0, 0.0);
        for (heat, entrant) in self.recent_entrants() {
            sum += libm::sinh(guess.at(&places[entrant.candidate])) * heat.cases as f64;
            cases += heat.cases as f64;
        }
        let bias = pooled.map_or(0.0, |pooled| libm::asinh(sum / f64::max(cases, 1.0)) - squeezed(pooled));
        let margin = last.entrants.first().map_or(0.0, |first| model.doubt(&places[first.candidate], None));
        self.limits[limit].most = Some(squeezed(1.0) + bias - margin);
    }

    fn readings(&self, value: impl Fn(&Heat, &Entrant) -> Option<f64>) -> Vec<Reading> {
        let mut readings = Vec::new();
        for (round, heat) in self.heats.iter().enumerate() {
            for entrant in &heat.entrants {
                let (candidate, cases) = (entrant.candidate, heat.cases);
                readings.extend(value(heat, entrant).map(|value| Reading { candidate, round, cases, value }));
            }
        }
        readings
    }

    pub fn best_opinion(&self) -> PosteriorDraw<'_> {
        self.opinion(Surrogate::best_guess)
    }

    /// The one that would be best had the noise fallen otherwise.
    pub fn other_opinion(&self, rng: &mut Rng) -> PosteriorDraw<'_> {
        self.opinion(|model| model.other_guess(rng))
    }

    fn opinion<'a>(&'a self, mut guess: impl FnMut(&'a Surrogate) -> PosteriorMean<'a>) -> PosteriorDraw<'a> {
        let quality = guess(&self.quality);
        let limits = self.limits.iter().filter_map(|limit| limit.most.map(|most| (guess(&limit.load), most)));
        PosteriorDraw { quality, limits: limits.collect() }
    }

    /// The standard error of the difference in quality between two places.
    pub fn doubt(&self, a: &UnitPoint, b: &UnitPoint) -> f64 {
        self.quality.doubt(a, Some(b))
    }
}
