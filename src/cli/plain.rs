//! A run in the foreground, with plain lines of progress.

use std::path::Path;

use anyhow::Result;

use super::interrupt::Interrupt;
use super::output::complain;
use super::progress::{Lines, warn_at_start};
use super::reading::sum_up;
use super::{Exit, say};
use crate::input::shell_word;
use crate::present::wording::counted;
use crate::results::Folder;
use crate::runner::{self, Options, RunEnd};

pub fn run(root: &Path, options: Options) -> Result<Exit> {
    let interrupt = Interrupt::catch()?;
    let Some(running) = runner::start(root, options)? else {
        return sum_up(&crate::analysis::skim(root)?)
            .inspect(|_| say("The run was finished already; nothing is missing."));
    };
    warn_at_start(&running, root);
    let first = running.progress();
    let mut lines = Lines::new(first);
    let folder = shell_word(root);
    say(format!(
        "Running {} in {folder}, {} at a time.",
        counted(first.total - first.done, "trial"),
        options.jobs
    ));
    let ending = interrupt.attend(&running, || lines.offer(running.progress()));
    let progress = running.progress();
    say(lines.describe(progress));
    match (ending, options.shard) {
        (Ok(RunEnd::Done), None) => sum_up(&crate::analysis::skim(root)?),
        (Ok(RunEnd::Done), Some(shard)) => {
            if !Folder::at(root).is_finished() {
                say(format!(
                    "Shard {shard} is done. When all are, write the tables with `exp resume {folder}`."
                ));
            }
            Ok(if progress.errors == 0 { Exit::Done } else { Exit::Unfinished })
        }
        (ending, _) => {
            ending.err().iter().for_each(complain);
            say(format!("Stopped; the finished trials are saved. Carry on with `exp resume {folder}`."));
            Ok(if interrupt.has_come() { Exit::Interrupted } else { Exit::Unfinished })
        }
    }
}
