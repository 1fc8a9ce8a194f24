//! The thread that answers for a run: it keeps the heartbeat, polls requests, and says how the run ended.
//!
//! It never waits for a worker, so a run can be stopped in the middle of any trial.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::lazy_map::LazyMap;
use super::timing::{Stalls, TICK};
use super::{Options, RunEnd, Running, Shared, lock, panics, worker};
use crate::results::{TrialId, Writer};

const POLL: Duration = Duration::from_millis(50);
const BEAT: Duration = Duration::from_millis(500);

/// Ends whatever a [`Supervisor`] was at, without being a failure.
#[derive(Debug, thiserror::Error)]
#[error("the run was stopped")]
struct Stopped;

/// Each of its ways to wait sees to the writer's duties meanwhile.
pub struct Supervisor {
    pub shared: Arc<Shared>,
    jobs: usize,
    last_beat: Instant,
}

impl Supervisor {
    /// Starts a supervisor on a thread of its own, which does `work`. `total` is the number of trials to report
    /// progress against.
    pub fn spawn(
        shared: Shared,
        options: Options,
        total: usize,
        work: impl FnOnce(&mut Self) -> Result<()> + Send + 'static,
    ) -> Result<Running> {
        lock(&shared.writer).loading_seconds = options.loading.as_secs_f64();
        *lock(&shared.context.stalls) = Stalls::since(Instant::now());
        panics::silence_panics_of_workers();

        let shared = Arc::new(shared);
        let mut supervisor = Self { shared: shared.clone(), jobs: options.jobs, last_beat: Instant::now() };
        let ending = in_thread("supervisor", move || {
            let result = watch_for_stalls(supervisor.shared.clone()).and_then(|()| work(&mut supervisor));
            supervisor.shut_down(result)
        })?;
        Ok(Running { shared, total, ending, flaws: Vec::new(), warnings: Vec::new() })
    }

    /// Stops the workers, and records in the folder how the work ended.
    fn shut_down(&self, result: Result<()>) -> Result<RunEnd> {
        let shared = &self.shared;
        let ending = match result {
            Err(error) if error.is::<Stopped>() => Ok(RunEnd::Stopped),
            result => result.map(|()| RunEnd::Done),
        };
        shared.stop.store(true, Relaxed);
        if shared.folder.is_finished() {
            shared.journal.close();
            shared.folder.tidy();
            return ending;
        }

        let synced = shared.journal.sync();
        let ending = ending.and_then(|ending| synced.map(|()| ending));
        let failure = ending.as_ref().err().map(|error| format!("{error:#}"));
        let last_heartbeat = up_to_date_writer(shared).leave(&shared.folder, failure);
        ending.and_then(|ending| last_heartbeat.map(|()| ending))
    }

    /// Runs trials on all its workers, until they are in the journal.
    pub fn run(
        &mut self,
        trials: impl Iterator<Item = (TrialId, Arc<LazyMap>)> + Send + 'static,
    ) -> Result<()> {
        let queue = Arc::new(Mutex::new(trials));
        let (sender, workers) = channel();
        for _ in 0..self.jobs {
            let (shared, queue, sender) = (self.shared.clone(), queue.clone(), sender.clone());
            in_thread(panics::WORKER_THREAD, move || {
                sender.send(panics::caught("a worker", || worker::work(&shared, &queue))).ok()
            })?;
        }
        drop((queue, sender));
        (0..self.jobs).try_for_each(|_| self.wait_for(&workers))
    }

    /// Has another thread do work that may take long.
    pub fn aside<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.wait_for(&in_thread("aside", work)?)
    }

    /// Waits for a run in another folder, which pauses and stops with this one.
    pub fn follow(&mut self, other: &Running) -> Result<()> {
        let mut was_paused = false;
        loop {
            match other.wait(POLL).transpose()? {
                Some(RunEnd::Done) => return Ok(()),
                Some(RunEnd::Stopped) => bail!(Stopped),
                None => {}
            }
            if let Err(ending) = self.attend() {
                other.stop();
                other.wait(Duration::MAX);
                return Err(ending);
            }
            let is_paused = self.shared.pause.load(Relaxed);
            if std::mem::replace(&mut was_paused, is_paused) != is_paused {
                other.shared.folder.set_paused(is_paused)?;
            }
        }
    }

    /// Ends the run, once `write` has put all that its journals hold into tables.
    pub fn finish(
        &mut self,
        write: impl FnOnce(&Path, &Writer) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.beat()?;
        let root = self.shared.folder.root().to_owned();
        let writer = lock(&self.shared.writer).clone();
        self.aside(move || write(&root, &writer))?;
        self.shared.folder.retire_journals(&lock(&self.shared.writer).id)
    }

    fn wait_for<T>(&mut self, reports: &Receiver<Result<T>>) -> Result<T> {
        loop {
            let report = reports.recv_timeout(POLL);
            if matches!(report, Ok(Err(_))) && !self.is_to_stop() {
                return report?;
            }
            self.attend()?;
            match report {
                Ok(report) => return report,
                Err(RecvTimeoutError::Disconnected) => bail!("a thread of the runner panicked"),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn is_to_stop(&self) -> bool {
        self.shared.stop.load(Relaxed) || lock(&self.shared.writer).is_asked_to_stop(&self.shared.folder)
    }

    fn attend(&mut self) -> Result<()> {
        ensure!(!self.is_to_stop(), Stopped);
        self.shared.pause.store(self.shared.folder.is_paused(), Relaxed);
        if self.last_beat.elapsed() >= BEAT { self.beat() } else { Ok(()) }
    }

    fn beat(&mut self) -> Result<()> {
        self.shared.journal.sync()?;
        up_to_date_writer(&self.shared).beat(&self.shared.folder)?;
        self.last_beat = Instant::now();
        Ok(())
    }
}

fn in_thread<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<Receiver<T>> {
    let (sender, receiver) = channel();
    thread::Builder::new()
        .name(name.into())
        .spawn(move || sender.send(work()).ok())
        .context("cannot start a thread")?;
    Ok(receiver)
}

/// This takes a thread of its own, as the supervisor's may wait long for a disk.
fn watch_for_stalls(shared: Arc<Shared>) -> Result<()> {
    let watch = move || {
        while !shared.stop.load(Relaxed) {
            lock(&shared.context.stalls).tick(Instant::now());
            thread::sleep(TICK);
        }
    };
    in_thread("stalls", watch).map(drop)
}

fn up_to_date_writer(shared: &Shared) -> MutexGuard<'_, Writer> {
    let mut writer = lock(&shared.writer);
    writer.preparation_seconds = shared.context.preparation_ns.load(Relaxed) as f64 / 1e9;
    lock(&shared.context.diagnostics).tell(&mut writer);
    writer.disturbed_trials = shared.disturbed.load(Relaxed);
    writer.reference = Some(lock(&shared.calibrations).clone());
    writer
}
