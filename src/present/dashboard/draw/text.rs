//! Helpers that write text. They all clip, so no panel needs to know how small the terminal is.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Widget, Wrap};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::present::dashboard::theme::{BOLD, DIM};
pub use crate::present::wording::elide;

/// Shortens or pads `text` to exactly `width` columns.
pub fn padded(text: &str, width: usize) -> String {
    let text = elide(text, width);
    let spare = width.saturating_sub(text.width());
    text + &" ".repeat(spare)
}

/// Breaks `text` into lines of at most `width` columns. No space is dropped at a break, so a command can be copied.
pub fn hard_wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for c in text.chars() {
        match lines.last_mut() {
            Some(line) if line.width() + c.width().unwrap_or_default() <= width => line.push(c),
            _ => lines.push(c.into()),
        }
    }
    lines
}

/// Writes from column `x` of row `y` of `area`.
pub fn put<'a>(line: impl Into<Line<'a>>, x: usize, y: usize, area: Rect, buffer: &mut Buffer) {
    if x < area.width.into() && y < area.height.into() {
        buffer.set_line(area.x + x as u16, area.y + y as u16, &line.into(), area.width - x as u16);
    }
}

/// Writes `lines` one below the other, from column `x` of the first row of `area`.
pub fn put_lines(lines: Vec<Line>, x: usize, area: Rect, buffer: &mut Buffer) {
    for (y, line) in lines.into_iter().enumerate() {
        put(line, x, y, area, buffer);
    }
}

pub fn put_wrapped<'a>(lines: impl Into<ratatui::text::Text<'a>>, area: Rect, buffer: &mut Buffer) {
    Paragraph::new(lines).wrap(Wrap { trim: false }).render(area, buffer);
}

/// Draws a frame with a title and a footnote, and returns the area inside it.
pub fn framed(title: &str, mut footnote: Line, area: Rect, buffer: &mut Buffer) -> Rect {
    let title = Span::styled(
        format!(" {} ", elide(title, area.width.saturating_sub(4).into())),
        BOLD.remove_modifier(DIM.add_modifier),
    );
    if footnote.width() > 0 {
        footnote.spans.insert(0, " ".into());
        footnote.push_span(" ");
    }

    let footnote = footnote.patch_style(ratatui::style::Style::new().remove_modifier(DIM.add_modifier));
    let block = Block::bordered().border_type(BorderType::Rounded).border_style(DIM);
    let inner = block.inner(area);
    block.title(title).title_bottom(footnote).render(area, buffer);
    inner.intersection(area)
}

/// The indices to show of a list of `len` items, when `room` items fit and `selected` must be visible. The list
/// moves by whole pages, which redraws less than scrolling would.
pub fn visible_range(len: usize, selected: usize, room: usize) -> Range<usize> {
    let first = (selected / room.max(1) * room).min(len.saturating_sub(room));
    first..len.min(first + room)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_its_ends_and_never_overflows() {
        assert_eq!(elide("a-very-long-map-name (stand-in)", 20), "a-very-…e (stand-in)");
        assert!((0..12).all(|width| padded("迷路迷路迷路", width).width() == width));
    }

    #[test]
    fn hard_wrapping_counts_columns_and_drops_nothing() {
        assert_eq!(hard_wrapped("exp resume r", 4), ["exp ", "resu", "me r"]);
        assert_eq!(hard_wrapped("'迷路迷路'", 4), ["'迷", "路迷", "路'"]);
    }
}
