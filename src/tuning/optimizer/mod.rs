//! Chooses which settings to try next, by Bayesian optimisation combined with racing.
//!
//! The optimizer sees settings only as points in a unit cube, and results only as numbers.
//!
//! - `gaussian_process` is the surrogate model, which predicts a result at any point. It defines the notation.
//! - `acquisition` fits one model to the scores and one to each limit, and combines them into the acquisition
//!   function.
//! - `strategy` plans each round: it drops candidates that are clearly worse, and proposes new ones where the
//!   acquisition function is high.

mod acquisition;
mod gaussian_process;
mod matrix;
mod point;
mod strategy;
#[cfg(test)]
mod tests;

pub use acquisition::{EntrantResult, PooledUsage, RoundResult, recent_rounds};
pub use point::{Axis, UnitPoint};
pub use strategy::{RoundPlan, Strategy};
