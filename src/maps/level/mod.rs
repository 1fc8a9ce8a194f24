//! Grid maps from the files that people have, with a reader for each format.

mod cells;
mod letters;
mod picture;
mod ros;
mod sheet;
mod terrain;
#[cfg(test)]
mod tests;
mod tiled;

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use picture::Picture;
pub use terrain::{Terrain, Unexplained};

use crate::algorithms::grid::Map;
use crate::input;

/// In KiB: the largest map, in UTF-16 or with a comma after each cell.
pub const MAX_FILE: u64 = 132 * 1024;

/// The map in a file, whose extension tells its format. `walls` names layers of a Tiled map.
pub fn read(path: &Path, terrain: &Terrain, walls: &[String], warnings: &mut Vec<String>) -> Result<Map> {
    let name = path.display();
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ensure!(walls.is_empty() || extension == "tmx", "`walls` names a layer, but {name} is no Tiled map");

    let mut doubts = Vec::new();
    let map = match extension.as_str() {
        "obj" | "ply" => {
            bail!("{name} is a mesh and not a grid map; run it in an experiment with `kind: navmesh`")
        }
        "png" | "pgm" => Picture::open(path)?.by_brightness(terrain, &mut doubts),
        _ => {
            let text = input::read_text(path, MAX_FILE)?;
            match extension.as_str() {
                _ if extension == "map" || letters::has_header(&text) => letters::with_header(&text, terrain),
                "txt" => letters::bare(&text, terrain),
                "csv" | "tsv" => sheet::read(&text, terrain),
                "yaml" | "yml" => ros::read(&text, path, terrain, &mut doubts),
                "tmx" => tiled::read(&text, terrain, walls, &mut doubts),
                _ => Err(anyhow!("save a grid map as .map, .txt, .csv, .png, .pgm, .tmx, or a ROS .yaml")),
            }
        }
    };
    let has_no_wall = |map: &Map| map.cells().all(|cell| map.is_free(cell));
    if extension == "tmx" && walls.is_empty() && map.as_ref().is_ok_and(has_no_wall) {
        doubts.push("no cell is a wall; if a layer holds walls, name it with `walls`".into());
    }
    warnings.extend(doubts.iter().map(|doubt| format!("{name}: {doubt}")));
    map.with_context(|| name.to_string())
}
