//! Formats single figures, names and sentences for people.

mod answer;
mod differences;
mod names;
mod numbers;
mod runs;
mod times;

pub use answer::{breach_in_words, limits_in_words, share};
pub use differences::*;
pub use names::{ShortNames, fit, short_keys, wrapped};
pub use numbers::*;
pub use runs::{flaw, flaws, resume_command, trial_name};
pub use times::{SELF_REPORTED, self_reported};
