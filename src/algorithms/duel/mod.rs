//! A duel between two tanks under simplified Robocode rules, and three movement controllers for one of them.
//!
//! The guns and the enemy's behaviour are fixed, so duels differ only in the [`Mover`]. Distances are in
//! pixels, times in ticks and angles in radians.

mod battle;
mod collision;
mod field;
mod gun;
mod mover;
pub mod orbit;
#[cfg(test)]
mod rule_tests;
mod simulation;
pub mod state_search;
mod tank;
#[cfg(test)]
mod tests;
pub mod wander;

pub use battle::{Battle, ENEMY, OWN};
pub use collision::{TANK_HALF_SIZE, tanks_overlap};
pub use field::Field;
pub use gun::Aim;
pub use mover::{Mover, Observation, Wave};
pub use simulation::{Setup, simulate};
pub use tank::{Drive, Tank};
