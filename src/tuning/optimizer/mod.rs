//! Which settings to try next. This knows settings only as places, and results only as numbers.

mod judge;
mod matrix;
mod place;
mod strategy;
mod surrogate;
#[cfg(test)]
mod tests;

pub use judge::{Entrant, Heat, recent};
pub use place::{Axis, UnitPoint};
pub use strategy::{Lineup, Strategy};
