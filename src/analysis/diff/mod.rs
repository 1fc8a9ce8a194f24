//! Two runs side by side, on the trials that both have.

mod comparison;
mod gate;
mod groups;
mod outcomes;
mod partners;
mod setup;

pub use comparison::Diff;
pub use gate::{Gate, GateResult, Regression};
pub use groups::Group;
pub use outcomes::{ChangedCase, Outcomes};
pub use partners::{Both, SharedMetric, Side, Unpaired};
pub use setup::SetupChange;
