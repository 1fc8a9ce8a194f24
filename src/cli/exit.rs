//! The exit status of a command.

use crate::results::Run;
use crate::results::live::State;
use crate::tuning::TuningRun;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    /// `exp diff` found a difference or a regression.
    Different = 1,
    BadInput = 2,
    /// The run is unfinished, or a trial ended in `error`.
    Unfinished = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn of(run: &Run) -> Self {
        if run.state() == State::Finished && run.trials.errors().is_empty() {
            Self::Done
        } else {
            Self::Unfinished
        }
    }

    pub fn of_tuning(run: &TuningRun) -> Self {
        let is_done =
            run.state() == State::Finished && run.follow_ups().all(|run| Self::of(run) == Self::Done);
        if is_done { Self::Done } else { Self::Unfinished }
    }
}
