//! The Cases tab: the baseline's and the selected variant's bar for every case.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Snapshot;
use super::text::{elide, framed, put, visible_range};
use crate::analysis::Tally;
use crate::model::scene::Ink;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::views::bars::ValueScale;
use crate::present::views::cases::{self, CaseRow};
use crate::present::wording::{self, count};

/// Block characters, indexed by their height in eighths of a line.
pub const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The width of the labels of the y axis.
const AXIS_WIDTH: usize = 10;

/// Lines below the chart.
const CAPTION_LINES: usize = 4;

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let rows = snapshot.watched.cases();
    let metric = snapshot.manifest().metric(snapshot.ui.metric);
    let trial = snapshot.trial();
    let scale = if metric.is_time() { " (log)" } else { "" };
    let order = if snapshot.ui.worst_first { ", worst first" } else { "" };
    let title =
        format!("{}{scale} by {}{order}", wording::metric_name(metric), snapshot.manifest().terms.case());
    let inner = framed(&title, legend(snapshot, area.width.into()), area, buffer);
    if rows.is_empty() {
        return put(
            snapshot.manifest().terms.reword(" The two variants have not run the same case yet."),
            0,
            0,
            inner,
            buffer,
        );
    }
    let selected = rows.iter().position(|row| row.case == (trial.map, trial.case)).unwrap_or_default();

    let room = usize::from(inner.width).saturating_sub(AXIS_WIDTH);
    let height = usize::from(inner.height).saturating_sub(CAPTION_LINES);
    let thickness = ((room / rows.len()).saturating_sub(1) / 2).clamp(1, 3);
    let pitch = 2 * thickness + 1;
    let shown = visible_range(rows.len(), selected, room / pitch);
    let heights = ValueScale::new(rows[shown.clone()].iter().flat_map(|row| row.means).flatten(), metric);
    for y in (0..height).step_by(4) {
        let value = wording::quantity(Some(heights.value_at(1.0 - y as f64 / height as f64)), metric);
        put(Span::styled(format!("{value:>8} "), DIM), 0, y, inner, buffer);
    }

    for (slot, index) in shown.enumerate() {
        let x = AXIS_WIDTH + slot * pitch;
        for (side, ink) in [Ink::Baseline, Ink::Contender].into_iter().enumerate() {
            let Some(value) = rows[index].means[side] else {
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
        if index == selected {
            put(Span::styled("▲".repeat(2 * thickness), BOLD), x, height, inner, buffer);
        }
        if slot % 6_usize.div_ceil(pitch) == 0 {
            put(Span::styled(rows[index].case.1.to_string(), DIM), x, height + 1, inner, buffer);
        }
    }
    put(case_caption(snapshot, &rows[selected]), 1, height + 2, inner, buffer);
    put(mean_caption(snapshot), 1, height + 3, inner, buffer);
}

/// The character for one line of a bar. Without 256 colours, shading tells the contender's bars apart.
fn bar_glyph(snapshot: &Snapshot, ink: Ink, eighths: usize) -> char {
    match (snapshot.theme.draws_pixels(), ink) {
        (true, _) => EIGHTHS[eighths],
        (false, _) if eighths < 4 => EIGHTHS[1],
        (false, Ink::Contender) => '▒',
        (false, _) => '█',
    }
}

fn legend(snapshot: &Snapshot, width: usize) -> Line<'static> {
    let entry = |ink, name: &str, room| {
        Span::styled(
            format!("{} {}", bar_glyph(snapshot, ink, 8), elide(name, room)),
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

fn case_caption(snapshot: &Snapshot, row: &CaseRow) -> Line<'static> {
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
        Span::styled(format!("{} {case}", snapshot.manifest().terms.case()), BOLD),
        Span::raw(format!(" of {}: ", elide(&snapshot.manifest().maps[map].title(), 28))),
        Span::styled(baseline, snapshot.theme.style(Ink::Baseline)),
        Span::raw(" against "),
        Span::styled(variant, snapshot.theme.style(Ink::Contender)),
        Span::styled(format!("  {percent}"), BOLD),
        Span::styled(failed_repeats, ALARM),
    ])
}

fn mean_caption(snapshot: &Snapshot) -> Line<'static> {
    let Some(row) = snapshot.analysis.row(snapshot.ui.variant, snapshot.ui.metric) else {
        return Line::default();
    };
    let metric = snapshot.manifest().metric(snapshot.ui.metric);
    let mut line =
        Line::from(snapshot.manifest().terms.reword(&cases::mean_in_words(&row.comparison, metric)));
    if row.tally.failed > 0 {
        line.push_span(Span::styled(format!("  {} failed", count(row.tally.failed)), ALARM));
    }
    line
}
