//! What workers notice about the planners, for the writer to put on record.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::input::printable;
use crate::programs;
use crate::results::{Preparation, Writer};

/// A program could make up new ones without end.
const MOST_WARNINGS: usize = 20;

/// The pipe is a large part of a time that is under this many trips through it.
const FEW_TRIPS: u32 = 10;

#[derive(Default)]
pub struct PlannerDiagnostics {
    warnings: BTreeSet<String>,
    /// By map and variant.
    preparations: BTreeMap<(usize, usize), Preparation>,
    /// By label.
    piped: BTreeMap<String, Piped>,
    empty_trip: Option<Duration>,
}

/// A program's trials, each asked and answered through a pipe.
#[derive(Default)]
struct Piped {
    trials: u32,
    /// Of those that the runner timed.
    time: Duration,
    /// Those that claim far less time than the pipe can account for.
    modest_claims: u32,
}

impl Piped {
    fn warning(&self, label: &str, trip: Duration) -> Option<String> {
        if self.modest_claims > self.trials / 2 {
            return Some(format!(
                "`{label}` claims under a hundredth of the time that it takes; is `time_ns` in nanoseconds?"
            ));
        }
        (!self.time.is_zero() && self.time / self.trials < trip * FEW_TRIPS).then(|| {
            format!("over a tenth of the time of `{label}` is the pipe's; let it time itself, with `self_timed: true`")
        })
    }
}

impl PlannerDiagnostics {
    pub fn warn(&mut self, label: &str, warnings: &[String]) {
        let room = MOST_WARNINGS.saturating_sub(self.warnings.len());
        self.warnings
            .extend(warnings.iter().take(room).map(|warning| printable(&format!("`{label}` {warning}"))));
    }

    /// Each worker's copy of a program prepares for itself, and the quickest counts.
    pub fn note_preparation(&mut self, new: Preparation) {
        let known = self.preparations.entry((new.map, new.variant)).or_insert(new);
        known.wall_ns = known.wall_ns.min(new.wall_ns);
    }

    pub fn note_piped(&mut self, label: &str, measured: Duration, claimed_ns: Option<u64>) {
        let trip = *self.empty_trip.get_or_insert_with(|| programs::empty_trip().unwrap_or_default());
        let piped = self.piped.entry(label.into()).or_default();
        piped.trials += 1;
        match claimed_ns.map(Duration::from_nanos) {
            Some(claim) => piped.modest_claims += u32::from(measured > (trip * FEW_TRIPS).max(claim * 100)),
            None => piped.time += measured,
        }
    }

    pub fn tell(&self, writer: &mut Writer) {
        let trip = self.empty_trip.unwrap_or_default();
        let of_times = self.piped.iter().filter_map(|(label, piped)| piped.warning(label, trip));
        writer.warnings = self.warnings.iter().cloned().chain(of_times).collect();
        writer.preparations = self.preparations.values().copied().collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_that_is_mostly_the_pipes_or_a_claim_in_the_wrong_unit_gets_one_warning() {
        let warnings = |micros, claimed_ns| {
            let mut diagnostics = PlannerDiagnostics {
                empty_trip: Some(Duration::from_micros(30)),
                ..PlannerDiagnostics::default()
            };
            (0..9).for_each(|_| diagnostics.note_piped("mine", Duration::from_micros(micros), claimed_ns));
            let mut writer = Writer::here(1, None);
            diagnostics.tell(&mut writer);
            writer.warnings.join("\n")
        };
        assert_eq!(warnings(200, None).matches("`self_timed: true`").count(), 1);
        assert_eq!(warnings(5000, Some(5)).matches("nanoseconds").count(), 1);
        assert_eq!([warnings(400, None), warnings(40, Some(5)), warnings(5000, Some(4_000_000))], [""; 3]);
    }
}
