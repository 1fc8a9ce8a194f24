//! The trade-off between time and quality, with its Pareto front.

use super::ScopedAnalysis;
use super::bars::log_speedup;
use crate::algorithms::geometry::Point;
use crate::analysis::ParetoPoint;
use crate::model::metric::MetricId;
use crate::present::wording::metric_name;

/// What the word "unbeaten" means in a legend.
pub const UNBEATEN_LEGEND: &str = "unbeaten: no other variant is as good on both";

#[derive(Default)]
pub struct ParetoChart {
    /// For example `time and line length`.
    pub title: String,
    /// Every variant that has figures, the fastest first.
    pub points: Vec<ParetoPoint>,
    /// Whether the gains in quality are percentages. Against a baseline of 0 they are in the metric's own unit.
    pub is_relative: bool,
    baseline: usize,
}

impl ParetoChart {
    pub fn of(analysis: ScopedAnalysis, quality: MetricId) -> Self {
        Self {
            title: format!("time and {}", metric_name(analysis.metric(quality))),
            points: ParetoPoint::all(analysis.run, &analysis.findings.summary, analysis.scope, quality),
            is_relative: analysis.rows(quality).any(|row| row.comparison.is_relative()),
            baseline: analysis.baseline(),
        }
    }

    /// The Pareto front. It may include the baseline.
    pub fn unbeaten(&self) -> impl Iterator<Item = &ParetoPoint> {
        self.points.iter().filter(|point| point.is_unbeaten)
    }

    /// The contenders that are not on the front.
    pub fn beaten(&self) -> impl Iterator<Item = &ParetoPoint> {
        self.points.iter().filter(|point| !point.is_unbeaten && point.variant != self.baseline)
    }

    pub fn point_of(&self, variant: usize) -> Option<&ParetoPoint> {
        self.points.iter().find(|point| point.variant == variant)
    }
}

/// The coordinates of points on the chart: x is the [`log_speedup`], and y is the gain in quality.
pub fn coordinates<'a>(points: impl IntoIterator<Item = &'a ParetoPoint>) -> Vec<Point> {
    points.into_iter().map(|point| Point::new(log_speedup(point.speed), point.quality)).collect()
}
