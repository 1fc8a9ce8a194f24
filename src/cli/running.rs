//! `exp run`, `exp tune` and `exp resume`.

use std::path::Path;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::args::{ObjectiveFlags, ResumeArgs, RunArgs, RunFlags};
use super::detached::{self, Detached};
use super::output::has_screen;
use super::stop::stop_writers;
use super::watch::Watched;
use super::{Exit, experiments, plain, print, say, tuning};
use crate::analysis;
use crate::experiment::Experiment;
use crate::input::shell_word;
use crate::present::dashboard::{QuitReason, ViewerRole};
use crate::results::Folder;
use crate::runner::{self, Options};
use crate::tuning::TuningRun;

pub fn run(args: &RunArgs) -> Result<Exit> {
    let began = Instant::now();
    ensure!(
        args.flags.shard.is_none() || args.out.is_some(),
        "--shard needs --out, the folder that all shards write to"
    );
    begin(args.source.load()?, args, began)
}

pub fn tune(args: &RunArgs, budget: Option<u32>) -> Result<Exit> {
    let began = Instant::now();
    ensure!(args.flags.shard.is_none(), crate::tuning::NO_SHARDS);
    begin(args.source.load_to_tune(budget.map(|budget| budget as usize))?, args, began)
}

fn begin(experiment: Experiment, args: &RunArgs, began: Instant) -> Result<Exit> {
    let flags = &args.flags;
    runner::check_commands(experiment.kind, &experiment.variants, flags.allow_commands)?;
    let root = args.out.clone().unwrap_or_else(|| experiments::default_folder(&experiment));
    args.source.freeze(experiment, &root, flags.shard.is_some(), flags.options())?;
    carry_on(&root, flags, Options { loading: began.elapsed(), ..flags.options() })
}

pub fn resume(args: &ResumeArgs) -> Result<Exit> {
    let options = Options {
        retry_errors: args.retry_errors,
        allow_changed_files: args.allow_changed_files,
        ..args.flags.options()
    };
    match args.serve {
        Some(loading) => {
            detached::serve(&args.dir, Options { loading: Duration::from_micros(loading), ..options })
        }
        None => {
            if options.shard.is_none() {
                mend(&args.dir)?;
            }
            carry_on(&args.dir, &args.flags, options)
        }
    }
}

/// Gives a finished run back the tables that have been deleted, and clears what was left lying.
fn mend(root: &Path) -> Result<()> {
    let folder = Folder::at(root);
    if folder.is_finished() {
        let restored = match TuningRun::find(root)? {
            Some(tuning) => {
                tuning.follow_ups().try_for_each(|run| mend(run.folder.root()))?;
                tuning.restore_tables()?
            }
            None => analysis::restore_tables(&analysis::skim(root)?)?,
        };
        for name in restored {
            say(format!("Wrote {} from the trials.", folder.path(name).display()));
        }
        folder.tidy();
    }
    Ok(())
}

impl RunFlags {
    fn options(&self) -> Options {
        let jobs = self.jobs.map_or_else(|| available_parallelism().map_or(1, usize::from), usize::from);
        Options { jobs, shard: self.shard, allow_commands: self.allow_commands, ..Options::default() }
    }
}

fn carry_on(root: &Path, flags: &RunFlags, options: Options) -> Result<Exit> {
    let tuned = TuningRun::find(root)?;
    if !flags.detach && (flags.plain || flags.shard.is_some() || !has_screen()) {
        return tuned.map_or_else(|| plain::run(root, options), |tuned| tuning::run_plainly(tuned, options));
    }

    let mut runner = Detached::start(root, options)?;
    let folder = shell_word(root);
    if flags.detach {
        say(format!(
            "Running in the background. Follow it with `exp watch {folder}`, or end it with `exp stop {folder}`."
        ));
        return print(&format!("{}\n", root.display())).map(|()| Exit::Done);
    }

    let (watched, reason) =
        Watched::in_dashboard(root, &ObjectiveFlags::default(), flags.display, ViewerRole::Owner)?;
    match reason {
        QuitReason::HungUp => return Ok(Exit::Unfinished),
        QuitReason::Stop | QuitReason::Interrupt => stop_writers(&Folder::at(root))?,
        QuitReason::Leave => {}
    }
    runner.pass_on_complaints();
    let exit = watched.sum_up()?;
    Ok(if reason == QuitReason::Interrupt && exit != Exit::Done { Exit::Interrupted } else { exit })
}
