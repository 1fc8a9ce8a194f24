//! The boxes that open over a tab.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::Length;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, Widget};

use super::Snapshot;
use super::text::{framed, padded, put_wrapped};
use crate::model::terms::Terms;
use crate::present::dashboard::ViewerRole;
use crate::present::dashboard::keys::{BINDINGS, Tab};
use crate::present::dashboard::theme::{ALARM, BOLD, DIM};
use crate::present::dashboard::ui_state::Overlay;
use crate::present::views::notes;
use crate::present::wording;

pub fn render(snapshot: &Snapshot, area: Rect, buffer: &mut Buffer) {
    let Some(overlay) = snapshot.ui.overlay else { return };
    let (title, lines) = match overlay {
        Overlay::Help => {
            ("Keys", help(snapshot.ui.role, snapshot.ui.tab, snapshot.manifest().terms, area.height))
        }
        Overlay::Errors => ("Errors", errors(snapshot)),
        Overlay::ConfirmQuit => return confirm_quit(area, buffer),
    };
    open_box(title, lines, "any key closes this", area, buffer);
}

fn open_box(title: &str, lines: Vec<Line>, footnote: &str, area: Rect, buffer: &mut Buffer) {
    let width = lines
        .iter()
        .map(Line::width)
        .max()
        .unwrap_or_default()
        .max(28)
        .min(area.width.saturating_sub(2).into());
    let height: usize = lines.iter().map(|line| line.width().div_ceil(width.max(1))).sum();
    let area = area.centered(Length(width as u16 + 2), Length(height.min(500) as u16 + 2));
    Clear.render(area, buffer);
    put_wrapped(lines, framed(title, Line::styled(footnote, DIM), area, buffer), buffer);
}

/// The lines of the help. If not all keys fit in `height`, only those of `tab` are listed.
fn help(role: ViewerRole, tab: Tab, terms: Terms, height: u16) -> Vec<Line<'static>> {
    let line = |keys: &str, help: &str, tabs: &[Tab]| {
        // A key that works on most tabs does not name them.
        let named_tabs = if tabs.len() <= 2 { tabs } else { &[] };
        let names: Vec<_> = named_tabs.iter().map(|tab| tab.name(terms)).collect();
        let spans = [
            Span::styled(format!(" {}", padded(keys, 19)), BOLD),
            Span::raw(padded(help, 42)),
            Span::styled(names.join(", ") + " ", DIM),
        ];
        Line::from(spans.to_vec())
    };

    let interrupt = if role == ViewerRole::Owner {
        "stop the run and leave; it can be resumed"
    } else {
        "leave; the run goes on"
    };
    let all_fit = BINDINGS.len() + 3 <= height.into();
    let bound = BINDINGS
        .iter()
        .filter(|binding| binding.applies_to(terms) && (all_fit || binding.tabs.contains(&tab)))
        .map(|binding| line(binding.label, &terms.reword(binding.help), binding.tabs));
    bound.chain([line("Ctrl-C", interrupt, &[])]).collect()
}

fn errors(snapshot: &Snapshot) -> Vec<Line<'static>> {
    let run = &snapshot.watched.run;
    if run.trials.errors().is_empty() {
        return vec![" No trial has ended in error. ".into()];
    }

    let first_failures = run.first_failures();
    let entry = |(&number, message): (&usize, &String)| {
        let first = first_failures.iter().find(|failure| run.layout.number(failure.id) == Some(number));
        let stderr =
            first.into_iter().flat_map(|failure| &failure.stderr).map(|line| format!("  | {line}").into());
        let title = Line::styled(wording::trial_name(run, number), BOLD);
        [title, Line::styled(format!("  {message}"), ALARM)].into_iter().chain(stderr)
    };

    // Each variant's first error comes first, because it has the traceback.
    let firsts: Vec<_> = first_failures.iter().filter_map(|failure| run.layout.number(failure.id)).collect();
    let errors = run.trials.errors();
    let others = errors.iter().filter(|(number, _)| !firsts.contains(number));
    let listed = firsts.iter().filter_map(|number| errors.get_key_value(number)).chain(others);
    let advice = Line::from(notes::retry_advice(run));
    [advice].into_iter().chain(listed.take(30).flat_map(entry)).collect()
}

/// Asks what to do with a live run when the user leaves.
pub fn confirm_quit(area: Rect, buffer: &mut Buffer) {
    let choices = [("k", "keep it running, and leave"), ("s", "stop it; it can be resumed")];
    let lines = choices.map(|(key, meaning)| {
        vec![Span::styled(format!(" {key}  "), BOLD), Span::raw(format!("{meaning} "))].into()
    });
    open_box("The run is still going", lines.into(), "any other key cancels", area, buffer);
}
