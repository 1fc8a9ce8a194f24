//! A ROS map: a YAML file that names a picture, and says how ROS's `map_server` should read the picture.
//!
//! The rules are those of `nav2_map_server` 1.3.7 and later, except that unexplored space is a wall whatever the
//! thresholds are.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::picture::{Colour, Picture, UNEXPLORED};
use super::terrain::Terrain;
use crate::algorithms::grid::{Ground, Map};
use crate::algorithms::params::Ratio;
use crate::input::{self, typed, yaml};

const MAX_FILE_KIB: usize = 64;

/// The keys of the YAML file. `resolution` and `origin` are ignored, because exp measures lengths in cells.
#[derive(Deserialize)]
struct Metadata {
    image: String,
    mode: Option<Mode>,
    negate: Value,
    occupied_thresh: Ratio,
    free_thresh: Ratio,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

pub fn read(text: &str, path: &Path, terrain: &Terrain) -> Result<Map> {
    ensure!(
        text.len() <= MAX_FILE_KIB * 1024,
        "the file is larger than the limit of {MAX_FILE_KIB} KiB for a ROS map"
    );
    let tree = yaml::parse(text).map_err(anyhow::Error::msg)?;
    let Metadata { image, mode, negate, occupied_thresh, free_thresh } =
        typed(&tree).context("a .yaml map must be in the format of ROS's map_server")?;
    let is_negated = match (typed::<bool>(&negate), typed::<f64>(&negate)) {
        (Ok(false), _) | (_, Ok(0.0)) => false,
        (Ok(true), _) | (_, Ok(1.0)) => true,
        _ => bail!("`negate` must be 0 or 1"),
    };

    let folder = path.parent().unwrap_or(Path::new(""));
    let picture = Picture::open(&input::resolve(folder, &image)).context("image")?;
    let mode = mode.unwrap_or(Mode::Trinary);
    // Only trinary mode saves unexplored space as grey, but such a picture may be loaded in another mode.
    let has_unexplored = !is_negated && (mode == Mode::Trinary || picture.has_ros_floor());
    // `map_server` compares in single precision, which decides a value that is exactly on a threshold.
    let (free, occupied) = (free_thresh.get() as f32, occupied_thresh.get() as f32);
    let is_passable = |colour: Colour| {
        let lightness = f32::from(colour.luma()) / 255.0;
        let occupancy = if is_negated { lightness } else { 1.0 - lightness };
        let Colour([.., alpha]) = colour;
        match mode {
            Mode::Raw => colour.luma() < 100,
            _ if alpha < 255 || (has_unexplored && colour == UNEXPLORED) => false,
            _ if occupancy <= free => true,
            Mode::Trinary => false,
            Mode::Scale => {
                occupancy < occupied && ((occupancy - free) / (occupied - free) * 100.0).round() < 100.0
            }
        }
    };
    picture.to_map(|colour| Some(if is_passable(colour) { Ground::PLAIN } else { Ground::Blocked }), terrain)
}
