//! The subcommands of `exp maps`, and their arguments.

use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::shared::{DisplayFlags, NetworkFlags};
use super::values::parse_non_negative;

#[derive(Subcommand)]
pub enum MapsCommand {
    /// Download a Moving AI set, with its scenarios, into EXP_MAP_DIR
    #[command(after_help = "Example:\n  exp maps fetch bg512")]
    Fetch {
        /// The set's name, as `exp maps list` prints it
        #[arg(required = true)]
        set: Vec<String>,
        #[command(flatten)]
        network: NetworkFlags,
    },
    /// List the Moving AI sets and the maps that have been downloaded
    #[command(after_help = "Example:\n  exp maps list bg512")]
    List {
        /// List only this set's maps, one per line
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
        network: NetworkFlags,
        #[command(flatten)]
        display: DisplayFlags,
    },
    /// Generate a map from a seed
    #[command(after_help = "Example:\n  exp maps generate caves --size 200 --seed 7 --out caves.map")]
    Generate(GenerateArgs),
}

#[derive(Args)]
pub struct LevelFlags {
    /// The cost of each letter, number, colour or tile, as in '{S: 3, T: blocked}'
    #[arg(long, value_name = "YAML")]
    pub terrain: Option<String>,
    /// The layer of a Tiled map whose tiles are walls; may be repeated
    #[arg(long, value_name = "LAYER")]
    pub walls: Vec<String>,
}

#[derive(Args, serde::Serialize)]
pub struct GenerateArgs {
    /// The style of map
    #[arg(value_parser = ["empty", "random", "maze", "rooms", "caves", "town", "terrain"])]
    style: String,
    /// The number of cells along each side [default: 128]
    #[arg(long, value_name = "N")]
    size: Option<u64>,
    /// The number of columns, if different from --size
    #[arg(long, value_name = "N")]
    width: Option<u64>,
    /// The number of rows, if different from --size
    #[arg(long, value_name = "N")]
    height: Option<u64>,
    /// The random seed; the same seed always gives the same map
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    /// For `random`: the fraction of cells that are blocked [default: 0.2]
    #[arg(long, value_name = "SHARE", value_parser = parse_non_negative)]
    density: Option<f64>,
    /// For `maze`: the width of a corridor [default: 4]
    #[arg(long, value_name = "N")]
    corridor: Option<u64>,
    /// Write the map to this new file instead of standard output
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub out: Option<PathBuf>,
}
