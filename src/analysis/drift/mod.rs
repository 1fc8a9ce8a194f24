//! Drift: the change in the machine's speed between the runs in which two sets of trials were timed.

mod conditions;
mod reused_times;

pub use conditions::Conditions;
