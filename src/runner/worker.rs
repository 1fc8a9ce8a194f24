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
use super::timing::{self, Batch, Calibrator, LONG_TRIAL, Patience, Pending, RETRIES, Timing, WarmUpPolicy};
use super::{Shared, lock};
use crate::algorithms::random::{self, Rng};
use crate::model::trial::{Outcome, Status};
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

/// The processor could learn a smaller batch by heart, were no other cases put between its rounds.
const SMALL_BATCH: usize = 32;

/// A thread at work on one map.
struct Worker<'a> {
    shared: &'a Shared,
    map: &'a OpenMap,
    executor: Executor<'a>,
    batch: Batch,
    calibrator: Calibrator,
    /// By variant.
    warm_up: Vec<WarmUpPolicy>,
    patience: Vec<Patience>,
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
            patience: vec![Patience::default(); shared.context.planners.capacity()],
            rng: random::seeded(0),
        }
    }

    fn run(&mut self, id: TrialId) -> Result<()> {
        while self.shared.pause.load(Relaxed) && !self.is_stopped() {
            self.close_batch()?;
            thread::sleep(Duration::from_millis(20));
        }

        self.get_ready(id);
        let is_program = self.shared.context.planners[id.variant].program.is_some();
        let (outcome, timing) = if is_program { self.ask_program(id)? } else { self.call_planner(id) };

        // Stopping kills the user's programs, and what that does to their trials is no result.
        if self.is_stopped() {
            return Ok(());
        }

        let record = Record::new(id, outcome, timing.times, &self.shared.context.manifest.metrics);
        let may_run_again = self.shared.needs_times && !is_program && record.status != Status::Error;
        let trial = Pending::new(
            record,
            timing,
            if may_run_again { self.shared.context.manifest.timings } else { 1 },
        );
        self.batch.count(&trial);
        if may_run_again && (timing.wall() < LONG_TRIAL || self.wants_more(&trial)) {
            self.batch.trials.push(trial);
        } else {
            self.save(vec![trial])?;
        }
        if self.batch.is_full() { self.close_batch() } else { Ok(()) }
    }

    fn is_stopped(&self) -> bool {
        self.shared.stop.load(Relaxed)
    }

    fn wants_more(&self, trial: &Pending) -> bool {
        trial.wants_more(self.patience[trial.record.id.variant])
    }

    /// What comes before each timing, off the clock.
    fn get_ready(&mut self, id: TrialId) {
        if !self.shared.needs_times {
            return;
        }

        let now = Instant::now();
        if let Some(reading) = self.calibrator.read_if_due(now) {
            lock(&self.shared.calibrations).entry(id.map).or_default().pool(reading);
        }

        let calls = self.warm_up[id.variant].calls_wanted(now);
        if calls > 0 {
            let cases = self.shared.context.manifest.maps[id.map].cases;
            for case in timing::other_cases(id.case, cases, &mut self.rng).take(calls) {
                self.executor.time(TrialId { case, ..id });
            }
        }
    }

    fn note_call(&mut self, id: TrialId, timing: Timing) {
        if !timing.is_disturbed() {
            self.warm_up[id.variant].note_call(timing.wall(), Instant::now());
        }
    }

    fn call_planner(&mut self, id: TrialId) -> (Outcome, Timing) {
        let (outcome, timing) = self.executor.attempt(id);
        if outcome.status != Status::Error {
            self.note_call(id, timing);
        }
        (outcome, timing)
    }

    /// A user's program may remember a case, so it is never warmed up and never asked twice. After a stall, a
    /// new copy is asked: programs belong to their threads, so a new thread starts one.
    fn ask_program(&mut self, id: TrialId) -> Result<(Outcome, Timing)> {
        let mut best = self.executor.attempt(id);
        let Self { shared, map, .. } = *self;
        let rank = |(outcome, timing): &(Outcome, Timing)| {
            (timing.disturbance, outcome.status == Status::Error, timing.times)
        };
        for _ in 0..RETRIES {
            if !best.1.is_disturbed() || self.is_stopped() {
                break;
            }
            let again = thread::scope(|scope| {
                let builder = thread::Builder::new().name(WORKER_THREAD.into());
                let asking = builder.spawn_scoped(scope, || Executor::new(&shared.context, map).attempt(id));
                asking.context("cannot start a thread")?.join().map_err(|_| anyhow!("a worker panicked"))
            })?;
            best = std::cmp::min_by_key(best, again, rank);
        }
        Ok(best)
    }

    /// Times the batch's trials again, round after round, until none wants more.
    fn close_batch(&mut self) -> Result<()> {
        let mut round = std::mem::take(&mut self.batch).trials;
        let mut settled = Vec::with_capacity(round.len());
        while !round.is_empty() {
            settled.extend(round.extract_if(.., |trial| !self.wants_more(trial)));
            if round.len() < SMALL_BATCH {
                round.iter().for_each(|trial| self.warm_up[trial.record.id.variant].reset());
            }
            round.shuffle(&mut self.rng);
            settled.extend(round.extract_if(.., |trial| !self.time_again(trial)));
        }
        self.save(settled)
    }

    /// False if the planner broke down this time.
    fn time_again(&mut self, trial: &mut Pending) -> bool {
        let id = trial.record.id;
        self.get_ready(id);
        let Some(timing) = self.executor.time(id) else { return false };
        self.note_call(id, timing);
        trial.add(timing);
        true
    }

    fn save(&mut self, trials: Vec<Pending>) -> Result<()> {
        let disturbed = trials.iter().filter(|trial| trial.kept().is_disturbed()).count();
        trials.iter().for_each(|trial| self.patience[trial.record.id.variant].note(trial.kept()));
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
