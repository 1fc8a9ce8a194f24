//! The effect of each parameter: a line through the mean gains of its values, each with its interval.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{self, Canvas};

use super::Snapshot;
use super::text::{elide, framed, put, put_wrapped};
use crate::analysis::ParameterEffect;
use crate::model::scene::Ink;
use crate::present::dashboard::theme::{BOLD, DIM};
use crate::present::views::bars::gain_from_log_speedup;
use crate::present::views::effects::{EffectsChart, MEAN_LEGEND, short_importance};
use crate::present::wording;
use crate::stats::Evidence;

/// The width of the labels of the shared y axis.
const AXIS_WIDTH: u16 = 12;
const MIN_PANEL_WIDTH: u16 = 20;

pub fn render(snapshot: &Snapshot, chart: &EffectsChart, area: Rect, buffer: &mut Buffer) {
    let metric = chart.metric();
    let max_panels = usize::from(area.width.saturating_sub(AXIS_WIDTH + 2) / MIN_PANEL_WIDTH);
    let shown: Vec<_> = chart.parameters().take(max_panels).collect();
    let others = chart.parameters().skip(max_panels).chain(chart.interactions());
    let others: Vec<_> = others.map(|effect| heading(snapshot, effect)).collect();
    let mut footnote = if others.is_empty() {
        format!("● {MEAN_LEGEND}  │ 95% interval")
    } else {
        format!("also {}", others.join(", "))
    };
    if let Some(failures) = chart.failures() {
        footnote = format!("{failures}  {footnote}");
    }
    let inner =
        framed(&format!("{}; up is better", chart.title()), Line::styled(footnote, DIM), area, buffer);

    let bars: Vec<_> = shown.iter().flat_map(|parameter| chart.bars(parameter)).collect();
    if bars.is_empty() {
        return put_wrapped(" No parameter has results for several values yet.", inner, buffer);
    }
    let (low, high) =
        bars.iter().fold((f64::MAX, f64::MIN), |(low, high), bar| (low.min(bar.low), high.max(bar.high)));
    let scale = RowScale { low, high: high.max(low + 1e-6), rows: inner.height.saturating_sub(2) };

    let [axis, panels] = Layout::horizontal([Length(AXIS_WIDTH), Fill(1)]).areas(inner);
    let figure = |value: f64| {
        if !chart.is_relative() {
            format!("{value:+.2}")
        } else if metric.is_time() {
            wording::signed_change(gain_from_log_speedup(value), metric)
        } else {
            wording::percent(value)
        }
    };
    for row in [0, scale.rows / 2, scale.rows.saturating_sub(1)] {
        put(
            Span::styled(format!("{:>11}", figure(scale.value_at(row))), DIM),
            0,
            1 + usize::from(row),
            axis,
            buffer,
        );
    }
    for (effect, &panel) in
        shown.iter().zip(Layout::horizontal(vec![Fill(1); shown.len()]).split(panels).iter())
    {
        draw_parameter(snapshot, chart, effect, &scale, panel, buffer);
    }
}

/// For example `correct 98%`.
fn heading(snapshot: &Snapshot, effect: &ParameterEffect) -> String {
    format!("{} {}", snapshot.names.key(&effect.parameter), short_importance(effect))
}

/// Maps values to the rows of the screen. The highest value is in the first row.
struct RowScale {
    low: f64,
    high: f64,
    rows: u16,
}

impl RowScale {
    fn last_row(&self) -> f64 {
        f64::from(self.rows.max(2) - 1)
    }

    fn row_of(&self, value: f64) -> f64 {
        (self.high - value) / (self.high - self.low) * self.last_row()
    }

    fn value_at(&self, row: u16) -> f64 {
        self.high - (self.high - self.low) * f64::from(row) / self.last_row()
    }
}

fn draw_parameter(
    snapshot: &Snapshot,
    chart: &EffectsChart,
    effect: &ParameterEffect,
    scale: &RowScale,
    area: Rect,
    buffer: &mut Buffer,
) {
    let width = usize::from(area.width);
    let is_real = effect.evidence == Evidence::Real;
    put(
        Span::styled(
            format!("{:^width$}", elide(&heading(snapshot, effect), width)),
            if is_real { BOLD } else { DIM },
        ),
        0,
        0,
        area,
        buffer,
    );

    let pitch = width as f64 / effect.values.len() as f64;
    let mut points = Vec::new();
    for (index, (value, bar)) in chart.levels(effect).into_iter().enumerate() {
        if let Some(bar) = bar {
            points.push((((index as f64 + 0.5) * pitch) as usize, value, bar));
        }
    }
    let style = if is_real { snapshot.theme.style(Ink::Contender) } else { DIM };

    let plot = Rect { y: area.y + 1, height: scale.rows, ..area }.intersection(area);
    if plot.height >= 2 && plot.width >= 2 {
        let colour = snapshot.theme.colour(if is_real { Ink::Contender } else { Ink::Seam });
        let marker = if snapshot.theme.draws_pixels() { Marker::Braille } else { Marker::Custom('·') };
        let canvas = Canvas::default()
            .marker(marker)
            .x_bounds([0.0, width as f64 - 1.0])
            .y_bounds([scale.low, scale.high]);
        let joined = |context: &mut canvas::Context| {
            for [(from, _, a), (to, _, b)] in points.array_windows() {
                context.draw(&canvas::Line::new(*from as f64, a.value, *to as f64, b.value, colour));
            }
        };
        canvas.paint(joined).render(plot, buffer);
    }

    let mut next_free_x = 0;
    for (x, value, bar) in points {
        let row = |value| scale.row_of(value).round() as usize;
        for y in row(bar.high)..=row(bar.low) {
            put(Span::styled("│", style), x, y, plot, buffer);
        }
        put(Span::styled("●", style.patch(BOLD)), x, row(bar.value), plot, buffer);

        let value = elide(value, 10);
        let start = x.saturating_sub(value.len() / 2);
        if start >= next_free_x {
            next_free_x = start + value.len() + 1;
            put(value, start, 1 + usize::from(scale.rows), area, buffer);
        }
    }
}
