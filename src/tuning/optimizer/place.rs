//! Settings as places in a space, and ways to come by new ones.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::algorithms::random::{self, Rng};

/// Where a candidate lies among the settings.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitPoint {
    /// Places in different spaces tell nothing of each other.
    pub space: usize,
    /// By parameter, from 0 to 1.
    pub at: Vec<f64>,
}

/// A parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    /// Values that lie near each other are likely to do alike.
    Ordered,
    /// So many values in no order, each with an equal stretch of the axis.
    Choice(usize),
}

impl Axis {
    /// The square of how far apart two values are.
    pub fn gap(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Ordered => (a - b) * (a - b),
            Self::Choice(count) => {
                f64::from((a * count as f64) as usize != (b * count as f64) as usize) / 2.0
            }
        }
    }
}

/// Places that lie evenly along each parameter: a Latin hypercube.
pub fn scattered(space: usize, axes: &[Axis], count: usize, rng: &mut Rng) -> Vec<UnitPoint> {
    let mut places = vec![UnitPoint { space, at: Vec::new() }; count];
    for _ in axes {
        for (slot, place) in places.iter_mut().enumerate() {
            place.at.push((slot as f64 + rng.random::<f64>()) / count as f64);
        }
        places.shuffle(rng);
    }
    places
}

impl UnitPoint {
    /// Moved by about `step` along one of its axes, and along each other with a chance of `share`.
    pub fn nudged(&self, axes: &[Axis], step: f64, share: f64, rng: &mut Rng) -> Self {
        let surely = random::index(rng, axes.len());
        let moved = |(index, (&at, axis)): (usize, (&f64, &Axis))| match axis {
            _ if index != surely && !random::chance(rng, share) => at,
            Axis::Ordered => (at + step * bell(rng)).clamp(0.0, 1.0),
            Axis::Choice(_) if random::chance(rng, 2.0 * step) => rng.random(),
            Axis::Choice(_) => at,
        };
        Self { space: self.space, at: self.at.iter().zip(axes).enumerate().map(moved).collect() }
    }
}

/// Nearly normal, with a mean of 0 and a variance of 1.
pub fn bell(rng: &mut Rng) -> f64 {
    (0..3).map(|_| rng.random::<f64>() * 2.0 - 1.0).sum()
}
