//! An AI engine for agents that attack a base. Each agent runs a finite-state machine.
//!
//! The game implements [`Game`], and registers, updates and unregisters its agents with an [`Engine`]. Each
//! agent is in one [`State`] of a [`Machine`], whose transition table says when the state changes.
//! `examples/game_loop.rs` is a complete game that adds a state of its own.

mod agent;
mod ballistics;
#[cfg(feature = "cli")]
pub(crate) mod battle;
mod engine;
mod game;
mod machine;
mod states;
#[cfg(test)]
mod tests;

pub use agent::{Agent, Tactics};
pub use ballistics::{Cannon, Shot};
pub use engine::Engine;
pub use game::{AgentId, Game, Target};
pub use machine::{Machine, State};
