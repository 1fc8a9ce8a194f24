//! Plays a trial's replay, which is worked out on another thread so that keys still answer.

use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use crate::model::scene::Replay;

/// A longer replay skips frames, so that it takes half a minute at most.
const MAX_SHOWN: usize = 300;

pub enum Player {
    Off,
    Loading(JoinHandle<Result<Replay>>),
    Playing { replay: Replay, frame: usize, is_held: bool },
}

impl Player {
    /// `prepare` gives the work of making the replay. If there is none, `notice` says why.
    pub fn toggle<W>(&mut self, prepare: impl FnOnce() -> Result<W>, notice: &mut Option<String>)
    where
        W: FnOnce() -> Result<Replay> + Send + 'static,
    {
        if matches!(std::mem::replace(self, Self::Off), Self::Off) {
            match prepare() {
                Ok(work) => *self = Self::Loading(thread::spawn(work)),
                Err(why) => *notice = Some(format!("{why:#}")),
            }
        }
    }

    pub fn step(&mut self, frames: isize) {
        if let Self::Playing { replay, frame, is_held } = self {
            *frame = frame.saturating_add_signed(frames).min(replay.frames.len() - 1);
            *is_held = true;
        }
    }

    /// Moves on by one tick, and says whether there is something new to draw.
    pub fn advance(&mut self, notice: &mut Option<String>) -> bool {
        match std::mem::replace(self, Self::Off) {
            Self::Loading(work) if work.is_finished() => {
                match work.join().unwrap_or_else(|_| Err(anyhow!("the planner panicked"))) {
                    Ok(replay) => *self = Self::Playing { replay, frame: 0, is_held: false },
                    Err(why) => *notice = Some(format!("{why:#}")),
                }
                true
            }
            Self::Playing { replay, frame, is_held: false } if frame + 1 < replay.frames.len() => {
                let frame = (frame + replay.frames.len().div_ceil(MAX_SHOWN)).min(replay.frames.len() - 1);
                *self = Self::Playing { replay, frame, is_held: false };
                true
            }
            still => {
                *self = still;
                false
            }
        }
    }
}
