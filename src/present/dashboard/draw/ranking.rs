//! A row for each variant: its rank, its swept values under their parameters' names, and its bars.

use std::collections::HashMap;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Snapshot;
use super::bars::{self, BarColumn};
use super::text::{framed, padded, put, window};
use crate::analysis::{RankingRow, SummaryRow};
use crate::model::metric::{MetricId, Stat};
use crate::model::trial::{BASELINE, Variant};
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::rank_mark;
use crate::present::wording::{self, count};

const FAILED: usize = 7;

/// The lines that it takes besides the variants' own: the frame, the headings and the baseline.
pub const MARGIN: u16 = 4;

pub fn render(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let ranks: HashMap<_, _> =
        now.watched.findings().ranking_in(now.view.scope).iter().map(|row| (row.variant, row)).collect();
    let rows = with_baseline(now, &ranks);
    let inner = framed(&title(now), bars::legend(&now.baseline().name, "contender", now.theme), area, buffer);
    let chosen = rows.iter().position(|&variant| variant == now.view.variant).unwrap_or_default();
    let shown = &rows[window(rows.len(), chosen, usize::from(inner.height).saturating_sub(1))];

    let metrics = now.manifest().headline_metrics_and([now.watched.spec.objective.metric]);
    let failed_width = if now.watched.run.trials.failed() > 0 { FAILED } else { 0 };
    let width = usize::from(inner.width).saturating_sub(failed_width);
    let least_for_figures: usize = metrics.len() * 11;

    let mut x = 0;
    for column in name_columns(now, &ranks, shown, width.saturating_sub(least_for_figures)) {
        let column_width = column.iter().map(|cell| cell.width()).max().unwrap_or_default();
        put(Span::styled(&column[0], DIM), x, 0, inner, buffer);
        for ((y, cell), &variant) in (1..).zip(&column[1..]).zip(shown) {
            put(Span::styled(cell, weight(now, variant)), x, y, inner, buffer);
        }
        x += column_width + 1;
    }

    let room = Rect { width: width as u16, ..inner };
    for (&metric, column_width) in metrics.iter().zip(share_out(now, &metrics, width.saturating_sub(x))) {
        let lines = metric_column(now, metric, shown, column_width);
        lines.into_iter().enumerate().for_each(|(y, line)| put(line, x, y, room, buffer));
        x += column_width;
    }

    put(Span::styled(" failed", DIM), width, 0, inner, buffer);
    for (y, &variant) in (1..).zip(shown) {
        if let failed @ 1.. = failed(now, variant) {
            put(Span::styled(format!("{:>FAILED$}", count(failed)), ALARM), width, y, inner, buffer);
        }
    }
}

/// The baseline cannot be chosen, but has its place among the ranks.
fn with_baseline(now: &Snapshot, ranks: &HashMap<usize, &RankingRow>) -> Vec<usize> {
    let mut rows = now.watched.order().to_vec();
    let rank = |variant: &usize| ranks.get(variant).map(|row| row.rank);
    let place = if now.view.sort.is_none() {
        rows.partition_point(|variant| rank(variant) < rank(&BASELINE))
    } else {
        0
    };
    rows.insert(place, BASELINE);
    rows
}

fn title(now: &Snapshot) -> String {
    let order = now.watched.order();
    let place = order.iter().position(|&variant| variant == now.view.variant).map_or(0, |place| place + 1);
    let filter =
        if now.view.filter.is_empty() { String::new() } else { format!(" matching /{}", now.view.filter) };
    let sorted = match now.view.sort {
        Some(metric) => format!("best {} first", wording::metric_name(now.manifest().metric(metric))),
        None if !now.view.filter.is_empty() => "Esc shows all".into(),
        None if now.watched.spec.objective.limits.is_empty() => "by rank; * ties with the best".into(),
        None => "by rank; * ties with the best, ! breaks a limit".into(),
    };
    format!("variant {} of {}{filter}, {sorted}", count(place), count(order.len()))
}

fn weight(now: &Snapshot, variant: usize) -> Style {
    match variant {
        _ if variant == now.view.variant => BOLD,
        BASELINE => DIM,
        _ => Style::new(),
    }
}

/// The rank, the label and as many parameters as fit in `room`, each as its heading and then its cells.
fn name_columns(
    now: &Snapshot,
    ranks: &HashMap<usize, &RankingRow>,
    shown: &[usize],
    room: usize,
) -> Vec<Vec<String>> {
    let variants = || shown.iter().map(|&variant| &now.manifest().variants[variant]);
    let column = |heading: &str, cells: Vec<String>, most: usize| -> Vec<String> {
        let width = cells
            .iter()
            .map(|cell| cell.width().min(most))
            .chain([heading.width()])
            .max()
            .unwrap_or_default();
        [heading]
            .into_iter()
            .chain(cells.iter().map(String::as_str))
            .map(|cell| padded(cell, width))
            .collect()
    };
    let rank = |&variant: &usize| {
        let pointer = if variant == now.view.variant { "▸" } else { " " };
        format!("{pointer}{}", rank_mark(ranks.get(&variant).copied()).replace(' ', ""))
    };
    let labels = variants().map(|variant| variant.label.clone()).collect();
    let mut columns =
        vec![column("", shown.iter().map(rank).collect(), usize::MAX), column("", labels, (room / 3).max(8))];

    let keys = Variant::swept_keys(variants());
    let parameters = |width| {
        let cells = |key: &&str| {
            variants().map(|variant| variant.swept_value(key).unwrap_or_default().into()).collect()
        };
        let headed = wording::short_keys(&keys, width).into_iter().zip(&keys);
        headed.map(|(heading, key)| column(&heading, cells(key), width.max(6))).collect::<Vec<_>>()
    };
    let width_of =
        |columns: &[Vec<String>]| columns.iter().map(|column| column[0].width() + 1).sum::<usize>();
    // The bars get their share before the names are spelt out.
    let fits = |(width, share): (usize, usize)| {
        Some(parameters(width)).filter(|more| width_of(&columns) + width_of(more) <= room * share / 100)
    };
    columns
        .extend([(24, 60), (10, 100), (7, 100)].into_iter().find_map(fits).unwrap_or_else(|| parameters(6)));
    while columns.len() > 2 && width_of(&columns) > room {
        columns.pop();
    }
    columns
}

/// Each metric gets what its figures need, and an equal part of the rest for its bars.
fn share_out(now: &Snapshot, metrics: &[MetricId], room: usize) -> Vec<usize> {
    let is_roomy = room >= 5 + 14 * metrics.len();
    let needs =
        metrics.iter().map(|&metric| BarColumn::figure_width(now.manifest().metric(metric), is_roomy) + 1);
    let each = room.saturating_sub(needs.clone().sum()) / metrics.len();
    needs.map(|need| need + each).collect()
}

fn metric_column(now: &Snapshot, metric: MetricId, shown: &[usize], width: usize) -> Vec<Line<'static>> {
    let about = now.manifest().metric(metric);
    let figures = |&variant: &usize| row(now, variant, metric).map(|row| &row.comparison);
    let all = || now.watched.order().iter().filter_map(figures);
    let column = BarColumn::new(about, all(), width, now.theme);
    let baseline_mean =
        now.watched.summary().of_baseline(now.view.scope, metric).map(|row| row.figures.get(Stat::Mean));
    let line = |variant: &usize| match figures(variant) {
        Some(comparison) => column.line(comparison, weight(now, *variant)),
        None => column.text(&wording::quantity(baseline_mean, about)),
    };
    [column.heading()].into_iter().chain(shown.iter().map(line)).collect()
}

fn row<'a>(now: &'a Snapshot, variant: usize, metric: MetricId) -> Option<&'a SummaryRow> {
    now.watched.summary().get(now.view.scope, variant, metric)
}

fn failed(now: &Snapshot, variant: usize) -> usize {
    match variant {
        BASELINE => row(now, now.view.variant, MetricId::Time).map_or(0, |row| row.baseline_tally.failed),
        _ => row(now, variant, MetricId::Time).map_or(0, |row| row.tally.failed),
    }
}
