//! How one process is to run its share of the trials.

use std::time::Duration;

use crate::results::{Layout, Shard};

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// The number of worker threads.
    pub jobs: usize,
    /// Run only this share of the cases, and leave the tables to a later `exp resume`.
    pub shard: Option<Shard>,
    pub retry_errors: bool,
    pub allow_commands: bool,
    pub allow_changed_files: bool,
    /// The time that was spent reading the experiment. It is reported with the run's other loading time.
    pub loading: Duration,
}

impl Options {
    /// Whether the trial with this number belongs to this process's share.
    pub fn includes(&self, layout: &Layout, number: usize) -> bool {
        self.shard.is_none_or(|shard| shard.has_case(number / layout.trials_per_case()))
    }
}
