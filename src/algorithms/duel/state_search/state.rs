//! The search's states, the actions between them, and the cost function.

use std::f64::consts::PI;

use super::forecast::BulletSet;
use super::params::Weights;
use crate::algorithms::duel::tank::MAX_SPEED;
use crate::algorithms::duel::{Drive, Field, Tank};
use crate::algorithms::geometry::Point;

const IDEAL_DISTANCE: f64 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Nothing,
    Ahead,
    Back,
    Left,
    Right,
    Stop,
}

impl Action {
    pub const ALL: [Self; 6] = [Self::Nothing, Self::Ahead, Self::Back, Self::Left, Self::Right, Self::Stop];

    pub fn drive(self, tank: &Tank) -> Drive {
        let (speed, turn) = match self {
            Self::Nothing => (tank.speed, 0.0),
            Self::Ahead => (MAX_SPEED, 0.0),
            Self::Back => (-MAX_SPEED, 0.0),
            Self::Left => (tank.speed, -PI),
            Self::Right => (tank.speed, PI),
            Self::Stop => (0.0, 0.0),
        };
        Drive { speed, turn }
    }
}

/// A predicted state of the tank. The enemy and the bullets depend only on the depth, so they are not stored.
#[derive(Clone, Copy)]
pub struct State {
    pub tank: Tank,
    /// The virtual bullets that have already hit the tank.
    pub spent: BulletSet,
    pub depth: usize,
    /// The first action of the plan that leads to this state.
    pub first_action: Action,
}

/// A discretised state, for duplicate detection: only the first state with each key is kept.
pub type Key = [i32; 6];

impl State {
    pub fn key(&self) -> Key {
        let Tank { position, speed, energy, .. } = self.tank;
        let heading = self.tank.heading().to_degrees();
        [position.x / 4.0, position.y / 4.0, heading / 5.0, speed, energy, self.depth as f64]
            .map(|value| value as i32)
    }

    /// The weighted sum of the state's penalties. Lower is better.
    pub fn cost(&self, weights: &Weights, enemy: Point, field: Field) -> f64 {
        let distance = self.tank.position.distance(enemy);
        let alignment = self.tank.facing().dot(enemy - self.tank.position).abs() / distance.max(1.0);
        let off_centre = self.tank.position.distance(field.centre()) / field.centre().length();
        let distance_error = (distance - IDEAL_DISTANCE) / 250.0;
        // The penalties are squared, so the search accepts a small error in one term to reduce a large one in
        // another.
        weights.side_on.get() * alignment * alignment
            + weights.distance.get() * distance_error * distance_error
            + weights.centre.get() * off_centre * off_centre
            - weights.energy.get() * self.tank.energy
    }
}
