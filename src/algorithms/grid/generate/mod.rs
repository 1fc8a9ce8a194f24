//! Seeded map generators.

mod caves;
mod maze;
mod rect;
mod rooms;
mod terrain;
mod town;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Map;
use crate::algorithms::params::{Ratio, Whole};
use crate::algorithms::random;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Style {
    /// No obstacles.
    Empty,
    /// Scattered single blocks.
    Random,
    /// Corridors with exactly one route between any two points.
    Maze,
    /// Rooms joined by corridors.
    Rooms,
    /// Winding caverns.
    Caves,
    /// Streets, buildings and open squares.
    Town,
    /// Open country with costs: roads 0.5, grass 1, forest 3 and water 8.
    Terrain,
}

/// How to make a map. The same recipe always gives the same map.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub style: Style,
    /// The number of cells along each side; 128 by default.
    pub size: Option<Whole<1, 8192>>,
    /// The number of columns, if it differs from `size`.
    pub width: Option<Whole<1, 8192>>,
    /// The number of rows, if it differs from `size`.
    pub height: Option<Whole<1, 8192>>,
    #[serde(default)]
    pub seed: u64,
    /// For `random`: the fraction of cells that are blocked; 0.2 by default.
    pub density: Option<Ratio>,
    /// For `maze`: the width of a corridor; 4 by default.
    pub corridor: Option<Whole<1, 8192>>,
}

impl Recipe {
    fn sides(&self) -> [u16; 2] {
        [self.width, self.height].map(|side| side.or(self.size).map_or(128, |side| side.get() as u16))
    }

    /// The name of the map, such as `town-512` or `maze-60x20`.
    pub fn name(&self) -> String {
        let style = format!("{:?}", self.style).to_lowercase();
        match self.sides() {
            [width, height] if width == height => format!("{style}-{width}"),
            [width, height] => format!("{style}-{width}x{height}"),
        }
    }

    pub fn cells(&self) -> usize {
        self.sides().into_iter().map(usize::from).product()
    }

    pub fn has_costs(&self) -> bool {
        self.style == Style::Terrain
    }

    /// A map of the same size with no obstacles.
    pub fn blank(&self) -> Map {
        let [width, height] = self.sides();
        Map::from_fn(width, height, |_| true).expect("sides are in range")
    }

    /// Fails on a setting that the style would ignore.
    pub fn check(&self) -> Result<(), &'static str> {
        if self.density.is_some() && self.style != Style::Random {
            return Err("`density` is only for the style `random`");
        }
        if self.corridor.is_some() && self.style != Style::Maze {
            return Err("`corridor` is only for the style `maze`");
        }
        Ok(())
    }

    pub fn generate(&self) -> Result<Map, &'static str> {
        self.check()?;

        let [width, height] = self.sides();
        let rng = &mut random::seeded(self.seed);
        let mut map =
            Map::from_fn(width, height, |_| self.style == Style::Empty).expect("sides are in range");
        match self.style {
            Style::Empty => {}
            Style::Random => {
                let density = self.density.map_or(0.2, Ratio::get);
                for cell in map.cells() {
                    map.set(cell, !random::chance(rng, density));
                }
            }
            Style::Maze => maze::carve(&mut map, self.corridor.map_or(4, |width| width.get() as i32), rng),
            Style::Rooms => rooms::carve(&mut map, rng),
            Style::Caves => caves::carve(&mut map, rng),
            Style::Town => town::carve(&mut map, rng),
            Style::Terrain => map = terrain::generate(map, rng),
        }
        Ok(map)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::algorithms::grid::{Corners, Regions};

    fn generate(style: &str, width: u16, height: u16, seed: u64) -> Map {
        let recipe = json!({"style": style, "width": width, "height": height, "seed": seed});
        Recipe::deserialize(recipe).unwrap().generate().unwrap()
    }

    #[test]
    fn levels_are_connected_and_follow_their_seed() {
        for style in ["maze", "rooms", "caves", "town"] {
            let map = generate(style, 120, 90, 1);
            let sizes: Vec<_> = Regions::new(&map, Corners::Solid).all().map(<[_]>::len).collect();
            assert!(matches!(sizes[..], [2000..10_000]), "{style}: {sizes:?}");
            assert_eq!(map, generate(style, 120, 90, 1));
            assert_ne!(map, generate(style, 120, 90, 2));
        }
    }

    #[test]
    fn terrain_is_connected_and_has_every_kind_of_ground() {
        let map = generate("terrain", 120, 90, 1);
        assert_eq!(map.costs(), [0.5, 1.0, 3.0, 8.0]);
        assert_eq!(Regions::new(&map, Corners::Solid).all().count(), 1);
        assert_ne!(map, generate("terrain", 120, 90, 2));
    }

    #[test]
    fn every_style_fits_every_small_size() {
        for style in ["empty", "random", "maze", "rooms", "caves", "town", "terrain"] {
            for (width, height) in (1..40).flat_map(|side| [(side, side), (side, 1), (3, side), (70, side)]) {
                assert_eq!(generate(style, width, height, 0).area(), usize::from(width * height));
            }
        }
    }
}
