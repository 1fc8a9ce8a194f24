//! The screen on which the user picks a run from a folder of result folders.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use crossterm::event::KeyCode;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Theme;
use super::draw::text::{fit, framed, padded, put, visible_range};
use super::screen::{Input, Screen};
use super::theme::{BOLD, DIM};
use crate::input::printable;
use crate::present::wording::counted;
use crate::results::{Folder, Layout, Manifest};

struct ListedRun {
    root: PathBuf,
    description: String,
}

/// Lets the user pick a result folder in `parent`. `None` if the user leaves without picking one.
pub fn pick(parent: &Path, theme: Theme) -> Result<Option<PathBuf>> {
    let entries = entries(parent);
    ensure!(
        !entries.is_empty(),
        "there are no runs in ./{}; name a result folder, or make one with `exp run`",
        parent.display()
    );
    let mut screen = Screen::enter(theme)?;
    let mut selected = 0_usize;
    loop {
        if screen.is_due() {
            screen.show(|area, buffer| draw(&entries, selected, area, buffer));
        }
        match screen.input() {
            Input::Key(KeyCode::Up) => selected = selected.saturating_sub(1),
            Input::Key(KeyCode::Down) => selected = (selected + 1).min(entries.len() - 1),
            Input::Key(KeyCode::Enter) => return Ok(Some(entries[selected].root.clone())),
            Input::Key(KeyCode::Char('q') | KeyCode::Esc) | Input::Quit(_) => return Ok(None),
            Input::Key(_) | Input::Nothing => {}
        }
    }
}

/// The result folders in `parent`, the newest first.
fn entries(parent: &Path) -> Vec<ListedRun> {
    let with_start_time =
        |root: PathBuf| Some((root.join(Manifest::FILE).metadata().ok()?.modified().ok()?, root));
    let mut roots: Vec<_> = parent
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| with_start_time(entry.path()))
        .collect();
    roots.sort_by(|a, b| b.cmp(a));
    roots.into_iter().map(|(_, root)| ListedRun { description: describe(&Folder::at(&root)), root }).collect()
}

fn describe(folder: &Folder) -> String {
    let Ok(manifest) = Manifest::read(folder) else { return "cannot be read".into() };
    let state = if folder.is_finished() {
        "finished"
    } else if !folder.alive_writers().is_empty() {
        "running"
    } else if !folder.submissions().is_empty() {
        "submitted"
    } else {
        "interrupted"
    };
    let size = match &manifest.tuning {
        Some(tuning) => format!("tuning with {}", counted(tuning.budget, "trial")),
        None => counted(Layout::of(&manifest).total(), "trial"),
    };
    format!("{state:12} {:12} {size}", manifest.kind)
}

fn draw(entries: &[ListedRun], selected: usize, area: Rect, buffer: &mut Buffer) {
    let inner = framed("Pick a run", Line::styled("↑↓ choose  Enter open  q leave", DIM), area, buffer);
    let width = usize::from(inner.width / 2).min(48);
    for (y, index) in visible_range(entries.len(), selected, inner.height.into()).enumerate() {
        let name = printable(&entries[index].root.file_name().unwrap_or_default().to_string_lossy());
        let (mark, style) = if index == selected { ("▸ ", BOLD) } else { ("  ", Default::default()) };
        let line = vec![
            Span::raw(mark),
            Span::raw(padded(&fit(&name, width), width + 2)),
            Span::raw(&entries[index].description),
        ];
        put(Line::from(line).style(style), 0, y, inner, buffer);
    }
}
