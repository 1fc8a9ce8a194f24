//! The runner as a process of its own, in its own session, so that it outlives the terminal.
//!
//! It is `exp resume` with a hidden flag. It writes its warnings and then one line to say that it has
//! started, and after that only why it failed, if it does.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

use anyhow::{Context, Result, bail};

use super::interrupt::Interrupt;
use super::progress::warn_at_start;
use super::{Exit, say};
use crate::results::{Folder, Manifest};
use crate::runner::{self, Options};
use crate::tuning;

const STARTED: &str = "started";

pub struct Detached {
    child: Child,
    words: BufReader<ChildStderr>,
}

impl Detached {
    /// Returns once the runner has claimed its trials, or fails as it did.
    pub fn start(root: &Path, options: Options) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args([
            "resume",
            &format!("--serve={}", options.loading.as_micros()),
            &format!("--jobs={}", options.jobs),
        ]);
        command.args(options.shard.map(|shard| format!("--shard={shard}")));
        command.args(options.retry_errors.then_some("--retry-errors"));
        command.args(options.allow_commands.then_some("--allow-commands"));
        command.args(options.allow_changed_files.then_some("--allow-changed-files"));
        command.arg("--").arg(root).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start the runner")?;
        let mut words = BufReader::new(child.stderr.take().expect("it is piped"));
        for line in words.by_ref().lines().map_while(Result::ok) {
            match line.strip_prefix("error: ") {
                Some(complaint) => bail!("{complaint}"),
                None if line == STARTED => return Ok(Self { child, words }),
                None => say(line),
            }
        }
        bail!("the runner ended before it had started ({})", child.wait()?)
    }

    /// Repeats what the runner said last, if it has ended.
    pub fn pass_on_complaints(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_some()) {
            self.words.by_ref().lines().map_while(Result::ok).for_each(say);
        }
    }
}

/// The runner's side.
pub fn serve(root: &Path, options: Options) -> Result<Exit> {
    rustix::process::setsid().context("cannot leave the terminal's session")?;
    let interrupt = Interrupt::catch()?;
    let is_tuning = Manifest::read(&Folder::at(root))?.tuning.is_some();
    let running = if is_tuning { tuning::start(root, options)? } else { runner::start(root, options)? };
    if let Some(running) = &running {
        warn_at_start(running, root);
    }
    say(STARTED);
    running.map(|running| interrupt.attend(&running, || {})).transpose().map(|_| Exit::Done)
}
