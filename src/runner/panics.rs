//! Turns panics into errors, so that their messages reach the user.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::thread;

use anyhow::{Result, anyhow};

use crate::programs::record_stderr;

/// The name of every thread that runs trials.
pub const WORKER_THREAD: &str = "worker";

/// Stops worker threads from printing their panics. The message, with its file and line, is captured instead, as a
/// program's standard error is.
pub fn silence_panics_of_workers() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let default_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if thread::current().name() != Some(WORKER_THREAD) {
                return default_hook(panic);
            }
            let backtrace = Backtrace::capture();
            if backtrace.status() == BacktraceStatus::Captured {
                record_stderr(backtrace.to_string().as_bytes());
            }
            // This comes last, because a failure is shown with the end of the captured text.
            record_stderr(format!("{panic}\n").as_bytes());
        }));
    });
}

/// Runs `work`, and turns a panic into an error that says "`who` panicked".
pub fn catch<T>(who: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("{who} panicked: {}", message.unwrap_or("no message")))
    })
}
