//! Reading grid maps from a level file, with one module for each format.
//!
//! A format is only a way to get a table of symbols. `builder` turns every such table into a map.

mod ascii;
mod builder;
mod files;
mod jpeg;
mod ldtk;
mod options;
mod picture;
mod ros;
mod spreadsheet;
mod terrain;
#[cfg(test)]
mod tests;
mod tiled;

use std::path::Path;

use anyhow::{Context, Result, bail};
pub use options::{Level, LevelOptions};
use picture::Picture;
pub use terrain::{Terrain, TerrainRequired};

#[derive(Clone, Copy)]
enum Format {
    MovingAi,
    Text,
    Spreadsheet,
    Picture,
    Ros,
    Tiled,
    Ldtk,
    LdtkLevel,
}

impl Format {
    fn of(extension: &str, text: &str) -> Result<Self> {
        Ok(match extension {
            _ if ascii::has_header(text) => Self::MovingAi,
            "map" => Self::MovingAi,
            "txt" => Self::Text,
            "csv" | "tsv" => Self::Spreadsheet,
            "yaml" | "yml" => Self::Ros,
            "json" if ldtk::is_project(text) => Self::Ldtk,
            "tmx" | "tmj" | "json" => Self::Tiled,
            "ldtk" => Self::Ldtk,
            "ldtkl" => Self::LdtkLevel,
            _ => bail!(
                "unknown file extension; save a grid map as .map, .txt, .csv, .png, .pgm, .jpg, .tmx, .tmj, \
                 .ldtk, or a ROS .yaml"
            ),
        })
    }

    /// Rejects a key that would have no effect on this format.
    fn check_key(self, key: &str) -> Result<()> {
        let formats = match (key, self) {
            ("terrain", _) | ("walls", Self::Tiled | Self::Ldtk | Self::LdtkLevel) => return Ok(()),
            ("wall_property", Self::Tiled) | ("level", Self::Ldtk) => return Ok(()),
            ("walls", _) => "a Tiled map or an LDtk project",
            ("wall_property", _) => "a Tiled map",
            _ => "an LDtk project",
        };
        bail!("the file is not {formats}, so `{key}` has no effect; remove it")
    }
}

/// Reads the maps at `path`, in the format that its extension indicates. Only an LDtk project can have several.
pub fn read(path: &Path, options: LevelOptions) -> Result<Vec<Level>> {
    let name = || path.display().to_string();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (format, text) = match extension.as_str() {
        "obj" | "ply" => {
            bail!("{} is a mesh and not a grid map; run it in an experiment with `kind: navmesh`", name())
        }
        "png" | "pgm" | "jpg" | "jpeg" => (Format::Picture, String::new()),
        _ => {
            let text = files::read_text(path)?;
            (Format::of(&extension, &text).with_context(name)?, text)
        }
    };
    options.given_keys().try_for_each(|key| format.check_key(key)).with_context(name)?;

    let terrain = options.terrain;
    let level = match format {
        Format::MovingAi => ascii::read_with_header(&text, terrain).map(Level::from),
        Format::Text => ascii::read_without_header(&text, terrain).map(Level::from),
        Format::Spreadsheet => spreadsheet::read(&text, terrain),
        Format::Picture => Picture::open(path)?.into_level(terrain),
        Format::Ros => ros::read(&text, path, terrain).map(Level::from),
        Format::Tiled => tiled::read(&text, path, options),
        Format::LdtkLevel => ldtk::read_level_file(&text, options),
        Format::Ldtk => return ldtk::read_project(&text, path, options).with_context(name),
    };
    Ok(vec![level.with_context(name)?])
}
