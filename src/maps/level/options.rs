//! What the reader of a level is told, and what it returns.

use super::terrain::Terrain;
use crate::algorithms::grid::Map;

/// The settings that say how to read a level file.
#[derive(Clone, Copy)]
pub struct LevelOptions<'a> {
    pub terrain: &'a Terrain,
    /// The layers of a Tiled map or an LDtk project that hold the walls.
    pub walls: &'a [String],
    /// The property that marks a tile of a Tiled map as a wall.
    pub wall_property: Option<&'a str>,
    /// The levels to take from an LDtk project. If this is empty, all are taken.
    pub levels: &'a [String],
}

impl LevelOptions<'_> {
    /// The keys that the user has given.
    pub fn given_keys(&self) -> impl Iterator<Item = &'static str> {
        let keys = [
            ("terrain", !self.terrain.is_empty()),
            ("walls", !self.walls.is_empty()),
            ("wall_property", self.wall_property.is_some()),
            ("level", !self.levels.is_empty()),
        ];
        keys.into_iter().filter_map(|(key, is_given)| is_given.then_some(key))
    }
}

/// One map from a level file.
pub struct Level {
    pub map: Map,
    /// The level's name within its file, if the file has several levels.
    pub name: Option<String>,
    /// Signs that the map is not what the user meant. A result folder saves them.
    pub warnings: Vec<String>,
    /// Assumptions that are nearly always right. They are printed once, and not saved.
    pub notes: Vec<String>,
}

impl From<Map> for Level {
    fn from(map: Map) -> Self {
        Self { map, name: None, warnings: Vec::new(), notes: Vec::new() }
    }
}
