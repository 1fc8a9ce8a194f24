//! Measuring a trial's time fairly: the clock, repeated timings, warm-up, stalls and calibration.

mod batch;
mod calibration;
mod clock;
mod stalls;
mod warm_up;

pub use batch::{Batch, LONG_TRIAL, MAX_RETRIES, PendingTrial, RetryPolicy};
pub use calibration::Calibrator;
pub use clock::{Disturbance, Timing, time};
pub use stalls::{MIN_STALL, Stalls, TICK_INTERVAL};
pub use warm_up::{WarmUpPolicy, other_cases};
