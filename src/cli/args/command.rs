//! The list of commands.

use std::path::PathBuf;

use clap::{Parser, value_parser};

use super::experiment::ExperimentArgs;
use super::maps::MapsCommand;
use super::results::{DiffArgs, ListArgs, ObjectiveFlags, ReportArgs, ShowArgs};
use super::run::{ResumeArgs, RunArgs, SubmitArgs};
use super::shared::DisplayFlags;
use super::trial::TryArgs;
use crate::model::tuning::MAX_BUDGET;

/// Compare path planners and other game algorithms with a baseline, fairly and repeatably.
#[derive(Parser)]
#[command(
    name = "exp",
    version,
    max_term_width = 110,
    after_help = "\
Example:
  exp init && exp run experiments/baldursgate.yaml

Exit status:
  0 done, 1 diff found a difference, 2 bad input, 3 unfinished or a trial ended in error, 130 interrupted"
)]
pub enum Command {
    /// Run an experiment and save a result folder
    #[command(
        after_help = "Example:\n  exp run experiments/baldursgate.yaml --set contenders.ea.population=80"
    )]
    Run(RunArgs),
    /// Search parameter ranges for the best settings, and confirm them on fresh cases
    #[command(
        after_help = "Example:\n  exp tune experiments/tune.yaml --budget 3000",
        mut_arg("shard", |shard| shard.hide(true))
    )]
    Tune {
        #[command(flatten)]
        run: RunArgs,
        /// The maximum number of contender trials in the search [default: the experiment file's value, or 1000]
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_BUDGET)))]
        budget: Option<u32>,
    },
    /// Run one trial in the foreground and draw it beside the baseline's, without saving a result folder
    #[command(
        after_help = "Example:\n  exp try examples/own-planner.yaml --allow-commands --variant weight=3 --case 7",
        mut_arg("reuse", |reuse| reuse.hide(true))
    )]
    Try(TryArgs),
    /// Check an experiment and list its maps, variants and trials, without running or downloading anything
    #[command(after_help = "Example:\n  exp check experiments/baldursgate.yaml --cases 1000")]
    Check(ExperimentArgs),
    /// Open the dashboard on a live or finished run, or on the diff of two runs
    #[command(after_help = "Example:\n  exp watch results/example-a")]
    Watch {
        /// The result folder; without it, search ./results and pick one run or several
        dir: Option<PathBuf>,
        /// A second result folder, to browse how it differs from the first
        #[arg(conflicts_with_all = ["objective", "limit"])]
        b: Option<PathBuf>,
        #[command(flatten)]
        objective: ObjectiveFlags,
        #[command(flatten)]
        display: DisplayFlags,
    },
    /// Stop a live run cleanly and cancel its Slurm jobs; the run can be resumed later
    #[command(after_help = "Example:\n  exp stop results/sweep")]
    Stop {
        /// The result folder
        dir: PathBuf,
    },
    /// Run the trials that are missing from a result folder, then write its tables
    #[command(after_help = "Example:\n  exp resume results/sweep --retry-errors")]
    Resume(ResumeArgs),
    /// List the runs in a folder, with what each is for, how it differs from the others, and its answer
    #[command(after_help = "Example:\n  exp list\n  exp list results --long")]
    List(ListArgs),
    /// Print a run's conclusion, ranking and statistics, or set several runs side by side
    #[command(
        after_help = "Example:\n  exp show results/example-a --objective time --limit line_length=1.05x\n  exp show results/example-a results/example-b"
    )]
    Show(ShowArgs),
    /// Compare two runs on the cases that they have in common
    #[command(after_help = "Example:\n  exp diff results/example-a results/example-b --fail-on-regression 1")]
    Diff(DiffArgs),
    /// Write a run, or the diff of two runs, as an HTML page with its figures as SVG and CSV files
    #[command(
        after_help = "Example:\n  exp report results/example-a\n  exp report results/example-a results/example-b --out diff"
    )]
    Report(ReportArgs),
    /// Run an experiment as a Slurm job array
    #[command(
        after_help = "Example:\n  exp submit experiments/thesis.yaml --shards 16 -- --partition=short --time=30"
    )]
    Submit(SubmitArgs),
    /// Fetch, list, show and generate maps
    #[command(subcommand, after_help = "Example:\n  exp maps show maps/keep-80.map")]
    Maps(MapsCommand),
    /// Write the example experiments and maps
    #[command(after_help = "Example:\n  exp init my-study")]
    Init {
        /// The folder to write them into
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Print the JSON Schema of an experiment file, for editors
    #[command(after_help = "Example:\n  exp schema > exp.schema.json")]
    Schema,
    /// Print a shell completion script for exp
    #[command(after_help = "Example:\n  source <(exp completions bash)")]
    Completions {
        /// The shell to write the script for
        shell: clap_complete::Shell,
    },
}
