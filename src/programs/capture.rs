//! Captures what users' programs write to standard error, and what they are sent.
//!
//! The code that talks to a program records the text here, and the runner collects it after the trial. A trial runs
//! on one thread, so each thread has its own capture.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Write};

/// Only the end of a trial's standard error is kept, so a program that prints without end cannot fill the memory.
pub const MAX_STDERR_BYTES: usize = 16 << 10;

thread_local! {
    static CAPTURE: RefCell<Capture> = RefCell::default();
}

#[derive(Default)]
struct Capture {
    stderr: Stderr,
    passes_stderr_through: bool,
    input_file: Option<File>,
}

/// The end of what a program wrote to standard error, before and during one trial.
#[derive(Default)]
pub struct Stderr {
    pub preparation: Vec<u8>,
    pub trial: Vec<u8>,
}

pub fn record_stderr(bytes: &[u8]) {
    CAPTURE.with_borrow_mut(|capture| {
        if capture.passes_stderr_through {
            _ = io::stderr().write_all(bytes);
        }
        let tail = &mut capture.stderr.trial;
        tail.extend(bytes);
        tail.drain(..tail.len().saturating_sub(MAX_STDERR_BYTES));
    });
}

/// Counts everything that has been recorded so far as preparation.
pub fn end_preparation() {
    CAPTURE.with_borrow_mut(|Capture { stderr, .. }| stderr.preparation = std::mem::take(&mut stderr.trial));
}

/// Returns what this thread has recorded since the last call.
pub fn take_stderr() -> Stderr {
    CAPTURE.with_borrow_mut(|capture| std::mem::take(&mut capture.stderr))
}

/// From now on, also copies whatever this thread records to exp's own standard error.
pub fn pass_stderr_through() {
    CAPTURE.with_borrow_mut(|capture| capture.passes_stderr_through = true);
}

/// Sets the file to which [`record_input`] writes on this thread.
pub fn save_input_to(file: Option<File>) {
    CAPTURE.with_borrow_mut(|capture| capture.input_file = file);
}

/// Records text that is about to be sent to a program, without its final line break.
pub fn record_input(lines: &str) -> io::Result<()> {
    CAPTURE.with_borrow_mut(|capture| {
        capture.input_file.as_mut().map_or(Ok(()), |file| writeln!(file, "{lines}"))
    })
}
