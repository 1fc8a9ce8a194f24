//! The lines above and below every tab.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::Snapshot;
use super::text::{elide, hard_wrapped, put};
use crate::input::printable;
use crate::model::scene::Ink;
use crate::present::dashboard::keys::{Action, BINDINGS, Binding, Tab};
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::views::notes;
use crate::present::wording::{self, clock, count, counted};
use crate::results::FirstFailure;
use crate::results::live::State;

pub const SELECTED: Style = BOLD.add_modifier(Modifier::REVERSED);

/// The top line of the screen, with the progress bar.
pub struct StatusLine<'a> {
    pub name: &'a str,
    pub state: State,
    /// The word that is shown while the state is [`State::Running`], such as `racing`.
    pub activity: &'a str,
    pub done: usize,
    pub total: usize,
    pub details: String,
    pub failed: usize,
}

impl StatusLine<'_> {
    pub fn render(self, area: Rect, buffer: &mut Buffer) {
        let Self { name, state, activity, done, total, details, failed } = self;
        let width = usize::from(area.width);
        let (state, style) = match state {
            State::Running => (activity, BOLD.fg(Color::Cyan)),
            State::Paused => ("paused", ALARM),
            State::Queued => ("queued", BOLD.fg(Color::Cyan)),
            State::Interrupted => ("interrupted", ALARM),
            State::Finished => ("finished", BOLD),
        };

        let failures = if failed > 0 { format!("  {} failed", count(failed)) } else { String::new() };
        let name = elide(name, width / 5);
        // The bar's length does not depend on the changing text beside it, so the bar does not jitter.
        let length = width.saturating_sub(name.width() + 2 * count(total).len() + 48).min(40);
        let filled = length * done.min(total) / total;
        let line = vec![
            Span::styled(" exp ", SELECTED),
            Span::styled(format!(" {name}  "), BOLD),
            Span::styled(format!("{state} "), style),
            Span::styled("█".repeat(filled), style),
            Span::styled("░".repeat(length - filled), DIM),
            Span::raw(format!(" {}/{}{details}", count(done), count(total))),
            Span::styled(failures, ALARM),
        ];
        put(line, 0, 0, area, buffer);
    }
}

pub fn status(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let run = &snapshot.watched.run;
    let (done, total) = (run.trials.done(), run.trials.total());
    let mut details = String::new();
    if done < total
        && let Some(rate) = snapshot.watched.throughput.trials_per_second()
    {
        let throughput = if rate < 10.0 { format!("{rate:.1}") } else { count(rate as usize) };
        details += &format!("  {throughput}/s  {} left", clock((total - done) as f64 / rate));
    }
    if run.activity.live_writers > 1 {
        details += &format!("  {} shards", run.activity.live_writers);
    }

    let activity = if done == total { "saving" } else { "running" };
    let (name, state, failed) = (&run.manifest.name, run.state(), run.trials.failed());
    StatusLine { name, state, activity, done, total, details, failed }.render(area, buffer);
}

/// One key and its meaning, for the bottom line.
pub fn hint(key: &str, meaning: &str) -> [Span<'static>; 2] {
    [Span::styled(format!(" {key}"), BOLD), Span::styled(format!(" {meaning} "), DIM)]
}

pub fn tabs(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let tab = |(number, tab): (usize, Tab)| {
        Span::styled(
            format!(" {number} {} ", tab.name(snapshot.manifest().terms)),
            if tab == snapshot.ui.tab { SELECTED } else { Style::new() },
        )
    };

    let line: Line = (1..).zip(Tab::ALL).map(tab).collect();
    let room = usize::from(area.width).saturating_sub(line.width() + 5);
    let title = elide(&snapshot.analysis.scope_title(), room);
    let title = if snapshot.manifest().maps.len() > 1 { format!("◂ {title} ▸ ") } else { title + " " };
    let x = usize::from(area.width).saturating_sub(title.width());
    put(Span::styled(title, BOLD), x, 0, area, buffer);
    put(line, 0, 0, area, buffer);
}

/// Draws the selected variant's label and its swept parameters.
pub fn selected_variant(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let variant = snapshot.variant();
    let mut line =
        vec![Span::styled(format!(" ▸{}", variant.label), snapshot.theme.style(Ink::Contender).patch(BOLD))];
    let full_keys_fit = variant.name.width() + 4 * variant.swept.len() < area.width.into();
    for (key, value) in &variant.swept {
        let key = if full_keys_fit { key.clone() } else { snapshot.names.key(key) };
        line.extend([Span::styled(format!("  {key} "), DIM), Span::styled(value, BOLD)]);
    }
    put(line, 0, 0, area, buffer);
}

/// The last lines of the first traceback among `failures`, which name the line that failed.
pub fn traceback_end<'a>(failures: impl IntoIterator<Item = &'a FirstFailure>, width: usize) -> Vec<String> {
    const LINES: usize = 4;
    let Some(failure) = failures.into_iter().find(|failure| !failure.stderr.is_empty()) else {
        return Vec::new();
    };
    let last = &failure.stderr[failure.stderr.len().saturating_sub(LINES)..];
    last.iter().map(|line| wording::elide(&format!("| {line}"), width)).collect()
}

/// The errors and cautions that every tab shows.
pub fn notices(snapshot: &Snapshot, width: usize) -> Vec<Line<'static>> {
    let run = &snapshot.watched.run;
    let width = width.saturating_sub(2).max(1);
    let mut lines = Vec::new();
    if let Some((_, message)) = run.trials.errors().last_key_value() {
        lines.push(format!("{} (e lists them): {message}", counted(run.trials.errors().len(), "error")));
    }
    lines.extend(traceback_end(run.first_failures(), width));
    if run.state() == State::Interrupted {
        // These lines wrap instead of being cut off, because a failure ends with its cause and the command must be
        // copied whole.
        let command = format!("To continue, run: {}", wording::resume_command(run.folder.root()));
        for text in run.activity.failure().into_iter().chain([&*command]) {
            lines.extend(hard_wrapped(text, width).into_iter().take(4));
        }
    }
    if let Some(jobs) = &run.activity.queued {
        lines.push(format!("Waiting for the Slurm jobs {}.", jobs.numbers(" and ")));
    }
    lines.extend(wording::flaws(run).into_iter().take(3));
    if let Some(notice) = &snapshot.ui.notice {
        lines.push(printable(notice));
    }
    let cautions =
        notes::timing_cautions(run).flat_map(|caution| wording::wrapped(&caution, width).into_iter().take(2));
    let alarms = lines.into_iter().map(|line| Line::styled(line, ALARM));
    alarms.chain(cautions.map(|line| Line::styled(line, BOLD))).collect()
}

/// Draws as many of the tab's keys as fit. The last two, help and leave, are always shown.
pub fn hints(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    if snapshot.ui.is_typing_filter {
        let prompt = [
            Span::styled(format!(" /{}_", snapshot.ui.filter), BOLD),
            Span::styled("  Enter keeps the filter  Esc clears it", DIM),
        ];
        return put(prompt.to_vec(), 0, 0, area, buffer);
    }

    let has_nothing_to_pause = |binding: &Binding| {
        binding.keys[0].1 == Action::Pause && snapshot.watched.run.activity.live_writers == 0
    };
    let applies = |binding: &&Binding| {
        !binding.hint.is_empty()
            && binding.applies_to(snapshot.manifest().terms)
            && binding.tabs.contains(&snapshot.ui.tab)
            && !has_nothing_to_pause(binding)
    };

    let mut hints: Vec<_> = BINDINGS
        .iter()
        .filter(applies)
        .map(|binding| hint(binding.label, &snapshot.manifest().terms.reword(binding.hint)))
        .collect();
    if snapshot.ui.is_follow_up {
        hints.insert(0, hint("Esc", "back to the race"));
    }
    while hints.len() > 2 && hints.iter().flatten().map(Span::width).sum::<usize>() > area.width.into() {
        hints.remove(hints.len() - 3);
    }
    put(hints.concat(), 0, 0, area, buffer);
}
