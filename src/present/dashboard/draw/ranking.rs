//! The ranking: a row for each variant, with its rank, its swept values and its bars.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Snapshot;
use super::bars::{self, BarColumn, SIGNED_WIDTH};
use super::text::{framed, padded, put, put_lines, visible_range};
use crate::model::metric::{MetricId, Stat};
use crate::model::trial::Variant;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::views::ranking::{self, LIMIT_LEGEND, RankedVariant, TIE_LEGEND};
use crate::present::wording::{self, count};

const FAILED_WIDTH: usize = 7;

/// The lines that the panel needs besides the contenders' rows: the frame, the headings and the baseline.
pub const EXTRA_LINES: u16 = 4;

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let legend = bars::legend(&snapshot.baseline().name, "contender", snapshot.theme);
    let inner = framed(&title(snapshot), legend, area, buffer);
    let listed = snapshot.watched.listed_variants();
    let selected = listed.iter().position(|&variant| variant == snapshot.ui.variant).unwrap_or_default();
    let visible = &listed[visible_range(listed.len(), selected, usize::from(inner.height).saturating_sub(1))];
    let rows = ranking::lines(snapshot.analysis, visible);

    let metrics = ranking::default_metrics(snapshot.analysis);
    let failed_width = if snapshot.watched.run.trials.failed() > 0 { FAILED_WIDTH } else { 0 };
    let width = usize::from(inner.width).saturating_sub(failed_width);
    let min_figures_width = metrics.len() * 11 + 5;

    let mut x = 0;
    for column in name_columns(snapshot, &rows, width.saturating_sub(min_figures_width)) {
        put(Span::styled(&column[0], DIM), x, 0, inner, buffer);
        for ((y, cell), &variant) in (1..).zip(&column[1..]).zip(visible) {
            put(Span::styled(cell, row_style(snapshot, variant)), x, y, inner, buffer);
        }
        x += column[0].width() + 1;
    }

    let figures_area = Rect { width: width as u16, ..inner };
    for (&metric, column_width) in
        metrics.iter().zip(metric_widths(snapshot, &metrics, width.saturating_sub(x)))
    {
        put_lines(metric_column(snapshot, metric, visible, column_width), x, figures_area, buffer);
        x += column_width;
    }

    put(Span::styled(" failed", DIM), width, 0, inner, buffer);
    for (y, row) in (1..).zip(&rows) {
        if row.failed > 0 {
            put(
                Span::styled(format!("{:>FAILED_WIDTH$}", count(row.failed)), ALARM),
                width,
                y,
                inner,
                buffer,
            );
        }
    }
}

fn title(snapshot: &Snapshot) -> String {
    let Snapshot { ui, analysis, .. } = snapshot;
    let contenders = snapshot.watched.contenders();
    let number = contenders.iter().position(|&variant| variant == ui.variant).map_or(0, |index| index + 1);
    let filter = if ui.filter.is_empty() { String::new() } else { format!(" matching /{}", ui.filter) };
    let order = match ui.sort {
        Some(metric) => format!("best {} first", wording::metric_name(analysis.metric(metric))),
        None if !ui.filter.is_empty() => "Esc shows all".into(),
        None if analysis.spec.objective.limits.is_empty() => format!("by rank; {TIE_LEGEND}"),
        None => format!("by rank; {TIE_LEGEND}, {LIMIT_LEGEND}"),
    };
    format!("variant {} of {}{filter}, {order}", count(number), count(contenders.len()))
}

fn row_style(snapshot: &Snapshot, variant: usize) -> Style {
    if variant == snapshot.ui.variant {
        BOLD
    } else if variant == snapshot.analysis.baseline() {
        DIM
    } else {
        Style::new()
    }
}

/// The columns of the rank, the label, and as many parameters as fit in `room`.
fn name_columns(snapshot: &Snapshot, rows: &[RankedVariant], room: usize) -> Vec<Vec<String>> {
    let manifest = snapshot.manifest();
    let variants = || rows.iter().map(|row| &manifest.variants[row.variant]);
    let rank = |row: &RankedVariant| {
        let pointer = if row.variant == snapshot.ui.variant { "▸" } else { " " };
        format!("{pointer}{}", row.marked_rank(""))
    };
    let mut columns = vec![
        text_column("", rows.iter().map(rank).collect(), usize::MAX),
        text_column(
            "",
            rows.iter().map(|row| snapshot.analysis.label(row.variant)).collect(),
            (room / 3).max(12),
        ),
    ];

    let keys = Variant::swept_keys(variants());
    let parameters = |width| -> Vec<_> {
        let cells = |key| variants().map(|variant| ranking::parameter_cell(manifest, variant, key)).collect();
        let headings = wording::short_keys(&keys, width);
        headings
            .iter()
            .zip(&keys)
            .map(|(heading, key)| text_column(heading, cells(key), width.max(6)))
            .collect()
    };
    let width_of =
        |columns: &[Vec<String>]| columns.iter().map(|column| column[0].width() + 1).sum::<usize>();
    // Long names may take only 60% of the room, so that the bars keep the rest.
    let if_it_fits = |(width, percent): (usize, usize)| {
        Some(parameters(width)).filter(|more| width_of(&columns) + width_of(more) <= room * percent / 100)
    };
    let widest_that_fit = [(24, 60), (10, 100), (7, 100)].into_iter().find_map(if_it_fits);
    columns.extend(widest_that_fit.unwrap_or_else(|| parameters(6)));
    while columns.len() > 2 && width_of(&columns) > room {
        columns.pop();
    }
    columns
}

/// A heading and then its cells, all padded to the same width. Cells are shortened to `max_width`.
fn text_column(heading: &str, cells: Vec<String>, max_width: usize) -> Vec<String> {
    let width = cells.iter().map(|cell| cell.width().min(max_width)).fold(heading.width(), usize::max);
    [heading].into_iter().chain(cells.iter().map(String::as_str)).map(|cell| padded(cell, width)).collect()
}

/// Each metric gets the width that its figures need, and an equal part of the rest of `room` for its bars. If only some
/// metrics can have their figures in words, the objective's metric comes first.
fn metric_widths(snapshot: &Snapshot, metrics: &[MetricId], room: usize) -> Vec<usize> {
    let analysis = snapshot.analysis;
    let mut widths = vec![SIGNED_WIDTH + 1; metrics.len()];
    let mut spare = room.saturating_sub(widths.iter().sum());
    let mut by_priority: Vec<_> = metrics.iter().zip(&mut widths).collect();
    by_priority.sort_by_key(|&(&metric, _)| metric != analysis.objective());
    for (&metric, width) in by_priority {
        let comparisons = analysis.rows(metric).map(|row| &row.comparison);
        let in_words = BarColumn::width_in_words(analysis.metric(metric), comparisons);
        if let Some(left) = spare.checked_sub(in_words - *width) {
            (*width, spare) = (in_words, left);
        }
    }
    widths.into_iter().map(|width| width + spare / metrics.len()).collect()
}

fn metric_column(snapshot: &Snapshot, id: MetricId, visible: &[usize], width: usize) -> Vec<Line<'static>> {
    let analysis = snapshot.analysis;
    let metric = analysis.metric(id);
    let comparison = |&variant: &usize| analysis.row(variant, id).map(|row| &row.comparison);
    let column = BarColumn::new(
        metric,
        snapshot.watched.contenders().iter().filter_map(comparison),
        width,
        snapshot.theme,
    );
    let baseline_mean =
        analysis.findings.summary.of_baseline(analysis.scope, id).map(|row| row.figures.get(Stat::Mean));
    let line = |variant: &usize| match comparison(variant) {
        Some(comparison) => column.line(comparison, row_style(snapshot, *variant)),
        None => column.text(&wording::quantity(baseline_mean, metric)),
    };
    [column.heading()].into_iter().chain(visible.iter().map(line)).collect()
}
