//! A metric over two swept parameters.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Snapshot;
use super::text::{fit, framed, put, window};
use crate::analysis::ParameterEffect;
use crate::present::HeatMap;
use crate::present::dashboard::theme::{BOLD, DIM};
use crate::present::wording::{self, count};

/// The least width of a cell with a percentage, and of one with a factor or a count of failures.
const CELL: usize = 9;
const WORDY_CELL: usize = 13;

/// The heat map that the variant `centre` is in.
pub fn render(now: &Snapshot, centre: usize, effects: &[&ParameterEffect], area: Rect, buffer: &mut Buffer) {
    let metric = now.manifest().metric(now.view.metric);
    let title = format!(
        "{} of {} against {}",
        wording::metric_name(metric),
        now.manifest().variants[centre].label,
        now.baseline().name
    );
    let Some(mut heat) = HeatMap::around(now.manifest(), centre, now.view.axes, effects) else { return };
    heat.keys.iter_mut().for_each(|key| *key = now.names.key(key));
    let short =
        |held: &String| held.split_once('=').map(|(key, value)| format!("{}={value}", now.names.key(key)));
    heat.held = heat.held.iter().filter_map(short).collect();
    let held = if heat.held.is_empty() { String::new() } else { format!("with {}", heat.held.join(" ")) };
    let inner = framed(&title, Line::from(held), area, buffer);
    let margin =
        heat.rows.iter().chain(heat.keys.get(1)).map(|text| text.width()).max().unwrap_or_default().min(24)
            + 2;
    let width = usize::from(inner.width).saturating_sub(margin);
    let height = usize::from(inner.height).saturating_sub(2);
    let is_wordy = metric.is_time() || (now.watched.run.trials.failed() > 0 && height < 2 * heat.rows.len());
    let across = (width / heat.columns.len()).clamp(if is_wordy { WORDY_CELL } else { CELL }, 36);
    let down = (height / heat.rows.len()).clamp(1, 9);
    let chosen = heat.cells.iter().find(|(variant, _)| *variant == centre).map_or([0, 0], |cell| cell.1);
    let columns = window(heat.columns.len(), chosen[0], width / across);
    let rows = window(heat.rows.len(), chosen[1], height / down);

    let is_cut = columns.len() < heat.columns.len() || rows.len() < heat.rows.len();
    let note = Span::styled(if is_cut { "  (only a part fits)" } else { "" }, DIM);
    put(vec![Span::styled(format!("{} →", heat.keys[0]), BOLD), note], margin, 0, inner, buffer);
    put(
        Span::styled(fit(heat.keys.get(1).map_or("", String::as_str), margin - 2), BOLD),
        1,
        1,
        inner,
        buffer,
    );
    for (slot, value) in heat.columns[columns.clone()].iter().enumerate() {
        put(format!("{:^across$}", fit(value, across - 1)), margin + slot * across, 1, inner, buffer);
    }

    for (slot, value) in heat.rows[rows.clone()].iter().enumerate() {
        put(fit(value, margin - 2), 1, 2 + slot * down + (down - 1) / 2, inner, buffer);
    }

    let figures = |variant| now.watched.summary().get(now.view.scope, variant, now.view.metric);
    for ([column, row], figures, strength) in heat.strengths(figures, metric) {
        if !columns.contains(&column) || !rows.contains(&row) {
            continue;
        }

        let style = now.theme.heat(figures.comparison.verdict(), strength);
        let (mark, style) = if [column, row] == chosen && centre == now.view.variant {
            ("▸", style.patch(BOLD))
        } else {
            ("", style)
        };
        let figure = format!("{mark}{}", wording::difference(&figures.comparison, metric));
        let failed = (figures.tally.failed > 0).then(|| count(figures.tally.failed));
        for line in 0..down {
            let text = match (line.checked_sub((down - 1) / 2), &failed) {
                (Some(0), Some(failed)) if down == 1 => format!("{figure} !{failed}"),
                (Some(0), _) => figure.clone(),
                (Some(1), Some(failed)) => format!("{failed} failed"),
                _ => String::new(),
            };
            let (x, y) = (margin + (column - columns.start) * across, 2 + (row - rows.start) * down + line);
            put(Span::styled(format!("{text:^across$}"), style), x, y, inner, buffer);
        }
    }
}
