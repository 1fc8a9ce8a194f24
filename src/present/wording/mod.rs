//! Formats single figures, names and sentences for people.

mod answer;
mod differences;
mod effects;
mod limits;
mod maps;
mod names;
mod notation;
mod numbers;
mod runs;
mod times;

pub use answer::{Phrasing, Topic};
pub use differences::*;
pub use effects::{best_value, share};
pub use limits::{breach_in_words, limits_in_words};
pub use maps::map_warnings;
pub use names::{ShortNames, elide, short_keys, truncated, wrapped};
pub use notation::{DifferenceColumn, Notation, ValueColumn};
pub use numbers::*;
pub use runs::{flaw, flaws, resume_command, trial_name};
pub use times::{self_reported, time_limited, time_marks, time_origins};
