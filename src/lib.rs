//! The algorithms behind the `exp` experiment runner, usable on their own in a game or a tool.
//!
//! | Module | What it holds |
//! |---|---|
//! | [`grid`] | Grid maps, the movement rule and line of sight |
//! | [`search`] | A*, Dijkstra, greedy, Theta* and jump point search |
//! | [`evolve`] | The evolutionary and the memetic path planners |
//! | [`navmesh`] | Navigation meshes, and routes across them |
//! | [`siege`] | An AI engine of state machines, which a game drives |
//!
//! None of them depends on experiment files, result folders or terminals.
//! With `default-features = false` only these modules are built. The default `cli` feature adds the program.

#![warn(missing_docs)]
// The algorithms have private helpers that only the `cli` feature uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod algorithms;
#[cfg(feature = "cli")]
mod analysis;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod experiment;
#[cfg(feature = "cli")]
mod input;
#[cfg(feature = "cli")]
mod kinds;
#[cfg(feature = "cli")]
mod maps;
#[cfg(feature = "cli")]
mod model;
#[cfg(feature = "cli")]
mod present;
#[cfg(feature = "cli")]
mod programs;
#[cfg(feature = "cli")]
mod results;
#[cfg(feature = "cli")]
mod runner;
#[cfg(feature = "cli")]
mod stats;
#[cfg(feature = "cli")]
mod tuning;

pub use algorithms::{evolve, geometry, grid, navmesh, params, search, siege};
#[cfg(fuzzing)]
pub use cli::fuzz;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;

/// Builds the whole `exp` program with your own planners added, so that they get sweeps, tuning and the dashboard.
/// `examples/own-crate` in the repository has two complete programs.
#[cfg(feature = "cli")]
pub mod tool {
    pub use crate::cli::main_with;
    pub use crate::kinds::{Case, OwnPlanner, Plan, Rule, TracePoint};
}
