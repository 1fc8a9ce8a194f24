//! The first trial of a variant that failed, with what its author needs to find the cause.

use serde::{Deserialize, Serialize};

use super::TrialId;
use crate::input::printable;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FirstFailure {
    pub id: TrialId,
    /// The trial's name, such as `keep-80, case 3, mine`.
    pub trial: String,
    /// Whether the trial ended in `error`. Otherwise it gave an answer that is not valid.
    pub is_error: bool,
    pub message: String,
    /// The last lines of standard error, which usually hold a traceback. Empty if an earlier failure had the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stderr: Vec<String>,
}

impl FirstFailure {
    /// Removes control characters, because the texts come from a user's program or from an untrusted folder.
    pub fn sanitized(mut self) -> Self {
        for text in [&mut self.trial, &mut self.message].into_iter().chain(&mut self.stderr) {
            *text = printable(text);
        }
        self
    }
}
