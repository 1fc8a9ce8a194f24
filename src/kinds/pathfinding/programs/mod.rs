//! The planners that run a user's program. `command` and `gppc` each speak one protocol on top of [`crate::programs`].

mod command;
mod gppc;
mod protocol;

pub use command::Command;
pub use gppc::Gppc;
