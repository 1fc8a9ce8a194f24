//! How one trial's answer improved as its planner worked, and which operators improved it.

use std::fmt;
use std::str::FromStr;

use super::precision;

/// The counts of evaluations at which a trace is exact: 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150 and so on.
pub fn checkpoints() -> impl Iterator<Item = u64> {
    let decades = (0..18).flat_map(|power| [10, 15, 20, 30, 50, 70].map(|lead| lead * 10_u64.pow(power)));
    [1, 2, 3, 5, 7].into_iter().chain(decades)
}

/// The nanoseconds at which a trace with times is exact. They are about 25% apart, which is closer than the counts of
/// evaluations, because a program may spend most of its time on starting.
pub fn time_checkpoints() -> impl Iterator<Item = u64> {
    (2..17).flat_map(|power| [10, 12, 15, 20, 25, 30, 40, 50, 60, 80].map(|lead| lead * 10_u64.pow(power)))
}

/// A trial's best value so far, at some moments of its work. It is empty for a trial that was not traced.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    steps: Vec<Step>,
    /// Empty unless exp ran the evolution itself.
    pub operators: Vec<OperatorCount>,
}

/// The answer that the planner would have given, had it been stopped here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// 0 if the planner does not count its evaluations.
    pub evaluations: u64,
    /// `None` if that answer is no solution.
    pub value: Option<f64>,
    /// The time since the call began, if it is known. It differs from run to run.
    pub time_ns: Option<u64>,
}

/// How often a mutation or crossover was applied in one trial, and how often its child beat the parent.
#[derive(Clone, Debug, PartialEq)]
pub struct OperatorCount {
    pub name: String,
    pub applied: u64,
    pub improved: u64,
}

impl Step {
    /// The next checkpoint in evaluations, and the next in time.
    fn next_checkpoints(self) -> [Option<u64>; 2] {
        [
            checkpoints().find(|&checkpoint| checkpoint >= self.evaluations),
            self.time_ns.and_then(|time| time_checkpoints().find(|&checkpoint| checkpoint >= time)),
        ]
    }
}

impl Trace {
    /// Adds a step. Steps must come in order. Only the last step up to each checkpoint is kept.
    pub fn push(&mut self, step: Step) {
        self.steps.pop_if(|last| last.next_checkpoints() == step.next_checkpoints());
        self.steps.push(Step { value: step.value.map(precision::round), ..step });
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn has_times(&self) -> bool {
        self.steps.iter().any(|step| step.time_ns.is_some())
    }

    /// The part of the trace that is the same in every run.
    pub fn without_times(&self) -> Self {
        let mut trace = Self { steps: Vec::new(), operators: self.operators.clone() };
        for &step in &self.steps {
            trace.push(Step { time_ns: None, ..step });
        }
        trace
    }

    /// The best value after this many evaluations. `None` while there is no solution. A planner that has stopped
    /// keeps its last answer.
    pub fn value_after(&self, evaluations: u64) -> Option<f64> {
        self.steps.iter().rfind(|step| step.evaluations <= evaluations)?.value
    }

    /// The best value at this time. Steps without a time are ignored.
    pub fn value_at(&self, time_ns: u64) -> Option<f64> {
        self.steps.iter().rfind(|step| step.time_ns.is_some_and(|time| time <= time_ns))?.value
    }

    /// The steps as text, and the operators as text. The two joined by a space can be parsed.
    pub fn to_cells(&self) -> [String; 2] {
        fn words(items: &[impl ToString]) -> String {
            items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
        }
        [words(&self.steps), words(&self.operators)]
    }
}

/// As in `76:131.5`, or `40:` without a solution. A time follows in nanoseconds, as in `76:131.5@81000`.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:", self.evaluations)?;
        if let Some(value) = self.value {
            write!(f, "{value}")?;
        }
        self.time_ns.map_or(Ok(()), |time_ns| write!(f, "@{time_ns}"))
    }
}

/// As in `delete=12/180`, for 12 improvements in 180 applications.
impl fmt::Display for OperatorCount {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}/{}", self.name, self.improved, self.applied)
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.to_cells().join(" ").trim_end())
    }
}

fn parse_step(word: &str) -> Option<Step> {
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
}

fn parse_operator(name: &str, counts: &str) -> Option<OperatorCount> {
    let (improved, applied) = counts.split_once('/')?;
    let count =
        OperatorCount { name: name.into(), applied: applied.parse().ok()?, improved: improved.parse().ok()? };
    name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_').then_some(count)
}

impl FromStr for Trace {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let mut trace = Self::default();
        for word in text.split_ascii_whitespace() {
            match word.split_once('=') {
                Some((name, counts)) => trace.operators.push(parse_operator(name, counts).ok_or(())?),
                None => trace.steps.push(parse_step(word).ok_or(())?),
            }
        }
        trace.steps.is_sorted_by_key(|step| step.evaluations).then_some(trace).ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(evaluations: u64) -> Option<f64> {
        (evaluations >= 12).then_some(evaluations as f64 / 4.0)
    }

    /// A trace of 1,234 evaluations that take `each_ns` each.
    fn trace(each_ns: Option<u64>) -> Trace {
        let mut trace = Trace::default();
        for evaluations in 0..=1234 {
            let time_ns = each_ns.map(|each| each * evaluations);
            trace.push(Step { evaluations, value: value(evaluations), time_ns });
        }
        trace
    }

    #[test]
    fn a_thinned_trace_is_exact_at_every_checkpoint_and_at_its_end() {
        let timed = trace(Some(100));
        for evaluations in checkpoints().take(18).chain([1234]) {
            assert_eq!(timed.value_after(evaluations), value(evaluations));
        }
        for time in time_checkpoints().take(21) {
            assert_eq!(timed.value_at(time), value(time / 100));
        }
        assert_eq!(timed.value_after(u64::MAX), value(1234));
    }

    #[test]
    fn the_times_leave_no_mark_on_a_trace_without_them() {
        assert_eq!(trace(None).steps().len(), 19);
        assert_eq!([100, 777].map(|each| trace(Some(each)).without_times()), [trace(None), trace(None)]);
    }

    #[test]
    fn a_trace_reads_back_and_damage_is_refused() {
        let mut trace = trace(Some(100));
        trace.operators.push(OperatorCount { name: "add".into(), applied: 9, improved: 2 });
        assert_eq!(trace.to_string().parse(), Ok(trace));
        for text in ["5", "5:x", "5:inf", "5:1@", "7:1 5:1", "add=3", "@add=1/2"] {
            assert!(text.parse::<Trace>().is_err(), "{text}");
        }
    }
}
