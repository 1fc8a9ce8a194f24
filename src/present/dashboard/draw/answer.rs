//! The answer so far: the conclusion, the figures behind it, and which parameters matter most.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Snapshot;
use super::text::{framed, put_lines};
use crate::model::scene::Ink;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::views::answer::{self, Verbosity};
use crate::present::wording::{self, Topic, wrapped};
use crate::results::live::State;

/// Draws the panel around the result of [`lines`].
pub fn render(snapshot: &Snapshot, lines: Vec<Line>, area: Rect, buffer: &mut Buffer) {
    let analysis = snapshot.analysis;
    let answer = analysis.answer();
    let mut footnote = Vec::new();
    if let Some(best) = answer.as_ref().and_then(|answer| answer.best_contender())
        && let Some(row) = analysis.row(best.variant, analysis.objective())
    {
        let style = if row.comparison.has_few_cases() { ALARM } else { DIM };
        footnote.push(Span::styled(
            snapshot.manifest().terms.reword(&wording::counted_cases(&row.comparison)),
            style,
        ));
    }
    if analysis.run.state() != State::Finished {
        footnote.push(Span::styled(", estimates so far", DIM));
    }
    let title = if answer.is_some() { "The answer" } else { "No answer yet" };
    let inner = framed(title, footnote.into(), area, buffer);
    put_lines(lines, 1, inner, buffer);
}

/// The panel's text, wrapped to `width`.
pub fn lines(snapshot: &Snapshot, width: usize, verbosity: Verbosity) -> Vec<Line<'static>> {
    let sentences = answer::summary(snapshot.analysis, snapshot.ui.variant, verbosity, width / 2);
    if sentences.is_empty() {
        return vec![Line::styled(
            snapshot.manifest().terms.reword("The baseline has solved no case yet."),
            DIM,
        )];
    }

    let max_lines = if verbosity == Verbosity::Long { 3 } else { 2 };
    let mut lines = Vec::new();
    for (topic, text) in sentences {
        let style = match topic {
            Topic::Conclusion { has_contender_won: false } => snapshot.theme.style(Ink::Baseline).patch(BOLD),
            Topic::Conclusion { has_contender_won: true } => snapshot.theme.style(Ink::Contender).patch(BOLD),
            Topic::Caution => ALARM,
            Topic::Figures => Style::new(),
            Topic::Effects => BOLD,
        };
        lines.extend(wrapped(&text, width).into_iter().take(max_lines).map(|line| Line::styled(line, style)));
    }
    lines
}
