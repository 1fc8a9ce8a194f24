//! Records the trace of a built-in planner.

use std::time::Instant;

use crate::algorithms::evolve::CountsByOperator;
use crate::model::trace::{OperatorCount, Step, Trace};

/// Collects a planner's best answers while it runs. The answers are measured afterwards, so that measuring them adds
/// nothing to their times.
pub struct TraceRecorder<A> {
    began: Instant,
    /// Each answer, with the evaluations and the nanoseconds that it took to find.
    answers: Vec<(Option<A>, u64, u64)>,
}

impl<A> TraceRecorder<A> {
    pub fn start() -> Self {
        Self { began: Instant::now(), answers: Vec::new() }
    }

    /// Records an improvement or, as the last call, the final answer.
    pub fn record(&mut self, answer: Option<A>, evaluations: u64) {
        self.answers.push((answer, evaluations, self.began.elapsed().as_nanos() as u64));
    }

    /// `measure` gives an answer's value, or `None` if the answer is no solution.
    pub fn into_trace(self, measure: impl Fn(A) -> Option<f64>, counts: CountsByOperator) -> Trace {
        let mut trace = Trace::default();
        for (answer, evaluations, time_ns) in self.answers {
            trace.push(Step { evaluations, value: answer.and_then(&measure), time_ns: Some(time_ns) });
        }
        for (name, counts) in counts {
            trace.operators.push(OperatorCount {
                name: name.into(),
                applied: counts.applied,
                improved: counts.improved,
            });
        }
        trace
    }
}
