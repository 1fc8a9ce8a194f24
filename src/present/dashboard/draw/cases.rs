//! The second tab: the baseline's and the contender's bar for every case.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Snapshot;
use super::text::{fit, framed, put, visible_range};
use crate::analysis::Tally;
use crate::model::scene::Ink;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::views::bars::ValueScale;
use crate::present::views::cases::{self, CaseRow};
use crate::present::wording::{self, count};

pub const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// Columns for the values on the axis.
const AXIS: usize = 10;

/// Lines below the chart.
const CAPTIONS: usize = 4;

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let rows = snapshot.watched.cases();
    let metric = snapshot.manifest().metric(snapshot.ui.metric);
    let trial = snapshot.trial();
    let scale = if metric.is_time() { " (log)" } else { "" };
    let order = if snapshot.ui.worst_first { ", worst first" } else { "" };
    let title = format!("{}{scale} by case{order}", wording::metric_name(metric));
    let inner = framed(&title, legend(snapshot, area.width.into()), area, buffer);
    let Some(chosen) =
        rows.iter().position(|row| row.case == (trial.map, trial.case)).or((!rows.is_empty()).then_some(0))
    else {
        return put(" No case has been run by both yet.", 0, 0, inner, buffer);
    };

    let room = usize::from(inner.width).saturating_sub(AXIS);
    let height = usize::from(inner.height).saturating_sub(CAPTIONS);
    let thickness = ((room / rows.len()).saturating_sub(1) / 2).clamp(1, 3);
    let pitch = 2 * thickness + 1;
    let shown = visible_range(rows.len(), chosen, room / pitch);
    let heights = ValueScale::new(rows[shown.clone()].iter().flat_map(|row| row.means).flatten(), metric);
    for y in (0..height).step_by(4) {
        let value = wording::quantity(Some(heights.value_at(1.0 - y as f64 / height as f64)), metric);
        put(Span::styled(format!("{value:>8} "), DIM), 0, y, inner, buffer);
    }

    for (slot, place) in shown.enumerate() {
        let x = AXIS + slot * pitch;
        for (side, ink) in [Ink::Baseline, Ink::Contender].into_iter().enumerate() {
            let Some(value) = rows[place].means[side] else {
                put(Span::styled("x", ALARM), x + side * thickness, height.wrapping_sub(1), inner, buffer);
                continue;
            };
            let eighths = (heights.height_of(value) * height as f64 * 8.0).round() as usize;
            for level in 0..eighths.div_ceil(8).min(height) {
                let glyph =
                    bar_glyph(snapshot, ink, (eighths - level * 8).min(8)).to_string().repeat(thickness);
                put(
                    Span::styled(glyph, snapshot.theme.style(ink)),
                    x + side * thickness,
                    height - 1 - level,
                    inner,
                    buffer,
                );
            }
        }
        if place == chosen {
            put(Span::styled("▲".repeat(2 * thickness), BOLD), x, height, inner, buffer);
        }
        if slot % 6_usize.div_ceil(pitch) == 0 {
            put(Span::styled(rows[place].case.1.to_string(), DIM), x, height + 1, inner, buffer);
        }
    }
    put(about_case(snapshot, &rows[chosen]), 1, height + 2, inner, buffer);
    put(about_all(snapshot), 1, height + 3, inner, buffer);
}

/// Where colours cannot be relied on, the contender's bars are shaded.
fn bar_glyph(snapshot: &Snapshot, ink: Ink, eighths: usize) -> char {
    match (snapshot.theme.has_pixels(), ink) {
        (true, _) => EIGHTHS[eighths],
        (false, _) if eighths < 4 => EIGHTHS[1],
        (false, Ink::Contender) => '▒',
        (false, _) => '█',
    }
}

fn legend(snapshot: &Snapshot, width: usize) -> Line<'static> {
    let entry = |ink, name: &str, room| {
        Span::styled(
            format!("{} {}", bar_glyph(snapshot, ink, 8), fit(name, room)),
            snapshot.theme.style(ink),
        )
    };

    let baseline = entry(Ink::Baseline, &snapshot.baseline().name, 16);
    let contender = entry(
        Ink::Contender,
        &snapshot.analysis.short_name(snapshot.ui.variant),
        width.saturating_sub(baseline.width() + 8),
    );
    vec![baseline, "  ".into(), contender].into()
}

fn about_case(snapshot: &Snapshot, row: &CaseRow) -> Line<'static> {
    let metric = snapshot.manifest().metric(snapshot.ui.metric);
    let [baseline, variant] = row.means.map(|mean| wording::quantity_or_failed(mean, metric));
    let percent = row
        .pair()
        .and_then(|pair| pair.percent(metric.better))
        .map(|pct| wording::change(pct, metric))
        .unwrap_or_default();
    let failed_repeats = match row.tally {
        Tally { trials: trials @ 2.., failed: failed @ 1.. } => {
            format!("  {failed} of {trials} repeats failed")
        }
        _ => String::new(),
    };
    let (map, case) = row.case;
    Line::from(vec![
        Span::styled(format!("case {case}"), BOLD),
        Span::raw(format!(" of {}: ", fit(&snapshot.manifest().maps[map].title(), 28))),
        Span::styled(baseline, snapshot.theme.style(Ink::Baseline)),
        Span::raw(" against "),
        Span::styled(variant, snapshot.theme.style(Ink::Contender)),
        Span::styled(format!("  {percent}"), BOLD),
        Span::styled(failed_repeats, ALARM),
    ])
}

fn about_all(snapshot: &Snapshot) -> Line<'static> {
    let Some(row) = snapshot.analysis.row(snapshot.ui.variant, snapshot.ui.metric) else {
        return Line::default();
    };
    let metric = snapshot.manifest().metric(snapshot.ui.metric);
    let mut line = Line::from(cases::mean_in_words(&row.comparison, metric));
    if row.tally.failed > 0 {
        line.push_span(Span::styled(format!("  {} failed", count(row.tally.failed)), ALARM));
    }
    line
}
