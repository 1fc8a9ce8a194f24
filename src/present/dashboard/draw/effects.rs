//! Each parameter's effect: a line through its values, each with its interval.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{self, Canvas};

use super::Snapshot;
use super::text::{fit, framed, put, put_wrapped};
use crate::analysis::ParameterEffect;
use crate::model::scene::Ink;
use crate::present::dashboard::theme::{BOLD, DIM};
use crate::present::{Bar, wording};
use crate::stats::Evidence;

/// Columns for the values on the shared axis, and the least for a parameter.
const AXIS: u16 = 12;
const PANEL: u16 = 20;

pub fn render(now: &Snapshot, label: &str, effects: &[&ParameterEffect], area: Rect, buffer: &mut Buffer) {
    let metric = now.manifest().metric(now.view.metric);
    let (singles, interactions): (Vec<&ParameterEffect>, Vec<_>) =
        effects.iter().partition(|effect| !effect.values.is_empty());
    let shown = &singles[..singles.len().min((area.width.saturating_sub(AXIS + 2) / PANEL).into())];
    let others = singles[shown.len()..]
        .iter()
        .chain(&interactions)
        .map(|effect| heading(now, effect))
        .collect::<Vec<_>>();
    let footnote = if others.is_empty() {
        "● mean over the other parameters  │ 95% interval".into()
    } else {
        format!("also {}", others.join(", "))
    };
    let is_priced =
        now.view.metric == now.watched.spec.objective.metric && now.watched.run.trials.failed() > 0;
    let priced = if is_priced { " and failures" } else { "" };
    let title = format!(
        "what each parameter of {label} does to {}{priced}; up is better",
        wording::metric_name(metric)
    );
    let inner = framed(&title, Line::styled(footnote, DIM), area, buffer);

    let bars = shown
        .iter()
        .flat_map(|effect| &effect.values)
        .filter_map(|(_, level)| Some((Bar::of(level, metric)?, level)));
    let Some(relative) = bars.clone().next().map(|(_, level)| level.is_relative()) else {
        return put_wrapped(" No parameter has several values with figures yet.", inner, buffer);
    };
    let (low, high) =
        bars.fold((f64::MAX, f64::MIN), |(low, high), (bar, _)| (low.min(bar.low), high.max(bar.high)));
    let scale = Scale { low, high: high.max(low + 1e-6), rows: inner.height.saturating_sub(2) };

    let [axis, panels] = Layout::horizontal([Length(AXIS), Fill(1)]).areas(inner);
    let figure = |value: f64| match relative {
        true if metric.is_time() => wording::change(100.0 - 10_f64.powf(2.0 - value), metric),
        true => wording::percent(value),
        false => format!("{value:+.2}"),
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
        parameter(now, effect, &scale, panel, buffer);
    }
}

/// As in `correct 98%`.
fn heading(now: &Snapshot, effect: &ParameterEffect) -> String {
    let finding = match effect.evidence {
        Evidence::Real => wording::share(effect),
        Evidence::Noise => "~ noise".into(),
        Evidence::Unbalanced => "unbalanced".into(),
    };
    format!("{} {finding}", now.names.key(&effect.parameter))
}

/// From values to rows, the highest value in the first.
struct Scale {
    low: f64,
    high: f64,
    rows: u16,
}

impl Scale {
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

fn parameter(now: &Snapshot, effect: &ParameterEffect, scale: &Scale, area: Rect, buffer: &mut Buffer) {
    let width = usize::from(area.width);
    let is_real = effect.evidence == Evidence::Real;
    put(
        Span::styled(
            format!("{:^width$}", fit(&heading(now, effect), width)),
            if is_real { BOLD } else { DIM },
        ),
        0,
        0,
        area,
        buffer,
    );

    let metric = now.manifest().metric(now.view.metric);
    let pitch = width as f64 / effect.values.len() as f64;
    let placed = |(place, (value, level)): (usize, &(String, _))| {
        Some((((place as f64 + 0.5) * pitch) as usize, value.clone(), Bar::of(level, metric)?))
    };
    let points: Vec<_> = effect.values.iter().enumerate().filter_map(placed).collect();
    let style = if is_real { now.theme.style(Ink::Contender) } else { DIM };

    let chart = Rect { y: area.y + 1, height: scale.rows, ..area }.intersection(area);
    if chart.height >= 2 && chart.width >= 2 {
        let colour = now.theme.colour(if is_real { Ink::Contender } else { Ink::Seam });
        let marker = if now.theme.has_pixels() { Marker::Braille } else { Marker::Custom('·') };
        let canvas = Canvas::default()
            .marker(marker)
            .x_bounds([0.0, width as f64 - 1.0])
            .y_bounds([scale.low, scale.high]);
        let joined = |context: &mut canvas::Context| {
            for [(from, _, a), (to, _, b)] in points.array_windows() {
                context.draw(&canvas::Line::new(*from as f64, a.value, *to as f64, b.value, colour));
            }
        };
        canvas.paint(joined).render(chart, buffer);
    }

    let mut free_from = 0;
    for (x, value, bar) in points {
        let row = |value| scale.row_of(value).round() as usize;
        (row(bar.high)..=row(bar.low)).for_each(|y| put(Span::styled("│", style), x, y, chart, buffer));
        put(Span::styled("●", style.patch(BOLD)), x, row(bar.value), chart, buffer);

        let value = fit(&value, 10);
        let start = x.saturating_sub(value.len() / 2);
        if start >= free_from {
            free_from = start + value.len() + 1;
            put(value, start, 1 + usize::from(scale.rows), area, buffer);
        }
    }
}
