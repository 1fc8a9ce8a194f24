//! The commands and their flags.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::FalseyValueParser;
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use crate::model::metric::Stat;
use crate::model::trial::MAX_TRIALS;
use crate::model::tuning::MAX_BUDGET;
use crate::present::dashboard::Colours;
use crate::results::Shard;

/// Race path planners and other game algorithms against a baseline, fairly and repeatably.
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
    /// Find the best settings within ranges, and confirm them on fresh cases
    #[command(
        after_help = "Example:\n  exp tune experiments/tune.yaml --budget 3000",
        mut_arg("shard", |shard| shard.hide(true))
    )]
    Tune {
        #[command(flatten)]
        run: RunArgs,
        /// The most trials that the contenders get in the race [default: the file's, or 1000]
        #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_BUDGET)))]
        budget: Option<u32>,
    },
    /// Check an experiment and list its maps, variants and trials; run and download nothing
    #[command(after_help = "Example:\n  exp check experiments/baldursgate.yaml --cases 1000")]
    Check(Source),
    /// Open the dashboard on a live or finished run, or on the difference between two
    #[command(after_help = "Example:\n  exp watch results/example-a")]
    Watch {
        /// The result folder; without it, pick one from ./results
        dir: Option<PathBuf>,
        /// A second result folder, to browse how it differs from the first
        #[arg(conflicts_with_all = ["objective", "limit"])]
        b: Option<PathBuf>,
        #[command(flatten)]
        objective: ObjectiveFlags,
        #[command(flatten)]
        display: DisplayFlags,
    },
    /// End a live run cleanly and cancel its Slurm jobs, so that it can be resumed
    #[command(after_help = "Example:\n  exp stop results/sweep")]
    Stop {
        /// The result folder
        dir: PathBuf,
    },
    /// Run the trials that a result folder lacks, then write its tables
    #[command(after_help = "Example:\n  exp resume results/sweep --retry-errors")]
    Resume(ResumeArgs),
    /// Print a run's ranking and statistics, and its answer in words
    #[command(
        after_help = "Example:\n  exp show results/example-a --objective time --limit line_length=1.05x"
    )]
    Show(ShowArgs),
    /// Compare two runs on the cases that both have
    #[command(after_help = "Example:\n  exp diff results/example-a results/example-b --fail-on-regression 1")]
    Diff(DiffArgs),
    /// Write a run, or the diff of two, as an HTML page with its figures as SVG and CSV files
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
        /// Where to write them
        #[arg(default_value = ".")]
        dir: PathBuf,
    },
    /// Print the JSON Schema of an experiment file, for editors
    #[command(after_help = "Example:\n  exp schema > exp.schema.json")]
    Schema,
    /// Print a script that completes exp's commands in a shell
    #[command(after_help = "Example:\n  source <(exp completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// An experiment file, and changes to it.
#[derive(Args)]
pub struct Source {
    /// The experiment file
    pub file: PathBuf,
    /// Seed the planners with this instead
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Use this many cases on every map
    #[arg(long, value_name = "N", value_parser = case_count)]
    pub cases: Option<u64>,
    /// Change a setting by its dotted key, as in contenders.ea.population=80
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// Copy the trials that this result folder has already, and run only the rest; may be repeated
    #[arg(long, value_name = "DIR")]
    pub reuse: Vec<PathBuf>,
    #[command(flatten)]
    pub online: Online,
}

#[derive(Args, Clone, Copy)]
pub struct Online {
    /// Never touch the network
    #[arg(long, env = "EXP_OFFLINE", value_parser = FalseyValueParser::new())]
    pub offline: bool,
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub source: Source,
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
    /// Also run again the trials that ended in error
    #[arg(long)]
    pub retry_errors: bool,
    /// Carry on although a file that a planner's command names has changed, and so mix two programs' results
    #[arg(long)]
    pub allow_changed_files: bool,
    #[command(flatten)]
    pub flags: RunFlags,
    /// Be the detached runner of another exp, whose loading took this many microseconds
    #[arg(long, hide = true)]
    pub serve: Option<u64>,
}

/// How trials are run and followed.
#[derive(Args)]
pub struct RunFlags {
    /// Trials to run at once [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub jobs: Option<u16>,
    /// Stay in the foreground and print plain progress lines
    #[arg(long)]
    pub plain: bool,
    /// Start the run in the background, print its folder and return
    #[arg(long)]
    pub detach: bool,
    /// Do only share I of N, counted from 1, in a folder that all shares have in common
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Let the experiment run the programs that it names
    #[arg(long)]
    pub allow_commands: bool,
    #[command(flatten)]
    pub display: DisplayFlags,
}

#[derive(Args, Clone, Copy)]
pub struct DisplayFlags {
    /// Draw with ASCII characters only
    #[arg(long)]
    pub ascii: bool,
    /// How many colours to use [default: 256, unless NO_COLOR or TERM says otherwise]
    #[arg(long, alias = "colors", value_name = "N")]
    pub colours: Option<Colours>,
}

/// Another question than the experiment's own.
#[derive(Args, Clone, Default)]
pub struct ObjectiveFlags {
    /// Rank the variants by this metric instead of the experiment's objective
    #[arg(long, value_name = "METRIC")]
    pub objective: Option<String>,
    /// Add or replace a limit, as in time=5x, time.p99=2ms or failed=1%; KEY=none lifts one
    #[arg(long, value_name = "KEY=VALUE", value_parser = limit, value_delimiter = ',')]
    pub limit: Vec<(String, String)>,
}

#[derive(Args)]
pub struct ShowArgs {
    /// The result folder
    pub dir: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Compare against this variant instead of the run's baseline; any part of its name will do
    #[arg(long, value_name = "VARIANT")]
    pub baseline: Option<String>,
    /// Give every statistic of this metric, or of `all` [default: time and quality in a table, all in csv and json]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub metric: Vec<String>,
    #[command(flatten)]
    pub objective: ObjectiveFlags,
    /// Print only the best variant, as YAML to paste under `contenders:`
    #[arg(long, conflicts_with_all = ["format", "metric", "stat", "sort", "top", "by"])]
    pub best: bool,
    /// Compare this figure of each metric: mean, p50, p95, p99 or max
    #[arg(long, value_name = "STAT", default_value = "mean")]
    pub stat: Stat,
    /// Only the maps whose names match
    #[arg(long, value_name = "GLOB")]
    pub map: Vec<String>,
    /// Only the variants whose names match, or have this part
    #[arg(long, value_name = "GLOB")]
    pub variant: Vec<String>,
    /// Put the best on this metric first [default: by rank]
    #[arg(long, value_name = "METRIC")]
    pub sort: Option<String>,
    /// Only the first N variants of each table
    #[arg(long, value_name = "N")]
    pub top: Option<NonZeroUsize>,
    /// Split the cases into bands of the baseline's `length`, or of any metric
    #[arg(long, value_name = "length")]
    pub by: Option<String>,
}

#[derive(Args)]
pub struct ReportArgs {
    /// The result folder
    pub dir: PathBuf,
    /// A result folder from after, to report on its diff from DIR
    #[arg(requires = "out", conflicts_with_all = ["baseline", "objective", "limit"])]
    pub b: Option<PathBuf>,
    /// The folder to write into, outside the result folders [default: DIR/report]
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Compare against this variant instead of the run's baseline
    #[arg(long, value_name = "VARIANT")]
    pub baseline: Option<String>,
    /// Detail the maps whose names match, instead of as many as fit a small report; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub map: Vec<String>,
    #[command(flatten)]
    pub objective: ObjectiveFlags,
}

#[derive(Args)]
pub struct DiffArgs {
    /// The result folder from before
    pub a: PathBuf,
    /// The result folder from after
    pub b: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Exit with 1 only if B's quality is significantly worse by more than this, or B fails more often
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    pub fail_on_regression: Option<f64>,
    /// Let time count as a regression too
    #[arg(long, requires = "fail_on_regression")]
    pub with_time: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Markdown,
    Latex,
    Csv,
    Json,
}

#[derive(Args)]
pub struct SubmitArgs {
    #[command(flatten)]
    pub source: Source,
    /// How many tasks share the run
    #[arg(long, value_name = "N")]
    pub shards: NonZeroUsize,
    /// Let at most this many tasks run at the same time
    #[arg(long, value_name = "N")]
    pub at_once: Option<NonZeroUsize>,
    /// The result folder, which every node must see [default: results/NAME-YYYYMMDD-HHMMSS]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Let the experiment run the programs that it names
    #[arg(long)]
    pub allow_commands: bool,
    /// Passed on to sbatch
    #[arg(last = true)]
    pub sbatch_args: Vec<String>,
}

#[derive(Subcommand)]
pub enum MapsCommand {
    /// Download a Moving AI set, with its scenarios, into EXP_MAP_DIR
    #[command(after_help = "Example:\n  exp maps fetch bg512")]
    Fetch {
        /// The set's name, as `exp maps list` has it
        #[arg(required = true)]
        set: Vec<String>,
        #[command(flatten)]
        online: Online,
    },
    /// List the Moving AI sets and the maps that are here
    #[command(after_help = "Example:\n  exp maps list bg512")]
    List {
        /// List only this set's maps, one to a line
        set: Option<String>,
    },
    /// Draw a map in the terminal
    #[command(
        after_help = "Example:\n  exp maps show bg512/AR0700SR\n  exp maps show castle.tmx --walls Walls"
    )]
    Show {
        /// A .map, .txt, .csv, .png, .pgm, .tmx or ROS .yaml file, or a Moving AI map as SET/NAME
        map: String,
        #[command(flatten)]
        level: LevelFlags,
        #[command(flatten)]
        online: Online,
        #[command(flatten)]
        display: DisplayFlags,
    },
    /// Make a map from a seed
    #[command(after_help = "Example:\n  exp maps generate caves --size 200 --seed 7 --out caves.map")]
    Generate(GenerateArgs),
}

#[derive(Args)]
pub struct LevelFlags {
    /// What letters, numbers, colours or tiles cost, as in '{S: 3, T: blocked}'
    #[arg(long, value_name = "YAML")]
    pub terrain: Option<String>,
    /// The layer of a Tiled map whose tiles are walls; may be repeated
    #[arg(long, value_name = "LAYER")]
    pub walls: Vec<String>,
}

#[derive(Args, serde::Serialize)]
pub struct GenerateArgs {
    #[arg(value_parser = ["empty", "random", "maze", "rooms", "caves", "town", "terrain"])]
    style: String,
    /// Cells along each side [default: 128]
    #[arg(long, value_name = "N")]
    size: Option<u64>,
    /// Columns, where that differs from the size
    #[arg(long, value_name = "N")]
    width: Option<u64>,
    /// Rows, where that differs from the size
    #[arg(long, value_name = "N")]
    height: Option<u64>,
    /// The same seed always gives the same map
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// For `random`: the share of blocked cells [default: 0.2]
    #[arg(long, value_name = "SHARE", value_parser = not_negative)]
    density: Option<f64>,
    /// For `maze`: the width of a corridor [default: 4]
    #[arg(long, value_name = "N")]
    corridor: Option<u64>,
    /// Write the map to this new file instead of standard output
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: Option<PathBuf>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let pair = text.split_once('=').filter(|(key, _)| !key.trim().is_empty());
    pair.map(|(key, value)| (key.trim().into(), value.into()))
        .ok_or("write KEY=VALUE, as in contenders.ea.population=80")
}

fn limit(text: &str) -> Result<(String, String), &'static str> {
    assignment(text).map_err(|_| "write KEY=VALUE, as in time=5x")
}

fn case_count(text: &str) -> Result<u64, &'static str> {
    let count = text.parse().ok().filter(|count| (1..=MAX_TRIALS).contains(count));
    count.ok_or("write a whole number from 1 to the limit of 50 million trials")
}

fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..f64::INFINITY).contains(number));
    number.ok_or("write a number that is not negative, as in 0.5")
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    not_negative(text.strip_suffix('%').unwrap_or(text))
}

impl DisplayFlags {
    pub fn theme(self) -> crate::present::dashboard::Theme {
        crate::present::dashboard::Theme::new(self.colours, self.ascii)
    }
}
