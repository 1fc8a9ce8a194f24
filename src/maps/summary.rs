//! A few figures about a map, which show at once if its file was read wrongly.

use super::MapFile;
use crate::algorithms::grid::{Corners, Map, Regions};
use crate::algorithms::navmesh::Mesh;

pub struct MapSummary {
    /// The width and height, in cells or in the units of a mesh.
    pub size: [f64; 2],
    /// `None` for a mesh.
    pub free_cells: Option<usize>,
    /// The number of parts that no path joins, if corners are solid.
    pub regions: usize,
}

impl MapSummary {
    /// `None` for a map that is neither a grid nor a mesh.
    pub fn of(file: &MapFile) -> Option<Self> {
        match file.extension.as_str() {
            "map" => Some(Self::of_grid(&file.text.parse().ok()?)),
            "obj" => Some(Self::of_mesh(&Mesh::from_obj_unstitched(&file.text).ok()?.mesh)),
            _ => None,
        }
    }

    pub fn of_grid(map: &Map) -> Self {
        let regions = Regions::new(map, Corners::Solid);
        Self {
            size: [map.width().into(), map.height().into()],
            free_cells: Some(regions.all().map(<[_]>::len).sum()),
            regions: regions.all().count(),
        }
    }

    fn of_mesh(mesh: &Mesh) -> Self {
        let (min, max) = mesh.bounds();
        Self { size: [max.x - min.x, max.y - min.y], free_cells: None, regions: mesh.region_count() }
    }

    /// The share of the cells that are free, from 0 to 1.
    pub fn free_share(&self) -> Option<f64> {
        Some(self.free_cells? as f64 / (self.size[0] * self.size[1]))
    }
}
