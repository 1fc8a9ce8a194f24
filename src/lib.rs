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
//! None of them knows of experiment files, result folders or terminals.

#![warn(missing_docs)]

// The algorithms, and the small things that they stand on.
mod duel;
pub mod evolve;
pub mod geometry;
pub mod grid;
pub mod navmesh;
pub mod params;
mod random;
pub mod search;
pub mod siege;
mod towers;

// What the layers above have in common.
mod input;
mod scene;
mod stats;
mod table;
mod trial;

// From an experiment file to a result folder.
mod experiment;
mod kinds;
mod movingai;
mod results;
mod runner;

// From a result folder to the user.
mod cli;
mod compare;
mod dashboard;
mod report;

#[cfg(fuzzing)]
pub mod fuzz;

#[doc(hidden)]
pub use cli::main;
