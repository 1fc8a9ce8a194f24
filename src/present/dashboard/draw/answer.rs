//! The answer so far: the best variant, how many tie with it, and what matters most.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Snapshot;
use super::text::{framed, put};
use crate::analysis::{Answer, ParameterEffect, PreparationCost, RankingRow};
use crate::model::metric::MetricId;
use crate::model::scene::Ink;
use crate::model::trial::BASELINE;
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::wording::{self, wrapped};
use crate::results::live::State;
use crate::stats::Evidence;

pub fn render(now: &Snapshot, lines: Vec<Line>, area: Rect, buffer: &mut Buffer) {
    let title = now.answer().map_or("No answer yet".into(), |answer| answer.lead_in());
    let mut notes = Vec::new();
    let best = now.answer().and_then(|answer| answer.best_contender().map(|row| row.variant));
    let objective = now.watched.spec.objective.metric;
    if let Some(row) = best.and_then(|best| now.watched.summary().get(now.view.scope, best, objective)) {
        let style = if row.comparison.has_few_cases() { ALARM } else { DIM };
        notes.push(Span::styled(wording::counted_cases(&row.comparison), style));
    }
    if now.watched.run.state() != State::Finished {
        notes.push(Span::styled(", estimates so far", DIM));
    }
    let inner = framed(&title, notes.into(), area, buffer);
    lines.into_iter().enumerate().for_each(|(y, line)| put(line, 1, y, inner, buffer));
}

/// Where there `is_room`, more is said, and lines wrap.
pub fn lines(now: &Snapshot, width: usize, is_room: bool) -> Vec<Line<'static>> {
    let Some(answer) = now.answer() else {
        return vec![Line::styled("The baseline has solved no case yet.", DIM)];
    };
    let first = answer.first;
    let ink = if first.variant == BASELINE { Ink::Baseline } else { Ink::Contender };
    let name = |row: &RankingRow| match &now.manifest().variants[row.variant].name {
        _ if row.variant == BASELINE => format!("{}, the baseline", now.baseline().name),
        full if full.len() <= width / 2 => full.clone(),
        _ => now.name(row.variant),
    };

    let mut texts = vec![(name(first), now.theme.style(ink).patch(BOLD))];
    texts.extend(answer.breach(first).map(|breach| (format!("It {breach}."), ALARM)));
    let plain = [
        answer.brief_figures(first).map(|figures| format!("Against {}: {figures}.", now.baseline().name)),
        if is_room { answer.ties_in_words() } else { answer.tie_count().map(|ties| ties + ".") },
        answer.best_contender().filter(|_| first.variant == BASELINE).map(|row| {
            format!("Best contender: {}; {}.", name(row), answer.brief_figures(row).unwrap_or_default())
        }),
        preparation(now),
    ];
    texts.extend(plain.into_iter().flatten().map(|text| (text, Style::new())));
    texts.extend(what_matters(now, &answer, is_room).into_iter().map(|text| (text, BOLD)));

    let most = if is_room { 3 } else { 2 };
    let lines = |(text, style): (String, Style)| {
        wrapped(&text, width).into_iter().take(most).map(move |line| Line::styled(line, style))
    };
    texts.into_iter().flat_map(lines).collect()
}

/// Of the chosen variant, or if that prepares nothing, of the first that does.
fn preparation(now: &Snapshot) -> Option<String> {
    let costs = PreparationCost::all(&now.watched.run.preparations(), now.watched.summary(), now.view.scope);
    let cost = costs.iter().find(|cost| cost.variant == now.view.variant).or(costs.first())?;
    Some(format!("{} {}.", now.name(cost.variant), cost.in_words()))
}

/// For the objective, and then for time.
fn what_matters(now: &Snapshot, answer: &Answer, is_room: bool) -> Vec<String> {
    let objective = answer.spec.objective.metric;
    let sentence = |metric| {
        let effects = answer.effects_on(metric).into_iter().next()?;
        let name = wording::metric_name(now.manifest().metric(metric));
        let real = effects.iter().filter(|effect| effect.evidence == Evidence::Real);
        let words = |(place, effect): (usize, &&ParameterEffect)| {
            let best = effect
                .best_value()
                .filter(|_| is_room || place == 0)
                .map(|value| format!(", best {value}"))
                .unwrap_or_default();
            let of_what = if place == 0 { " of the spread" } else { "" };
            format!("{} ({}{of_what}{best})", now.names.key(&effect.parameter), wording::share(effect))
        };
        let real: Vec<_> = real.take(if is_room { 3 } else { 1 }).enumerate().map(words).collect();
        let is_unbalanced = effects.iter().any(|effect| effect.evidence == Evidence::Unbalanced);
        Some(match real.is_empty() {
            false => format!("Matters most for {name}: {}.", real.join(", ")),
            true if is_unbalanced => format!("The sweep is too unbalanced to tell what matters for {name}."),
            true => format!("No parameter's effect on {name} is beyond noise."),
        })
    };
    let time = Some(MetricId::Time).filter(|&time| is_room && time != objective);
    [objective].into_iter().chain(time).filter_map(sentence).collect()
}
