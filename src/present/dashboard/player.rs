//! Plays a trial's replay. The replay is computed on another thread, so that the dashboard still responds to keys.

use std::thread::{self, JoinHandle};

use anyhow::{Result, anyhow};

use crate::model::scene::Replay;

/// A longer replay skips frames, so that it takes at most 30 seconds.
const MAX_FRAMES_SHOWN: usize = 300;

pub enum Player {
    Off,
    Loading(JoinHandle<Result<Replay>>),
    Playing { replay: Replay, frame: usize, is_paused: bool },
}

impl Player {
    /// Starts a replay, or ends the current one. `prepare` returns the function that computes the replay. If it
    /// fails, `notice` is set to the reason.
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

    /// Pauses the replay and moves it by `frames`.
    pub fn step(&mut self, frames: isize) {
        if let Self::Playing { replay, frame, is_paused } = self {
            *frame = frame.saturating_add_signed(frames).min(replay.frames.len() - 1);
            *is_paused = true;
        }
    }

    /// Advances by one tick, and returns whether there is something new to draw.
    pub fn advance(&mut self, notice: &mut Option<String>) -> bool {
        match std::mem::replace(self, Self::Off) {
            Self::Loading(work) if work.is_finished() => {
                match work.join().unwrap_or_else(|_| Err(anyhow!("the planner panicked"))) {
                    Ok(replay) => *self = Self::Playing { replay, frame: 0, is_paused: false },
                    Err(why) => *notice = Some(format!("{why:#}")),
                }
                true
            }
            Self::Playing { replay, frame, is_paused: false } if frame + 1 < replay.frames.len() => {
                let frame =
                    (frame + replay.frames.len().div_ceil(MAX_FRAMES_SHOWN)).min(replay.frames.len() - 1);
                *self = Self::Playing { replay, frame, is_paused: false };
                true
            }
            unchanged => {
                *self = unchanged;
                false
            }
        }
    }
}
