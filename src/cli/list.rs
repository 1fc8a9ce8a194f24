//! `exp list`: prints a line for each run in a folder.

use std::io::{IsTerminal, stdout};

use anyhow::Result;

use super::args::{Format, ListArgs};
use super::exit::Exit;
use super::output::{log, print};
use super::slurm;
use crate::analysis::list_runs;
use crate::input::shell_word;
use crate::present::List;

/// The width of the output if it does not go to a terminal.
const DEFAULT_WIDTH: usize = 80;

pub fn list(args: &ListArgs) -> Result<Exit> {
    let runs = list_runs(&args.dir, slurm::is_in_queue)?;
    let list = List { parent: &args.dir, runs: &runs };
    if runs.is_empty() {
        log(format!("There are no runs in {}.", shell_word(&args.dir)));
    }

    let terminal =
        crossterm::terminal::size().ok().filter(|&(columns, _)| stdout().is_terminal() && columns > 0);
    let width = terminal.map_or(DEFAULT_WIDTH, |(columns, _)| columns.into());
    match args.format {
        Format::Csv => print(&list.to_csv()?)?,
        Format::Json => print(&format!("{:#}\n", list.to_json()))?,
        Format::Markdown => print(&list.to_document().to_markdown())?,
        Format::Latex => print(&list.to_document().to_latex())?,
        Format::Table if args.long || runs.is_empty() => print(&list.to_paragraphs(width))?,
        Format::Table => {
            let (lines, hints) = list.to_lines(width);
            print(&lines)?;
            for hint in hints {
                log(hint);
            }
        }
    }
    Ok(Exit::Done)
}
