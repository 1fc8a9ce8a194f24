//! Lines and dots between two axes.

use super::svg::{Anchor, Axis, AxisKind, BLACK, Pen, Svg, text_width};
use crate::algorithms::geometry::Point;
use crate::model::metric::{Metric, Unit};

const HEIGHT: f64 = 180.0;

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
    /// The outline of a shaded band.
    pub band: Vec<Point>,
    /// For the first of the points.
    pub labels: Vec<String>,
}

impl Series {
    pub fn new(name: impl Into<String>, pen: Pen, points: Vec<Point>) -> Self {
        Self { name: name.into(), pen, points, band: Vec::new(), labels: Vec::new() }
    }
}

/// `None` if there are no points.
pub fn plot(title: &str, [across, up]: [AxisLabel; 2], series: &[Series]) -> Option<Svg> {
    let points = || series.iter().flat_map(|series| series.points.iter().chain(&series.band));
    if points().count() == 0 {
        return None;
    }

    let mut svg = Svg::new(title);
    svg.grow(if series.iter().any(|series| !series.labels.is_empty()) { 12.0 } else { 4.0 });
    let [top, bottom] = svg.grow(HEIGHT);
    let y = Axis::over(points().map(|point| point.y), up.kind, [bottom, top]);
    let x = Axis::over(points().map(|point| point.x), across.kind, svg.y_axis(&y, &up.name));
    svg.x_grid(&x, [top, bottom]);
    svg.x_axis(&x, &across.name);

    let placed = |points: &[Point]| -> Vec<_> {
        points.iter().map(|point| Point::new(x.at(point.x), y.at(point.y))).collect()
    };
    for series in series.iter().filter(|series| !series.band.is_empty()) {
        svg.area(&placed(&series.band), series.pen.colour, 0.14);
    }
    for series in series {
        svg.draw(&placed(&series.points), series.pen);
    }

    let mut taken = placed(&points().copied().collect::<Vec<_>>());
    for (at, label) in series.iter().flat_map(|series| placed(&series.points).into_iter().zip(&series.labels))
    {
        let place = clearest_place(at, text_width(label), x.ends, &taken);
        svg.text(place, Anchor::Middle, BLACK, label);
        taken.push(place);
    }

    svg.legend(
        series.iter().filter(|series| !series.points.is_empty()).map(|series| (series.pen, &series.name)),
    );
    Some(svg)
}

/// Where the middle of a label beside `at` is furthest from all that is `taken`.
fn clearest_place(at: Point, width: f64, [left, right]: [f64; 2], taken: &[Point]) -> Point {
    let aside = width / 2.0 + 4.0;
    let steps = [(-aside, 6.0), (aside, 6.0), (0.0, 10.0), (-aside, -6.0), (aside, -6.0), (0.0, -10.0)];
    let places = steps.into_iter().map(|(x, y)| at + Point::new(x, y));
    let room = |place: &Point| taken.iter().map(|other| other.distance(*place)).fold(f64::MAX, f64::min);
    let inside = places.filter(|place| (left + width / 2.0..right - width / 2.0).contains(&place.x));
    inside.max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(at)
}
