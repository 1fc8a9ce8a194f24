//! The dashboard of a tuning: its race, and in the end its conclusion.

mod draw;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossterm::event::KeyCode;

use super::draw::overlay;
use super::screen::{Input, Screen};
use super::{QuitReason, Theme, keys};
use crate::present::Document;
use crate::results::live::State;
use crate::tuning::{Confirmed, ParameterChange, TuningRun};

const REFRESH_INTERVAL: Duration = Duration::from_millis(200);

/// Why the dashboard of a tuning closed.
pub enum TuningExit {
    Quit(QuitReason),
    /// The user wants to see the follow-up run in this folder.
    Open(PathBuf),
}

/// Shows a tuning until the user leaves it.
pub fn watch_tuning(run: &mut TuningRun, theme: Theme) -> Result<TuningExit> {
    let objective = &run.manifest.objective()?;
    let conclude = |run: &TuningRun| -> Result<Option<(Document, Vec<ParameterChange>)>> {
        let both = |confirmed: Confirmed| (run.conclusion(&confirmed, objective), confirmed.changes);
        Ok(run.confirmed()?.map(both))
    };
    let mut outcome = conclude(run)?;
    let warnings = &run.warnings();
    let mut screen = Screen::enter(theme)?;
    let mut last_refresh = Instant::now();
    let mut is_leaving = false;
    let mut notice = None;
    loop {
        if run.state() != State::Finished && last_refresh.elapsed() >= REFRESH_INTERVAL {
            run.refresh()?;
            if outcome.is_none() || !run.activity.is_live() {
                outcome = conclude(run)?;
            }
            last_refresh = Instant::now();
            screen.invalidate();
        }
        if screen.is_due() {
            let snapshot = draw::TuningSnapshot {
                run,
                objective,
                outcome: outcome.as_ref(),
                warnings,
                notice: notice.as_deref(),
                theme,
            };
            screen.show(|area, buffer| {
                snapshot.render(area, buffer);
                if is_leaving {
                    overlay::confirm_quit(area, buffer);
                }
            });
        }

        match screen.input() {
            Input::Quit(reason) => return Ok(TuningExit::Quit(reason)),
            Input::Key(key) if is_leaving => match keys::quit_choice(key) {
                Some(reason) => return Ok(TuningExit::Quit(reason)),
                None => is_leaving = false,
            },
            Input::Key(KeyCode::Char('q') | KeyCode::Esc) if run.activity.is_live() => is_leaving = true,
            Input::Key(KeyCode::Char('q') | KeyCode::Esc) => return Ok(TuningExit::Quit(QuitReason::Leave)),
            Input::Key(key @ (KeyCode::Enter | KeyCode::Char('c'))) => {
                let test = run.test.as_ref().filter(|_| key == KeyCode::Enter);
                if let Some(follow_up) = test.or(run.confirm.as_ref()) {
                    return Ok(TuningExit::Open(follow_up.folder.root().into()));
                }
            }
            Input::Key(KeyCode::Char(' ')) if run.activity.is_live() => {
                notice = run.set_paused(run.state() != State::Paused).err().map(|why| format!("{why:#}"));
            }
            Input::Key(_) | Input::Nothing => {}
        }
    }
}
