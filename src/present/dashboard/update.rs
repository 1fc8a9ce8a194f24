//! How a key changes the user's selection.

use crossterm::event::KeyCode;

use super::QuitReason;
use super::canvas::Camera;
use super::keys::{self, Action, Tab};
use super::ui_state::{Overlay, UiState};
use super::watched::{WatchedRun, case_list};
use crate::analysis::Scope;
use crate::present::Repeats;

const MAX_PINNED: usize = 3;
const MAX_FILTER_BYTES: usize = 200;

/// What a key does besides changing the [`UiState`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SideEffect {
    Quit(QuitReason),
    BackToRace,
    TogglePause,
    ToggleReplay,
    StepReplay(isize),
}

impl UiState {
    pub fn press(&mut self, key: KeyCode, watched: &WatchedRun) -> Option<SideEffect> {
        self.notice = None;
        match (self.overlay.take(), key) {
            (Some(Overlay::ConfirmQuit), key) => keys::quit_choice(key).map(SideEffect::Quit),
            (Some(_), _) => None,
            (None, key) if self.is_typing_filter => {
                self.type_filter(key);
                None
            }
            (None, KeyCode::Esc) if !self.filter.is_empty() => {
                self.filter.clear();
                None
            }
            (None, KeyCode::Esc | KeyCode::Backspace) if self.is_follow_up => Some(SideEffect::BackToRace),
            (None, key) => self.act(keys::action(key, self.tab)?, watched),
        }
    }

    fn type_filter(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(c) if !c.is_control() && self.filter.len() < MAX_FILTER_BYTES => {
                self.filter.push(c)
            }
            KeyCode::Backspace => _ = self.filter.pop(),
            KeyCode::Esc => {
                self.filter.clear();
                self.is_typing_filter = false;
            }
            _ => self.is_typing_filter = false,
        }
    }

    /// Selects the first listed variant if the selection follows the best or is no longer listed. Returns whether
    /// the selection changed.
    pub fn update_selection(&mut self, watched: &WatchedRun) -> bool {
        let before = self.variant;
        if let Some(&first) = watched.contenders().first()
            && (self.follows_best || !watched.contenders().contains(&self.variant))
        {
            self.variant = first;
        }
        self.variant != before
    }

    fn act(&mut self, action: Action, watched: &WatchedRun) -> Option<SideEffect> {
        let manifest = &watched.run.manifest;
        let trial = watched.trial(self);
        // While a run goes on, the picture follows the latest case. These keys fix it on the case that is shown.
        if matches!(action, Action::Zoom(_) | Action::Pan(..) | Action::NextRepeat | Action::Replay) {
            self.case = Some((trial.map, trial.case));
        }
        if matches!(
            action,
            Action::Variant(_)
                | Action::Jump(_)
                | Action::DrillDown
                | Action::Case(_)
                | Action::Replay
                | Action::Pin
        ) {
            self.follows_best = false;
        }
        match action {
            Action::Open(tab) => self.tab = tab,
            Action::Tab(steps) => self.tab = step_wrapping(&Tab::ALL, self.tab, steps),
            Action::Map(steps) => {
                self.scope = step_wrapping(&Scope::every(manifest), self.scope, steps);
                self.case = None;
                self.camera = Camera::default();
            }
            Action::Case(steps) => self.step_case(steps, watched),
            Action::Jump(steps) if matches!(self.tab, Tab::Cases | Tab::Map) => {
                self.step_case(steps, watched)
            }
            Action::Variant(steps) | Action::Jump(steps) => {
                self.variant = step_clamped(watched.contenders(), self.variant, steps)
            }
            Action::DrillDown if self.tab == Tab::Cases => {
                (self.tab, self.case) = (Tab::Map, Some((trial.map, trial.case)))
            }
            Action::DrillDown => self.tab = Tab::Cases,
            Action::Sort if self.tab == Tab::Cases => {
                self.worst_first = !self.worst_first;
                self.case = case_list(watched.analysis(self), self).first().map(|row| row.case);
            }
            Action::Sort => {
                let sorts: Vec<_> =
                    [None].into_iter().chain(manifest.headline_metrics().into_iter().map(Some)).collect();
                self.sort = step_wrapping(&sorts, self.sort, 1);
                self.follows_best = true;
            }
            Action::Metric => self.metric = step_wrapping(&manifest.all_metrics(), self.metric, 1),
            Action::Axes => self.axes += 1,
            Action::Filter => (self.filter, self.is_typing_filter) = (String::new(), true),
            Action::Pin if self.pinned.contains(&self.variant) => {
                self.pinned.retain(|&pinned| pinned != self.variant)
            }
            Action::Pin => {
                self.pinned.insert(0, self.variant);
                self.pinned.truncate(MAX_PINNED);
            }
            Action::Zoom(steps) => self.camera.zoom(steps, watched.scene().ok()),
            Action::Pan(right, down) => self.camera.pan(right, down),
            Action::WholeMap => self.camera = Camera::default(),
            Action::NextRepeat => (self.repeat, self.repeats) = (trial.repeat + 1, Repeats::One),
            Action::OverlayRepeats => {
                self.repeats = step_wrapping(&[Repeats::One, Repeats::All], self.repeats, 1)
            }
            Action::Replay => return Some(SideEffect::ToggleReplay),
            Action::Frame(steps) => return Some(SideEffect::StepReplay(steps)),
            Action::Pause => return Some(SideEffect::TogglePause),
            Action::Errors => self.overlay = Some(Overlay::Errors),
            Action::Help => self.overlay = Some(Overlay::Help),
            Action::Leave if watched.run.activity.live_writers > 0 => {
                self.overlay = Some(Overlay::ConfirmQuit)
            }
            Action::Leave => return Some(SideEffect::Quit(QuitReason::Leave)),
        }
        None
    }

    fn step_case(&mut self, steps: isize, watched: &WatchedRun) {
        let trial = watched.trial(self);
        let cases = watched.cases().iter().map(|row| row.case).collect::<Vec<_>>();
        self.case = Some(step_clamped(&cases, (trial.map, trial.case), steps));
    }
}

/// The item that is `steps` after `current`. It stops at the ends of the list.
pub fn step_clamped<T: Copy + PartialEq>(items: &[T], current: T, steps: isize) -> T {
    let index =
        items.iter().position(|item| *item == current).unwrap_or_default().saturating_add_signed(steps);
    items.get(index).or(items.last()).copied().unwrap_or(current)
}

/// The item that is `steps` after `current`. It wraps around at the ends of the list.
pub fn step_wrapping<T: Copy + PartialEq>(items: &[T], current: T, steps: isize) -> T {
    let index = items.iter().position(|item| *item == current).unwrap_or_default();
    items[(index as isize + steps).rem_euclid(items.len() as isize) as usize]
}
