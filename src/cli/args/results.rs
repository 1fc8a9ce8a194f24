//! The arguments of the commands that read result folders: `list`, `show`, `report`, `diff` and `watch`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::values::{parse_limit, parse_percentage};
use crate::model::metric::Stat;

/// Flags that override the experiment's objective and limits when results are analysed.
#[derive(Args, Clone, Default)]
pub struct ObjectiveFlags {
    /// Rank the variants by this metric instead of the experiment's objective
    #[arg(long, value_name = "METRIC")]
    pub objective: Option<String>,
    /// Add or replace a limit, as in time=5x, time.p99=2ms or failed=1%; KEY=none removes a limit
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_limit, value_delimiter = ',')]
    pub limit: Vec<(String, String)>,
}

#[derive(Args)]
pub struct ListArgs {
    /// The folder that holds the result folders
    #[arg(default_value = "results")]
    pub dir: PathBuf,
    /// Print everything about each run, including its command line and git commit
    #[arg(long, short, conflicts_with = "format")]
    pub long: bool,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args, Default)]
pub struct ShowArgs {
    /// The result folder
    pub dir: PathBuf,
    /// More result folders, whose variants are ranked together with DIR's on the cases that all have
    pub others: Vec<PathBuf>,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Compare against this variant instead of the run's baseline; part of its name is enough
    #[arg(long, value_name = "VARIANT")]
    pub baseline: Option<String>,
    /// Print every statistic of this metric, or of `all` metrics [default: time and quality in a table, all in csv and json]
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub metric: Vec<String>,
    #[command(flatten)]
    pub objective: ObjectiveFlags,
    /// Print only the best variant, as YAML to paste under `contenders:`
    #[arg(long, conflicts_with_all = ["format", "metric", "stat", "sort", "top", "by"])]
    pub best: bool,
    /// Compare this statistic of each metric: mean, p50, p95, p99 or max
    #[arg(long, value_name = "STAT", default_value = "mean")]
    pub stat: Stat,
    /// Show only the maps whose names match
    #[arg(long, value_name = "GLOB")]
    pub map: Vec<String>,
    /// Show only the variants whose names match or contain this pattern
    #[arg(long, value_name = "GLOB")]
    pub variant: Vec<String>,
    /// Sort the variants by this metric, best first [default: by rank]
    #[arg(long, value_name = "METRIC")]
    pub sort: Option<String>,
    /// Show only the first N variants of each table
    #[arg(long, value_name = "N")]
    pub top: Option<NonZeroUsize>,
    /// With `map`, print one table of variants by maps. With `length` or a metric, group the cases into bands by the
    /// baseline's value
    #[arg(long, value_name = "map|length")]
    pub by: Option<String>,
}

#[derive(Args)]
pub struct ReportArgs {
    /// The result folder
    pub dir: PathBuf,
    /// A later result folder; the report then shows how it differs from DIR
    #[arg(requires = "out", conflicts_with_all = ["baseline", "objective", "limit", "variant"])]
    pub b: Option<PathBuf>,
    /// The folder to write into, which must be outside the result folders [default: DIR/report]
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Compare against this variant instead of the run's baseline
    #[arg(long, value_name = "VARIANT")]
    pub baseline: Option<String>,
    /// Show details for the maps whose names match; may be repeated [default: as many as fit a small report]
    #[arg(long, value_name = "GLOB")]
    pub map: Vec<String>,
    /// Draw only the baseline and the variants whose names match or contain this pattern; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub variant: Vec<String>,
    /// Leave the titles and notes out of the figures, for a paper that has its own captions
    #[arg(long)]
    pub bare: bool,
    #[command(flatten)]
    pub objective: ObjectiveFlags,
}

#[derive(Args)]
pub struct DiffArgs {
    /// The result folder from before the change
    pub a: PathBuf,
    /// The result folder from after the change
    pub b: PathBuf,
    /// The output format
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Exit with 1 only if B's quality is significantly worse by more than PERCENT, or if B fails more often
    #[arg(long, value_name = "PERCENT", value_parser = parse_percentage)]
    pub fail_on_regression: Option<f64>,
    /// Also count a longer time as a regression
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
