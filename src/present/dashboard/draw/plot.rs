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
    /// Marks each point, or where a terminal has no fine dots, draws the line.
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

    fn place(&self, value: f64) -> f64 {
        if self.is_log { value.max(1e-9).log10() } else { value }
    }

    /// Over `values`, with this many evenly spaced labels.
    fn widget(&self, values: impl Iterator<Item = f64>, labels: u16) -> widgets::Axis<'static> {
        let places = values.chain(self.includes.iter().copied()).map(|value| self.place(value));
        let (low, high) =
            places.fold((f64::MAX, f64::MIN), |(low, high), place| (low.min(place), high.max(place)));
        let spare = if high > low { 0.0 } else { (low.abs() * 0.05).max(0.05) };
        let (low, high) = (low - spare, high + spare);

        let label = |step: u16| {
            let place = low + (high - low) * f64::from(step) / f64::from(labels - 1);
            Span::styled((self.label)(if self.is_log { 10_f64.powf(place) } else { place }), DIM)
        };
        // A hair wider, so that rounding loses no point on the edge.
        let hair = (high - low) * 1e-9;
        widgets::Axis::default().bounds([low - hair, high + hair]).labels((0..labels).map(label)).style(DIM)
    }
}

/// Later series cover earlier ones.
pub fn render(series: &[PlotSeries], [x, y]: [PlotAxis; 2], theme: Theme, area: Rect, buffer: &mut Buffer) {
    let all = || series.iter().flat_map(|series| &series.points);
    if all().next().is_none() || area.width < 12 || area.height < 3 {
        return;
    }

    let placed = |series: &PlotSeries| {
        series.points.iter().map(|point| (x.place(point.x), y.place(point.y))).collect()
    };
    let data: Vec<Vec<_>> = series.iter().map(placed).collect();
    let datasets = series.iter().zip(&data).map(|(series, data)| {
        let is_line = series.is_line && data.len() > 1;
        let marker =
            if is_line && theme.has_pixels() { Marker::Braille } else { Marker::Custom(series.glyph) };
        let kind = if is_line { GraphType::Line } else { GraphType::Scatter };
        Dataset::default().data(data).style(series.style).marker(marker).graph_type(kind)
    });
    Chart::new(datasets.collect())
        .x_axis(x.widget(all().map(|point| point.x), if area.width >= 40 { 3 } else { 2 }))
        .y_axis(y.widget(all().map(|point| point.y), if area.height >= 7 { 3 } else { 2 }))
        .render(area, buffer);
}
