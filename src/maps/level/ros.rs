//! A ROS map: a YAML file that names a picture, and says how `map_server` is to read it.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::picture::{Colour, Picture};
use super::terrain::Terrain;
use crate::algorithms::grid::{Ground, Map};
use crate::algorithms::params::Ratio;
use crate::input::{self, typed, yaml};

/// In KiB.
const MAX_FILE: usize = 64;

/// `resolution` and `origin` are left out, as lengths are counted in cells.
#[derive(Deserialize)]
struct Description {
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

pub fn read(text: &str, path: &Path, terrain: &Terrain, doubts: &mut Vec<String>) -> Result<Map> {
    ensure!(text.len() <= MAX_FILE * 1024, "it is larger than a ROS map's limit of {MAX_FILE} KiB");
    let tree = yaml::parse(text).map_err(|fault| anyhow!(fault))?;
    let Description { image, mode, negate, occupied_thresh, free_thresh } =
        typed(&tree).context("a .yaml map is read as ROS's map_server reads it")?;
    let is_negated = match (typed::<bool>(&negate), typed::<f64>(&negate)) {
        (Ok(false), _) | (_, Ok(0.0)) => false,
        (Ok(true), _) | (_, Ok(1.0)) => true,
        _ => bail!("`negate` must be 0 or 1"),
    };

    let folder = path.parent().unwrap_or(Path::new(""));
    let picture = Picture::open(&input::resolve(folder, &image)).context("image")?;
    let usual = |Colour([red, green, blue, alpha]): Colour| {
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
    picture.to_map(usual, terrain, doubts)
}
