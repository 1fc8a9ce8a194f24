//! `exp watch A B`: the dashboard of the difference between two runs.

mod draw;
mod state;

use anyhow::Result;
use state::{DiffState, Picture};

use super::keys::{self, Action};
use super::screen::{Input, Screen};
use super::watched::opened;
use super::{QuitReason, Theme};
use crate::analysis::diff::{Diff, Side};
use crate::present::SceneLoader;

/// Shows a diff until the user leaves.
pub fn watch_diff(diff: &Diff, theme: Theme) -> Result<QuitReason> {
    let mut scene_loader = SceneLoader::open(Side::B.of(diff.runs));
    let mut state = DiffState::new(diff, theme);
    let mut loaded = None;
    let mut screen = Screen::enter(theme)?;
    loop {
        if loaded != Some(state.picture)
            && let Some(picture) = state.pictures.get(state.picture)
        {
            state.scene = opened(&mut scene_loader).and_then(|loader| match picture {
                Picture::MapEdit(edit) => loader.map_edit(diff, edit),
                Picture::Case(changed) => loader.changed_case(diff, changed),
            });
            loaded = Some(state.picture);
        }
        if screen.is_due() {
            screen.show(|area, buffer| draw::render(&state, area, buffer));
        }
        match screen.input() {
            Input::Key(key) if keys::action(key, state.tab) == Some(Action::Leave) => {
                return Ok(QuitReason::Leave);
            }
            Input::Key(key) => state.press(key),
            Input::Quit(reason) => return Ok(reason),
            Input::Nothing => {}
        }
    }
}
