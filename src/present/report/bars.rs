//! Draws differences as bars: each variant against the baseline, or run B against run A.

use super::figure::{Figure, FigureData, gain_axis_name, verdict_colour, verdict_legend};
use super::svg::{
    Anchor, Axis, AxisKind, BLACK, LEFT, LINE_HEIGHT, Pen, RIGHT, Rgb, Svg, text_width, wrapped,
};
use crate::algorithms::geometry::Point;
use crate::analysis::{RankingRow, SummaryRow};
use crate::model::metric::{Metric, MetricId};
use crate::model::terms::Terms;
use crate::present::views::ScopedAnalysis;
use crate::present::views::bars::Bar;
use crate::present::views::notes;
use crate::present::views::ranking::{self, LIMIT_LEGEND, RankedVariant, TIE_LEGEND};
use crate::present::wording::{self, count, counted, metric_name};
use crate::results::TableRow;
use crate::stats::Comparison;

pub const MAX_BARS: usize = 30;

const TRACK: Rgb = Rgb([0xf5; 3]);
const TRACK_HEIGHT: f64 = 9.0;

/// One bar, with a line of text above it.
pub struct BarRow<'a> {
    pub name: String,
    /// `None` for the baseline.
    pub comparison: Option<&'a Comparison>,
    /// For example `3 failed`.
    pub failures: Option<String>,
}

/// Draws the rows as differences from `reference`. `None` if there is no difference to draw and no failure to
/// report.
pub fn chart(title: &str, rows: &[BarRow], metric: &Metric, reference: &str, terms: Terms) -> Option<Svg> {
    let comparisons = || rows.iter().filter_map(|row| row.comparison);
    let bars: Vec<_> = comparisons().filter_map(|comparison| Bar::of(comparison, metric)).collect();
    if bars.is_empty() && (metric.is_time() || rows.iter().all(|row| row.failures.is_none())) {
        return None;
    }

    let ends = bars.iter().flat_map(|bar| [bar.low, bar.value, bar.high]).chain([0.0]);
    let axis = Axis::over(
        ends,
        AxisKind::of_gains(metric, comparisons().any(Comparison::is_relative)),
        [LEFT, RIGHT],
    );
    let mut svg = Svg::new(title);
    for row in rows {
        write_labels(&mut svg, row, metric, terms);
        draw_bar(&mut svg, &axis, row.comparison, metric);
    }

    svg.x_axis(&axis, &gain_axis_name(metric, reference, bars.iter().flat_map(|bar| [bar.low, bar.high])));
    svg.legend(verdict_legend(metric, 1.0));
    Some(svg)
}

fn write_labels(svg: &mut Svg, row: &BarRow, metric: &Metric, terms: Terms) {
    let mut figure = row.comparison.map_or("baseline".into(), |comparison| {
        wording::difference(comparison, metric) + &terms.reword(&wording::caution(comparison))
    });
    if let Some(failures) = &row.failures {
        figure += &format!(", {failures}");
    }

    let mut lines = wrapped(&row.name, RIGHT - LEFT);
    if lines.last().is_none_or(|last| text_width(last) + text_width(&figure) + 4.0 > RIGHT - LEFT) {
        lines.push(String::new());
    }
    let [top, bottom] = svg.grow(LINE_HEIGHT * lines.len() as f64);
    for (index, line) in lines.iter().enumerate() {
        svg.text(Point::new(LEFT, top + LINE_HEIGHT * (index as f64 + 0.5)), Anchor::Start, BLACK, line);
    }
    svg.text(Point::new(RIGHT, bottom - LINE_HEIGHT / 2.0), Anchor::End, BLACK, &figure);
}

fn draw_bar(svg: &mut Svg, axis: &Axis, comparison: Option<&Comparison>, metric: &Metric) {
    let [top, bottom] = svg.grow(TRACK_HEIGHT);
    svg.grow(6.0);
    svg.rect(Point::new(LEFT, top), Point::new(RIGHT, bottom), TRACK, 1.0);
    svg.x_grid(axis, [top, bottom]);

    if let Some(comparison) = comparison
        && let Some(bar) = Bar::of(comparison, metric)
    {
        let corners = [Point::new(axis.at(0.0), top), Point::new(axis.at(bar.value), bottom)];
        svg.rect(corners[0], corners[1], verdict_colour(comparison.verdict()), 0.85);
        svg.whisker([axis.at(bar.low), axis.at(bar.high)], (top + bottom) / 2.0);
    }
    svg.draw(&[top - 1.0, bottom + 1.0].map(|y| Point::new(axis.at(0.0), y)), Pen::line(BLACK, 1.0));
}

/// The variants in the order of their ranks, each with its difference from the baseline on one metric.
pub fn ranked(analysis: ScopedAnalysis, id: MetricId) -> Option<Figure> {
    let metric = analysis.metric(id);
    let variants = ranking::by_rank(analysis);
    let lines = ranking::lines(analysis, &variants[..variants.len().min(MAX_BARS)]);

    let row = |line: &RankedVariant| {
        let comparison = analysis.row(line.variant, id).map(|row| &row.comparison);
        let mut failures = format!("{} failed", count(line.failed));
        if let Some(score) = line.score()
            && id == analysis.objective()
            && comparison.is_some_and(Comparison::is_relative)
        {
            failures += &format!(", score {}", wording::change(score, metric));
        }
        let name = format!("{} {}", line.marked_rank(""), analysis.short_name(line.variant));
        BarRow { name, comparison, failures: (line.failed > 0).then_some(failures) }
    };
    let rows: Vec<_> = lines.iter().map(row).collect();
    let title = analysis.title_against_baseline(&metric_name(metric));
    let mut svg = chart(&title, &rows, metric, analysis.baseline_name(), analysis.manifest().terms)?;
    svg.note(&ranking_note(analysis, variants.len()));
    if let Some(caution) = analysis.caution_about(id) {
        svg.note(&caution);
    }

    // Both tables begin with the map and the variant, so the ranking's first 2 columns are skipped.
    let header = SummaryRow::with_extra(SummaryRow::header(), RankingRow::header().skip(2));
    let cells = |line: &RankedVariant| {
        let mut ranks: Vec<_> = line.ranking.iter().flat_map(|row| row.cells(analysis.manifest())).collect();
        ranks.resize(RankingRow::header().count(), String::new());
        let cells = analysis.row(line.variant, id)?.cells(analysis.manifest());
        Some(SummaryRow::with_extra(cells, ranks.into_iter().skip(2)))
    };
    let data = FigureData::new(header.iter().copied(), lines.iter().filter_map(cells));
    Some(Figure { svg, data, shows_times: metric.is_time() })
}

fn ranking_note(analysis: ScopedAnalysis, variants: usize) -> String {
    let limits = analysis.answer().and_then(|answer| answer.limits()).map(|limits| format!(" ({limits})"));
    let mut note = format!(
        "Ranked by {}: {TIE_LEGEND}; {LIMIT_LEGEND}{}. Whiskers are joint 95% intervals. {}",
        metric_name(analysis.metric(analysis.objective())),
        limits.unwrap_or_default(),
        notes::case_count(analysis, &[])
    );
    if ranking::contenders(analysis).into_iter().any(|variant| analysis.failed(variant) > 0) {
        note += " Bars leave out failed trials; the score penalises them.";
    }
    if variants > MAX_BARS {
        note += &format!(" The figure shows the first {MAX_BARS} of {}.", counted(variants, "variant"));
    }
    note
}
