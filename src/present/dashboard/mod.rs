//! The dashboard. It knows a run only through its result folder.
//!
//! `watched` holds what has been read from the folder, and `ui_state` holds what the user has selected. `update`
//! changes the selection when a key is pressed, and `draw` turns the run and the selection into a screen.

mod cached;
mod canvas;
mod diff;
mod draw;
mod keys;
mod picker;
mod player;
mod quit;
mod screen;
mod text_panels;
mod theme;
mod throughput;
mod tuning;
mod ui_state;
mod update;
mod watched;

use anyhow::Result;
pub use canvas::picture_as_text;
pub use diff::watch_diff;
pub use picker::pick;
use player::Player;
pub use quit::{QuitReason, ViewerRole};
use screen::{Input, Screen};
pub use theme::{Colours, Theme};
pub use tuning::{TuningExit, watch_tuning};
use ui_state::UiState;
use update::SideEffect;
use watched::WatchedRun;

use crate::analysis::AnalysisSpec;
use crate::results::Run;
use crate::results::live::State;

/// Shows a run until the user leaves. Returns the run as it was last read, and why the dashboard closed.
pub fn watch(run: Run, spec: AnalysisSpec, theme: Theme, role: ViewerRole) -> Result<(Run, QuitReason)> {
    let ui = UiState::new(&run.manifest, spec.objective.metric, role);
    let (run, reason) = show(run, spec, theme, ui)?;
    Ok((run, reason.unwrap_or(QuitReason::Leave)))
}

/// Shows a tuning's follow-up run. Returns `None` if the user goes back to the race.
pub fn watch_follow_up(
    run: Run,
    spec: AnalysisSpec,
    theme: Theme,
    role: ViewerRole,
) -> Result<Option<QuitReason>> {
    let ui = UiState { is_follow_up: true, ..UiState::new(&run.manifest, spec.objective.metric, role) };
    Ok(show(run, spec, theme, ui)?.1)
}

fn show(run: Run, spec: AnalysisSpec, theme: Theme, mut ui: UiState) -> Result<(Run, Option<QuitReason>)> {
    let mut watched = WatchedRun::new(run, spec);
    let mut player = Player::Off;
    let mut screen = Screen::enter(theme)?;
    let reason = loop {
        if watched.update(&ui)? {
            screen.invalidate();
            if ui.update_selection(&watched) {
                continue;
            }
        }
        if screen.is_due() {
            if player.advance(&mut ui.notice) {
                screen.invalidate();
            }
            screen.show(|area, buffer| {
                draw::render(&draw::Snapshot::new(&watched, &ui, &player, theme), area, buffer)
            });
        }

        let key = match screen.input() {
            Input::Key(key) => key,
            Input::Nothing => continue,
            Input::Quit(reason) => break Some(reason),
        };

        let trial = watched.trial(&ui);
        match ui.press(key, &watched) {
            Some(SideEffect::Quit(reason)) => break Some(reason),
            Some(SideEffect::BackToRace) => break None,
            Some(SideEffect::TogglePause) => {
                ui.notice = toggle_pause(&watched.run).err().map(|why| format!("{why:#}"))
            }
            Some(SideEffect::ToggleReplay) => player.toggle(|| watched.replay(trial), &mut ui.notice),
            Some(SideEffect::StepReplay(frames)) => player.step(frames),
            None if trial != watched.trial(&ui) || ui.tab != keys::Tab::Map => player = Player::Off,
            None => {}
        }
    };
    Ok((watched.run, reason))
}

fn toggle_pause(run: &Run) -> Result<()> {
    anyhow::ensure!(matches!(run.state(), State::Running | State::Paused), "only a live run can be paused");
    run.folder.set_paused(!run.folder.is_paused())
}
