//! Panics as errors, so that their messages reach the user.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;
use std::thread;

use anyhow::{Result, anyhow};

/// The name of every thread that runs trials.
pub const WORKER_THREAD: &str = "worker";

/// A planner's panic is saved with its trial, and printing it too would only litter the screen.
pub fn silence_panics_of_workers() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if thread::current().name() != Some(WORKER_THREAD) {
                usual(panic);
            }
        }));
    });
}

/// The error says that `who` panicked.
pub fn caught<T>(who: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(anyhow!("{who} panicked: {}", message.unwrap_or("no message")))
    })
}
