//! The heat map of one metric over two swept parameters.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Snapshot;
use super::text::{elide, framed, put, visible_range};
use crate::present::dashboard::theme::{BOLD, DIM};
use crate::present::views::heat_map::HeatMap;
use crate::present::wording::{self, count};

/// The minimum width of a cell with a percentage.
const NARROW_CELL: usize = 9;
/// The minimum width of a cell with a factor, or with a count of failures on the same line.
const WIDE_CELL: usize = 13;

/// Draws the heat map that contains `variant`.
pub fn render(snapshot: &Snapshot, variant: usize, area: Rect, buffer: &mut Buffer) {
    let Snapshot { analysis, ui, names, .. } = snapshot;
    let Some(heat_map) = HeatMap::containing(*analysis, variant, ui.metric, ui.axes) else { return };
    let title = format!("{} against {}", heat_map.title(ui.metric), analysis.baseline_name());
    let fixed = heat_map.fixed_in_words(|key| names.key(key)).unwrap_or_default();
    let inner = framed(&title, Line::from(fixed), area, buffer);

    let [column_key, row_key] = heat_map.keys.map(|key| names.key(key));
    let margin =
        heat_map.rows.iter().map(|value| value.width()).fold(row_key.width(), usize::max).min(24) + 2;
    let width = usize::from(inner.width).saturating_sub(margin);
    let height = usize::from(inner.height).saturating_sub(2);
    let needs_wide_cells = analysis.metric(ui.metric).is_time()
        || (analysis.run.trials.failed() > 0 && height < 2 * heat_map.rows.len());
    let cell_width =
        (width / heat_map.columns.len()).clamp(if needs_wide_cells { WIDE_CELL } else { NARROW_CELL }, 36);
    let cell_height = (height / heat_map.rows.len()).clamp(1, 9);
    let [focus_column, focus_row] = heat_map.position_of(variant).unwrap_or_default();
    let columns = visible_range(heat_map.columns.len(), focus_column, width / cell_width);
    let rows = visible_range(heat_map.rows.len(), focus_row, height / cell_height);

    let is_cropped = columns.len() < heat_map.columns.len() || rows.len() < heat_map.rows.len();
    let note = Span::styled(if is_cropped { "  (only a part fits)" } else { "" }, DIM);
    put(vec![Span::styled(format!("{column_key} →"), BOLD), note], margin, 0, inner, buffer);
    put(Span::styled(elide(&row_key, margin - 2), BOLD), 1, 1, inner, buffer);
    for (slot, value) in heat_map.columns[columns.clone()].iter().enumerate() {
        put(
            format!("{:^cell_width$}", elide(value, cell_width - 1)),
            margin + slot * cell_width,
            1,
            inner,
            buffer,
        );
    }
    let middle_line = (cell_height - 1) / 2;
    for (slot, value) in heat_map.rows[rows.clone()].iter().enumerate() {
        put(elide(value, margin - 2), 1, 2 + slot * cell_height + middle_line, inner, buffer);
    }

    let (cells, metric) = (heat_map.cells(ui.metric), analysis.metric(ui.metric));
    let words_fit =
        cells.iter().all(|cell| wording::difference(&cell.summary.comparison, metric).len() < cell_width);
    let figure = if words_fit { wording::difference } else { wording::signed_difference };
    for cell in cells {
        let [column, row] = cell.position;
        if !columns.contains(&column) || !rows.contains(&row) {
            continue;
        }

        let mut style = snapshot.theme.heat(cell.summary.comparison.verdict(), cell.intensity);
        let mut lines = vec![String::new(); cell_height];
        lines[middle_line] = figure(&cell.summary.comparison, metric);
        if cell.summary.variant == ui.variant {
            style = style.patch(BOLD);
            lines[middle_line].insert(0, '▸');
        }
        match cell.summary.tally.failed {
            0 => {}
            failed if cell_height == 1 => lines[0] += &format!(" !{}", count(failed)),
            failed => lines[middle_line + 1] = format!("{} failed", count(failed)),
        }
        let x = margin + (column - columns.start) * cell_width;
        for (y, text) in (2 + (row - rows.start) * cell_height..).zip(lines) {
            put(Span::styled(format!("{text:^cell_width$}"), style), x, y, inner, buffer);
        }
    }
}
