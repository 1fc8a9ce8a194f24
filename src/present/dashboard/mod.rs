//! The dashboard. It knows a run only through its result folder.
//!
//! [`watched`] holds what has been read, [`view`] what the user has chosen, [`update`] how they choose,
//! and [`draw`] turns the first two into a screen.

mod by_case;
mod cached;
mod canvas;
mod curves;
mod diff;
mod draw;
mod keys;
mod picker;
mod player;
mod screen;
mod theme;
mod throughput;
mod tuning;
mod update;
mod view;
mod watched;

use anyhow::Result;
pub use canvas::picture_as_text;
pub use diff::watch_diff;
pub use picker::pick;
use player::Player;
use screen::{Input, Screen};
pub use theme::{Colours, Theme};
pub use tuning::watch_tuning;
use update::Effect;
use view::View;
use watched::Watched;

use crate::analysis::AnalysisSpec;
use crate::present::wording::ShortNames;
use crate::results::Run;
use crate::results::live::State;

/// What the viewer has to do with the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewerRole {
    /// It started the run, so Ctrl-C stops that too.
    Owner,
    Spectator,
}

/// How the dashboard was left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuitReason {
    Leave,
    /// The user wants the run stopped.
    Stop,
    /// Ctrl-C or SIGTERM.
    Interrupt,
    /// The terminal has gone.
    HungUp,
}

/// Shows a run until the user leaves, and hands back what was read of it.
pub fn watch(run: Run, spec: AnalysisSpec, theme: Theme, role: ViewerRole) -> Result<(Run, QuitReason)> {
    let mut watched = Watched::new(run, spec);
    let mut view = View::new(&watched.run.manifest, watched.spec.objective.metric, role);
    let mut player = Player::Off;
    let mut screen = Screen::enter(theme)?;
    let reason = loop {
        if watched.catch_up(&view)? {
            screen.touch();
            if view.keep_up(&watched) {
                continue;
            }
        }
        if screen.is_due() {
            if player.advance(&mut view.notice) {
                screen.touch();
            }
            screen.show(|area, buffer| {
                draw::everything(
                    &draw::Snapshot {
                        watched: &watched,
                        view: &view,
                        player: &player,
                        names: ShortNames::of(&watched.run.manifest),
                        theme,
                    },
                    area,
                    buffer,
                )
            });
        }

        let key = match screen.input() {
            Input::Key(key) => key,
            Input::Nothing => continue,
            Input::Quit(reason) => break reason,
        };

        let trial = watched.trial(&view);
        match view.press(key, &watched) {
            Some(Effect::Quit(reason)) => break reason,
            Some(Effect::TogglePause) => {
                view.notice = toggle_pause(&watched.run).err().map(|why| format!("{why:#}"))
            }
            Some(Effect::ToggleReplay) => player.toggle(|| watched.replay(trial), &mut view.notice),
            Some(Effect::StepReplay(frames)) => player.step(frames),
            None if trial != watched.trial(&view) || view.tab != keys::Tab::Map => player = Player::Off,
            None => {}
        }
    };
    Ok((watched.run, reason))
}

fn toggle_pause(run: &Run) -> Result<()> {
    anyhow::ensure!(matches!(run.state(), State::Running | State::Paused), "only a live run can be paused");
    run.folder.set_paused(!run.folder.is_paused())
}
