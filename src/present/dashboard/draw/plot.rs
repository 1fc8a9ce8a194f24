//! Lines and points on two axes.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::Marker;
use ratatui::text::Span;
use ratatui::widgets::{self, Chart, Dataset, GraphType, Widget};

use crate::algorithms::geometry::Point;
use crate::present::dashboard::Theme;
use crate::present::dashboard::theme::DIM;

pub struct PlotSeries {
    pub points: Vec<Point>,
    pub style: Style,
    /// The character for each point. It also draws the line, on a terminal without Braille dots.
    pub glyph: char,
    pub is_line: bool,
}

pub struct PlotAxis<'a> {
    pub is_log: bool,
    pub label: &'a dyn Fn(f64) -> String,
    /// Values that the axis reaches even if no point does.
    pub includes: &'a [f64],
}

impl<'a> PlotAxis<'a> {
    pub fn linear(label: &'a dyn Fn(f64) -> String) -> Self {
        Self { is_log: false, label, includes: &[] }
    }

    pub fn log(label: &'a dyn Fn(f64) -> String) -> Self {
        Self { is_log: true, ..Self::linear(label) }
    }

    fn transform(&self, value: f64) -> f64 {
        if self.is_log { value.max(1e-9).log10() } else { value }
    }

    /// An axis that spans `values`, with `labels` evenly spaced labels.
    fn widget(&self, values: impl Iterator<Item = f64>, labels: u16) -> widgets::Axis<'static> {
        let coordinates = values.chain(self.includes.iter().copied()).map(|value| self.transform(value));
        let (low, high) = coordinates.fold((f64::MAX, f64::MIN), |(low, high), coordinate| {
            (low.min(coordinate), high.max(coordinate))
        });
        let padding = if high > low { 0.0 } else { (low.abs() * 0.05).max(0.05) };
        let (low, high) = (low - padding, high + padding);

        let label = |step: u16| {
            let coordinate = low + (high - low) * f64::from(step) / f64::from(labels - 1);
            Span::styled((self.label)(if self.is_log { 10_f64.powf(coordinate) } else { coordinate }), DIM)
        };
        // The bounds are slightly wider than the data, so that rounding loses no point on the edge.
        let epsilon = (high - low) * 1e-9;
        widgets::Axis::default()
            .bounds([low - epsilon, high + epsilon])
            .labels((0..labels).map(label))
            .style(DIM)
    }
}

/// Draws the series in order, so later ones cover earlier ones.
pub fn render(series: &[PlotSeries], [x, y]: [PlotAxis; 2], theme: Theme, area: Rect, buffer: &mut Buffer) {
    let all = || series.iter().flat_map(|series| &series.points);
    if all().next().is_none() || area.width < 12 || area.height < 3 {
        return;
    }

    let transformed = |series: &PlotSeries| {
        series.points.iter().map(|point| (x.transform(point.x), y.transform(point.y))).collect()
    };
    let data: Vec<Vec<_>> = series.iter().map(transformed).collect();
    let datasets = series.iter().zip(&data).map(|(series, data)| {
        let is_line = series.is_line && data.len() > 1;
        let marker =
            if is_line && theme.draws_pixels() { Marker::Braille } else { Marker::Custom(series.glyph) };
        let kind = if is_line { GraphType::Line } else { GraphType::Scatter };
        Dataset::default().data(data).style(series.style).marker(marker).graph_type(kind)
    });
    Chart::new(datasets.collect())
        .x_axis(x.widget(all().map(|point| point.x), if area.width >= 40 { 3 } else { 2 }))
        .y_axis(y.widget(all().map(|point| point.y), if area.height >= 7 { 3 } else { 2 }))
        .render(area, buffer);
}
