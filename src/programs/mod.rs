//! Users' programs as child processes: configuring them, starting them, talking to them, and making sure that they
//! end. Nothing here depends on a kind of experiment.

mod config;
mod guard;
mod pipe;
mod process;
mod program;
mod scratch;

pub use config::{Timeout, check_command, default_timeout, resolve_directory};
pub use pipe::{Pipe, pipe_round_trip_time};
pub use process::{Process, end_all_programs};
pub use program::{Program, check_reported_time};
pub use scratch::ScratchFolder;
