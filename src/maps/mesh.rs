//! Entries of `maps:` for the kinds that play on a mesh: mesh files, and any grid map.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};

use super::grid::GridEntry;
use super::{LoadedMap, MapFile, Sources};
use crate::algorithms::geometry::{Point, round6};
use crate::algorithms::grid::Map;
use crate::algorithms::navmesh::{Loaded, Mesh, MeshError, Position, Spot};
use crate::input::{self, Problem, Under};
use crate::model::scene::{Ink, Scene, Shape};

/// In KiB.
const MAX_FILE: u64 = 64 * 1024;
/// More walls than this would black out the floor, and fill the memory of a replay.
const MOST_DRAWN: usize = 1000;

/// A frozen map, as a mesh. It has the walls that it was frozen with: seams are stitched before that, or never.
pub struct Floor {
    pub mesh: Mesh,
    /// The grid map that the mesh was built from, if it was.
    pub cells: Option<Arc<Map>>,
    shapes: OnceLock<Vec<Shape>>,
}

impl Floor {
    pub fn open(file: &MapFile) -> Result<Self> {
        let cells = cells_of(file)?.map(Arc::new);
        let mesh = match &cells {
            Some(map) => Mesh::from_map(map)?,
            None => Mesh::from_obj_unstitched(&file.text)?.mesh,
        };
        Ok(Self { mesh, cells, shapes: OnceLock::new() })
    }

    /// The spot at the x, y and height in `columns`.
    pub fn spot(&self, columns: &[f64]) -> Result<Spot> {
        let at = Point::new(columns[0], columns[1]);
        self.mesh.locate(Position { at, height: columns[2] }).ok_or_else(|| off_the_mesh(&self.mesh, at))
    }

    /// The faces, and the walls that they would hide.
    pub fn scene(&self) -> Scene {
        let (min, max) = self.mesh.bounds();
        let frame = self.cells.clone().map_or_else(|| Scene::new(min, max), Scene::of_cells);
        let shapes = self.shapes.get_or_init(|| {
            let walls =
                Some(Vec::from_iter(self.mesh.hidden_walls())).filter(|walls| walls.len() <= MOST_DRAWN);
            let lines =
                walls.into_iter().flatten().map(|wall| Shape::Line { points: wall.into(), ink: Ink::Wall });
            [Shape::Faces(self.mesh.triangles().collect())].into_iter().chain(lines).collect()
        });
        Scene { shapes: shapes.clone(), ..frame }
    }
}

/// The grid map in `file`, unless that holds a mesh.
pub fn cells_of(file: &MapFile) -> Result<Option<Map>> {
    Ok((file.extension != "obj").then(|| file.text.parse()).transpose()?)
}

/// The inverse of [`Floor::spot`].
pub fn columns(mesh: &Mesh, spot: Spot) -> [f64; 3] {
    [spot.at().x, spot.at().y, mesh.position(spot).height].map(round6)
}

pub fn off_the_mesh(mesh: &Mesh, at: Point) -> anyhow::Error {
    let (min, max) = mesh.bounds();
    let extent = format!("x runs from {} to {}, and y from {} to {}", min.x, max.x, min.y, max.y);
    anyhow!("({}, {}) is not on the floor; choose a point that is, where {extent}", at.x, at.y)
}

/// The maps of an entry. `finish` is given each mesh file's draft, which lists no cases yet, and its mesh.
pub fn read(
    entry: &GridEntry,
    sources: &mut Sources,
    finish: impl Fn(LoadedMap, &Mesh) -> Result<LoadedMap, Problem>,
) -> Result<Vec<LoadedMap>, Problem> {
    let loaded_maps = entry.read_with(sources, |path, sources| {
        let Some(Loaded { mesh, skipped }) = read_mesh(path, &mut sources.warnings)? else { return entry.read_file(path, sources) };
        if entry.wants_scenario() {
            return Err(Problem::at("scenario", "a scenario is for a grid map; on a mesh, use `pairs`"));
        }
        if skipped > 0 {
            let why = "seen from above, they have no area or cross themselves";
            sources.warnings.push(format!("{}: {skipped} of its faces are skipped; {why}", path.display()));
        }
        if let Some(Position { at, height }) = mesh.near_miss() {
            sources.warnings.push(format!(
                "{}: the mesh is in pieces that nearly touch, as at ({}, {}), {} high; no route goes from one to \
                 the other unless you make them share an edge",
                path.display(),
                at.x,
                at.y,
                round6(height)
            ));
        }
        finish(LoadedMap::from_path(path, MapFile::new("obj", mesh.to_obj())), &mesh)
    })?;

    for loaded in &loaded_maps {
        let Some(file) = loaded.file() else { continue };
        cells_of(file)?.iter().try_for_each(Mesh::check_map).with_context(|| loaded.name.clone())?;
    }
    Ok(loaded_maps)
}

/// `None` for a file that is not named like a mesh.
fn read_mesh(path: &Path, warnings: &mut Vec<String>) -> Result<Option<Loaded>, Problem> {
    let loaded = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => read_obj(&input::read_text(path, MAX_FILE).under("file")?, path, warnings),
        Some("ply") => {
            let bytes = input::read_bytes(path, MAX_FILE).under("file")?;
            // Only an editor adds a byte order mark, so the file is text.
            match encoding_rs::Encoding::for_bom(&bytes) {
                Some(_) => Mesh::from_ply(input::read_text(path, MAX_FILE)?.as_bytes()),
                None => Mesh::from_ply(&bytes),
            }
        }
        _ => return Ok(None),
    };
    Ok(Some(loaded.with_context(|| path.display().to_string())?))
}

/// A result folder's own copy of a mesh is never stitched, so that its experiment repeats with the same walls.
fn read_obj(text: &str, path: &Path, warnings: &mut Vec<String>) -> Result<Loaded, MeshError> {
    let loaded = Mesh::from_obj_unstitched(text)?;
    if !loaded.mesh.to_obj().lines().eq(text.lines()) {
        return Ok(loaded.stitched());
    }
    if loaded.mesh.stitched().is_some() {
        warnings.push(format!(
            "{}: this copy from a result folder keeps the walls that it had between faces whose corners differ; \
             to join them, use the original file, or add a `#` comment to a copy of this one",
            path.display()
        ));
    }
    Ok(loaded)
}
