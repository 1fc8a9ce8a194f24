//! The planners that run a user's program. Each file defines one protocol on top of [`crate::programs`].

mod command;
mod gppc;

pub use command::Command;
pub use gppc::Gppc;
