//! The interface of a movement controller, and the information that it receives on each tick.

use super::{Drive, Field, Tank};
use crate::algorithms::geometry::Point;

/// What the target knows about a shot: everything except its direction. Robocode calls this a wave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wave {
    pub origin: Point,
    /// The tick on which the shot was fired.
    pub time: u32,
    pub speed: f64,
}

/// Everything that a mover can observe on one tick. It cannot see bullets.
pub struct Observation<'a> {
    pub field: Field,
    /// The number of ticks played.
    pub time: u32,
    pub own: &'a Tank,
    pub enemy: &'a Tank,
    /// The shot that the enemy fired in the last tick. In Robocode, the enemy's drop in energy reveals it.
    pub new_wave: Option<Wave>,
}

/// A movement controller for a tank.
pub trait Mover {
    /// Chooses the movement command. It is called once for every tick, in order.
    fn drive(&mut self, observation: &Observation) -> Drive;

    /// The total number of states that the mover's searches have expanded.
    fn states_expanded(&self) -> u64 {
        0
    }
}
