//! Prints a scene on standard output.

use std::io::{IsTerminal, stdout};

use anyhow::Result;

use super::args::DisplayFlags;
use super::output::print;
use crate::model::scene::Scene;
use crate::present::dashboard::{self, Colours, Theme};

/// A picture is not made smaller than this to leave room for text.
const MIN_ROWS: u16 = 12;

/// Prints `scene` so that it fits the terminal together with `other_lines` lines of text.
pub fn print_scene(scene: &Scene, other_lines: usize, display: DisplayFlags) -> Result<()> {
    let screen = crossterm::terminal::size()
        .ok()
        .filter(|&(columns, rows)| stdout().is_terminal() && columns > 0 && rows > 4);
    let (theme, size) = match screen {
        Some((columns, rows)) => {
            let free_rows = rows.saturating_sub(other_lines as u16).max(MIN_ROWS.min(rows - 4));
            (display.theme(), (columns, free_rows))
        }
        None => (Theme::new(display.colours.or(Some(Colours::None)), display.ascii), (160, 80)),
    };
    print(&dashboard::picture_as_text(scene, size, theme))
}
