//! Statistics over plain numbers. Every interval and verdict that exp shows comes from here.

mod comparison;
mod descriptive;
mod drift;
mod effect_size;
mod effects;
mod friedman;
mod interval;
mod likelihood;
mod pair;
mod rivals;
#[cfg(test)]
mod simulation;
mod student;
#[cfg(test)]
mod tests;
mod typical;

pub use comparison::{Comparison, FEW_CASES, PairedSample, Verdict, compare_jointly, family_size};
pub use descriptive::{Percentiles, mean, percentile};
pub use drift::Drift;
pub use effects::{Design, Effect, Evidence};
pub use friedman::{Friedman, ranks};
pub use interval::Interval;
pub use pair::Pair;
pub use rivals::VersusLeader;
pub use typical::{TypicalCase, correct_by_holm};
