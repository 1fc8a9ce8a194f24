//! The terminal's renderer of scenes that are text.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;

use super::theme::{BOLD, DIM, Theme};
use crate::model::scene::TextPanel;

const NO_LINES: &str = "(no output)";

/// Draws the panels one above the other. Each shows its last lines if `scroll` is 0, and its first lines if it is 1.
pub fn paint(panels: &[TextPanel], scroll: f64, theme: Theme, area: Rect, buffer: &mut Buffer) {
    let areas = Layout::vertical(panels.iter().map(|_| Constraint::Fill(1))).split(area);
    for (panel, area) in panels.iter().zip(areas.iter()) {
        let hidden = (panel.lines.len() + 1).saturating_sub(area.height.into());
        let shown = panel.lines.iter().skip((hidden as f64 * (1.0 - scroll)).round() as usize);
        let lines = [(panel.heading.as_str(), theme.style(panel.ink).patch(BOLD))]
            .into_iter()
            .chain(shown.map(|line| (line.as_str(), Style::new())))
            .chain(panel.lines.is_empty().then_some((NO_LINES, DIM)));
        for (row, (text, style)) in area.rows().zip(lines) {
            buffer.set_stringn(row.x, row.y, text, row.width.into(), style);
        }
    }
}

/// The panels in full, as text to print.
pub fn to_text(panels: &[TextPanel]) -> String {
    let text_of = |panel: &TextPanel| {
        let lines = if panel.lines.is_empty() { NO_LINES.into() } else { panel.lines.join("\n") };
        format!("== {} ==\n{lines}\n", panel.heading)
    };
    panels.iter().map(text_of).collect()
}
