//! A model of one figure over all settings, tried or not: a Gaussian process.
//!
//! A reading is taken to be a sum of parts: a smooth curve for each parameter, a surface over all of them, something
//! of the candidate's own, the difficulty of its round's cases, and noise. How large each part is, is learnt from
//! the readings. So a candidate that has had three cases is judged by its neighbours' hundreds too.

use super::matrix::{Matrix, dot, inverse, times};
use super::place::{Axis, UnitPoint, bell};
use crate::algorithms::random::Rng;

/// One candidate's figure in one round.
#[derive(Clone, Copy)]
pub struct Reading {
    pub candidate: usize,
    pub round: usize,
    pub cases: usize,
    pub value: f64,
}

/// The parts of a reading that every space has, as places in a list of their variances.
const NOISE: usize = 0;
const ROUND: usize = 1;
const OWN: usize = 2;
const SPACE: usize = 3;
const SURFACE: usize = 4;
/// Then comes one for each parameter of each space.
const CURVES: usize = 5;

/// How far apart on the surface two opposite corners of a space are.
const REACH: f64 = 6.0;

/// The usual size of a part counts for as much as this many readings.
const HABIT: f64 = 0.5;

#[derive(Clone)]
pub struct Surrogate {
    spaces: Vec<Vec<Axis>>,
    /// By part, for readings whose own variance is 1.
    variances: Vec<f64>,
    /// By space: how far apart on the surface a step along each parameter puts two places.
    reaches: Vec<Vec<f64>>,
    places: Vec<UnitPoint>,
    /// With their mean taken off, and divided by `spread`.
    readings: Vec<Reading>,
    mean: f64,
    spread: f64,
    /// The inverse of the readings' covariance.
    precision: Matrix,
}

/// One function that the readings allow.
pub struct PosteriorMean<'a> {
    model: &'a Surrogate,
    /// By candidate.
    weights: Vec<f64>,
}

impl Surrogate {
    pub fn new(spaces: &[Vec<Axis>]) -> Self {
        let mut model = Self {
            spaces: spaces.into(),
            variances: Vec::new(),
            reaches: Vec::new(),
            places: Vec::new(),
            readings: Vec::new(),
            mean: 0.0,
            spread: 1.0,
            precision: Vec::new(),
        };
        model.set_variances(model.usual_variances());
        model
    }

    /// What is assumed before any reading, and leant on while they are few.
    fn usual_variances(&self) -> Vec<f64> {
        let curves = self.spaces.iter().flat_map(|axes| axes.iter().map(|_| 1.0 / axes.len() as f64));
        [0.5, 0.3, 0.02, 1.0, 0.5].into_iter().chain(curves).collect()
    }

    fn set_variances(&mut self, variances: Vec<f64>) {
        self.variances = variances;
        // A parameter that matters by itself is likely to matter together with others.
        let reaches = |space| {
            let sizes: Vec<_> =
                self.variances[self.curves_of(space)].iter().map(|curve| curve.sqrt()).collect();
            let sum: f64 = sizes.iter().sum();
            sizes.iter().map(|size| REACH * size / sum).collect()
        };
        self.reaches = (0..self.spaces.len()).map(reaches).collect();
    }

    fn curves_of(&self, space: usize) -> std::ops::Range<usize> {
        let first = CURVES + self.spaces[..space].iter().map(Vec::len).sum::<usize>();
        first..first + self.spaces[space].len()
    }

    /// Tells `each` how alike two places are in every part that they share, from 0 to 1.
    fn likeness(&self, a: &UnitPoint, b: &UnitPoint, mut each: impl FnMut(usize, f64)) {
        if a.space != b.space {
            return;
        }
        let mut distance = 0.0;
        let axes = self.spaces[a.space].iter().zip(&self.reaches[a.space]).zip(self.curves_of(a.space));
        for (((axis, reach), curve), (a, b)) in axes.zip(a.at.iter().zip(&b.at)) {
            let gap = axis.gap(*a, *b);
            distance += reach * gap;
            each(curve, 1.0 / (1.0 + 2.0 * gap));
        }
        each(SURFACE, 1.0 / (1.0 + distance));
        each(SPACE, 1.0);
        each(OWN, f64::from(distance == 0.0));
    }

    fn covariance(&self, a: &UnitPoint, b: &UnitPoint) -> f64 {
        let mut sum = 0.0;
        self.likeness(a, b, |part, likeness| sum += self.variances[part] * likeness);
        sum
    }

    /// Takes all the readings so far, and moves the sizes of the parts a step toward what explains them best.
    pub fn learn(&mut self, places: &[UnitPoint], readings: &[Reading]) {
        if readings.is_empty() {
            return;
        }
        let count = readings.len() as f64;
        self.mean = readings.iter().map(|reading| reading.value).sum::<f64>() / count;
        let squares: f64 =
            readings.iter().map(|reading| (reading.value - self.mean) * (reading.value - self.mean)).sum();
        self.spread = (squares / count).sqrt().max(1e-9);
        self.readings = readings
            .iter()
            .map(|&reading| Reading { value: (reading.value - self.mean) / self.spread, ..reading })
            .collect();
        self.places = places.into();

        self.invert();
        self.resize_parts();
        self.invert();
    }

    /// In a reading, as a share of that in the first.
    fn noise_of(&self, reading: &Reading) -> f64 {
        self.readings[0].cases as f64 / reading.cases as f64
    }

    fn invert(&mut self) {
        let row = |(place, a): (usize, &Reading)| {
            let entry = |b: &Reading| {
                self.covariance(&self.places[a.candidate], &self.places[b.candidate])
                    + f64::from(a.round == b.round) * self.variances[ROUND]
            };
            let mut row: Vec<_> = self.readings[..=place].iter().map(entry).collect();
            row[place] += self.variances[NOISE] * self.noise_of(a);
            row
        };
        self.precision = inverse(&self.readings.iter().enumerate().map(row).collect());
    }

    /// MacKay's rule: a part grows by how much of the readings it explains, over how much it was expected to.
    fn resize_parts(&mut self) {
        let pulls = times(&self.precision, &self.values());
        let mut sums = vec![(0.0, 0.0); self.variances.len()];
        for (row, a) in self.readings.iter().enumerate() {
            for (column, b) in self.readings[..=row].iter().enumerate() {
                let sides = if row == column { 1.0 } else { 2.0 };
                let (found, expected) =
                    (sides * pulls[row] * pulls[column], sides * self.precision[row][column]);
                let mut add = |part: usize, likeness: f64| {
                    sums[part].0 += found * likeness;
                    sums[part].1 += expected * likeness;
                };
                self.likeness(&self.places[a.candidate], &self.places[b.candidate], &mut add);
                add(ROUND, f64::from(a.round == b.round));
                add(NOISE, f64::from(row == column) * self.noise_of(a));
            }
        }

        let resized = |((variance, usual), (found, expected)): ((&f64, f64), (f64, f64))| {
            (variance * variance * found.max(0.0) + HABIT * usual) / (variance * expected.max(0.0) + HABIT)
        };
        self.set_variances(
            self.variances.iter().zip(self.usual_variances()).zip(sums).map(resized).collect(),
        );
    }

    fn values(&self) -> Vec<f64> {
        self.readings.iter().map(|reading| reading.value).collect()
    }

    /// The likeliest function.
    pub fn best_guess(&self) -> PosteriorMean<'_> {
        self.guess_from(&self.values())
    }

    /// The one that would be likeliest had the noise fallen otherwise.
    pub fn other_guess(&self, rng: &mut Rng) -> PosteriorMean<'_> {
        let shaken = |reading: &Reading| {
            reading.value + bell(rng) * (self.variances[NOISE] * self.noise_of(reading)).sqrt()
        };
        self.guess_from(&self.readings.iter().map(shaken).collect::<Vec<_>>())
    }

    fn guess_from(&self, values: &[f64]) -> PosteriorMean<'_> {
        let mut weights = vec![0.0; self.places.len()];
        for (reading, pull) in self.readings.iter().zip(times(&self.precision, values)) {
            weights[reading.candidate] += pull;
        }
        PosteriorMean { model: self, weights }
    }

    /// The standard error of the figure at `place`, or of its difference from that at `other`.
    pub fn doubt(&self, place: &UnitPoint, other: Option<&UnitPoint>) -> f64 {
        let with = |any: &UnitPoint| {
            self.covariance(place, any) - other.map_or(0.0, |other| self.covariance(other, any))
        };
        let shared: Vec<_> =
            self.readings.iter().map(|reading| with(&self.places[reading.candidate])).collect();
        let before = with(place) - other.map_or(0.0, with);
        (before - dot(&shared, &times(&self.precision, &shared))).max(0.0).sqrt() * self.spread
    }
}

impl PosteriorMean<'_> {
    pub fn at(&self, place: &UnitPoint) -> f64 {
        let Self { model, weights } = self;
        let pulls =
            model.places.iter().zip(weights).map(|(known, weight)| weight * model.covariance(place, known));
        model.mean + model.spread * pulls.sum::<f64>()
    }
}
