//! Draws a run's dashboard. Each panel has its own file, and all are drawn from one [`Snapshot`].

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
mod snapshot;
mod sweep;
pub mod text;
mod verdicts;

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

pub use snapshot::Snapshot;

use super::keys::Tab;

/// Draws a whole frame.
pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let notices = chrome::notices(snapshot, area.width.into());
    let has_strip = snapshot.ui.tab != Tab::Overview && area.height >= 20;
    let heights =
        [Length(1), Length(1), Length(has_strip.into()), Fill(1), Length(notices.len() as u16), Length(1)];
    let [status, tabs, strip, body, notes, hints] = Layout::vertical(heights).areas(area);
    chrome::status(snapshot, status, buffer);
    chrome::tabs(snapshot, tabs, buffer);
    chrome::selected_variant(snapshot, strip, buffer);
    match snapshot.ui.tab {
        Tab::Overview => overview::render(snapshot, body, buffer),
        Tab::Cases => cases::render(snapshot, body, buffer),
        Tab::Map => map::render(snapshot, body, buffer),
        Tab::Sweep => sweep::render(snapshot, body, buffer),
        Tab::Curves => curves::render(snapshot, body, buffer),
    }
    text::put_lines(notices, 1, notes, buffer);
    chrome::hints(snapshot, hints, buffer);
    overlay::render(snapshot, area, buffer);
}
