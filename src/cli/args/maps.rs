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
        after_help = "Example:\n  exp maps show bg512/AR0700SR\n  exp maps show castle.tmx --walls Walls\n  \
                      exp maps show office.yaml --agent-radius 4 --region 120,80"
    )]
    Show {
        /// A .map, .txt, .csv, .png, .pgm, .jpg, .tmx, .tmj, .ldtk or ROS .yaml file, or a Moving AI map as SET/NAME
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
    /// The cost of each letter, number, colour or tile, as in '{S: 3, T: blocked}', or `costs` for a sheet of costs
    #[arg(long, value_name = "YAML")]
    pub terrain: Option<String>,
    /// The layer of a Tiled map or an LDtk project that holds the walls; may be repeated
    #[arg(long, value_name = "LAYER")]
    pub walls: Vec<String>,
    /// The property that is true for the tiles of a Tiled map that are walls
    #[arg(long, value_name = "NAME")]
    pub wall_property: Option<String>,
    /// The level of an LDtk project to draw; may be repeated [default: every level]
    #[arg(long, value_name = "NAME")]
    pub level: Vec<String>,
    /// Block each cell that is within this distance of a wall
    #[arg(long, value_name = "CELLS", value_parser = parse_non_negative)]
    pub agent_radius: Option<f64>,
    /// Draw only the region that has this cell, where random cases would come from
    #[arg(long, value_name = "X,Y")]
    pub region: Option<String>,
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
