//! Bars of differences: each variant's from the baseline, or run B's from run A.

use super::figure::{Data, Figure, colour, gain_axis, verdict_key};
use super::subject::Subject;
use super::svg::{Anchor, Axis, BLACK, LEFT, LINE, Pen, RIGHT, Rgb, Svg, Unit, text_width, wrapped};
use crate::algorithms::geometry::Point;
use crate::analysis::{RankingRow, SummaryRow};
use crate::model::metric::{Metric, MetricId};
use crate::present::Bar;
use crate::present::wording::{self, count, counted, metric_name};
use crate::results::TableRow;
use crate::stats::Comparison;

pub const MOST_BARS: usize = 30;

const TRACK: Rgb = Rgb([0xf5; 3]);
const TRACK_HEIGHT: f64 = 9.0;

/// A bar, under a line of text.
pub struct Row<'a> {
    pub name: String,
    /// The baseline has none.
    pub comparison: Option<&'a Comparison>,
    /// As in `3 failed`.
    pub failures: Option<String>,
}

/// `None` if no row has a difference to draw and none has failed.
pub fn chart(title: &str, rows: &[Row], metric: &Metric, reference: &str) -> Option<Svg> {
    let comparisons = || rows.iter().filter_map(|row| row.comparison);
    let bars: Vec<_> = comparisons().filter_map(|comparison| Bar::of(comparison, metric)).collect();
    if bars.is_empty() && (metric.is_time() || rows.iter().all(|row| row.failures.is_none())) {
        return None;
    }

    let ends = bars.iter().flat_map(|bar| [bar.low, bar.value, bar.high]).chain([0.0]);
    let axis =
        Axis::over(ends, Unit::of_gains(metric, comparisons().any(Comparison::is_relative)), [LEFT, RIGHT]);
    let mut svg = Svg::new(title);
    for row in rows {
        write_labels(&mut svg, row, metric);
        draw_bar(&mut svg, &axis, row.comparison, metric);
    }

    svg.x_axis(&axis, &gain_axis(metric, reference, bars.iter().flat_map(|bar| [bar.low, bar.high])));
    svg.key(verdict_key(metric, 1.0));
    Some(svg)
}

fn write_labels(svg: &mut Svg, row: &Row, metric: &Metric) {
    let difference = row.comparison.map_or("baseline".into(), |comparison| {
        wording::difference(comparison, metric) + &wording::caution(comparison)
    });
    let figure = row.failures.iter().fold(difference, |figure, failures| format!("{figure}, {failures}"));

    let mut lines = wrapped(&row.name, RIGHT - LEFT);
    if lines.last().is_none_or(|last| text_width(last) + text_width(&figure) + 4.0 > RIGHT - LEFT) {
        lines.push(String::new());
    }
    let [top, foot] = svg.band(LINE * lines.len() as f64);
    for (place, line) in lines.iter().enumerate() {
        svg.text(Point::new(LEFT, top + LINE * (place as f64 + 0.5)), Anchor::Start, BLACK, line);
    }
    svg.text(Point::new(RIGHT, foot - LINE / 2.0), Anchor::End, BLACK, &figure);
}

fn draw_bar(svg: &mut Svg, axis: &Axis, comparison: Option<&Comparison>, metric: &Metric) {
    let [top, foot] = svg.band(TRACK_HEIGHT);
    svg.band(6.0);
    svg.rect(Point::new(LEFT, top), Point::new(RIGHT, foot), TRACK, 1.0);
    svg.x_grid(axis, [top, foot]);

    if let Some((comparison, bar)) = comparison.and_then(|found| Some((found, Bar::of(found, metric)?))) {
        let corners = [Point::new(axis.at(0.0), top), Point::new(axis.at(bar.value), foot)];
        svg.rect(corners[0], corners[1], colour(comparison.verdict()), 0.85);
        svg.whisker([axis.at(bar.low), axis.at(bar.high)], (top + foot) / 2.0);
    }
    svg.draw(&[top - 1.0, foot + 1.0].map(|y| Point::new(axis.at(0.0), y)), Pen::line(BLACK, 1.0));
}

/// The variants in the order of their ranks, each with its difference from the baseline on one metric.
pub fn ranked(subject: Subject, metric: MetricId) -> Option<Figure> {
    let Subject { analysis, scope, .. } = subject;
    let ranking = analysis.findings.ranking_in(scope);
    let all = subject.ranked();
    let shown = || all.iter().copied().enumerate().take(MOST_BARS);

    let row = |(place, variant): (usize, usize)| {
        let rank = ranking.get(place);
        let score = rank.and_then(|rank| rank.score).filter(|_| metric == subject.objective());
        let own = analysis.row(scope, variant, metric).map(|row| &row.comparison);
        let score = score.filter(|_| own.is_some_and(Comparison::is_relative));
        let score = score.map(|score| format!(", score {}", wording::change(score, subject.metric(metric))));
        let failed = subject.failed(variant);
        Row {
            name: format!("{}{}", rank.map(marked_rank).unwrap_or_default(), subject.name(variant)),
            comparison: own,
            failures: (failed > 0).then(|| format!("{} failed{}", count(failed), score.unwrap_or_default())),
        }
    };
    let rows: Vec<_> = shown().map(row).collect();
    let title = subject.title_against(&metric_name(subject.metric(metric)));
    let mut svg = chart(&title, &rows, subject.metric(metric), analysis.baseline_name())?;
    svg.note(&ranking_note(subject, all.len()));

    let cells = |(place, variant): (usize, usize)| {
        let figures = analysis.row(scope, variant, metric)?.cells(subject.manifest());
        let rank = ranking.get(place).into_iter().flat_map(|rank| rank.cells(subject.manifest()).skip(2));
        let mut cells: Vec<_> = figures.chain(rank).collect();
        cells.resize(SummaryRow::COLUMNS.len() + RankingRow::COLUMNS.len() - 2, String::new());
        Some(cells)
    };
    // Both begin with the map and the variant.
    let header = SummaryRow::header().chain(RankingRow::header().skip(2));
    Some(Figure { svg, data: Data::new(header, shown().filter_map(cells)) })
}

fn marked_rank(row: &RankingRow) -> String {
    let mark = match row.breach {
        Some(_) => "!",
        None if row.is_tied_with_best() => "*",
        None => ".",
    };
    format!("{}{mark} ", row.rank)
}

fn ranking_note(subject: Subject, variants: usize) -> String {
    let answer = subject.analysis.answer(subject.scope);
    let limits = answer.and_then(|answer| answer.limits()).map(|limits| format!(" ({limits})"));
    let has_failures = subject.contenders().into_iter().any(|variant| subject.failed(variant) > 0);
    let failures = if has_failures { " Bars leave out failed trials; the score penalises them." } else { "" };
    let left_out = (variants > MOST_BARS)
        .then(|| format!(" The first {MOST_BARS} of {}.", counted(variants, "variant")));
    format!(
        "Ranked by {}: * ties with the best, ! is outside the limits{}. Whiskers are joint 95% intervals. {}{failures}{}",
        metric_name(subject.metric(subject.objective())),
        limits.unwrap_or_default(),
        subject.cases_note([]),
        left_out.unwrap_or_default()
    )
}
