//! Drawing: a file for each panel, all from one [`Snapshot`].

mod answer;
pub mod bars;
mod cases;
pub mod chrome;
mod curves;
mod distribution;
mod effects;
mod heat;
pub mod map;
pub mod overlay;
mod overview;
pub mod plot;
mod ranking;
mod sweep;
pub mod text;
mod verdicts;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::Theme;
use super::keys::Tab;
use super::player::Player;
use super::view::View;
use super::watched::Watched;
use crate::analysis::Answer;
use crate::model::trial::{BASELINE, Variant};
use crate::present::wording::ShortNames;
use crate::results::{Manifest, TrialId};

pub struct Snapshot<'a> {
    pub watched: &'a Watched,
    pub view: &'a View,
    pub player: &'a Player,
    pub names: ShortNames<'a>,
    pub theme: Theme,
}

impl Snapshot<'_> {
    fn manifest(&self) -> &Manifest {
        &self.watched.run.manifest
    }

    fn trial(&self) -> TrialId {
        self.watched.trial(self.view)
    }

    fn answer(&self) -> Option<Answer<'_>> {
        Answer::of(self.manifest(), &self.watched.spec, self.watched.findings(), self.view.scope)
    }

    /// As in `ea correct=24.75 genome=2..5`.
    fn name(&self, variant: usize) -> String {
        self.names.variant(&self.manifest().variants[variant])
    }

    fn baseline(&self) -> &Variant {
        &self.manifest().variants[BASELINE]
    }

    fn variant(&self) -> &Variant {
        &self.manifest().variants[self.view.variant]
    }
}

pub fn everything(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let notices = chrome::notices(now, area.width.into());
    let has_strip = now.view.tab != Tab::Overview && area.height >= 20;
    let heights =
        [Length(1), Length(1), Length(has_strip.into()), Fill(1), Length(notices.len() as u16), Length(1)];
    let [status, tabs, strip, body, notes, hints] = Layout::vertical(heights).areas(area);
    chrome::status(now, status, buffer);
    chrome::tabs(now, tabs, buffer);
    chrome::chosen_variant(now, strip, buffer);
    match now.view.tab {
        Tab::Overview => overview::render(now, body, buffer),
        Tab::Cases => cases::render(now, body, buffer),
        Tab::Map => map::render(now, body, buffer),
        Tab::Sweep => sweep::render(now, body, buffer),
        Tab::Curves => curves::render(now, body, buffer),
    }
    notices.into_iter().enumerate().for_each(|(y, line)| text::put(line, 1, y, notes, buffer));
    chrome::hints(now, hints, buffer);
    overlay::render(now, area, buffer);
}
