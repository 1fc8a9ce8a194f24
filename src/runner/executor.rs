//! Calls a planner once, times the call and catches its panics.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::lazy_map::OpenMap;
use super::timing::{self, Disturbance, MIN_STALL, Timing};
use super::{TrialContext, lock, panics};
use crate::kinds::Solver;
use crate::model::metric::Metric;
use crate::model::trial::{Outcome, Status};
use crate::programs;
use crate::results::{Preparation, Times, TrialId};

/// Calls planners on one map, from one thread.
pub struct Executor<'a> {
    context: &'a TrialContext,
    map: &'a OpenMap,
    solver: Box<dyn Solver<'a> + 'a>,
}

impl<'a> Executor<'a> {
    pub fn new(context: &'a TrialContext, map: &'a OpenMap) -> Self {
        Self { context, map, solver: context.count_as_preparation(|| map.dyn_map.solver()) }
    }

    /// Runs and times a trial, and then checks and measures its answer. Afterwards, [`programs::take_stderr`] gives
    /// what the planner wrote to standard error.
    pub fn attempt(&mut self, id: TrialId) -> (Outcome, Timing) {
        let began = Instant::now();
        let context = self.context;
        let failure = |error: anyhow::Error| {
            Outcome::error(&context.without_private_paths(id.variant, &format!("{error:#}")))
        };
        // Anything that an untimed call left behind does not belong to this trial.
        programs::take_stderr();
        let judged = self.catching_panics(|executor| {
            let timing = executor.solve(id)?;
            Ok((executor.solver.judge().unwrap_or_else(failure), timing))
        });
        let (outcome, timing) = judged.unwrap_or_else(|error| (failure(error), Timing::default()));
        // A planner's own metric may have the same name, and any unit.
        let cpu_time = outcome
            .reading(&Metric::CPU_TIME)
            .filter(|_| context.manifest.metrics.contains(&Metric::CPU_TIME));
        let claimed = |wall| Times { wall, cpu: cpu_time.map_or(wall, |cpu| cpu as u64) };
        let times = outcome.claimed_ns.map_or(timing.times, claimed);
        if outcome.status != Status::Error {
            self.record_diagnostics(id, &outcome, timing);
            return (outcome, Timing { times, ..timing });
        }

        // Any stall may have caused a time-out, even one while a program was reading its map.
        let has_stalled = !self.stalled_within(began.elapsed()).is_zero();
        let disturbance = if has_stalled { Disturbance::Stall } else { Disturbance::None };
        (outcome, Timing { times, disturbance })
    }

    fn record_diagnostics(&self, id: TrialId, outcome: &Outcome, timing: Timing) {
        let planner = &self.context.planners[id.variant];
        if !outcome.warnings.is_empty() {
            lock(&self.context.diagnostics).warn(&planner.label, &outcome.warnings);
        }
        if outcome.preparation_ns > 0 {
            self.context.preparation_ns.fetch_add(outcome.preparation_ns, Relaxed);
            lock(&self.context.diagnostics).extend_preparation(id.map, id.variant, outcome.preparation_ns);
        }
        if planner.program.as_ref().is_some_and(|program| program.is_piped) {
            lock(&self.context.diagnostics).record_piped_trial(
                &planner.label,
                timing.wall(),
                outcome.claimed_ns,
            );
        }
    }

    /// Runs and times a trial, without checking its answer. `None` if the planner fails or panics.
    pub fn time(&mut self, id: TrialId) -> Option<Timing> {
        self.catching_panics(|executor| executor.solve(id)).ok()
    }

    fn solve(&mut self, id: TrialId) -> Result<Timing> {
        let TrialContext { cases, manifest, planners, .. } = self.context;
        let planner = &planners[id.variant];
        let prepared = self.map.prepared_for(id, self.context)?;
        let began = Instant::now();
        if self.solver.set_up(planner, prepared, cases.row(id.map, id.case), cases.seed(manifest, id))? {
            let wall_ns = began.elapsed().as_nanos() as u64;
            self.context.preparation_ns.fetch_add(wall_ns, Relaxed);
            let preparation = Preparation { map: id.map, variant: id.variant, wall_ns, bytes: None };
            lock(&self.context.diagnostics).record_preparation(preparation);
        }

        programs::end_preparation();
        let times = timing::time(|| self.solver.solve());
        let stalled = self.stalled_within(Duration::from_nanos(times.wall));
        let disturbance = match planner.program {
            Some(_) => Disturbance::of_program(times, stalled),
            None => Disturbance::of_call(times, stalled),
        };
        Ok(Timing { times, disturbance })
    }

    /// How long the process was stalled during the `span` that has just passed.
    fn stalled_within(&self, span: Duration) -> Duration {
        // Most calls are too short to hold a stall, and need not take the lock.
        if span < MIN_STALL {
            return Duration::ZERO;
        }

        let now = Instant::now();
        lock(&self.context.stalls).between(now - span, now)
    }

    /// Runs `work`, and turns a panic into an error. After a panic the solver is replaced, because its state
    /// may be corrupt.
    fn catching_panics<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        panics::catch("the planner", || Ok(work(self)))
            .inspect_err(|_| self.solver = self.map.dyn_map.solver())?
    }
}
