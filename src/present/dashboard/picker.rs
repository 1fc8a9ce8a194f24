//! The screen on which the user picks a run, or marks several runs to compare.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::Theme;
use super::draw::text::{framed, put, put_lines, visible_range};
use super::screen::{Input, Screen};
use super::theme::{BOLD, DIM};
use crate::analysis::ListedRun;
use crate::present::views::run_list::RunLines;
use crate::present::wording::{count, counted};

/// How many runs Page Up and Page Down move by.
const PAGE: isize = 10;

/// The height of the panel about the selected run. It is left out on a screen that is under twice as high.
const PANEL_HEIGHT: u16 = 10;

/// The width of the pointer and the mark before each line.
const MARGIN: usize = 2;

/// Returns the run that the user opened, or the marked runs with the oldest first. Empty if the user leaves.
/// `runs` must have the newest first.
pub fn pick(runs: &[ListedRun], theme: Theme) -> Result<Vec<PathBuf>> {
    let mut picker = Picker::new(runs);
    let mut screen = Screen::enter(theme)?;
    loop {
        if screen.is_due() {
            screen.show(|area, buffer| picker.draw(area, buffer));
        }
        let picked = match screen.input() {
            Input::Key(key) => picker.press(key),
            Input::Quit(_) => Some(Vec::new()),
            Input::Nothing => None,
        };
        if let Some(picked) = picked {
            return Ok(picked.into_iter().map(|index| runs[index].root.clone()).collect());
        }
    }
}

struct Picker<'a> {
    runs: &'a [ListedRun],
    /// For each run, all its texts in lower case.
    searched: Vec<String>,
    filter: String,
    is_typing: bool,
    /// The indices of the runs that match the filter.
    matches: Vec<usize>,
    /// The position of the selected run among the matches.
    selected: usize,
    /// The indices of the marked runs. A mark stays when the filter hides its run.
    marked: BTreeSet<usize>,
}

impl<'a> Picker<'a> {
    fn new(runs: &'a [ListedRun]) -> Self {
        let texts = |run: &ListedRun| {
            run.facts().into_iter().map(|(_, text)| text.to_lowercase()).collect::<Vec<_>>().join(" ")
        };
        Self {
            runs,
            searched: runs.iter().map(texts).collect(),
            filter: String::new(),
            is_typing: false,
            matches: (0..runs.len()).collect(),
            selected: 0,
            marked: BTreeSet::new(),
        }
    }

    /// Returns the indices of the picked runs if the key closes the picker.
    fn press(&mut self, key: KeyCode) -> Option<Vec<usize>> {
        let current = self.matches.get(self.selected).copied();
        match key {
            KeyCode::Up => self.step(-1),
            KeyCode::Down => self.step(1),
            KeyCode::PageUp => self.step(-PAGE),
            KeyCode::PageDown => self.step(PAGE),
            KeyCode::Home => self.step(isize::MIN),
            KeyCode::End => self.step(isize::MAX),

            KeyCode::Char(letter) if self.is_typing => self.edit_filter(|filter| filter.push(letter)),
            KeyCode::Backspace if self.is_typing => self.edit_filter(|filter| _ = filter.pop()),
            KeyCode::Enter if self.is_typing => self.is_typing = false,
            KeyCode::Esc if self.is_typing || !self.filter.is_empty() => {
                self.is_typing = false;
                self.edit_filter(String::clear);
            }
            KeyCode::Char('/') => {
                self.is_typing = true;
                self.edit_filter(String::clear);
            }

            KeyCode::Char(' ') => {
                if !self.marked.remove(&current?) {
                    self.marked.insert(current?);
                }
                self.step(1);
            }
            KeyCode::Enter if self.marked.len() > 1 => {
                return Some(self.marked.iter().rev().copied().collect());
            }
            KeyCode::Enter => return Some(vec![current?]),
            KeyCode::Char('q') | KeyCode::Esc => return Some(Vec::new()),
            _ => {}
        }
        None
    }

    fn step(&mut self, steps: isize) {
        self.selected = self.selected.saturating_add_signed(steps).min(self.matches.len().saturating_sub(1));
    }

    /// Changes the filter. A run matches if its texts contain every word of the filter.
    fn edit_filter(&mut self, edit: impl FnOnce(&mut String)) {
        edit(&mut self.filter);
        let current = self.matches.get(self.selected).copied();
        let filter = self.filter.to_lowercase();
        let is_match =
            |&index: &usize| filter.split_whitespace().all(|word| self.searched[index].contains(word));
        self.matches = (0..self.runs.len()).filter(is_match).collect();
        self.selected = self.matches.iter().position(|&index| Some(index) == current).unwrap_or(0);
    }

    fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let panel_height = if area.height >= 2 * PANEL_HEIGHT { PANEL_HEIGHT } else { 0 };
        let [list, panel] = Layout::vertical([Fill(1), Length(panel_height)]).areas(area);
        let inner = framed(&self.title(), Line::styled(self.hints(), DIM), list, buffer);
        let RunLines { header, lines, .. } =
            RunLines::new(self.runs, usize::from(inner.width).saturating_sub(MARGIN));
        put(Span::styled(header, DIM), MARGIN, 0, inner, buffer);
        let visible =
            visible_range(self.matches.len(), self.selected, usize::from(inner.height).saturating_sub(1));
        for (y, position) in (1..).zip(visible) {
            let index = self.matches[position];
            let (pointer, style) =
                if position == self.selected { ('▸', BOLD) } else { (' ', Style::new()) };
            let mark = if self.marked.contains(&index) { '●' } else { ' ' };
            put(Span::styled(format!("{pointer}{mark}{}", lines[index]), style), 0, y, inner, buffer);
        }

        let Some(&index) = self.matches.get(self.selected) else {
            return put("No run matches. Esc clears the filter.", MARGIN, 1, inner, buffer);
        };
        let inner = framed(&self.runs[index].folder, Line::default(), panel, buffer);
        let facts = self.runs[index].fact_lines(usize::from(inner.width).saturating_sub(1));
        put_lines(facts.into_iter().map(Line::from).collect(), 1, inner, buffer);
    }

    fn title(&self) -> String {
        let runs = counted(self.runs.len(), "run");
        let mut title = if self.is_typing || !self.filter.is_empty() {
            format!("Pick a run: {} of {runs} match /{}", count(self.matches.len()), self.filter)
        } else {
            format!("Pick a run: {runs}")
        };
        if self.is_typing {
            title.push('▏');
        }
        if !self.marked.is_empty() {
            title += &format!(", {} marked", count(self.marked.len()));
        }
        title
    }

    fn hints(&self) -> String {
        if self.is_typing {
            return "type words to look for  Enter keep  Esc clear".into();
        }
        let enter = match self.marked.len() {
            0 | 1 => "open",
            2 => "diff",
            _ => "side by side",
        };
        format!("↑↓ choose  / filter  Space mark to compare  Enter {enter}  q leave")
    }
}
