//! Users' programs as child processes: starting them, talking to them, and making sure that they end.

mod pipe;
mod process;
mod program;

pub use pipe::{Pipe, empty_trip};
pub use process::{Guard, Process, end_all_programs};
pub use program::Program;
