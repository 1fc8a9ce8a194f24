//! Entries of `maps:` for the kinds that run on a mesh. An entry may name mesh files or grid maps.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, ensure};

use super::grid::GridEntry;
use super::{LoadedMap, MapContext, MapFile};
use crate::algorithms::geometry::{Point, round6};
use crate::algorithms::grid::Map;
use crate::algorithms::navmesh::{Faces, Loaded, Mesh, Position, Spot, Up};
use crate::input::{self, SettingError, WithKey};
use crate::model::scene::{Ink, Scene, Shape};

const MAX_FILE_KIB: u64 = 64 * 1024;

/// A scene omits the walls if there are more than this. They would hide the floor, and a replay of them would
/// use too much memory.
const MAX_WALLS_DRAWN: usize = 1000;

/// The mesh of a map that a result folder has saved. Seams are stitched before a map is saved and never
/// afterwards, so the mesh keeps the walls that it was saved with.
pub struct MeshMap {
    pub mesh: Mesh,
    /// The grid map that the mesh was built from, if any.
    pub cells: Option<Arc<Map>>,
    shapes: OnceLock<Vec<Shape>>,
}

impl MeshMap {
    pub fn open(file: &MapFile) -> Result<Self> {
        let cells = cells_of(file)?.map(Arc::new);
        let mesh = match &cells {
            Some(map) => Mesh::from_map(map)?,
            None => Mesh::from_obj_unstitched(&file.text)?.mesh,
        };
        Ok(Self { mesh, cells, shapes: OnceLock::new() })
    }

    /// Locates the point whose x, y and height are the first 3 numbers of `columns`.
    pub fn spot(&self, columns: &[f64]) -> Result<Spot> {
        let at = Point::new(columns[0], columns[1]);
        self.mesh.locate(Position { at, height: columns[2] }).ok_or_else(|| off_mesh_error(&self.mesh, at))
    }

    /// A scene of the faces, with a line for each wall that the faces alone would not show.
    pub fn scene(&self) -> Scene {
        let (min, max) = self.mesh.bounds();
        let frame = self.cells.clone().map_or_else(|| Scene::new(min, max), Scene::of_cells);
        let shapes = self.shapes.get_or_init(|| {
            let mut shapes = vec![Shape::Faces(self.mesh.triangles().collect())];
            let walls = Vec::from_iter(self.mesh.walls_over_floor());
            if walls.len() <= MAX_WALLS_DRAWN {
                shapes.extend(
                    walls.into_iter().map(|wall| Shape::Line { points: wall.into(), ink: Ink::Wall }),
                );
            }
            shapes
        });
        Scene { shapes: shapes.clone(), ..frame }
    }
}

/// The grid map in `file`, or `None` if the file is a mesh.
pub fn cells_of(file: &MapFile) -> Result<Option<Map>> {
    if file.extension == "obj" { Ok(None) } else { Ok(Some(file.text.parse()?)) }
}

/// The x, y and height of `spot`, as columns of a case. This is the inverse of [`MeshMap::spot`].
pub fn columns(mesh: &Mesh, spot: Spot) -> [f64; 3] {
    [spot.at().x, spot.at().y, mesh.position(spot).height].map(round6)
}

/// The error for a point that is not on the mesh.
pub fn off_mesh_error(mesh: &Mesh, at: Point) -> anyhow::Error {
    let (min, max) = mesh.bounds();
    let extent = format!("x runs from {} to {} and y from {} to {}", min.x, max.x, min.y, max.y);
    anyhow!("({}, {}) is not on the floor; choose a point on the mesh, whose {extent}", at.x, at.y)
}

/// Reads the maps of an entry. It calls `add_cases` for each mesh file, so that the kind can add listed
/// cases.
pub fn read(
    entry: &GridEntry,
    sources: &mut MapContext,
    add_cases: impl Fn(LoadedMap, &Mesh) -> Result<LoadedMap, SettingError>,
) -> Result<Vec<LoadedMap>, SettingError> {
    let loaded_maps = entry.read_with(sources, |path, sources| {
        let mut warnings = Vec::new();
        let Some(Loaded { mesh, skipped }) = read_mesh(path, entry.up, &mut warnings)? else {
            return entry.read_file(path, sources);
        };
        if entry.wants_scenario() {
            return Err(SettingError::at("scenario", "a scenario is for a grid map; on a mesh, use `pairs`"));
        }
        if skipped > 0 {
            let why = "seen from above, they have no area or cross themselves";
            warnings.push(format!("{skipped} of its faces are skipped; {why}"));
        }
        if let Some(Position { at, height }) = mesh.find_near_miss() {
            warnings.push(format!(
                "the mesh is in pieces that nearly touch, as at ({}, {}), {} high; no route goes from one to \
                 the other unless you make them share an edge",
                at.x,
                at.y,
                round6(height)
            ));
        }
        let loaded = LoadedMap { warnings, ..LoadedMap::from_path(path, MapFile::new("obj", mesh.to_obj())) };
        Ok(vec![add_cases(loaded, &mesh)?])
    })?;

    for loaded in &loaded_maps {
        if let Some(file) = loaded.file()
            && let Some(map) = cells_of(file)?
        {
            Mesh::check_map(&map).with_context(|| loaded.name.clone())?;
        }
    }
    Ok(loaded_maps)
}

/// Reads a `.obj` or `.ply` file. Returns `None` for any other extension.
fn read_mesh(
    path: &Path,
    up: Option<Up>,
    warnings: &mut Vec<String>,
) -> Result<Option<Loaded>, SettingError> {
    let loaded = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("obj") => {
            read_obj(&input::read_text(path, MAX_FILE_KIB).under("file")?, up.unwrap_or(Up::Y), warnings)
        }
        Some("ply") => {
            let mut bytes = input::read_bytes(path, MAX_FILE_KIB).under("file")?;
            // A PLY file may be binary. One with a byte order mark was saved by a text editor, so it is text.
            if encoding_rs::Encoding::for_bom(&bytes).is_some() {
                bytes = input::read_text(path, MAX_FILE_KIB)?.into_bytes();
            }
            read_ply(&bytes, up.unwrap_or(Up::Z), warnings)
        }
        _ => return Ok(None),
    };
    Ok(Some(loaded.with_context(|| path.display().to_string())?))
}

fn read_ply(bytes: &[u8], up: Up, warnings: &mut Vec<String>) -> Result<Loaded> {
    let faces = Faces::from_ply(bytes, up)?;
    warnings.extend(check_slopes(&faces, up)?);
    Ok(faces.join()?.stitched())
}

/// Reads an OBJ file and stitches its seams. A copy that exp saved in a result folder is neither stitched nor
/// refused, so that the folder's experiment runs again on the same mesh.
fn read_obj(text: &str, up: Up, warnings: &mut Vec<String>) -> Result<Loaded> {
    let faces = Faces::from_obj(text, up)?;
    let slope_check = check_slopes(&faces, up);
    let loaded = match faces.join() {
        Ok(loaded) => loaded,
        Err(why) => return slope_check.and(Err(why.into())),
    };
    let is_saved_copy = loaded.mesh.to_obj().lines().eq(text.lines());
    if !is_saved_copy {
        warnings.extend(slope_check?);
        return Ok(loaded.stitched());
    }

    warnings.extend(slope_check.err().map(|why| why.to_string()));
    if loaded.mesh.stitched().is_some() {
        warnings.push(
            "this copy from a result folder keeps the walls that it had between faces whose corners differ; to join \
             those faces, use the original file, or add a `#` comment to a copy of this one"
                .into(),
        );
    }
    Ok(loaded)
}

/// Rejects a mesh whose floor is mostly too steep. Returns a warning if the other axis would give more floor.
fn check_slopes(faces: &Faces, up: Up) -> Result<Option<String>> {
    let (axis, other) = (up.letter(), up.other().letter());
    let advice = format!("if {other} points up in this file, write `up: {other}`");
    ensure!(
        !faces.slopes().is_too_steep(),
        "with {axis} as the up axis, most of the floor is steeper than 60 degrees; {advice}, and otherwise export \
         only the faces that can be walked on"
    );
    Ok(faces
        .slopes()
        .is_on_its_side()
        .then(|| format!("with {axis} as the up axis, most of the mesh is vertical; {advice}")))
}
