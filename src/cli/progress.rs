//! Plain progress lines, for a log or a terminal without the dashboard.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant};

use super::output::{log, warn};
use crate::present::wording::{self, clock, count};
use crate::results::FirstFailure;
use crate::runner::{Progress, Running};

/// Prints the warnings about the folder at `root`, in which a run has just started.
pub fn log_start_warnings(running: &Running, root: &Path) {
    warn(&running.flaws.iter().map(|flaw| wording::flaw(flaw, root)).collect::<Vec<_>>());
    warn(&running.warnings);
}

/// Logs each variant's first error as soon as it is known, with the end of the program's standard error.
#[derive(Default)]
pub struct ErrorLog {
    logged_variants: BTreeSet<usize>,
}

impl ErrorLog {
    pub fn update<'a>(&mut self, failures: impl IntoIterator<Item = &'a FirstFailure>) {
        for failure in failures {
            if failure.is_error && self.logged_variants.insert(failure.id.variant) {
                log(format!("First error in {}: {}", failure.trial, failure.message));
                for line in &failure.stderr {
                    log(format!("  | {line}"));
                }
            }
        }
    }
}

/// Limits how often progress is logged. The interval grows from 1 to 60 seconds, so that a long run has a short log.
pub struct LogThrottle {
    started: Instant,
    due: Duration,
}

impl LogThrottle {
    pub fn new() -> Self {
        Self { started: Instant::now(), due: Duration::from_secs(1) }
    }

    /// Whether it is time to log a line. If it is, this also schedules the next line.
    pub fn is_due(&mut self) -> bool {
        let elapsed = self.started.elapsed();
        let is_due = elapsed >= self.due;
        if is_due {
            self.due = elapsed + (elapsed / 10).clamp(Duration::from_secs(1), Duration::from_secs(60));
        }
        is_due
    }
}

/// Logs a run's progress, with an estimate of the time left.
pub struct ProgressLog {
    throttle: LogThrottle,
    initial: Progress,
    last_logged: Progress,
}

impl ProgressLog {
    pub fn new(initial: Progress) -> Self {
        Self { throttle: LogThrottle::new(), initial, last_logged: initial }
    }

    /// Logs `progress` if it has changed and a line is due.
    pub fn update(&mut self, progress: Progress) {
        if progress != self.last_logged && self.throttle.is_due() {
            log(self.describe(progress));
            self.last_logged = progress;
        }
    }

    pub fn describe(&self, Progress { done, total, failed, errors, is_paused }: Progress) -> String {
        let seconds = self.throttle.started.elapsed().as_secs_f64();
        let rate = done.saturating_sub(self.initial.done) as f64 / seconds;
        let mut parts = vec![format!("{}/{} trials in {}", count(done), count(total), clock(seconds))];
        if rate > 0.0 && done < total {
            parts.push(format!("{} left", clock((total - done) as f64 / rate)));
        }
        if failed > 0 {
            parts.push(format!("{} failed", count(failed)));
        }
        if errors > 0 {
            parts.push(format!("{} in error", count(errors)));
        }
        if is_paused {
            parts.push("paused".into());
        }
        parts.join(", ")
    }
}
