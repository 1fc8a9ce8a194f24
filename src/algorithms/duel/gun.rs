//! Guns: bullet power, gun heat, and head-on and linear targeting.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Field, Observation, Tank};
use crate::algorithms::geometry::Point;

/// The power that both tanks fire with while they have enough energy.
const DEFAULT_POWER: f64 = 2.0;

/// The power of a shot, from 0.1 to 3. It equals the energy that the shot costs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Power(f64);

impl Power {
    pub fn clamped(power: f64) -> Self {
        Self(power.clamp(0.1, 3.0))
    }

    pub fn cost(self) -> f64 {
        self.0
    }

    pub fn speed(self) -> f64 {
        20.0 - 3.0 * self.0
    }

    pub fn damage(self) -> f64 {
        4.0 * self.0 + 2.0 * (self.0 - 1.0).max(0.0)
    }

    /// The energy that a hit returns to the tank that fired.
    pub fn reward(self) -> f64 {
        3.0 * self.0
    }

    pub fn heat(self) -> f64 {
        1.0 + self.0 / 5.0
    }

    /// The power of a bullet that flies at `speed`.
    pub fn from_speed(speed: f64) -> Self {
        Self::clamped((20.0 - speed) / 3.0)
    }
}

/// A tank's gun, which turns independently of the body and can fire only when its heat is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gun {
    pub heading: f64,
    pub heat: f64,
}

impl Gun {
    pub fn new(heading: f64) -> Self {
        Self { heading, heat: 3.0 }
    }

    pub fn cool(&mut self) {
        // The tolerance stops rounding errors in the repeated subtraction of 0.1 from delaying a shot by a
        // tick.
        self.heat = if self.heat < 0.1 + 1e-9 { 0.0 } else { self.heat - 0.1 };
    }

    pub fn turn_to(&mut self, heading: f64) {
        let max_turn = 20_f64.to_radians();
        self.heading += super::tank::normalise_angle(heading - self.heading).clamp(-max_turn, max_turn);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GunOrders {
    /// The power to fire with, if the gun is cool. The gun fires before it turns.
    pub fire: Option<Power>,
    pub heading: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// Head-on targeting: aim at the target's current position.
    #[default]
    HeadOn,
    /// Linear targeting: aim at where the target will be if it keeps its velocity.
    Leading,
}

impl Aim {
    pub const BOTH: [Self; 2] = [Self::HeadOn, Self::Leading];

    pub fn name(self) -> &'static str {
        match self {
            Self::HeadOn => "head_on",
            Self::Leading => "leading",
        }
    }

    /// The heading for a bullet that leaves `origin` one tick after `target` was seen.
    pub(super) fn heading(self, origin: Point, bullet_speed: f64, target: &Tank, field: Field) -> f64 {
        let mut aim_point = target.position;
        if self == Self::Leading {
            // A bullet is faster than any tank, so this iteration converges on the intercept point.
            for _ in 0..8 {
                aim_point = field.clamp_tank(
                    target.position + target.velocity() * (origin.distance(aim_point) / bullet_speed),
                );
            }
        }
        (aim_point - origin).angle()
    }

    /// The gun's commands for this tick: fire whenever possible, with less power when energy is low.
    pub(super) fn orders(self, observation: &Observation) -> GunOrders {
        let power = Power::clamped(DEFAULT_POWER.min(observation.own.energy / 2.0));
        let next_position = observation.own.position + observation.own.velocity();
        GunOrders {
            fire: Some(power),
            heading: self.heading(next_position, power.speed(), observation.enemy, observation.field),
        }
    }
}
