//! Draws every variant's time against its quality, and marks the Pareto front.

use super::figure::{Figure, FigureData, gain_axis_name, number};
use super::plot::{AxisLabel, Series, plot};
use super::svg::{AxisKind, BASELINE, GREY, Marker, Pen};
use crate::analysis::ParetoPoint;
use crate::model::metric::{Metric, MetricId};
use crate::present::views::pareto::{ParetoChart, UNBEATEN_LEGEND, coordinates};
use crate::present::views::{ScopedAnalysis, notes, ranking};
use crate::present::wording::{count, counted, metric_name};

/// This many variants on the front get a number and a caption.
const MAX_NUMBERED: usize = 8;

/// `None` for fewer than 3 variants, because their bars already show the same.
pub fn figure(analysis: ScopedAnalysis, quality: MetricId) -> Option<Figure> {
    let chart = ParetoChart::of(analysis, quality);
    if chart.points.len() < 3 {
        return None;
    }

    let numbered: Vec<_> = (1..=MAX_NUMBERED).zip(chart.unbeaten()).collect();
    let labels = numbered.iter().map(|(number, _)| number.to_string()).collect();
    let (reliable, failing): (Vec<_>, Vec<_>) = chart.beaten().partition(|point| point.tally.failed == 0);
    let series = [
        Series::new("beaten", Pen::dots(GREY, Marker::Ring), coordinates(reliable)),
        Series::new("beaten, with failures", Pen::dots(GREY, Marker::Cross), coordinates(failing)),
        Series { labels, ..Series::new(UNBEATEN_LEGEND, Pen::CONTENDER, coordinates(chart.unbeaten())) },
        Series::new(
            analysis.short_name(analysis.baseline()),
            Pen::dots(BASELINE, Marker::Triangle),
            coordinates(chart.point_of(analysis.baseline())),
        ),
    ];

    let metric = analysis.metric(quality);
    let speeds = chart.points.iter().map(|point| point.speed);
    let axes = [
        AxisLabel::new(gain_axis_name(&Metric::TIME, analysis.baseline_name(), speeds), AxisKind::LogSpeedup),
        AxisLabel::new(
            format!("{}: {} →", metric_name(metric), metric.word(true)),
            AxisKind::of_gains(metric, chart.is_relative),
        ),
    ];
    let mut svg = plot(&analysis.title_against_baseline(&chart.title), axes, &series)?;
    for (number, point) in &numbered {
        svg.caption(&format!("{number}: {}", analysis.name_with_failures(point.variant)));
    }

    let mut note = format!(
        "Up and to the right is better. {}",
        notes::case_count(analysis, &ranking::contenders(analysis))
    );
    if let unnumbered @ 1.. = chart.unbeaten().count() - numbered.len() {
        note += &format!(" The CSV names the other {} that are unbeaten.", count(unnumbered));
    }
    if let missing @ 1.. = analysis.manifest().variants.len() - chart.points.len() {
        let variants = counted(missing, "variant");
        note += &format!(
            " The figure leaves out {variants} that solved none of the {} that the baseline solved.",
            analysis.manifest().terms.cases()
        );
    }
    svg.note(&note);

    let row = |point: &ParetoPoint| {
        vec![
            analysis.name(point.variant).into(),
            number(point.speed),
            number(point.quality),
            point.tally.failed.to_string(),
            point.is_unbeaten.to_string(),
        ]
    };
    let gain = format!("{}_{}", metric.name, if chart.is_relative { "diff_pct" } else { "gain" });
    let header = ["variant", "time_diff_pct", &gain, "failed", "unbeaten"];
    Some(Figure { svg, data: FigureData::new(header, chart.points.iter().map(row)), shows_times: true })
}
