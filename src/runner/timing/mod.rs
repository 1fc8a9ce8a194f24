//! Measuring a trial's time fairly: the clock, repeated timings, warm-up, stalls and calibration.

mod batch;
mod calibration;
mod clock;
mod stalls;
mod warm_up;

pub use batch::{Batch, LONG_TRIAL, Patience, Pending, RETRIES};
pub use calibration::Calibrator;
pub use clock::{Disturbance, Timing, time};
pub use stalls::{SHORTEST_STALL, Stalls, TICK};
pub use warm_up::{WarmUpPolicy, other_cases};
