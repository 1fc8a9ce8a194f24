//! What the user has selected in a diff, and how a key changes that.

use anyhow::{Result, anyhow};
use crossterm::event::KeyCode;

use crate::analysis::Scope;
use crate::analysis::diff::{ChangedCase, Diff, Group, MapEdit};
use crate::model::scene::Scene;
use crate::present::dashboard::canvas::Camera;
use crate::present::dashboard::keys::{self, Action, Tab};
use crate::present::dashboard::theme::Theme;
use crate::present::dashboard::update::step_wrapping;

/// A diff has the first 3 tabs of a run's dashboard, with the same keys.
pub const TABS: [Tab; 3] = [Tab::Overview, Tab::Cases, Tab::Map];

/// A row of the Cases tab, which the Map tab draws.
pub enum Picture<'a> {
    MapEdit(&'a MapEdit),
    Case(&'a ChangedCase),
}

pub struct DiffState<'a> {
    pub diff: &'a Diff<'a>,
    pub theme: Theme,
    pub tab: Tab,
    pub scope: Scope,
    /// The index of the selected variant among [`groups`](Self::groups).
    pub group: usize,
    /// The edited maps, and then the cases that changed most.
    pub pictures: Vec<Picture<'a>>,
    /// The index of the selected picture.
    pub picture: usize,
    pub camera: Camera,
    /// The scene of the selected picture.
    pub scene: Result<Scene>,
}

impl<'a> DiffState<'a> {
    pub fn new(diff: &'a Diff, theme: Theme) -> Self {
        let edits = diff.map_edits.iter().map(Picture::MapEdit);
        Self {
            diff,
            theme,
            tab: Tab::Overview,
            scope: diff.scopes().last().copied().unwrap_or(Scope::AllMaps),
            group: 0,
            pictures: edits.chain(diff.outcomes.changed_most.iter().map(Picture::Case)).collect(),
            picture: 0,
            camera: Camera::default(),
            scene: Err(anyhow!("no {} changed in quality", diff.manifest().terms.case())),
        }
    }

    /// The figures of each variant in the selected scope.
    pub fn groups(&self) -> Vec<&'a Group> {
        self.diff.groups_in(self.scope)
    }

    pub fn press(&mut self, key: KeyCode) {
        let step = |index: usize, steps: isize, len: usize| {
            index.saturating_add_signed(steps).min(len.saturating_sub(1))
        };
        match keys::action(key, self.tab) {
            Some(Action::Open(tab)) if TABS.contains(&tab) => self.tab = tab,
            Some(Action::Tab(steps)) => self.tab = step_wrapping(&TABS, self.tab, steps),
            Some(Action::DrillDown) => self.tab = step_wrapping(&TABS, self.tab, 1),
            Some(Action::Map(steps)) if !self.diff.groups.is_empty() => {
                self.scope = step_wrapping(&self.diff.scopes(), self.scope, steps);
                self.group = self.group.min(self.groups().len() - 1);
            }
            Some(Action::Variant(steps) | Action::Jump(steps)) if self.tab == Tab::Overview => {
                self.group = step(self.group, steps, self.groups().len());
            }
            Some(Action::Variant(steps) | Action::Jump(steps) | Action::Case(steps)) => {
                self.picture = step(self.picture, steps, self.pictures.len());
                self.camera = Camera::default();
            }
            Some(Action::Zoom(steps)) => self.camera.zoom(steps, self.scene.as_ref().ok()),
            Some(Action::Pan(right, down)) => self.camera.pan(right, down),
            Some(Action::WholeMap) => self.camera = Camera::default(),
            _ => {}
        }
    }
}
