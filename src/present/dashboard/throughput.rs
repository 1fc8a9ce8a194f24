//! Estimates how fast a run is going, from its progress over the last few seconds.

use std::collections::VecDeque;
use std::time::Instant;

use crate::results::Run;
use crate::results::live::State;

const MAX_SAMPLES: usize = 40;

/// The latest counts of finished trials, each with the time at which it was first seen.
#[derive(Default)]
pub struct Throughput(VecDeque<(Instant, usize)>);

impl Throughput {
    pub fn record(&mut self, run: &Run) {
        let done = run.trials.done();
        if run.state() != State::Running {
            self.0.clear();
        } else if self.0.back().is_none_or(|&(_, known)| known != done) {
            self.0.push_back((Instant::now(), done));
            self.0.drain(..self.0.len().saturating_sub(MAX_SAMPLES));
        }
    }

    pub fn trials_per_second(&self) -> Option<f64> {
        let (&(start, before), &(end, after)) = self.0.front().zip(self.0.back())?;
        (after > before).then(|| (after - before) as f64 / (end - start).as_secs_f64())
    }
}
