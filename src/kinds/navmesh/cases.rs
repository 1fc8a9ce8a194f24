//! The start and goal of each case on a mesh, either listed in the experiment or drawn at random.

use anyhow::{Context, Result};

use crate::algorithms::geometry::Point;
use crate::algorithms::grid::Corners;
use crate::algorithms::navmesh::{Mesh, Sampler, Spot};
use crate::algorithms::random::Rng;
use crate::input::{SettingError, WithKey};
use crate::maps::grid::{CaseRow, GridEntry};
use crate::maps::mesh::{MeshMap, columns};
use crate::maps::{self, ListedCases, LoadedMap, MapContext, MapFile};

pub fn read_maps(entry: &GridEntry, sources: &mut MapContext) -> Result<Vec<LoadedMap>, SettingError> {
    let mut loaded_maps = maps::mesh::read(entry, sources, |loaded, mesh| {
        let listed = entry.pairs().and_then(|pairs| pairs.map(|pairs| listed(mesh, &pairs)).transpose());
        Ok(LoadedMap { listed: listed.under("pairs")?, ..loaded })
    })?;

    let on_grids =
        loaded_maps.iter_mut().filter(|loaded| loaded.file().is_none_or(|file| file.extension == "map"));
    for listed in on_grids.filter_map(|loaded| loaded.listed.as_mut()) {
        listed.rows = with_heights(&listed.rows);
    }
    Ok(loaded_maps)
}

/// Draws random cases. On a grid map, they are the same cases that `pathfinding` draws.
pub fn draw(map: &MapFile, count: usize, mut rng: Rng) -> Result<Vec<f64>> {
    if let Some(cells) = maps::mesh::cells_of(map)? {
        return Ok(with_heights(&maps::grid::draw_cases(&cells, Corners::Solid, count, rng)?));
    }

    let mesh = MeshMap::open(map)?.mesh;
    let sampler = Sampler::new(&mesh);
    let mut draw_one = || {
        let start = sampler.anywhere(&mut rng)?;
        Some(row(&mesh, start, sampler.connected_to(start, &mut rng)?))
    };

    let rows: Option<Vec<_>> = (0..count).map(|_| draw_one()).collect();
    Ok(rows
        .context("the mesh's faces are too small to place a random case on; scale the mesh up")?
        .into_flattened())
}

fn row(mesh: &Mesh, start: Spot, goal: Spot) -> [f64; 6] {
    let [start_x, start_y, start_z] = columns(mesh, start);
    let [goal_x, goal_y, goal_z] = columns(mesh, goal);
    [start_x, start_y, goal_x, goal_y, start_z, goal_z]
}

/// Converts the rows of grid cases to rows of mesh cases, at height 0.
fn with_heights(on_grid: &[f64]) -> Vec<f64> {
    let row = |&[start_x, start_y, goal_x, goal_y, _]: &CaseRow| [start_x, start_y, goal_x, goal_y, 0.0, 0.0];
    on_grid.as_chunks().0.iter().flat_map(row).collect()
}

fn listed(mesh: &Mesh, pairs: &[[f64; 4]]) -> Result<ListedCases, SettingError> {
    let rows = pairs.iter().enumerate().map(|(index, pair)| locate_pair(mesh, pair).under(index));
    Ok(ListedCases { rows: rows.collect::<Result<Vec<_>, _>>()?.into_flattened(), all_by_default: true })
}

/// Converts an entry of `pairs`, which has no heights, to a case row. Where floors overlap, it uses the
/// highest start and goal that are connected.
fn locate_pair(mesh: &Mesh, &[start_x, start_y, goal_x, goal_y]: &[f64; 4]) -> Result<[f64; 6]> {
    let floors = |at: Point| {
        let mut spots = mesh.spots_at(at);
        spots.sort_by(|&a, &b| mesh.position(b).height.total_cmp(&mesh.position(a).height));
        if spots.is_empty() { Err(maps::mesh::off_mesh_error(mesh, at)) } else { Ok(spots) }
    };

    let starts = floors(Point::new(start_x, start_y))?;
    let goals = floors(Point::new(goal_x, goal_y))?;
    let mut choices = starts.iter().flat_map(|&start| goals.iter().map(move |&goal| (start, goal)));
    let (start, goal) = choices.find(|&(a, b)| mesh.connects(a, b)).unwrap_or((starts[0], goals[0]));
    Ok(row(mesh, start, goal))
}
