//! Reading a grid map from a level file, with one module for each format.

mod ascii;
mod builder;
mod picture;
mod ros;
mod spreadsheet;
mod terrain;
#[cfg(test)]
mod tests;
mod tiled;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use picture::Picture;
pub use terrain::{Terrain, TerrainRequired};

use crate::algorithms::grid::Map;
use crate::input;

/// Enough for the largest map at 2 bytes per cell, as in UTF-16 or with a comma after each cell.
const MAX_FILE_KIB: u64 = 132 * 1024;

/// Reads the map at `path`, in the format that its extension indicates. `walls` names layers of a Tiled map.
pub fn read(path: &Path, terrain: &Terrain, walls: &[String], warnings: &mut Vec<String>) -> Result<Map> {
    let name = path.display();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure!(walls.is_empty() || extension == "tmx", "`walls` names a layer, but {name} is not a Tiled map");

    let mut file_warnings = Vec::new();
    let map = match extension.as_str() {
        "obj" | "ply" => {
            bail!("{name} is a mesh and not a grid map; run it in an experiment with `kind: navmesh`")
        }
        "png" | "pgm" => Picture::open(path)?.into_map_by_brightness(terrain, &mut file_warnings),
        _ => {
            let text = input::read_text(path, MAX_FILE_KIB)?;
            match extension.as_str() {
                _ if extension == "map" || ascii::has_header(&text) => {
                    ascii::read_with_header(&text, terrain)
                }
                "txt" => ascii::read_without_header(&text, terrain),
                "csv" | "tsv" => spreadsheet::read(&text, terrain),
                "yaml" | "yml" => ros::read(&text, path, terrain, &mut file_warnings),
                "tmx" => tiled::read(&text, terrain, walls, &mut file_warnings),
                _ => Err(anyhow!(
                    "unknown file extension; save a grid map as .map, .txt, .csv, .png, .pgm, .tmx, or a ROS .yaml"
                )),
            }
        }
    };
    let has_no_wall = |map: &Map| map.cells().all(|cell| map.is_free(cell));
    if extension == "tmx" && walls.is_empty() && map.as_ref().is_ok_and(has_no_wall) {
        file_warnings.push("no cell is a wall; if a layer holds walls, name it with `walls`".into());
    }
    warnings.extend(file_warnings.iter().map(|warning| format!("{name}: {warning}")));
    map.with_context(|| name.to_string())
}
