//! The first tab: who wins, in words; the bars of every variant; and the latest case.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};

use super::text::{fit, framed, padded, put, put_wrapped};
use super::{Snapshot, bars, map};
use crate::compare::wording::{self, count, counted};
use crate::dashboard::theme::{ALARM, BOLD, DIM};
use crate::results::{State, SummaryRow};
use crate::stats::Verdict;

/// The verdict on a metric takes one line in a panel this wide, and otherwise two.
const ONE_LINE: u16 = 78;

pub fn render(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let metrics = now.manifest().headline_metrics().len() as u16;
    let rows = now.manifest().variants.len().min(1000) as u16 + 2;
    let (words, table, picture);
    if area.width >= ONE_LINE + 36 {
        let side = (area.width - ONE_LINE - 2).min(area.width * 2 / 5).min(area.height * 2);
        let [left, right] = Layout::horizontal([Fill(1), Length(side)]).areas(area);
        [words, table] = Layout::vertical([Length(metrics + 2), Fill(1)]).areas(left);
        picture = right;
    } else if area.height >= rows + metrics + 14 {
        [words, table, picture] = Layout::vertical([Length(metrics + 2), Length(rows), Fill(1)]).areas(area);
    } else {
        let height = area.height.saturating_sub(rows).max(2 * metrics + 2);
        let [top, bottom] = Layout::vertical([Length(height), Fill(1)]).areas(area);
        let side = if area.width >= 70 { (height * 2 + 4).min(area.width - 50) } else { 0 };
        [words, picture] = Layout::horizontal([Fill(1), Length(side)]).areas(top);
        table = bottom;
    }
    verdicts(now, words, buffer);
    bars::render(now, table, buffer);
    map::thumbnail(now, picture, buffer);
}

fn verdicts(now: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let rows: Vec<_> = now
        .manifest()
        .headline_metrics()
        .into_iter()
        .filter_map(|metric| now.watched.figures(now.view, metric))
        .collect();
    let title = format!("{} against {}", now.variant().name, now.baseline().name);
    let Some(first) = rows.first() else {
        let inner = framed(&now.baseline().name, Line::default(), area, buffer);
        return put_wrapped(" This run has no contenders to compare.", inner, buffer);
    };
    let mut footnote = Line::from(counted(first.comparison.cases, "case"));
    if first.tally.failed > 0 {
        footnote.push_span(Span::styled(
            format!(", {} of {} failed", count(first.tally.failed), counted(first.tally.trials, "trial")),
            ALARM,
        ));
    }
    if now.watched.run.state != State::Finished {
        footnote.push_span(", estimates so far");
    }
    let inner = framed(&title, footnote, area, buffer);
    let lines_each = (usize::from(inner.height) / rows.len()).clamp(1, 3);
    for (place, row) in rows.into_iter().enumerate() {
        let (claim, proof) = verdict(now, row);
        let (x, y) = if lines_each == 1 { (claim.width() + 1, place) } else { (15, place * lines_each + 1) };
        put(claim, 0, place * lines_each, inner, buffer);
        put(Span::styled(proof, DIM), x, y, inner, buffer);
    }
}

/// Who wins and by how much, and then how sure that is.
fn verdict<'a>(now: &Snapshot, SummaryRow { metric, comparison, .. }: &SummaryRow) -> (Line<'a>, String) {
    let metric = &now.watched.metrics[*metric];
    let verdict = comparison.verdict(metric.better);
    let outcome = match verdict {
        Verdict::Better => format!("{} wins", fit(&now.variant().label, 10)),
        Verdict::Worse => format!("{} wins", fit(&now.baseline().label, 10)),
        Verdict::Equal => "a tie".into(),
        Verdict::Noise => "too close".into(),
        Verdict::Unknown => "no figures".into(),
    };
    let claim = vec![
        Span::raw(format!(" {} ", padded(&wording::metric_name(metric), 13))),
        Span::styled(padded(&outcome, 16), now.theme.verdict(verdict).patch(BOLD)),
        Span::styled(padded(&wording::brief(comparison, metric), 13), BOLD),
    ];
    let interval =
        comparison.interval.map(|_| format!("95%: {}", wording::brief_interval(comparison, metric)));
    let test = comparison.p_holm.map(|p| format!("p {}", wording::probability(Some(p))));
    let proof: Vec<_> = interval.into_iter().chain(test).filter(|_| verdict != Verdict::Equal).collect();
    (claim.into(), proof.join(", "))
}
