//! The fifth tab: convergence, the share solved within a time, and a metric against the size of the task.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Snapshot;
use super::plot::{self, Axis, Series};
use super::text::{fit, framed, put};
use crate::algorithms::geometry::Point;
use crate::analysis::CurveRow;
use crate::model::metric::Metric;
use crate::model::scene::Ink;
use crate::present::dashboard::curves::{Against, Curves};
use crate::present::dashboard::theme::DIM;
use crate::present::wording::{self, count};

/// For the baseline, the chosen variant and those that are pinned.
const LOOKS: [(Ink, char); 5] =
    [(Ink::Baseline, 'o'), (Ink::Contender, 'x'), (Ink::Goal, '+'), (Ink::Shared, '*'), (Ink::Start, '#')];

pub fn render(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let keys = legend(now, area.width.into());
    let [charts, below] = Layout::vertical([Fill(1), Length(keys.len() as u16)]).areas(area);
    keys.into_iter().enumerate().for_each(|(y, line)| put(line, 0, y, below, buffer));

    let [top, bottom] = Layout::vertical([Fill(1), Fill(1)]).areas(charts);
    let traces = each(now, |curves| progress(now, curves.variant, |[_, median, _]| median));
    let [time, size] = if traces.iter().any(|series| !series.points.is_empty()) {
        convergence(now, traces, top, buffer);
        Layout::horizontal([Fill(1), Fill(1)]).areas(bottom)
    } else {
        [top, bottom]
    };
    solved_within(now, time, buffer);
    growth(now, size, buffer);
}

fn look(now: &Snapshot, place: usize) -> (Style, char) {
    let (ink, glyph) = LOOKS[place];
    (now.theme.style(ink), glyph)
}

/// The baseline and the chosen variant share a line, and each pinned one has its own.
fn legend(now: &Snapshot, width: usize) -> Vec<Line<'static>> {
    let key = |(place, curves): (usize, &Curves)| {
        let (style, glyph) = look(now, place);
        let sample = if now.theme.has_pixels() { '█' } else { glyph };
        Span::styled(format!(" {sample} {} ", fit(&now.name(curves.variant), width * 3 / 4)), style)
    };
    let mut keys = now.watched.curves().iter().enumerate().map(key);
    let first: Line = keys.by_ref().take(2).collect();
    [first].into_iter().chain(keys.map(Line::from)).collect()
}

/// A line for each variant, the chosen one's on top.
fn each(now: &Snapshot, points: impl Fn(&Curves) -> Vec<Point>) -> Vec<Series> {
    let series = |(place, curves): (usize, &Curves)| {
        let (style, glyph) = look(now, place);
        Series { points: points(curves), style, glyph, is_line: true }
    };
    let mut all: Vec<_> = now.watched.curves().iter().enumerate().map(series).collect();
    let first_two = all.len().min(2);
    all.rotate_left(first_two);
    all
}

fn progress(now: &Snapshot, variant: usize, pick: fn([f64; 3]) -> f64) -> Vec<Point> {
    let all = now.watched.findings().curves.iter();
    let rows = all.filter(|row| (row.scope, row.variant) == (now.view.scope, variant));
    CurveRow::settled(rows)
        .filter_map(|row| Some(Point::new(row.evaluations.max(1) as f64, pick(row.quartiles?))))
        .collect()
}

fn convergence(now: &Snapshot, medians: Vec<Series>, area: Rect, buffer: &mut Buffer) {
    let name = now
        .manifest()
        .traced_metric()
        .map(|metric| wording::metric_name(now.manifest().metric(metric)))
        .unwrap_or_default();
    let title = format!("best {name} so far over {}'s, by evaluations", now.baseline().name);
    let inner = framed(
        &title,
        Line::styled("median and quartiles, once most trials have an answer", DIM),
        area,
        buffer,
    );

    let quartile = |pick| Series {
        points: progress(now, now.view.variant, pick),
        style: now.theme.style(Ink::Seam),
        glyph: '·',
        is_line: true,
    };
    let series: Vec<_> =
        [quartile(|[low, ..]| low), quartile(|[.., high]| high)].into_iter().chain(medians).collect();
    let ratio = |ratio: f64| format!("{ratio:.2}x");
    let axes = [
        Axis::log(&|evaluations| count(evaluations.round() as usize)),
        Axis { includes: &[1.0], ..Axis::linear(&ratio) },
    ];
    plot::render(&series, axes, now.theme, inner, buffer);
}

fn solved_within(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let advice =
        if now.watched.findings().curves.is_empty() { "for convergence, run with `trace: true`" } else { "" };
    let inner = framed("trials solved within a time", Line::styled(advice, DIM), area, buffer);
    let share = |percent: f64| format!("{percent:.0}%");
    let axes = [
        Axis::log(&|time| wording::quantity(Some(time), &Metric::TIME)),
        Axis { includes: &[0.0, 100.0], ..Axis::linear(&share) },
    ];
    plot::render(&each(now, |curves| curves.solved_within.clone()), axes, now.theme, inner, buffer);
}

fn growth(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let metric = now.manifest().metric(now.watched.growing(now.view));
    let against = match now.watched.against(now.view) {
        Against::Length(_) => "path length",
        Against::MapSize => "map size",
    };
    let inner =
        framed(&format!("{} by {against}", wording::metric_name(metric)), Line::default(), area, buffer);
    let amount = |value| wording::quantity(Some(value), metric);
    let axes = [
        Axis::linear(&|size| format!("{size:.0}")),
        Axis { is_log: metric.is_time(), ..Axis::linear(&amount) },
    ];
    plot::render(&each(now, |curves| curves.growth.clone()), axes, now.theme, inner, buffer);
}
