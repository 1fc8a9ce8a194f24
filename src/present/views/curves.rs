//! Line charts with a curve for each of a few variants: against evaluations, time, path length and map size.
//!
//! Each function takes the variants to draw. The baseline comes first, and the variant of most interest second.

use super::{ScopedAnalysis, ranking};
use crate::algorithms::geometry::Point;
use crate::analysis::{CurveRow, Effort, Scope, profiles};
use crate::model::metric::{Metric, MetricId};
use crate::present::wording::{counted, metric_name};

/// The bottom of a convergence chart whose curves all end at 0, in percent. A variant that has solved nothing scores -100.
const LOWEST_DRAWN_SCORE: f64 = -150.0;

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
    fn effort(effort: Effort) -> Self {
        match effort {
            Effort::Evaluations => Self { name: "evaluations".into(), quantity: Quantity::Evaluations },
            Effort::Time => Self::values("", &Metric::TIME),
        }
    }

    fn solved() -> Self {
        Self { name: "trials solved".into(), quantity: Quantity::SolvedPercent }
    }

    fn values(prefix: &str, metric: &Metric) -> Self {
        Self { name: format!("{prefix}{}", metric_name(metric)), quantity: Quantity::Value(metric.clone()) }
    }
}

/// The score that each variant would have if it stopped early. `None` if none of `variants` has a curve.
pub fn convergence(analysis: ScopedAnalysis, variants: &[usize], effort: Effort) -> Option<CurveChart> {
    let metric = analysis.metric(analysis.manifest().traced_metric()?);
    let point = |row: &CurveRow| Some(Point::new(row.effort as f64, row.score?));
    let findings = analysis.findings;
    let mut curves = curves_of(variants, |variant| match effort {
        Effort::Evaluations => {
            rows_of(&findings.curves, analysis.scope, variant).iter().filter_map(point).collect()
        }
        Effort::Time => rows_of(&findings.time_curves, analysis.scope, variant)
            .iter()
            .filter_map(|row| point(&row.0))
            .collect(),
    });

    let efforts = || curves.iter().flat_map(|curve| &curve.points).map(|point| point.x);
    let span = [efforts().reduce(f64::min)?, efforts().reduce(f64::max)?];
    let mut caption = String::from("The score if stopped there. Unsolved trials count as failures.");
    if effort == Effort::Time && curves.iter().any(|curve| curve.points.len() == 1) {
        caption += " A single point is at the mean time of a planner that has no curve.";
    }
    // A first answer can be 100 times worse than the last, which would flatten the rest of the chart.
    let worst_end =
        curves.iter().filter_map(|curve| curve.points.last()).map(|point| point.y).fold(0.0, f64::min);
    let floor = (2.0 * worst_end + LOWEST_DRAWN_SCORE).round();
    if curves.iter().flat_map(|curve| &curve.points).any(|point| point.y < floor) {
        curves.iter_mut().flat_map(|curve| &mut curve.points).for_each(|point| point.y = point.y.max(floor));
        caption += &format!(" A score below {floor}% is drawn as {floor}%.");
    }
    // Against evaluations, a baseline that does not iterate is drawn as a horizontal line.
    if curves[0].points.is_empty() {
        curves[0].points = span.map(|x| Point::new(x, 0.0)).into();
    }

    let x = CurveAxis::effort(effort);
    Some(CurveChart {
        title: format!("score in {}, by {}", metric_name(metric), x.name),
        x,
        y: CurveAxis {
            name: format!("{} than {}", metric.word(true), analysis.baseline_name()),
            quantity: Quantity::Score(metric.clone()),
        },
        curves,
        caption,
    })
}

/// How many trials have an answer, against evaluations. `None` if all trials have an answer from the start.
pub fn solved_by_evaluations(analysis: ScopedAnalysis, variants: &[usize]) -> Option<CurveChart> {
    let point = |row: &CurveRow| Point::new(row.effort as f64, row.solved_pct);
    let rows = |variant| rows_of(&analysis.findings.curves, analysis.scope, variant);
    let curves = curves_of(variants, |variant| rows(variant).iter().map(point).collect());
    if curves.iter().flat_map(|curve| &curve.points).all(|point| point.y >= 100.0) {
        return None;
    }
    Some(CurveChart {
        title: "trials solved, by evaluations".into(),
        x: CurveAxis::effort(Effort::Evaluations),
        y: CurveAxis::solved(),
        curves,
        caption: "Only the cases that the baseline solved are counted.".into(),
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

/// One variant's rows in one scope. `rows` must be sorted by scope, and then by variant.
pub fn rows_of<R: AsRef<CurveRow>>(rows: &[R], scope: Scope, variant: usize) -> &[R] {
    let key = |row: &R| (row.as_ref().scope, row.as_ref().variant);
    let first = rows.partition_point(|row| key(row) < (scope, variant));
    &rows[first..rows.partition_point(|row| key(row) <= (scope, variant))]
}

/// Whether a variant has a convergence curve, against either kind of effort.
pub fn is_traced(analysis: ScopedAnalysis, variant: usize) -> bool {
    let ScopedAnalysis { findings, scope, .. } = analysis;
    !rows_of(&findings.curves, scope, variant).is_empty()
        || rows_of(&findings.time_curves, scope, variant).len() > 1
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
