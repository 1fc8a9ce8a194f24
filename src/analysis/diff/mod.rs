//! The comparison of two runs, A (before) and B (after), on the trials that both have.
//!
//! `pairing` finds those trials. `groups` compares their figures, `outcomes` counts the trials that differ, and
//! `setup` and `map_edit` find the causes. `gate` decides whether B is a regression.

mod comparison;
mod drifts;
mod gate;
mod groups;
mod map_edit;
mod outcomes;
mod pairing;
mod setup;

pub use comparison::Diff;
pub use gate::{Gate, GateResult, Regression};
pub use groups::Group;
pub use map_edit::{CellChange, CellChanges, MapEdit};
pub use outcomes::{ChangedCase, Outcomes};
pub(super) use pairing::Pairing;
pub use pairing::{Both, SharedMetric, Side, Unpaired};
pub use setup::SetupChange;
