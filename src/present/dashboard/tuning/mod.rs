//! The dashboard of a tuning: its race, and in the end its conclusion.

mod draw;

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

/// Shows a tuning until the user leaves. Returns `None` if the user opens the run that confirms the tuning.
pub fn watch_tuning(run: &mut TuningRun, theme: Theme) -> Result<Option<QuitReason>> {
    let objective = &run.manifest.objective()?;
    let conclude = |run: &TuningRun| -> Result<Option<(Document, Vec<ParameterChange>)>> {
        let both = |confirmed: Confirmed| (run.conclusion(&confirmed, objective), confirmed.changes);
        Ok(run.confirmed()?.map(both))
    };
    let mut outcome = conclude(run)?;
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
            Input::Quit(reason) => return Ok(Some(reason)),
            Input::Key(key) if is_leaving => match keys::quit_choice(key) {
                Some(reason) => return Ok(Some(reason)),
                None => is_leaving = false,
            },
            Input::Key(KeyCode::Char('q') | KeyCode::Esc) if run.activity.is_live() => is_leaving = true,
            Input::Key(KeyCode::Char('q') | KeyCode::Esc) => return Ok(Some(QuitReason::Leave)),
            Input::Key(KeyCode::Enter) if run.confirm.is_some() => return Ok(None),
            Input::Key(KeyCode::Char(' ')) if run.activity.is_live() => {
                notice = run.set_paused(run.state() != State::Paused).err().map(|why| format!("{why:#}"));
            }
            Input::Key(_) | Input::Nothing => {}
        }
    }
}
