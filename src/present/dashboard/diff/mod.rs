//! `exp watch A B`: the difference between two runs, to browse.

mod draw;

use anyhow::{Result, anyhow};
use crossterm::event::KeyCode;

use super::canvas::Camera;
use super::keys::{self, Action, Tab};
use super::screen::{Input, Screen};
use super::update::round;
use super::{QuitReason, Theme};
use crate::analysis::Scope;
use crate::analysis::diff::{ChangedCase, Diff, Group, Side};
use crate::model::scene::Scene;
use crate::present::SceneLoader;

/// The dashboard's own first three, whose keys work here too.
const TABS: [Tab; 3] = [Tab::Overview, Tab::Cases, Tab::Map];

struct Browser<'a> {
    diff: &'a Diff<'a>,
    theme: Theme,
    tab: Tab,
    scopes: Vec<Scope>,
    scope: Scope,
    /// Places among the scope's groups, and among the cases that changed most.
    group: usize,
    case: usize,
    camera: Camera,
    scene: Result<Scene>,
}

/// Shows a diff until the user leaves.
pub fn watch_diff(diff: &Diff, theme: Theme) -> Result<QuitReason> {
    let mut scene_loader = SceneLoader::open(Side::A.of(diff.runs));
    let mut browser = Browser::new(diff, theme);
    let mut drawn = None;
    let mut screen = Screen::enter(theme)?;
    loop {
        if let Some(changed) = browser.changed().filter(|_| drawn.replace(browser.case) != Some(browser.case))
        {
            let scene_loader = scene_loader.as_mut().map_err(|why| anyhow!("{why:#}"));
            browser.scene =
                scene_loader.and_then(|scene_loader| scene_loader.changed_case(diff.runs, changed));
        }
        if screen.is_due() {
            screen.show(|area, buffer| draw::everything(&browser, area, buffer));
        }
        match screen.input() {
            Input::Key(key) if keys::action(key, browser.tab) == Some(Action::Leave) => {
                return Ok(QuitReason::Leave);
            }
            Input::Key(key) => browser.press(key),
            Input::Quit(reason) => return Ok(reason),
            Input::Nothing => {}
        }
    }
}

impl<'a> Browser<'a> {
    fn new(diff: &'a Diff, theme: Theme) -> Self {
        let mut scopes: Vec<_> = diff.groups.iter().map(|group| group.scope).collect();
        scopes.dedup();
        let scope = scopes.last().copied().unwrap_or(Scope::AllMaps);
        let scene = Err(anyhow!("no case changed in quality"));
        Self {
            diff,
            theme,
            tab: Tab::Overview,
            scopes,
            scope,
            group: 0,
            case: 0,
            camera: Camera::default(),
            scene,
        }
    }

    fn groups(&self) -> Vec<&'a Group> {
        self.diff.groups.iter().filter(|group| group.scope == self.scope).collect()
    }

    fn changed(&self) -> Option<&'a ChangedCase> {
        self.diff.outcomes.changed_most.get(self.case)
    }

    fn press(&mut self, key: KeyCode) {
        let step = |place: usize, steps: isize, count: usize| {
            place.saturating_add_signed(steps).min(count.saturating_sub(1))
        };
        match keys::action(key, self.tab) {
            Some(Action::Open(tab)) if TABS.contains(&tab) => self.tab = tab,
            Some(Action::Tab(steps)) => self.tab = round(&TABS, self.tab, steps),
            Some(Action::Deeper) => self.tab = round(&TABS, self.tab, 1),
            Some(Action::Map(steps)) if !self.scopes.is_empty() => {
                self.scope = round(&self.scopes, self.scope, steps);
                self.group = step(self.group, 0, self.groups().len());
            }
            Some(Action::Variant(steps) | Action::Jump(steps)) if self.tab == Tab::Overview => {
                self.group = step(self.group, steps, self.groups().len());
            }
            Some(Action::Variant(steps) | Action::Jump(steps) | Action::Case(steps)) => {
                self.case = step(self.case, steps, self.diff.outcomes.changed_most.len());
                self.camera = Camera::default();
            }
            Some(Action::Zoom(steps)) => self.camera.zoom(steps, self.scene.as_ref().ok()),
            Some(Action::Pan(right, down)) => self.camera.pan(right, down),
            Some(Action::WholeMap) => self.camera = Camera::default(),
            _ => {}
        }
    }
}
