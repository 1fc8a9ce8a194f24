//! The Sweep tab: the effect of each parameter, a heat map over two of them, and time against quality.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};

use super::plot::{self, PlotAxis, PlotSeries};
use super::text::{elide, framed};
use super::{Snapshot, effects, heat};
use crate::model::metric::Metric;
use crate::model::scene::Ink;
use crate::present::dashboard::theme::BOLD;
use crate::present::views::bars::gain_from_log_speedup;
use crate::present::views::effects::EffectsChart;
use crate::present::views::pareto::{UNBEATEN_LEGEND, coordinates};
use crate::present::wording;

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    // If the selected variant is not swept, the tab shows the best variant that is.
    let variants = &snapshot.manifest().variants;
    let mut choices = [&snapshot.ui.variant].into_iter().chain(snapshot.watched.contenders());
    let Some(&swept) = choices.find(|&&variant| !variants[variant].swept.is_empty()) else {
        return pareto_front(snapshot, area, buffer);
    };

    let [top, bottom] = Layout::vertical([Percentage(48), Fill(1)]).areas(area);
    let [left, right] = Layout::horizontal([Fill(1), Fill(1)]).areas(bottom);
    let chart = EffectsChart::of(snapshot.analysis, &variants[swept].label, snapshot.ui.metric);
    effects::render(snapshot, &chart, top, buffer);
    heat::render(snapshot, swept, left, buffer);
    pareto_front(snapshot, right, buffer);
}

fn pareto_front(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let chart = snapshot.watched.pareto();
    let [baseline, contender, faint] =
        [Ink::Baseline, Ink::Contender, Ink::Seam].map(|ink| snapshot.theme.style(ink));
    let legend = vec![
        Span::styled(format!("o {} ", elide(&snapshot.baseline().name, 8)), baseline),
        Span::styled("@ selected ", contender.patch(BOLD)),
        Span::styled(
            format!("* {} ", if area.width >= 84 { UNBEATEN_LEGEND } else { "unbeaten" }),
            contender,
        ),
        Span::styled(if area.width >= 48 { "x beaten" } else { "" }, faint),
    ];
    let inner = framed(&format!("{}; ↑ → is better", chart.title), Line::from(legend), area, buffer);

    let dots = |points, glyph, style| PlotSeries { points, style, glyph, is_line: false };
    let series = [
        PlotSeries { is_line: true, ..dots(coordinates(chart.unbeaten()), '·', faint) },
        dots(coordinates(chart.beaten()), 'x', faint),
        dots(coordinates(chart.unbeaten()), '*', contender),
        dots(coordinates(chart.point_of(snapshot.analysis.baseline())), 'o', baseline.patch(BOLD)),
        dots(coordinates(chart.point_of(snapshot.ui.variant)), '@', contender.patch(BOLD)),
    ];

    let speed = |log_speedup: f64| match gain_from_log_speedup(log_speedup).round() {
        0.0 => "as fast".into(),
        gain => wording::signed_change(gain, &Metric::TIME),
    };
    let gain = |gain: f64| {
        if chart.is_relative {
            wording::percent((gain * 100.0).round() / 100.0)
        } else {
            format!("{gain:+.2}")
        }
    };
    plot::render(&series, [PlotAxis::linear(&speed), PlotAxis::linear(&gain)], snapshot.theme, inner, buffer);
}
