//! Ctrl-C and SIGTERM, which stop a run so that it can be resumed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::runner::{RunEnd, Running};

/// A flag that is set when Ctrl-C or SIGTERM is received.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Installs the signal handlers.
    pub fn catch() -> Result<Self> {
        let flag = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, flag.clone())?;
        }
        Ok(Self(flag))
    }

    pub fn is_received(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Waits for the run to end, and stops the run if a signal is received. `tick` is called many times a second.
    pub fn wait_for(&self, running: &Running, mut tick: impl FnMut()) -> Result<RunEnd> {
        loop {
            if self.is_received() {
                running.stop();
            }
            match running.wait(Duration::from_millis(50)) {
                Some(ending) => return ending,
                None => tick(),
            }
        }
    }
}
