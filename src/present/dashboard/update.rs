//! How a key changes the view.

use crossterm::event::KeyCode;

use super::QuitReason;
use super::by_case::CaseRow;
use super::canvas::Camera;
use super::keys::{self, Action, Tab};
use super::view::{Overlay, View};
use super::watched::Watched;
use crate::analysis::Scope;
use crate::present::Repeats;

const MOST_PINNED: usize = 3;
const LONGEST_FILTER: usize = 200;

/// What a key asks of the world outside the view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Quit(QuitReason),
    TogglePause,
    ToggleReplay,
    StepReplay(isize),
}

impl View {
    pub fn press(&mut self, key: KeyCode, watched: &Watched) -> Option<Effect> {
        self.notice = None;
        match (self.overlay.take(), key) {
            (Some(Overlay::Leaving), key) => keys::way_to_leave(key).map(Effect::Quit),
            (Some(_), _) => None,
            (None, key) if self.is_typing_filter => {
                self.type_filter(key);
                None
            }
            (None, KeyCode::Esc) if !self.filter.is_empty() => {
                self.filter.clear();
                None
            }
            (None, key) => self.act(keys::action(key, self.tab)?, watched),
        }
    }

    fn type_filter(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(c) if !c.is_control() && self.filter.len() < LONGEST_FILTER => self.filter.push(c),
            KeyCode::Backspace => _ = self.filter.pop(),
            KeyCode::Esc => {
                self.filter.clear();
                self.is_typing_filter = false;
            }
            _ => self.is_typing_filter = false,
        }
    }

    /// Keeps the chosen variant among those that are listed, and says whether it had to change.
    pub fn keep_up(&mut self, watched: &Watched) -> bool {
        let order = watched.order();
        let stays = !self.follows_best && order.contains(&self.variant);
        let variant = order.first().copied().filter(|_| !stays).unwrap_or(self.variant);
        std::mem::replace(&mut self.variant, variant) != variant
    }

    fn act(&mut self, action: Action, watched: &Watched) -> Option<Effect> {
        let manifest = &watched.run.manifest;
        let trial = watched.trial(self);
        // The latest case must not slip away from someone who is studying it.
        if matches!(action, Action::Zoom(_) | Action::Pan(..) | Action::NextRepeat | Action::Replay) {
            self.case = Some((trial.map, trial.case));
        }
        if matches!(
            action,
            Action::Variant(_)
                | Action::Jump(_)
                | Action::Deeper
                | Action::Case(_)
                | Action::Replay
                | Action::Pin
        ) {
            self.follows_best = false;
        }
        match action {
            Action::Open(tab) => self.tab = tab,
            Action::Tab(steps) => self.tab = round(&Tab::ALL, self.tab, steps),
            Action::Map(steps) => {
                self.scope = round(&Scope::every(manifest), self.scope, steps);
                self.case = None;
                self.camera = Camera::default();
            }
            Action::Case(steps) => self.step_case(steps, watched),
            Action::Jump(steps) if matches!(self.tab, Tab::Cases | Tab::Map) => {
                self.step_case(steps, watched)
            }
            Action::Variant(steps) | Action::Jump(steps) => {
                self.variant = along(watched.order(), self.variant, steps)
            }
            Action::Deeper if self.tab == Tab::Cases => {
                (self.tab, self.case) = (Tab::Map, Some((trial.map, trial.case)))
            }
            Action::Deeper => self.tab = Tab::Cases,
            Action::Sort if self.tab == Tab::Cases => {
                self.worst_first = !self.worst_first;
                self.case = CaseRow::list(&watched.run, self).first().map(|row| row.case);
            }
            Action::Sort => {
                let sorts: Vec<_> =
                    [None].into_iter().chain(manifest.headline_metrics().into_iter().map(Some)).collect();
                self.sort = round(&sorts, self.sort, 1);
                self.follows_best = true;
            }
            Action::Metric => self.metric = round(&manifest.all_metrics(), self.metric, 1),
            Action::Axes => self.axes += 1,
            Action::Filter => (self.filter, self.is_typing_filter) = (String::new(), true),
            Action::Pin if self.pinned.contains(&self.variant) => {
                self.pinned.retain(|&pinned| pinned != self.variant)
            }
            Action::Pin => {
                self.pinned.insert(0, self.variant);
                self.pinned.truncate(MOST_PINNED);
            }
            Action::Zoom(steps) => self.camera.zoom(steps, watched.scene().ok()),
            Action::Pan(right, down) => self.camera.pan(right, down),
            Action::WholeMap => self.camera = Camera::default(),
            Action::NextRepeat => (self.repeat, self.repeats) = (trial.repeat + 1, Repeats::One),
            Action::Overlay => self.repeats = round(&[Repeats::One, Repeats::All], self.repeats, 1),
            Action::Replay => return Some(Effect::ToggleReplay),
            Action::Frame(steps) => return Some(Effect::StepReplay(steps)),
            Action::Pause => return Some(Effect::TogglePause),
            Action::Errors => self.overlay = Some(Overlay::Errors),
            Action::Help => self.overlay = Some(Overlay::Help),
            Action::Leave if watched.run.activity.living > 0 => self.overlay = Some(Overlay::Leaving),
            Action::Leave => return Some(Effect::Quit(QuitReason::Leave)),
        }
        None
    }

    fn step_case(&mut self, steps: isize, watched: &Watched) {
        let trial = watched.trial(self);
        let cases = watched.cases().iter().map(|row| row.case).collect::<Vec<_>>();
        self.case = Some(along(&cases, (trial.map, trial.case), steps));
    }
}

/// The item `steps` on from `current`, stopping at the ends.
pub fn along<T: Copy + PartialEq>(items: &[T], current: T, steps: isize) -> T {
    let place =
        items.iter().position(|item| *item == current).unwrap_or_default().saturating_add_signed(steps);
    items.get(place).or(items.last()).copied().unwrap_or(current)
}

/// The item `steps` on from `current`, going round.
pub fn round<T: Copy + PartialEq>(items: &[T], current: T, steps: isize) -> T {
    let place = items.iter().position(|item| *item == current).unwrap_or_default();
    items[(place as isize + steps).rem_euclid(items.len() as isize) as usize]
}
