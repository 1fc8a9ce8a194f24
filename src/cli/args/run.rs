//! The arguments of the commands that run trials: `run`, `tune`, `resume` and `submit`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, value_parser};

use super::experiment::ExperimentArgs;
use super::shared::DisplayFlags;
use crate::results::Shard;

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub experiment: ExperimentArgs,
    /// The result folder [default: results/NAME-YYYYMMDD-HHMMSS]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    pub flags: RunFlags,
}

#[derive(Args)]
pub struct ResumeArgs {
    /// The result folder
    pub dir: PathBuf,
    /// Also rerun the trials that ended in error
    #[arg(long)]
    pub retry_errors: bool,
    /// Resume even if a program's files have changed; the folder is then marked as mixing two programs' results
    #[arg(long)]
    pub allow_changed_files: bool,
    #[command(flatten)]
    pub flags: RunFlags,
    /// Act as the detached runner of another exp process, which took this many microseconds to load
    #[arg(long, hide = true)]
    pub serve: Option<u64>,
}

/// How trials are run, and how progress is shown.
#[derive(Args)]
pub struct RunFlags {
    /// The number of trials to run in parallel [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
    /// Stay in the foreground and print plain progress lines
    #[arg(long)]
    pub plain: bool,
    /// Start the run in the background, print its folder and return
    #[arg(long)]
    pub detach: bool,
    /// Run only shard I of N, counted from 1; all shards write to the same result folder
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Allow the experiment to run the programs that it names
    #[arg(long)]
    pub allow_commands: bool,
    #[command(flatten)]
    pub display: DisplayFlags,
}

#[derive(Args)]
pub struct SubmitArgs {
    #[command(flatten)]
    pub experiment: ExperimentArgs,
    /// The number of Slurm tasks to split the run into
    #[arg(long, value_name = "N")]
    pub shards: NonZeroUsize,
    /// Let at most this many tasks run at the same time
    #[arg(long, value_name = "N")]
    pub at_once: Option<NonZeroUsize>,
    /// The result folder, which must be visible from every node [default: results/NAME-YYYYMMDD-HHMMSS]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Allow the experiment to run the programs that it names
    #[arg(long)]
    pub allow_commands: bool,
    /// Extra arguments for sbatch
    #[arg(last = true)]
    pub sbatch_args: Vec<String>,
}
