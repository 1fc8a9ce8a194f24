//! The thread that supervises a run: it writes heartbeats, polls for pause and stop requests, and reports how
//! the run ended.
//!
//! It never blocks on a worker, so a run can be stopped in the middle of any trial.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::lazy_map::LazyMap;
use super::timing::{Stalls, TICK_INTERVAL};
use super::{Options, RunEnd, Running, Shared, lock, panics, worker};
use crate::results::{TrialId, Writer};

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(500);

/// The error that unwinds a [`Supervisor`]'s work after a stop request. It is not reported as a failure.
#[derive(Debug, thiserror::Error)]
#[error("the run was stopped")]
struct Stopped;

/// Every method that waits keeps writing heartbeats and polling for requests meanwhile.
pub struct Supervisor {
    pub shared: Arc<Shared>,
    jobs: usize,
    last_heartbeat: Instant,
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
        let mut supervisor =
            Self { shared: shared.clone(), jobs: options.jobs, last_heartbeat: Instant::now() };
        let ending = spawn_thread("supervisor", move || {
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
            shared.folder.remove_temporaries();
            return ending;
        }

        let synced = shared.journal.sync();
        let ending = ending.and_then(|ending| synced.map(|()| ending));
        let failure = ending.as_ref().err().map(|error| format!("{error:#}"));
        let last_heartbeat = up_to_date_writer(shared).write_final_heartbeat(&shared.folder, failure);
        ending.and_then(|ending| last_heartbeat.map(|()| ending))
    }

    /// Runs `trials` on the worker threads, and waits until all of them are in the journal.
    pub fn run(
        &mut self,
        trials: impl Iterator<Item = (TrialId, Arc<LazyMap>)> + Send + 'static,
    ) -> Result<()> {
        let queue = Arc::new(Mutex::new(trials));
        let (sender, workers) = channel();
        for _ in 0..self.jobs {
            let (shared, queue, sender) = (self.shared.clone(), queue.clone(), sender.clone());
            spawn_thread(panics::WORKER_THREAD, move || {
                sender.send(panics::catch("a worker", || worker::work(&shared, &queue))).ok()
            })?;
        }
        drop((queue, sender));
        for _ in 0..self.jobs {
            self.wait_for(&workers)?;
        }
        Ok(())
    }

    /// Runs slow `work` on another thread and waits for its result, so that heartbeats continue.
    pub fn run_in_background<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.wait_for(&spawn_thread("background", work)?)
    }

    /// Waits for a run in another folder, and passes this run's pause and stop requests on to it.
    pub fn wait_for_run(&mut self, other: &Running) -> Result<()> {
        let mut was_paused = false;
        loop {
            match other.wait(POLL_INTERVAL).transpose()? {
                Some(RunEnd::Done) => return Ok(()),
                Some(RunEnd::Stopped) => bail!(Stopped),
                None => {}
            }
            if let Err(ending) = self.poll() {
                other.stop();
                other.wait(Duration::MAX);
                return Err(ending);
            }
            let is_paused = self.shared.pause.load(Relaxed);
            if is_paused != was_paused {
                was_paused = is_paused;
                other.shared.folder.set_paused(is_paused)?;
            }
        }
    }

    /// Finishes the run: `write` writes the tables, and then the journals are removed.
    pub fn finish(
        &mut self,
        write: impl FnOnce(&Path, &Writer) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.write_heartbeat()?;
        let root = self.shared.folder.root().to_owned();
        let writer = lock(&self.shared.writer).clone();
        self.run_in_background(move || write(&root, &writer))?;
        self.shared.folder.remove_journals(&lock(&self.shared.writer).id)
    }

    /// Waits for one result from another thread.
    fn wait_for<T>(&mut self, reports: &Receiver<Result<T>>) -> Result<T> {
        loop {
            let report = reports.recv_timeout(POLL_INTERVAL);
            if matches!(report, Ok(Err(_))) && !self.is_stop_requested() {
                return report?;
            }
            self.poll()?;
            match report {
                Ok(report) => return report,
                Err(RecvTimeoutError::Disconnected) => bail!("a thread of the runner panicked"),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn is_stop_requested(&self) -> bool {
        self.shared.stop.load(Relaxed) || lock(&self.shared.writer).is_asked_to_stop(&self.shared.folder)
    }

    /// Handles pause and stop requests, and writes a heartbeat if one is due. Fails with [`Stopped`] after a
    /// stop request.
    fn poll(&mut self) -> Result<()> {
        ensure!(!self.is_stop_requested(), Stopped);
        self.shared.pause.store(self.shared.folder.is_paused(), Relaxed);
        if self.last_heartbeat.elapsed() >= HEARTBEAT_INTERVAL { self.write_heartbeat() } else { Ok(()) }
    }

    fn write_heartbeat(&mut self) -> Result<()> {
        self.shared.journal.sync()?;
        up_to_date_writer(&self.shared).write_heartbeat(&self.shared.folder)?;
        self.last_heartbeat = Instant::now();
        Ok(())
    }
}

/// Starts a named thread. The returned channel receives the result of `work`.
fn spawn_thread<T: Send + 'static>(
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

/// Starts the thread that detects stalls. The supervisor cannot do this itself, because it may block on a
/// slow disk.
fn watch_for_stalls(shared: Arc<Shared>) -> Result<()> {
    let watch = move || {
        while !shared.stop.load(Relaxed) {
            lock(&shared.context.stalls).tick(Instant::now());
            thread::sleep(TICK_INTERVAL);
        }
    };
    spawn_thread("stalls", watch).map(drop)
}

/// Locks the writer, and updates it with the workers' latest totals.
fn up_to_date_writer(shared: &Shared) -> MutexGuard<'_, Writer> {
    let mut writer = lock(&shared.writer);
    writer.preparation_seconds = shared.context.preparation_ns.load(Relaxed) as f64 / 1e9;
    lock(&shared.context.diagnostics).copy_to(&mut writer);
    writer.changed_files = shared.versions.changed_files();
    writer.disturbed_trials = shared.disturbed.load(Relaxed);
    writer.reference = Some(lock(&shared.calibrations).clone());
    writer
}
