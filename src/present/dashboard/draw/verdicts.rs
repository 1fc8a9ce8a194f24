//! The selected variant against the baseline: which one wins on each metric, by how much, and with what interval.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Snapshot;
use super::text::{elide, framed, padded, put_lines, put_wrapped};
use crate::analysis::SummaryRow;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::views::ranking;
use crate::present::wording::{self, count, counted};
use crate::stats::Verdict;

/// The height of the panel with its frame, when each metric takes `lines_each` lines.
pub fn height(snapshot: &Snapshot, lines_each: u16) -> u16 {
    lines_each * ranking::default_metrics(snapshot.analysis).len() as u16 + 2
}

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let rows: Vec<_> = ranking::default_metrics(snapshot.analysis)
        .into_iter()
        .filter_map(|metric| snapshot.analysis.row(snapshot.ui.variant, metric))
        .collect();
    let title =
        format!("{} against {}", snapshot.analysis.short_name(snapshot.ui.variant), snapshot.baseline().name);
    let Some(first) = rows.iter().max_by_key(|row| row.comparison.cases) else {
        let inner = framed(&snapshot.baseline().name, Line::default(), area, buffer);
        return put_wrapped(" This run has no contenders to compare.", inner, buffer);
    };

    let mut footnote =
        Line::from(snapshot.manifest().terms.reword(&wording::counted_cases(&first.comparison)));
    if first.tally.failed > 0 {
        footnote.push_span(Span::styled(
            format!(", {} of {} failed", count(first.tally.failed), counted(first.tally.trials, "trial")),
            ALARM,
        ));
    }

    if let failed @ 1.. = first.baseline_tally.failed {
        footnote.push_span(Span::styled(format!(", the baseline failed {}", count(failed)), ALARM));
    }
    let inner = framed(&title, footnote, area, buffer);
    // With 2 lines each verdict shows its interval, and with 3 it also shows the means.
    let lines_each = (usize::from(inner.height) / rows.len()).clamp(1, 3);
    let lines: Vec<_> =
        rows.iter().flat_map(|row| verdict(snapshot, row).into_iter().take(lines_each)).collect();
    put_lines(lines, 0, inner, buffer);
}

/// The 3 lines on one metric: the winner and the difference, the interval, and the two means.
fn verdict<'a>(snapshot: &Snapshot, SummaryRow { metric, comparison, .. }: &SummaryRow) -> [Line<'a>; 3] {
    let metric = snapshot.manifest().metric(*metric);
    let verdict = comparison.verdict();
    let [baseline, contender] =
        snapshot.analysis.labels_of_pair(snapshot.ui.variant).map(|label| elide(label, 12));
    let outcome = match verdict {
        Verdict::Better => format!("{contender} wins"),
        Verdict::Worse => format!("{baseline} wins"),
        Verdict::Equal => "a tie".into(),
        Verdict::Noise => "no clear win".into(),
        Verdict::Unknown => "no figures".into(),
    };

    let claim = vec![
        Span::raw(format!(" {} ", padded(&wording::metric_name(metric), 13))),
        Span::styled(
            padded(&outcome, baseline.width().max(contender.width()).max(7) + 7),
            snapshot.theme.verdict(verdict).patch(BOLD),
        ),
        Span::raw(format!("{contender} ")),
        Span::styled(wording::difference(comparison, metric), BOLD),
    ];
    let has_interval = comparison.joint.is_some() && verdict != Verdict::Equal;
    let interval =
        if has_interval { format!("95%: {}", wording::interval(comparison, metric)) } else { String::new() };
    let mean = |label: &str, mean| format!("{label} {}", wording::quantity(mean, metric));
    let means = [mean(&baseline, comparison.baseline_mean), mean(&contender, comparison.mean)];
    let beneath = |text: String| Line::styled(format!("{:15}{text}", ""), DIM);
    [claim.into(), beneath(interval), beneath(means.join(", "))]
}
