//! What the rest of exp needs to know about a user's program.

use std::path::PathBuf;

pub struct Program {
    /// Its name and its arguments.
    pub words: Vec<String>,
    /// Where it runs.
    pub directory: PathBuf,
    /// Whether its outcomes come with a time of its own, in place of the runner's.
    pub is_self_timed: bool,
    /// Whether each trial is a question and an answer through a pipe.
    pub is_piped: bool,
}
