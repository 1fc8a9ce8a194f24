//! `exp run`, `exp tune` and `exp resume`.

use std::path::Path;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::args::{ObjectiveFlags, ResumeArgs, RunArgs, RunFlags};
use super::detached::{self, DetachedRunner};
use super::exit::Exit;
use super::foreground;
use super::load::default_folder;
use super::map_summary;
use super::output::{has_terminal, log, print};
use super::stop::stop_writers;
use super::viewer::WatchedFolder;
use crate::analysis;
use crate::experiment::Experiment;
use crate::input::shell_word;
use crate::present::dashboard::{QuitReason, ViewerRole};
use crate::results::Folder;
use crate::runner::{self, Options};
use crate::tuning::TuningRun;

pub fn run(args: &RunArgs) -> Result<Exit> {
    let started = Instant::now();
    ensure!(
        args.flags.shard.is_none() || args.out.is_some(),
        "--shard needs --out, the folder that all shards write to"
    );
    start_new_run(args.experiment.load()?, args, started)
}

pub fn tune(args: &RunArgs, budget: Option<u32>) -> Result<Exit> {
    let started = Instant::now();
    ensure!(args.flags.shard.is_none(), crate::tuning::NO_SHARDS);
    start_new_run(args.experiment.load_to_tune(budget.map(|budget| budget as usize))?, args, started)
}

/// Creates the result folder and runs its trials. `started` is when the command began to load the experiment.
fn start_new_run(experiment: Experiment, args: &RunArgs, started: Instant) -> Result<Exit> {
    let flags = &args.flags;
    runner::check_commands(experiment.kind, &experiment.variants, flags.allow_commands)?;
    map_summary::log_each(&experiment.maps);
    let root = args.out.clone().unwrap_or_else(|| default_folder(&experiment));
    args.experiment.create_folder(experiment, &root, flags.shard.is_some(), flags.options())?;
    run_missing_trials(&root, flags, Options { loading: started.elapsed(), ..flags.options() })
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
                repair_folder(&args.dir)?;
            }
            run_missing_trials(&args.dir, &args.flags, options)
        }
    }
}

/// If the run is finished, rewrites any tables that were deleted, and removes leftover working files.
fn repair_folder(root: &Path) -> Result<()> {
    let folder = Folder::at(root);
    if folder.is_finished() {
        let restored = match TuningRun::find(root)? {
            Some(tuning) => {
                tuning.follow_ups().try_for_each(|run| repair_folder(run.folder.root()))?;
                tuning.restore_tables()?
            }
            None => analysis::restore_tables(&analysis::open_with_cached_findings(root)?)?,
        };
        for name in restored {
            log(format!("Wrote {} from the trials.", folder.path(name).display()));
        }
        folder.remove_temporaries();
    }
    Ok(())
}

impl RunFlags {
    fn options(&self) -> Options {
        let jobs = self.jobs.map_or_else(|| available_parallelism().map_or(1, usize::from), usize::from);
        Options { jobs, shard: self.shard, allow_commands: self.allow_commands, ..Options::default() }
    }
}

/// Runs the trials that the folder lacks: in the foreground, in the background, or behind the dashboard.
fn run_missing_trials(root: &Path, flags: &RunFlags, options: Options) -> Result<Exit> {
    let tuning = TuningRun::find(root)?;
    if !flags.detach && (flags.plain || flags.shard.is_some() || !has_terminal()) {
        return match tuning {
            Some(tuning) => foreground::tune(tuning, options),
            None => foreground::run(root, options),
        };
    }

    let mut runner = DetachedRunner::start(root, options)?;
    let folder = shell_word(root);
    if flags.detach {
        log(format!(
            "Running in the background. Follow it with `exp watch {folder}`, or stop it with `exp stop {folder}`."
        ));
        return print(&format!("{}\n", root.display())).map(|()| Exit::Done);
    }

    let (watched, reason) =
        WatchedFolder::show_dashboard(root, &ObjectiveFlags::default(), flags.display, ViewerRole::Owner)?;
    match reason {
        QuitReason::HungUp => return Ok(Exit::Unfinished),
        QuitReason::Stop | QuitReason::Interrupt => stop_writers(&Folder::at(root))?,
        QuitReason::Leave => {}
    }
    runner.forward_errors();
    let exit = watched.print_summary()?;
    Ok(if reason == QuitReason::Interrupt && exit != Exit::Done { Exit::Interrupted } else { exit })
}
