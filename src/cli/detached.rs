//! Runs the trials in a separate process with its own session, so that the run survives when the terminal closes.
//!
//! That process is `exp resume` with the hidden flag `--serve`. On standard error it writes its warnings, and then
//! the line `started`. After that, it writes only the error that ends it, if there is one.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

use anyhow::{Context, Result, bail};

use super::exit::Exit;
use super::interrupt::Interrupt;
use super::output::log;
use super::progress::log_start_warnings;
use crate::results::{Folder, Manifest};
use crate::runner::{self, Options};
use crate::tuning;

const STARTED: &str = "started";

pub struct DetachedRunner {
    child: Child,
    stderr: BufReader<ChildStderr>,
}

impl DetachedRunner {
    /// Starts the runner and waits until it has claimed its trials. If the runner fails first, returns its error.
    pub fn start(root: &Path, options: Options) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([
            "resume",
            &format!("--serve={}", options.loading.as_micros()),
            &format!("--jobs={}", options.jobs),
        ]);
        if let Some(shard) = options.shard {
            command.arg(format!("--shard={shard}"));
        }
        if options.retry_errors {
            command.arg("--retry-errors");
        }
        if options.allow_commands {
            command.arg("--allow-commands");
        }
        if options.allow_changed_files {
            command.arg("--allow-changed-files");
        }
        command.arg("--").arg(root).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start the runner")?;
        let mut stderr = BufReader::new(child.stderr.take().expect("it is piped"));
        for line in stderr.by_ref().lines().map_while(Result::ok) {
            match line.strip_prefix("error: ") {
                Some(message) => bail!("{message}"),
                None if line == STARTED => return Ok(Self { child, stderr }),
                None => log(line),
            }
        }
        bail!("the runner process exited before the run started ({})", child.wait()?)
    }

    /// If the runner has exited, copies the rest of its standard error to ours.
    pub fn forward_errors(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_some()) {
            for line in self.stderr.by_ref().lines().map_while(Result::ok) {
                log(line);
            }
        }
    }
}

/// The entry point of the detached process.
pub fn serve(root: &Path, options: Options) -> Result<Exit> {
    rustix::process::setsid().context("cannot leave the terminal's session")?;
    let interrupt = Interrupt::catch()?;
    let is_tuning = Manifest::read(&Folder::at(root))?.tuning.is_some();
    let running = if is_tuning { tuning::start(root, options)? } else { runner::start(root, options)? };
    if let Some(running) = &running {
        log_start_warnings(running, root);
    }
    log(STARTED);
    if let Some(running) = running {
        interrupt.wait_for(&running, || {})?;
    }
    Ok(Exit::Done)
}
