//! Users' programs as child processes: configuring them, starting them, talking to them, noticing when their files
//! change, and making sure that they end. Nothing here depends on a kind of experiment.

mod capture;
mod config;
mod files;
mod guard;
mod hashes;
mod launcher;
mod pipe;
mod process;
mod program;
mod scratch;

pub use capture::{
    MAX_STDERR_BYTES, Stderr, end_preparation, pass_stderr_through, record_input, record_stderr,
    save_input_to, take_stderr,
};
pub use config::{Timeout, check_command, default_timeout, resolve_directory};
pub use files::FileFinder;
pub use hashes::{FileWatch, hash_file};
pub use launcher::{Ending, Launch, Launcher, Stream, Usage, serve_if_launcher};
pub use pipe::{Pipe, pipe_round_trip_time};
pub use process::{Process, end_all_programs};
pub use program::{Program, check_reported_time};
pub use scratch::ScratchFolder;
