//! Which processes are writing to a folder, and the run's state that follows from that.

use std::time::{Duration, Instant};

use super::Submission;
use crate::results::{Folder, Writer};

/// Slurm's controller serves a whole cluster, so it is asked no more often than this.
const QUEUE_POLL_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    /// No process is writing, but Slurm jobs for this run are in the queue.
    Queued,
    Running,
    Paused,
    /// No process is writing, and `exp resume` has work to do.
    #[default]
    Interrupted,
    Finished,
}

/// Says whether any of a submission's jobs is still in the queue. `None` if the queue cannot be reached.
pub type QueueProbe = fn(&Submission) -> Option<bool>;

#[derive(Default)]
pub struct Activity {
    pub state: State,
    /// Every process that has written to the folder, the earliest first.
    pub writers: Vec<Writer>,
    /// How many of those processes are alive.
    pub live_writers: usize,
    /// The Slurm jobs that a queued run is waiting for.
    pub queued: Option<Submission>,
    probe: Option<QueueProbe>,
    last_probed: Option<Instant>,
}

impl Activity {
    /// Updates the state from an unfinished folder's heartbeats, pause request and Slurm submissions.
    pub fn refresh(&mut self, folder: &Folder) {
        self.live_writers = folder.alive_writers().len();
        folder.update_writers(&mut self.writers);
        self.poll_queue(folder);
        self.state = match self.live_writers {
            0 if self.queued.is_some() => State::Queued,
            0 => State::Interrupted,
            _ if folder.is_paused() => State::Paused,
            _ => State::Running,
        };
    }

    /// Marks the run as finished.
    pub fn finish(&mut self) {
        self.state = State::Finished;
        self.live_writers = 0;
        self.queued = None;
    }

    /// Uses `probe` from now on. Without a probe, jobs count as queued until the last of them has run.
    pub fn check_queue_with(&mut self, probe: QueueProbe, folder: &Folder) {
        self.probe = Some(probe);
        self.last_probed = None;
        if self.state != State::Finished && !folder.submissions().is_empty() {
            self.refresh(folder);
        }
    }

    fn poll_queue(&mut self, folder: &Folder) {
        let submissions = folder.submissions();
        if submissions.is_empty() || self.live_writers > 0 {
            self.queued = None;
            self.last_probed = None;
        } else if self.last_probed.is_none_or(|then| then.elapsed() >= QUEUE_POLL_INTERVAL) {
            let last_job_has_run = |submission: &Submission| {
                self.writers.iter().any(|writer| writer.shard.is_none() && writer.start > submission.time)
            };
            let is_waiting = |submission: &Submission| {
                self.probe.and_then(|probe| probe(submission)).unwrap_or(!last_job_has_run(submission))
            };
            self.queued = submissions.into_iter().rfind(is_waiting);
            self.last_probed = Some(Instant::now());
        }
    }

    pub fn is_live(&self) -> bool {
        matches!(self.state, State::Running | State::Paused)
    }

    /// Why an interrupted run stopped, if its last writer recorded a cause.
    pub fn failure(&self) -> Option<&str> {
        if self.state == State::Interrupted { self.writers.last()?.failure.as_deref() } else { None }
    }
}
