//! How one trial's answer improved as its planner worked.

use std::fmt;
use std::str::FromStr;

use super::precision;
use crate::algorithms::geometry::round6;

/// The counts of evaluations at which a trace is exact: 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150 and so on.
pub fn checkpoints() -> impl Iterator<Item = u64> {
    let decades = (0..18).flat_map(|power| [10, 15, 20, 30, 50, 70].map(|lead| lead * 10_u64.pow(power)));
    [1, 2, 3, 5, 7].into_iter().chain(decades)
}

/// The nanoseconds at which a trace by time is exact. They are about 10% apart, because a program may spend most of
/// its time on starting.
pub fn time_checkpoints() -> impl Iterator<Item = u64> {
    let leads = [10, 11, 12, 13, 14, 16, 18, 20, 22, 25, 28, 30, 33, 36, 40, 45, 50, 55, 60, 65, 70, 80, 90];
    (4..17).flat_map(move |power| leads.map(|lead| lead * 10_u64.pow(power)))
}

/// A trial's best value so far, at some counts of evaluations. It is empty for a trial that was not traced.
///
/// A trace that is read from a program's output counts nanoseconds in place of evaluations.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace(Vec<Step>);

/// The answer that the planner would have given, had it been stopped here.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Step {
    evaluations: u64,
    /// `None` if that answer is no solution.
    value: Option<f64>,
    /// The time since the trial began, if the planner gave it. It differs from run to run.
    time_ns: Option<u64>,
}

impl Trace {
    /// Adds a step. Steps must come in order. Only the last step up to each checkpoint is kept.
    pub fn note(&mut self, evaluations: u64, value: Option<f64>) {
        self.note_timed(evaluations, value, None);
    }

    /// Like [`note`](Self::note), with the time since the trial began.
    pub fn note_timed(&mut self, evaluations: u64, value: Option<f64>, time_ns: Option<u64>) {
        let next_checkpoint = |evaluations| checkpoints().find(|&checkpoint| checkpoint >= evaluations);
        self.0.pop_if(|last| next_checkpoint(last.evaluations) == next_checkpoint(evaluations));
        self.0.push(Step { evaluations, value: value.map(round6), time_ns });
    }

    /// Like [`note`](Self::note), for a trace that counts nanoseconds.
    pub fn note_at_time(&mut self, nanoseconds: u64, value: Option<f64>) {
        let next_checkpoint = |time| time_checkpoints().find(|&checkpoint| checkpoint >= time);
        let is_in_same_interval = |last: &mut Step| {
            last.evaluations == nanoseconds
                || next_checkpoint(last.evaluations) == next_checkpoint(nanoseconds)
        };
        self.0.pop_if(is_in_same_interval);
        self.0.push(Step { evaluations: nanoseconds, value: value.map(precision::round), time_ns: None });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_times(&self) -> bool {
        self.0.iter().any(|step| step.time_ns.is_some())
    }

    /// The part of the trace that is the same in every run.
    pub fn without_times(&self) -> Self {
        Self(self.0.iter().map(|&step| Step { time_ns: None, ..step }).collect())
    }

    /// The count of evaluations at each step.
    pub fn evaluations(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|step| step.evaluations)
    }

    /// The best value after this many evaluations. `None` while there is no solution. A planner that has stopped
    /// keeps its last answer.
    pub fn value_after(&self, evaluations: u64) -> Option<f64> {
        self.0.iter().rfind(|step| step.evaluations <= evaluations)?.value
    }
}

/// As in `40: 76:131.5 4000:120`. A step with a time ends in its nanoseconds, as in `76:131.5@81000`.
impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, Step { evaluations, value, time_ns }) in self.0.iter().enumerate() {
            write!(f, "{}{evaluations}:", if index == 0 { "" } else { " " })?;
            if let Some(value) = value {
                write!(f, "{value}")?;
            }
            if let Some(time_ns) = time_ns {
                write!(f, "@{time_ns}")?;
            }
        }
        Ok(())
    }
}

impl FromStr for Trace {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let step = |word: &str| {
            let (word, time_ns) = match word.split_once('@') {
                Some((word, time_ns)) => (word, Some(time_ns.parse().ok()?)),
                None => (word, None),
            };
            let (evaluations, written) = word.split_once(':')?;
            let value = written.parse().ok().filter(|value: &f64| value.is_finite());
            (value.is_some() || written.is_empty()).then_some(Step {
                evaluations: evaluations.parse().ok()?,
                value,
                time_ns,
            })
        };
        let steps: Vec<_> = text.split_ascii_whitespace().map(step).collect::<Option<_>>().ok_or(())?;
        steps.is_sorted_by_key(|step| step.evaluations).then_some(Self(steps)).ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thinned_trace_is_exact_at_every_checkpoint_and_at_its_end_and_reads_back() {
        let value = |evaluations: u64| (evaluations >= 12).then_some(evaluations as f64 / 4.0);
        let mut trace = Trace::default();
        (0..=1234).for_each(|evaluations| trace.note(evaluations, value(evaluations)));

        assert_eq!(trace.evaluations().count(), 19);
        for evaluations in checkpoints().take(18).chain([1234]) {
            assert_eq!(trace.value_after(evaluations), value(evaluations));
        }
        assert_eq!(trace.value_after(u64::MAX), value(1234));
        trace.note_timed(2000, None, Some(81_000));
        assert_eq!(trace.to_string().parse(), Ok(trace));
        assert!(["5", "5:x", "5:inf", "5:1@", "7:1 5:1"].iter().all(|text| text.parse::<Trace>().is_err()));
    }
}
