//! Results go to standard output and everything else to standard error. Either may have been closed.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdin, stdout};

use anyhow::{Context, Result};

use crate::input::printable;

/// A reader that has seen enough, such as `head`, is no fault.
pub fn print(text: &str) -> Result<()> {
    match stdout().write_all(text.as_bytes()).and_then(|()| stdout().flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// One line, with nothing in it that a terminal would act on. A run goes on if no one is there to read it.
pub fn say(line: impl Display) {
    _ = stderr().write_all((printable(&line.to_string()) + "\n").as_bytes());
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| say(format!("warning: {warning}")));
}

pub fn complain(error: &anyhow::Error) {
    say(format!("error: {error:#}"));
}

/// Whether there is a terminal that can hold the dashboard.
pub fn has_screen() -> bool {
    stdin().is_terminal()
        && stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
