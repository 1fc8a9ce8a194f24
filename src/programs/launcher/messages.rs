//! What exp and a launcher say to each other.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The argument that makes a copy of exp a launcher.
pub(super) const LAUNCHER_ARGUMENT: &str = "--serve-as-launcher";

/// A request to run a program once.
#[derive(Serialize, Deserialize)]
pub struct Launch {
    /// The program's name, followed by its arguments.
    pub words: Vec<String>,
    /// The working directory.
    pub directory: PathBuf,
    /// The variables to add to exp's own environment.
    pub env: BTreeMap<String, String>,
    /// The file to use as standard input, which is empty otherwise.
    pub stdin: Option<String>,
    pub timeout: Duration,
    /// The most bytes of resident memory that any one of the program's processes may have.
    pub memory_limit: Option<u64>,
}

/// How a program ended, and what it used.
#[derive(Serialize, Deserialize)]
pub struct Usage {
    pub ending: Ending,
    pub wall: Duration,
    /// User and system time, of the program and of the children that it waited for.
    pub cpu: Duration,
    /// The most bytes that were resident in any one of those processes.
    pub peak_memory: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// With this exit status.
    Exited(i32),
    /// By this signal, which exp did not send.
    Killed(i32),
    TimedOut,
    OutOfMemory,
}

/// The error is the reason why the program could not be run.
pub(super) type Reply = Result<Usage, String>;
