//! What the rest of exp needs to know about a user's program.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::input;

pub struct Program {
    /// The program's name, followed by its arguments.
    pub words: Vec<String>,
    /// The directory that relative paths in `words` start from.
    pub directory: PathBuf,
    /// The globs of the `files` key. If this is `None`, exp guesses which files belong to the program.
    pub files: Option<Vec<String>>,
    /// Whether the program reports each trial's time, which then replaces the time that the runner measured.
    pub is_self_timed: bool,
    /// Whether each trial is one request and one reply through a pipe.
    pub is_piped: bool,
}

impl Program {
    /// Shortens the paths in a text from the program, so that they do not reveal where the user's files are.
    pub fn without_private_paths(&self, text: &str) -> String {
        if !text.contains('/') {
            return text.into();
        }
        let folders = [
            (Some(self.directory.clone()), "."),
            (self.directory.canonicalize().ok(), "."),
            (dirs::home_dir(), "~"),
        ];
        folders.into_iter().fold(text.to_owned(), |text, (folder, short)| {
            input::shorten_path(&text, &folder.unwrap_or_default().to_string_lossy(), short)
        })
    }

    /// Replaces each argument that names a file with the file's full path, so that the program can run in another
    /// working directory.
    pub fn with_absolute_arguments(mut self) -> Self {
        for argument in self.words.iter_mut().skip(1) {
            let path = input::resolve(&self.directory, argument);
            if path.is_file() {
                *argument = path.to_string_lossy().into();
            }
        }
        self
    }
}

/// Refuses the time that a program reports for some work if it is longer than exp `measured` for the same work.
pub fn check_reported_time(nanoseconds: u64, measured: Duration) -> Result<()> {
    ensure!(
        u128::from(nanoseconds) <= measured.as_nanos(),
        "the program claims a longer time than exp measured; check that the time is in nanoseconds, and for this case alone"
    );
    Ok(())
}
