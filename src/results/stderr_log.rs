//! `timing/stderr.log`: what users' programs wrote to standard error. All the writers of a run append to it.

use std::io::Write;

use anyhow::Result;

use super::{Folder, files};
use crate::model::trial::Status;

/// Once the log has this size, only trials that end in `error` are added. So a talkative program leaves room for a
/// late crash.
const ROUTINE_LIMIT: u64 = 1 << 20;

/// Once the log has this size, nothing is added.
const ERROR_LIMIT: u64 = 4 << 20;

impl Folder {
    /// Appends the output of a trial that ended with `status`, unless the log is full. `title` names the trial.
    pub fn log_stderr(&self, title: &str, text: &str, status: Status) -> Result<()> {
        self.create_timing_dir()?;
        let mut log = self.append_to(files::STDERR_LOG)?;
        let size = log.metadata()?.len();
        let (limit, when_full) = match status {
            Status::Error => (ERROR_LIMIT, "the log is full"),
            _ => (ROUTINE_LIMIT, "from here on, only trials that end in error are logged"),
        };
        if size >= limit {
            return Ok(());
        }

        let mut entry = format!("== {title} ==\n{}\n", text.trim_end());
        if size + entry.len() as u64 >= limit {
            entry += &format!("== {when_full} ==\n");
        }
        Ok(log.write_all(entry.as_bytes())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn routine_output_leaves_room_for_errors_and_both_are_bounded() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = Folder::at(scratch.path());
        let text = "x".repeat(50_000);
        for (status, limit) in [(Status::Ok, ROUTINE_LIMIT), (Status::Error, ERROR_LIMIT)] {
            for _ in 0..200 {
                folder.log_stderr("a trial", &text, status).unwrap();
            }
            let size = folder.path(files::STDERR_LOG).metadata().unwrap().len();
            assert!((limit..limit + 51_000).contains(&size), "{size}");
        }
        assert!(folder.read_text(files::STDERR_LOG).unwrap().ends_with("== the log is full ==\n"));
    }
}
