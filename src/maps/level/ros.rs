//! A ROS map: a YAML file that names a picture, and says how ROS's `map_server` should read the picture.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::picture::{Colour, Picture};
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

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Trinary,
    Scale,
    Raw,
}

pub fn read(text: &str, path: &Path, terrain: &Terrain, warnings: &mut Vec<String>) -> Result<Map> {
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
    let default_ground = |Colour([red, green, blue, alpha]): Colour| {
        let sum = f64::from(red) + f64::from(green) + f64::from(blue);
        let is_below_thresholds = |shade: f64| {
            let occupancy = if is_negated { shade } else { 255.0 - shade } / 255.0;
            occupancy < free_thresh.get() && occupancy <= occupied_thresh.get()
        };
        let is_free = match mode.unwrap_or(Mode::Trinary) {
            // map_server counts opacity as a fourth channel.
            Mode::Trinary if picture.has_alpha => is_below_thresholds((sum + f64::from(alpha)) / 4.0),
            Mode::Trinary => is_below_thresholds(sum / 3.0),
            Mode::Scale => alpha == 255 && is_below_thresholds(sum / 3.0),
            Mode::Raw => (sum / 3.0).round() == 0.0,
        };
        Some(if is_free { Ground::PLAIN } else { Ground::Blocked })
    };
    picture.to_map(default_ground, terrain, warnings)
}
