//! The fourth tab: what each parameter does, a heat map over two of them, and time against quality.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};

use super::plot::{self, Axis, Series};
use super::text::{fit, framed};
use super::{Snapshot, effects, heat};
use crate::analysis::{ParameterEffect, ParetoPoint};
use crate::model::metric::Metric;
use crate::model::scene::Ink;
use crate::model::trial::BASELINE;
use crate::present::dashboard::theme::BOLD;
use crate::present::{place_on_front, wording};

pub fn render(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    // A variant that is not swept gives way to the best one that is.
    let is_swept = |variant: &usize| !now.manifest().variants[*variant].swept.is_empty();
    let Some(swept) = [now.view.variant].iter().chain(now.watched.order()).copied().find(is_swept) else {
        return front(now, area, buffer);
    };
    let label = &now.manifest().variants[swept].label;
    let is_ours = |effect: &&ParameterEffect| effect.contender == *label;
    let effects: Vec<_> =
        now.watched.findings().effects_on(now.view.scope, now.view.metric).filter(is_ours).collect();

    let [top, bottom] = Layout::vertical([Percentage(48), Fill(1)]).areas(area);
    let [left, right] = Layout::horizontal([Fill(1), Fill(1)]).areas(bottom);
    effects::render(now, label, &effects, top, buffer);
    heat::render(now, swept, &effects, left, buffer);
    front(now, right, buffer);
}

fn front(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let quality = now.watched.quality(now.view);
    let name = wording::metric_name(now.manifest().metric(quality));
    let contender = now.theme.style(Ink::Contender);
    let faint = now.theme.style(Ink::Seam);
    let legend = vec![
        Span::styled(format!("o {} ", fit(&now.baseline().name, 8)), now.theme.style(Ink::Baseline)),
        Span::styled("@ chosen ", contender.patch(BOLD)),
        Span::styled("* unbeaten ", contender),
        Span::styled(if area.width >= 48 { "x beaten" } else { "" }, faint),
    ];
    let title = if area.width >= 70 {
        format!("{name} against time: no other beats * on both")
    } else {
        format!("{name} ↑ and speed →")
    };
    let inner = framed(&title, Line::from(legend), area, buffer);

    let series = |keep: &dyn Fn(&ParetoPoint) -> bool, glyph, style, is_line| {
        let points = now.watched.front().iter().filter(|point| keep(point)).map(place_on_front).collect();
        Series { points, style, glyph, is_line }
    };
    let series = [
        series(&|point| point.is_unbeaten, '·', faint, true),
        series(&|point| !point.is_unbeaten, 'x', faint, false),
        series(&|point| point.is_unbeaten, '*', contender, false),
        series(&|point| point.variant == BASELINE, 'o', now.theme.style(Ink::Baseline).patch(BOLD), false),
        series(&|point| point.variant == now.view.variant, '@', contender.patch(BOLD), false),
    ];

    let is_relative = now.watched.figures(now.view, quality).is_none_or(|row| row.comparison.is_relative());
    let speed = |powers: f64| match (100.0 - 10_f64.powf(2.0 - powers)).round() {
        0.0 => "as fast".into(),
        gain => wording::change(gain, &Metric::TIME),
    };
    let gain = |gain: f64| {
        if is_relative { wording::percent((gain * 100.0).round() / 100.0) } else { format!("{gain:+.2}") }
    };
    plot::render(&series, [Axis::linear(&speed), Axis::linear(&gain)], now.theme, inner, buffer);
}
