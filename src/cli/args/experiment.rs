//! The arguments of every command that reads an experiment file.

use std::path::PathBuf;

use clap::Args;

use super::shared::NetworkFlags;
use super::values::{parse_assignment, parse_case_count};

/// An experiment file, and the flags that override its settings.
#[derive(Args)]
pub struct ExperimentArgs {
    /// The experiment file
    pub file: PathBuf,
    /// Say what the run is for, in place of the experiment file's description
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub description: Option<String>,
    /// Seed the planners with N instead of the experiment file's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Use this many cases on every map
    #[arg(long, value_name = "N", value_parser = parse_case_count)]
    pub cases: Option<u64>,
    /// Override a setting by its dotted key, as in contenders.ea.population=80
    #[arg(long, value_name = "KEY=VALUE", value_parser = parse_assignment)]
    pub set: Vec<(String, String)>,
    /// Copy the trials that this result folder already contains, and run only the rest; may be repeated
    #[arg(long, value_name = "DIR")]
    pub reuse: Vec<PathBuf>,
    #[command(flatten)]
    pub network: NetworkFlags,
}
