//! The handle to a run that is in progress on other threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::{Shared, lock};
use crate::results::{FirstFailure, Flaw};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    /// Every trial of the run, or of the shard, is saved.
    Done,
    Stopped,
}

/// Counts of the trials in this process's share, including those that an earlier process ran.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
    pub failed: usize,
    pub errors: usize,
    pub is_paused: bool,
}

pub struct Running {
    pub(super) shared: Arc<Shared>,
    pub(super) total: usize,
    pub(super) ending: mpsc::Receiver<Result<RunEnd>>,
    /// The flaws that the folder had when this process opened it.
    pub flaws: Vec<Flaw>,
    /// The ways in which this process differs from those that began the run.
    pub warnings: Vec<String>,
}

impl Running {
    pub fn progress(&self) -> Progress {
        let [done, failed, errors] =
            [&self.shared.done, &self.shared.failed, &self.shared.errors].map(|n| n.load(Relaxed));
        Progress { done, total: self.total, failed, errors, is_paused: self.shared.pause.load(Relaxed) }
    }

    /// Each variant's first failure in this process, in the order in which they happened.
    pub fn first_failures(&self) -> Vec<FirstFailure> {
        lock(&self.shared.writer).first_failures.clone()
    }

    /// Asks the run to stop, which takes a moment. A trial in progress is abandoned, and its thread ends with
    /// the process.
    pub fn stop(&self) {
        self.shared.stop.store(true, Relaxed);
    }

    /// How the run ended. `None` if it is still going after `limit`.
    pub fn wait(&self, limit: Duration) -> Option<Result<RunEnd>> {
        match self.ending.recv_timeout(limit) {
            Err(mpsc::RecvTimeoutError::Timeout) => None,
            ending => Some(ending.unwrap_or_else(|_| Err(anyhow!("the runner ended unexpectedly")))),
        }
    }
}
