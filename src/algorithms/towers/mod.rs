//! The tower puzzle of City Bloxx, and three planners for it.
//!
//! A move builds a tower of level 1 to 4 on any cell, and replaces any tower that is there. At that moment,
//! the cell's 4 neighbours must include a tower of each lower level. The score is the sum of the levels.

pub mod anneal;
mod backward_search;
mod board;
pub mod ga;
#[cfg(test)]
mod tests;
pub mod walk;

pub use board::{Board, Level, Move, Side};

/// A planner's result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solution {
    pub moves: Vec<Move>,
    /// The score that the planner claims for the moves.
    pub score: u32,
    /// The number of move lists or boards that the planner evaluated.
    pub evaluations: u64,
}
