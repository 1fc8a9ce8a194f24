//! One thread's work: take a trial, time it as often as it needs, and put it in the journal.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use rand::seq::SliceRandom;

use super::executor::Executor;
use super::lazy_map::{LazyMap, OpenMap};
use super::panics::WORKER_THREAD;
use super::timing::{
    self, Batch, Calibrator, LONG_TRIAL, MAX_RETRIES, PendingTrial, RetryPolicy, Timing, WarmUpPolicy,
};
use super::{Shared, failures, lock};
use crate::algorithms::random::{self, Rng};
use crate::model::trial::{Outcome, Status};
use crate::programs::{self, Stderr};
use crate::results::{Record, TrialId};

/// Works until the queue is empty or the run is stopped.
pub fn work(shared: &Shared, queue: &Mutex<impl Iterator<Item = (TrialId, Arc<LazyMap>)>>) -> Result<()> {
    let next = || if shared.stop.load(Relaxed) { None } else { lock(queue).next() };
    let mut trial = next();
    while let Some((first, lazy_map)) = trial.take() {
        let mut worker = Worker::new(shared, lazy_map.open(&shared.context, &shared.folder)?);
        worker.run(first)?;
        loop {
            trial = next();
            match &trial {
                Some((id, _)) if id.map == first.map => worker.run(*id)?,
                _ => break,
            }
        }
        worker.close_batch()?;
    }
    Ok(())
}

/// The branch predictor could learn a batch smaller than this, so such a batch gets a full warm-up on other
/// cases between its rounds.
const SMALL_BATCH: usize = 32;

/// One call of a planner: how it ended, how long it took, and what it wrote to standard error.
type Attempt = (Outcome, Timing, Stderr);

/// One thread's state while it runs trials on one map.
struct Worker<'a> {
    shared: &'a Shared,
    map: &'a OpenMap,
    executor: Executor<'a>,
    batch: Batch,
    calibrator: Calibrator,
    /// By variant.
    warm_up: Vec<WarmUpPolicy>,
    retry_policy: Vec<RetryPolicy>,
    rng: Rng,
}

impl<'a> Worker<'a> {
    fn new(shared: &'a Shared, map: &'a OpenMap) -> Self {
        Self {
            shared,
            map,
            executor: Executor::new(&shared.context, map),
            batch: Batch::default(),
            calibrator: Calibrator::new(),
            warm_up: vec![WarmUpPolicy::default(); shared.context.planners.capacity()],
            retry_policy: vec![RetryPolicy::default(); shared.context.planners.capacity()],
            rng: random::seeded(0),
        }
    }

    /// Runs a trial, and then saves it or adds it to the batch for more timings.
    fn run(&mut self, id: TrialId) -> Result<()> {
        while self.shared.pause.load(Relaxed) && !self.is_stopped() {
            self.close_batch()?;
            thread::sleep(Duration::from_millis(20));
        }

        self.calibrate_and_warm_up(id);
        let is_program = self.shared.context.planners[id.variant].program.is_some();
        let (outcome, timing, stderr) =
            if is_program { self.call_program(id)? } else { self.call_planner(id) };

        // Stopping kills users' programs, so the outcome may be an error that the stop caused. It is not
        // saved.
        if self.is_stopped() {
            return Ok(());
        }

        if is_program {
            let case_file = self.map.dyn_map.case_file(self.shared.context.cases.row(id.map, id.case));
            self.shared.versions.check_before_saving(&self.shared.folder, case_file)?;
        }
        failures::record(self.shared, id, &outcome, &stderr);

        let record = Record::new(id, outcome, timing.times, &self.shared.context.manifest.metrics);
        // Under a time limit, another call would do other work and might give another answer.
        let is_repeatable = !is_program && self.shared.context.planners[id.variant].time_limit.is_none();
        let may_run_again = self.shared.needs_times && is_repeatable && record.status != Status::Error;
        let trial = PendingTrial::new(
            record,
            timing,
            if may_run_again { self.shared.context.manifest.timings } else { 1 },
        );
        self.batch.add_work(&trial);
        if may_run_again && (timing.wall() < LONG_TRIAL || self.needs_more_timings(&trial)) {
            self.batch.trials.push(trial);
        } else {
            self.save(vec![trial])?;
        }
        if self.batch.is_full() { self.close_batch() } else { Ok(()) }
    }

    fn is_stopped(&self) -> bool {
        self.shared.stop.load(Relaxed)
    }

    fn needs_more_timings(&self, trial: &PendingTrial) -> bool {
        trial.needs_more_timings(self.retry_policy[trial.record.id.variant])
    }

    /// The untimed work before each timing: calibration and warm-up, when they are due.
    fn calibrate_and_warm_up(&mut self, id: TrialId) {
        if !self.shared.needs_times {
            return;
        }

        let now = Instant::now();
        if let Some(calibration) = self.calibrator.measure_if_due(now) {
            lock(&self.shared.calibrations).entry(id.map).or_default().pool(calibration);
        }

        let calls = self.warm_up[id.variant].calls_wanted(now);
        if calls > 0 {
            let cases = self.shared.context.manifest.maps[id.map].cases;
            for case in timing::other_cases(id.case, cases, &mut self.rng).take(calls) {
                self.executor.time(TrialId { case, ..id });
            }
        }
    }

    fn record_call(&mut self, id: TrialId, timing: Timing) {
        if !timing.is_disturbed() {
            self.warm_up[id.variant].record_call(timing.wall(), Instant::now());
        }
    }

    fn call_planner(&mut self, id: TrialId) -> Attempt {
        let (outcome, timing) = self.executor.attempt(id);
        if outcome.status != Status::Error {
            self.record_call(id, timing);
        }
        (outcome, timing, programs::take_stderr())
    }

    /// Runs a trial of a user's program. A program may cache its answers, so it is never warmed up on the run's
    /// cases, and no copy is timed twice on one trial. After a stall, a new copy is asked. Each thread has its own copy,
    /// so this needs a new thread.
    fn call_program(&mut self, id: TrialId) -> Result<Attempt> {
        let attempt = |executor: &mut Executor| {
            let (outcome, timing) = executor.attempt(id);
            (outcome, timing, programs::take_stderr())
        };
        let mut best = attempt(&mut self.executor);
        let Self { shared, map, .. } = *self;
        let rank = |(outcome, timing, _): &Attempt| {
            (timing.disturbance, outcome.status == Status::Error, timing.times)
        };
        for _ in 0..MAX_RETRIES {
            if !best.1.is_disturbed() || self.is_stopped() {
                break;
            }
            let again = thread::scope(|scope| {
                let builder = thread::Builder::new().name(WORKER_THREAD.into());
                let handle =
                    builder.spawn_scoped(scope, || attempt(&mut Executor::new(&shared.context, map)));
                handle.context("cannot start a thread")?.join().map_err(|_| anyhow!("a worker panicked"))
            })?;
            best = std::cmp::min_by_key(best, again, rank);
        }
        Ok(best)
    }

    /// Times the batch's trials again, in shuffled rounds, until each has enough timings. Then saves them.
    fn close_batch(&mut self) -> Result<()> {
        let mut round = std::mem::take(&mut self.batch).trials;
        let mut complete = Vec::with_capacity(round.len());
        while !round.is_empty() {
            complete.extend(round.extract_if(.., |trial| !self.needs_more_timings(trial)));
            if round.len() < SMALL_BATCH {
                for trial in &round {
                    self.warm_up[trial.record.id.variant].reset();
                }
            }
            round.shuffle(&mut self.rng);
            complete.extend(round.extract_if(.., |trial| !self.time_again(trial)));
        }
        self.save(complete)
    }

    /// Adds one timing to `trial`. Returns false if the planner failed this time.
    fn time_again(&mut self, trial: &mut PendingTrial) -> bool {
        let id = trial.record.id;
        self.calibrate_and_warm_up(id);
        let Some(timing) = self.executor.time(id) else { return false };
        self.record_call(id, timing);
        trial.add(timing);
        true
    }

    /// Appends the trials to the journal, and updates the progress counters.
    fn save(&mut self, trials: Vec<PendingTrial>) -> Result<()> {
        let disturbed = trials.iter().filter(|trial| trial.kept().is_disturbed()).count();
        for trial in &trials {
            self.retry_policy[trial.record.id.variant].record(trial.kept());
        }
        let records: Vec<_> =
            trials.into_iter().map(|trial| Record { times: trial.kept().times, ..trial.record }).collect();
        self.shared.journal.append(&records)?;

        let count =
            |wanted: fn(Status) -> bool| records.iter().filter(|record| wanted(record.status)).count();
        self.shared.failed.fetch_add(count(|status| status != Status::Ok), Relaxed);
        self.shared.errors.fetch_add(count(|status| status == Status::Error), Relaxed);
        self.shared.disturbed.fetch_add(disturbed, Relaxed);
        self.shared.done.fetch_add(records.len(), Relaxed);
        Ok(())
    }
}
