//! Results go to standard output and everything else to standard error. Either stream may be closed.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdin, stdout};

use anyhow::{Context, Result};

use crate::input::printable;
use crate::present::Room;

/// Writes to standard output. A broken pipe is not an error, because a reader such as `head` may stop early.
pub fn print(text: &str) -> Result<()> {
    match stdout().write_all(text.as_bytes()).and_then(|()| stdout().flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes one line to standard error, without terminal control characters. A failed write is ignored, so that a run
/// continues after its terminal has closed.
pub fn log(line: impl Display) {
    _ = stderr().write_all((printable(&line.to_string()) + "\n").as_bytes());
}

pub fn warn(warnings: &[String]) {
    for warning in warnings {
        log(format!("warning: {warning}"));
    }
}

pub fn note(notes: &[String]) {
    for note in notes {
        log(format!("note: {note}"));
    }
}

pub fn log_error(error: &anyhow::Error) {
    log(format!("error: {error:#}"));
}

/// Whether standard input and output are a terminal that can show the dashboard.
pub fn has_terminal() -> bool {
    stdin().is_terminal()
        && stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// The room that standard output has for a table.
pub fn room() -> Room {
    if stdout().is_terminal() { Room::Screen } else { Room::Page }
}
