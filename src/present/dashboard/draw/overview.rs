//! The Overview tab: the answer, every variant's bars and, if there is room, details of the selected variant.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::{Snapshot, answer, distribution, map, ranking, verdicts};
use crate::present::views::answer::Verbosity;

/// A panel needs at least this size to be readable.
const MIN_HEIGHT: u16 = 7;
const MIN_WIDTH: u16 = 52;

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let verbosity = if area.height >= 28 { Verbosity::Long } else { Verbosity::Short };
    let lines = answer::lines(snapshot, area.width.saturating_sub(4).into(), verbosity);
    let [top, rest] = Layout::vertical([Length(lines.len() as u16 + 2), Fill(1)]).areas(area);
    answer::render(snapshot, lines, top, buffer);

    // On a tall screen, a long list takes at most 60% of the height, to leave room for the selected variant.
    let wanted = snapshot.watched.contenders().len().min(1000) as u16 + ranking::EXTRA_LINES;
    let rows = if rest.height >= 28 { wanted.min(rest.height * 3 / 5) } else { wanted };
    let spare = match rest.height.saturating_sub(rows) {
        ..MIN_HEIGHT => 0,
        spare => spare,
    };
    let [table, below] = Layout::vertical([Fill(1), Length(spare)]).areas(rest);
    ranking::render(snapshot, table, buffer);
    selected_variant(snapshot, below, buffer);
}

fn selected_variant(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let side = (area.height * 2 + 2).min(area.width.saturating_sub(MIN_WIDTH));
    let [figures, picture] =
        Layout::horizontal([Fill(1), Length(if side >= 16 { side } else { 0 })]).areas(area);
    map::thumbnail(snapshot, picture, buffer);

    let min_verdicts_height = verdicts::height(snapshot, 2);
    let [words, chart] = if figures.height >= min_verdicts_height + MIN_HEIGHT {
        let height = verdicts::height(snapshot, 3).min(figures.height - MIN_HEIGHT);
        Layout::vertical([Length(height), Fill(1)]).areas(figures)
    } else if figures.width >= MIN_WIDTH + 30 {
        Layout::horizontal([Length(MIN_WIDTH), Fill(1)]).areas(figures)
    } else {
        [figures, Rect::ZERO]
    };
    verdicts::render(snapshot, words, buffer);
    distribution::render(snapshot, chart, buffer);
}
