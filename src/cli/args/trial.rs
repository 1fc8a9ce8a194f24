//! The arguments of `exp try`.

use std::path::PathBuf;

use clap::Args;

use super::experiment::ExperimentArgs;
use super::shared::DisplayFlags;

#[derive(Args)]
pub struct TryArgs {
    #[command(flatten)]
    pub experiment: ExperimentArgs,
    /// The variant to run, by its name or a part of it [default: the first contender]
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// The map to run it on, by its name or a part of it [default: the first]
    #[arg(long, value_name = "NAME")]
    pub map: Option<String>,
    /// The case, counted from 0 as in trials.csv
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub case: usize,
    /// The repeat, counted from 0; each repeat has its own seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub repeat: usize,
    /// Write the lines that the program is sent to this new file, so that the program can be run alone
    #[arg(long, value_name = "FILE")]
    pub save_input: Option<PathBuf>,
    /// Allow the experiment to run the programs that it names
    #[arg(long)]
    pub allow_commands: bool,
    #[command(flatten)]
    pub display: DisplayFlags,
}
