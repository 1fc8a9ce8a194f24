//! The Curves tab: convergence, the trials solved within a time, and a metric against the size of the task.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};

use super::Snapshot;
use super::plot::{self, PlotAxis, PlotSeries};
use super::text::{elide, framed, put_lines};
use crate::model::scene::Ink;
use crate::present::dashboard::theme::{DIM, Theme};
use crate::present::views::curves::{Curve, CurveChart, Quantity};
use crate::present::views::{notes, operators};
use crate::present::wording::{self, count};

/// The ink and the glyph of each curve: the baseline's, the selected variant's, and those of the pinned variants.
const STYLES: [(Ink, char); 5] =
    [(Ink::Baseline, 'o'), (Ink::Contender, 'x'), (Ink::Goal, '+'), (Ink::Shared, '*'), (Ink::Start, '#')];

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let Some(charts) = snapshot.watched.curves() else { return };
    let mut legend = legend(snapshot, &charts.solved_by_time.curves, area.width.into());
    let notes = [
        operators::sentence(snapshot.analysis, snapshot.ui.variant),
        notes::missing_curves(snapshot.analysis),
    ];
    let lines = notes
        .iter()
        .flatten()
        .flat_map(|note| wording::wrapped(note, usize::from(area.width).saturating_sub(2)));
    legend.extend(lines.map(|line| Line::styled(format!(" {line}"), DIM)));
    let [above, below] = Layout::vertical([Fill(1), Length(legend.len() as u16)]).areas(area);
    put_lines(legend, 0, below, buffer);

    let [top, bottom] = Layout::vertical([Fill(1), Fill(1)]).areas(above);
    let columns = Layout::horizontal(vec![Fill(1); charts.convergence.len()]).split(top);
    for (chart, &column) in charts.convergence.iter().zip(columns.iter()) {
        draw_chart(chart, "unsolved trials count as failures", snapshot.theme, column, buffer);
    }
    let [time, size] = if charts.convergence.is_empty() {
        [top, bottom]
    } else {
        Layout::horizontal([Fill(1), Fill(1)]).areas(bottom)
    };
    let is_traced = snapshot.manifest().trace;
    let advice = if is_traced { "" } else { "to see convergence, run with `trace: true`" };
    if snapshot.manifest().terms.has_maps() {
        draw_chart(&charts.solved_by_time, advice, snapshot.theme, time, buffer);
        draw_chart(&charts.by_task_size, "", snapshot.theme, size, buffer);
    } else {
        draw_chart(&charts.solved_by_time, advice, snapshot.theme, time.union(size), buffer);
    }
}

/// The baseline and the selected variant share the first line. Each pinned variant has its own line.
fn legend(snapshot: &Snapshot, curves: &[Curve], width: usize) -> Vec<Line<'static>> {
    let entry = |(curve, (ink, glyph)): (&Curve, (Ink, char))| {
        let sample = if snapshot.theme.draws_pixels() { '█' } else { glyph };
        let name = elide(&snapshot.analysis.name_with_failures(curve.variant), width * 3 / 4);
        Span::styled(format!(" {sample} {name} "), snapshot.theme.style(ink))
    };
    let mut entries = curves.iter().zip(STYLES).map(entry);
    let first: Line = entries.by_ref().take(2).collect();
    [first].into_iter().chain(entries.map(Line::from)).collect()
}

fn draw_chart(chart: &CurveChart, footnote: &str, theme: Theme, area: Rect, buffer: &mut Buffer) {
    let inner = framed(&chart.title, Line::styled(footnote, DIM), area, buffer);
    let line = |points: &Vec<_>, (ink, glyph)| PlotSeries {
        points: points.clone(),
        style: theme.style(ink),
        glyph,
        is_line: true,
    };
    let mut curves: Vec<_> =
        chart.curves.iter().zip(STYLES).map(|(curve, style)| line(&curve.points, style)).collect();
    // The baseline and the selected variant are drawn last, so that no pinned curve covers them.
    curves.rotate_left(chart.curves.len().min(2));

    let x_label = |value| tick_label(&chart.x.quantity, value);
    let y_label = |value| tick_label(&chart.y.quantity, value);
    plot::render(
        &curves,
        [axis(&chart.x.quantity, &x_label), axis(&chart.y.quantity, &y_label)],
        theme,
        inner,
        buffer,
    );
}

fn axis<'a>(quantity: &Quantity, label: &'a dyn Fn(f64) -> String) -> PlotAxis<'a> {
    match quantity {
        Quantity::Evaluations => PlotAxis::log(label),
        Quantity::Value(metric) if metric.is_time() => PlotAxis::log(label),
        Quantity::Score(_) => PlotAxis { includes: &[0.0], ..PlotAxis::linear(label) },
        Quantity::SolvedPercent => PlotAxis { includes: &[0.0, 100.0], ..PlotAxis::linear(label) },
        Quantity::MapSize | Quantity::Value(_) => PlotAxis::linear(label),
    }
}

fn tick_label(quantity: &Quantity, value: f64) -> String {
    match quantity {
        Quantity::Evaluations | Quantity::MapSize => count(value.round() as usize),
        Quantity::Score(metric) => wording::change(value, metric),
        Quantity::SolvedPercent => format!("{value:.0}%"),
        Quantity::Value(metric) => wording::quantity(Some(value), metric),
    }
}
