//! Plain lines of progress, for a log or a terminal without the dashboard.

use std::path::Path;
use std::time::{Duration, Instant};

use super::output::{say, warn};
use crate::present::wording::{self, clock, count};
use crate::runner::{Progress, Running};

/// Prints the warnings about the folder at `root`, in which a run has just started.
pub fn warn_at_start(running: &Running, root: &Path) {
    warn(&running.flaws.iter().map(|flaw| wording::flaw(flaw, root)).collect::<Vec<_>>());
    warn(&running.warnings);
}

/// Lines come less often as a run goes on, so that its log stays short.
pub struct LogThrottle {
    began: Instant,
    due: Duration,
}

impl LogThrottle {
    pub fn new() -> Self {
        Self { began: Instant::now(), due: Duration::from_secs(1) }
    }

    /// If so, the next is due later.
    pub fn is_due(&mut self) -> bool {
        let elapsed = self.began.elapsed();
        let is_due = elapsed >= self.due;
        if is_due {
            self.due = elapsed + (elapsed / 10).clamp(Duration::from_secs(1), Duration::from_secs(60));
        }
        is_due
    }
}

pub struct Lines {
    throttle: LogThrottle,
    first: Progress,
    last: Progress,
}

impl Lines {
    pub fn new(first: Progress) -> Self {
        Self { throttle: LogThrottle::new(), first, last: first }
    }

    pub fn offer(&mut self, progress: Progress) {
        if progress != self.last && self.throttle.is_due() {
            say(self.describe(progress));
            self.last = progress;
        }
    }

    pub fn describe(&self, Progress { done, total, failed, errors, is_paused }: Progress) -> String {
        let seconds = self.throttle.began.elapsed().as_secs_f64();
        let rate = done.saturating_sub(self.first.done) as f64 / seconds;
        let parts = [
            Some(format!("{}/{} trials in {}", count(done), count(total), clock(seconds))),
            (rate > 0.0 && done < total).then(|| format!("{} left", clock((total - done) as f64 / rate))),
            (failed > 0).then(|| format!("{} failed", count(failed))),
            (errors > 0).then(|| format!("{} in error", count(errors))),
            is_paused.then(|| "paused".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
