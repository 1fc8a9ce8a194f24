//! Line charts with a curve for each of a few variants: against evaluations, time, path length and map size.
//!
//! Each function takes the variants to draw. The baseline comes first, and the variant of most interest second.

use super::{ScopedAnalysis, ranking};
use crate::algorithms::geometry::Point;
use crate::analysis::{CurveRow, profiles};
use crate::model::metric::{Metric, MetricId};
use crate::present::wording::{counted, metric_name};

pub struct CurveChart {
    pub title: String,
    pub x: CurveAxis,
    pub y: CurveAxis,
    /// One for each variant that was asked for, in the same order. A curve may have no points.
    pub curves: Vec<Curve>,
    /// How the points were computed.
    pub caption: String,
}

pub struct Curve {
    pub variant: usize,
    pub points: Vec<Point>,
}

pub struct CurveAxis {
    pub name: String,
    pub quantity: Quantity,
}

/// What the numbers on an axis are.
pub enum Quantity {
    Evaluations,
    /// A score by this metric: the gain on the baseline, in percent.
    Score(Metric),
    /// The percentage of the trials that are solved.
    SolvedPercent,
    /// The side of a square with the map's area.
    MapSize,
    Value(Metric),
}

impl CurveAxis {
    /// What the run's traces count: evaluations, or time.
    fn effort(analysis: ScopedAnalysis) -> Self {
        if analysis.manifest().is_traced_by_time() {
            return Self::values("", &Metric::TIME);
        }
        Self { name: "evaluations".into(), quantity: Quantity::Evaluations }
    }

    fn solved() -> Self {
        Self { name: "trials solved".into(), quantity: Quantity::SolvedPercent }
    }

    fn values(prefix: &str, metric: &Metric) -> Self {
        Self { name: format!("{prefix}{}", metric_name(metric)), quantity: Quantity::Value(metric.clone()) }
    }
}

/// The score that each variant would have if it stopped early, against evaluations. `None` if none of `variants` was
/// traced.
pub fn convergence(analysis: ScopedAnalysis, variants: &[usize]) -> Option<CurveChart> {
    let metric = analysis.metric(analysis.manifest().traced_metric()?);
    let point = |row: &CurveRow| Some(Point::new(row.evaluations as f64, row.score?));
    let mut curves =
        curves_of(variants, |variant| trace(analysis, variant).iter().filter_map(point).collect());

    let evaluations = || curves.iter().flat_map(|curve| &curve.points).map(|point| point.x);
    let span = [evaluations().reduce(f64::min)?, evaluations().reduce(f64::max)?];
    // A baseline that does not iterate is drawn as a horizontal line.
    if curves[0].points.is_empty() {
        curves[0].points = span.map(|x| Point::new(x, 0.0)).into();
    }

    Some(CurveChart {
        title: format!("score in {}, by {}", metric_name(metric), CurveAxis::effort(analysis).name),
        x: CurveAxis::effort(analysis),
        y: CurveAxis {
            name: format!("{} than {}", metric.word(true), analysis.baseline_name()),
            quantity: Quantity::Score(metric.clone()),
        },
        curves,
        caption: "The score if stopped there. Unsolved trials count as failures.".into(),
    })
}

/// How many trials have an answer, against evaluations. `None` if all trials have an answer from the start.
pub fn solved_by_evaluations(analysis: ScopedAnalysis, variants: &[usize]) -> Option<CurveChart> {
    let point = |row: &CurveRow| Point::new(row.evaluations as f64, row.solved_pct);
    let curves = curves_of(variants, |variant| trace(analysis, variant).iter().map(point).collect());
    if curves.iter().flat_map(|curve| &curve.points).all(|point| point.y >= 100.0) {
        return None;
    }
    Some(CurveChart {
        title: format!("trials solved, by {}", CurveAxis::effort(analysis).name),
        x: CurveAxis::effort(analysis),
        y: CurveAxis::solved(),
        curves,
        caption: analysis.manifest().terms.reword("Only the cases that the baseline solved are counted."),
    })
}

/// How many trials were solved within each time.
pub fn solved_by_time(analysis: ScopedAnalysis, variants: &[usize]) -> CurveChart {
    CurveChart {
        title: "trials solved within a time".into(),
        x: CurveAxis::values("", &Metric::TIME),
        y: CurveAxis::solved(),
        curves: curves_of(variants, |variant| profiles::solved_within(analysis.sample(), variant)),
        caption: "Failed trials keep a curve below 100%.".into(),
    }
}

/// The mean of `metric`, against the baseline's value of the metric `length`.
pub fn by_length(
    analysis: ScopedAnalysis,
    variants: &[usize],
    metric: MetricId,
    length: MetricId,
) -> CurveChart {
    CurveChart {
        title: format!("{} by path length", metric_name(analysis.metric(metric))),
        x: CurveAxis::values(&format!("{}'s ", analysis.baseline_name()), analysis.metric(length)),
        y: CurveAxis::values("mean ", analysis.metric(metric)),
        curves: curves_of(variants, |variant| {
            profiles::by_length(analysis.sample(), variant, metric, length)
        }),
        caption: "Each point is the mean of an equal number of solved cases.".into(),
    }
}

/// The mean of `metric`, against the size of the map. `sizes` gives the index and the size of each map to include.
pub fn by_map_size(
    analysis: ScopedAnalysis,
    variants: &[usize],
    metric: MetricId,
    sizes: &[(usize, f64)],
) -> CurveChart {
    CurveChart {
        title: format!("{} by map size", metric_name(analysis.metric(metric))),
        x: CurveAxis { name: "square root of the map's area".into(), quantity: Quantity::MapSize },
        y: CurveAxis::values("mean ", analysis.metric(metric)),
        curves: curves_of(variants, |variant| {
            profiles::by_map_size(analysis.sample(), variant, metric, sizes)
        }),
        caption: "Each point is the mean of the solved cases on the maps of one size.".into(),
    }
}

fn curves_of(variants: &[usize], points: impl Fn(usize) -> Vec<Point>) -> Vec<Curve> {
    variants.iter().map(|&variant| Curve { variant, points: points(variant) }).collect()
}

/// A variant's rows of `curves.csv`. Empty if the variant was not traced.
pub fn trace(analysis: ScopedAnalysis<'_>, variant: usize) -> &[CurveRow] {
    let rows = &analysis.findings.curves;
    let wanted = (analysis.scope, variant);
    let first = rows.partition_point(|row| (row.scope, row.variant) < wanted);
    &rows[first..rows.partition_point(|row| (row.scope, row.variant) <= wanted)]
}

/// The variants that get a curve when the user has not chosen any.
pub struct FeaturedVariants {
    /// The baseline, and then contenders by rank.
    pub variants: Vec<usize>,
    /// Says how the variants were chosen, if some are left out.
    pub note: Option<String>,
}

impl FeaturedVariants {
    /// Chooses at most `max` of `ranked`: the best variant of each contender and, if there is room, the middle
    /// and the last.
    pub fn among(analysis: ScopedAnalysis, ranked: &[usize], max: usize) -> Self {
        let mut variants = vec![analysis.baseline()];
        if ranked.len() <= max {
            variants.extend(ranked);
            return Self { variants, note: None };
        }

        let mut chosen = ranking::first_of_each_contender(analysis.manifest(), ranked);
        let rule = if chosen.len() > max {
            "the best of each of the leading contenders"
        } else if chosen.len() + 2 <= max {
            chosen.extend([ranked[ranked.len() / 2], ranked[ranked.len() - 1]]);
            "the best of each contender, and the middle and the last by rank"
        } else {
            "the best of each contender"
        };
        variants.extend(ranked.iter().filter(|variant| chosen.contains(variant)).take(max));
        let note = format!(
            "The figure shows {} of {}: {rule}.",
            variants.len() - 1,
            counted(ranked.len(), "variant")
        );
        Self { variants, note: Some(note) }
    }
}
