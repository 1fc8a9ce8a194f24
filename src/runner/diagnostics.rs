//! Warnings and preparation costs that workers collect about the planners. They are saved in the writer's
//! heartbeat.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::input::printable;
use crate::programs;
use crate::results::{Preparation, Writer};

/// The limit on warnings, because a user's program could cause any number of different ones.
const MAX_WARNINGS: usize = 20;

/// A time is reliable only if it is at least this many times the round trip through a pipe.
const MIN_ROUND_TRIPS: u32 = 10;

#[derive(Default)]
pub struct PlannerDiagnostics {
    warnings: BTreeSet<String>,
    /// By map and variant.
    preparations: BTreeMap<(usize, usize), Preparation>,
    /// By planner label.
    piped: BTreeMap<String, PipeStats>,
    /// How long a message takes to go through a pipe and back. It is measured on first use.
    round_trip: Option<Duration>,
}

/// Totals over the trials of a program that communicates through a pipe.
#[derive(Default)]
struct PipeStats {
    trials: u32,
    /// The total time of the trials that exp timed, as opposed to self-timed trials.
    time: Duration,
    /// How many self-timed trials reported under 1% of the measured time, where the pipe cannot explain the
    /// gap.
    implausible_claims: u32,
}

impl PipeStats {
    fn warning(&self, label: &str, round_trip: Duration) -> Option<String> {
        if self.implausible_claims > self.trials / 2 {
            return Some(format!(
                "`{label}` reports less than 1% of the time that exp measures; check that `time_ns` is in nanoseconds"
            ));
        }
        if !self.time.is_zero() && self.time / self.trials < round_trip * MIN_ROUND_TRIPS {
            return Some(format!(
                "over 10% of the time of `{label}` is spent in the pipe to exp; set `self_timed: true`, and let \
                 the program report its own time"
            ));
        }
        None
    }
}

impl PlannerDiagnostics {
    /// Records warnings about the planner with this label.
    pub fn warn(&mut self, label: &str, warnings: &[String]) {
        let remaining = MAX_WARNINGS.saturating_sub(self.warnings.len());
        self.warnings.extend(
            warnings.iter().take(remaining).map(|warning| printable(&format!("`{label}` {warning}"))),
        );
    }

    /// Records a preparation. Each worker's copy of a program prepares separately, and the shortest time is
    /// kept.
    pub fn record_preparation(&mut self, new: Preparation) {
        let known = self.preparations.entry((new.map, new.variant)).or_insert(new);
        known.wall_ns = known.wall_ns.min(new.wall_ns);
    }

    /// Adds time to a preparation that has been recorded.
    pub fn extend_preparation(&mut self, map: usize, variant: usize, wall_ns: u64) {
        self.preparations.entry((map, variant)).and_modify(|known| known.wall_ns += wall_ns);
    }

    /// Records one trial of a piped program. `claimed_ns` is the time that a self-timed program reported.
    pub fn record_piped_trial(&mut self, label: &str, measured: Duration, claimed_ns: Option<u64>) {
        let round_trip =
            *self.round_trip.get_or_insert_with(|| programs::pipe_round_trip_time().unwrap_or_default());
        let piped = self.piped.entry(label.into()).or_default();
        piped.trials += 1;
        match claimed_ns.map(Duration::from_nanos) {
            Some(claim) => {
                piped.implausible_claims +=
                    u32::from(measured > (round_trip * MIN_ROUND_TRIPS).max(claim * 100))
            }
            None => piped.time += measured,
        }
    }

    /// Copies the warnings and preparations into `writer`.
    pub fn copy_to(&self, writer: &mut Writer) {
        let round_trip = self.round_trip.unwrap_or_default();
        let timing_warnings = self.piped.iter().filter_map(|(label, piped)| piped.warning(label, round_trip));
        writer.warnings = self.warnings.iter().cloned().chain(timing_warnings).collect();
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
                round_trip: Some(Duration::from_micros(30)),
                ..PlannerDiagnostics::default()
            };
            for _ in 0..9 {
                diagnostics.record_piped_trial("mine", Duration::from_micros(micros), claimed_ns);
            }
            let mut writer = Writer::for_this_process(1, None);
            diagnostics.copy_to(&mut writer);
            writer.warnings.join("\n")
        };
        assert_eq!(warnings(200, None).matches("`self_timed: true`").count(), 1);
        assert_eq!(warnings(5000, Some(5)).matches("nanoseconds").count(), 1);
        assert_eq!([warnings(400, None), warnings(40, Some(5)), warnings(5000, Some(4_000_000))], [""; 3]);
    }
}
