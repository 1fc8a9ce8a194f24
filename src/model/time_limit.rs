//! `time_limit`: the time after which a planner must return its best answer so far.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::units;
use crate::input::printable;

/// The key of the limit, both at the top of an experiment and among a planner's parameters.
pub const TIME_LIMIT: &str = "time_limit";

const MIN: Duration = Duration::from_micros(1);
const MAX: Duration = Duration::from_secs(24 * 3600);

/// The time after which the planner returns its best answer so far, such as 2ms. Results then depend on the machine.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
pub struct TimeLimit(pub Duration);

impl TryFrom<String> for TimeLimit {
    type Error = String;

    /// A number without a unit is refused, because some users would mean seconds and others milliseconds.
    fn try_from(text: String) -> Result<Self, String> {
        units::read_duration(&text).filter(|limit| (MIN..=MAX).contains(limit)).map(Self).ok_or_else(|| {
            format!(
                "expected a time from 1us to 24h with its unit, as in 2ms, but found `{:.40}`",
                printable(&text)
            )
        })
    }
}

impl From<TimeLimit> for String {
    fn from(limit: TimeLimit) -> Self {
        units::write_duration(limit.0)
    }
}
