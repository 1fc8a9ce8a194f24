//! Settings as points in a unit cube, and ways to sample new points.

use rand::RngExt;
use rand::seq::SliceRandom;

use crate::algorithms::random::{self, Rng};

/// A candidate's settings, with each parameter scaled to the range 0 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitPoint {
    /// The index of the search space. Points in different spaces are modelled as independent.
    pub space: usize,
    /// One coordinate for each parameter of the space.
    pub coordinates: Vec<f64>,
}

/// The type of a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    /// A parameter whose nearby values are likely to give similar results.
    Ordered,
    /// A parameter with this many unordered values. Each value has an equal interval of the axis.
    Categorical(usize),
}

impl Axis {
    /// The squared distance between two coordinates. For two different categories it is 0.5.
    pub fn squared_distance(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Ordered => (a - b) * (a - b),
            Self::Categorical(count) => {
                f64::from((a * count as f64) as usize != (b * count as f64) as usize) / 2.0
            }
        }
    }
}

/// A Latin hypercube sample: `count` points that are evenly spread along each axis.
pub fn latin_hypercube(space: usize, axes: &[Axis], count: usize, rng: &mut Rng) -> Vec<UnitPoint> {
    let mut points = vec![UnitPoint { space, coordinates: Vec::new() }; count];
    for _ in axes {
        for (stratum, point) in points.iter_mut().enumerate() {
            point.coordinates.push((stratum as f64 + rng.random::<f64>()) / count as f64);
        }
        points.shuffle(rng);
    }
    points
}

impl UnitPoint {
    /// A random neighbour of this point. One random axis is always selected, and each other axis with
    /// probability `axis_probability`. A selected ordered axis gets normal noise with the standard deviation
    /// `step`. A selected categorical axis is drawn again with probability `2 * step`.
    pub fn perturbed(&self, axes: &[Axis], step: f64, axis_probability: f64, rng: &mut Rng) -> Self {
        let forced_axis = random::index(rng, axes.len());
        let perturb = |(index, (&value, axis)): (usize, (&f64, &Axis))| {
            let is_selected = index == forced_axis || random::chance(rng, axis_probability);
            if !is_selected {
                return value;
            }
            match axis {
                Axis::Ordered => (value + step * approximate_normal(rng)).clamp(0.0, 1.0),
                Axis::Categorical(_) if random::chance(rng, 2.0 * step) => rng.random(),
                Axis::Categorical(_) => value,
            }
        };
        Self {
            space: self.space,
            coordinates: self.coordinates.iter().zip(axes).enumerate().map(perturb).collect(),
        }
    }
}

/// An approximately normal number with mean 0 and variance 1: the sum of 3 uniform numbers between −1 and 1.
pub fn approximate_normal(rng: &mut Rng) -> f64 {
    (0..3).map(|_| rng.random::<f64>() * 2.0 - 1.0).sum()
}
