//! Draws lines and dots between two axes.

use super::svg::{Anchor, Axis, AxisKind, BLACK, Pen, Svg, text_width};
use crate::algorithms::geometry::Point;
use crate::model::metric::{Metric, Unit};

const HEIGHT: f64 = 180.0;

/// The name of an axis, and the kind of numbers on it.
pub struct AxisLabel {
    pub name: String,
    pub kind: AxisKind,
}

impl AxisLabel {
    pub fn new(name: impl Into<String>, kind: AxisKind) -> Self {
        Self { name: name.into(), kind }
    }

    /// An axis of a metric's values. The metric's unit is added to `name`.
    pub fn with_unit(name: &str, metric: &Metric) -> Self {
        let unit = match metric.unit {
            // Each tick of a time axis has its own unit.
            Unit::Nanoseconds => " (log scale)",
            Unit::Bytes => " (bytes)",
            Unit::MapUnits => " (map units)",
            Unit::None | Unit::Cost | Unit::Degrees => "",
        };
        Self::new(format!("{name}{unit}"), AxisKind::of_values(metric))
    }
}

pub struct Series {
    pub name: String,
    pub pen: Pen,
    pub points: Vec<Point>,
    /// Labels for the first few points.
    pub labels: Vec<String>,
}

impl Series {
    pub fn new(name: impl Into<String>, pen: Pen, points: Vec<Point>) -> Self {
        Self { name: name.into(), pen, points, labels: Vec::new() }
    }
}

/// Draws a chart with its legend. `None` if there are no points.
pub fn plot(title: &str, [x_label, y_label]: [AxisLabel; 2], series: &[Series]) -> Option<Svg> {
    let points = || series.iter().flat_map(|series| &series.points);
    if points().count() == 0 {
        return None;
    }

    let mut svg = Svg::new(title);
    svg.grow(if series.iter().any(|series| !series.labels.is_empty()) { 12.0 } else { 4.0 });
    let [top, bottom] = svg.grow(HEIGHT);
    let y = Axis::over(points().map(|point| point.y), y_label.kind, [bottom, top]);
    let x = Axis::over(points().map(|point| point.x), x_label.kind, svg.y_axis(&y, &y_label.name));
    svg.x_grid(&x, [top, bottom]);
    svg.x_axis(&x, &x_label.name);

    let on_canvas = |points: &[Point]| -> Vec<_> {
        points.iter().map(|point| Point::new(x.at(point.x), y.at(point.y))).collect()
    };
    for series in series {
        svg.draw(&on_canvas(&series.points), series.pen);
    }

    let mut taken = on_canvas(&points().copied().collect::<Vec<_>>());
    for (at, label) in
        series.iter().flat_map(|series| on_canvas(&series.points).into_iter().zip(&series.labels))
    {
        let position = label_position(at, text_width(label), x.ends, &taken);
        svg.text(position, Anchor::Middle, BLACK, label);
        taken.push(position);
    }

    svg.legend(
        series.iter().filter(|series| !series.points.is_empty()).map(|series| (series.pen, &series.name)),
    );
    Some(svg)
}

/// The centre for a label beside `at` that is furthest from every point in `taken`.
fn label_position(at: Point, width: f64, [left, right]: [f64; 2], taken: &[Point]) -> Point {
    let aside = width / 2.0 + 4.0;
    let steps = [(-aside, 6.0), (aside, 6.0), (0.0, 10.0), (-aside, -6.0), (aside, -6.0), (0.0, -10.0)];
    let candidates = steps.into_iter().map(|(x, y)| at + Point::new(x, y));
    let room =
        |position: &Point| taken.iter().map(|other| other.distance(*position)).fold(f64::MAX, f64::min);
    let inside =
        candidates.filter(|position| (left + width / 2.0..right - width / 2.0).contains(&position.x));
    inside.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(at)
}
