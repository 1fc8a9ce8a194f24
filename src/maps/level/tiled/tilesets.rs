//! What a map's tilesets say about a tile: where it is drawn, and whether it has the wall property.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::document::{self, ListOr, Properties};
use super::parse::parse;
use crate::algorithms::geometry::Point;
use crate::input::{self, printable};
use crate::maps::level::files::LinkedFiles;

const MAX_TILESETS: usize = 1000;

/// The bits of a global tile ID that remain without those that say how the tile is flipped.
pub const ID_BITS: u32 = u32::MAX >> 4;

/// The bit that exchanges a tile's x and y. Tiled uses it to rotate a tile by 90 degrees.
const DIAGONAL_FLIP: u32 = 1 << 29;

#[derive(Clone, Copy, Default)]
pub struct TileStyle {
    /// The size of the image in pixels, if it is known.
    pub size: Option<Point>,
    /// Whether a tile layer scales the image to one cell.
    pub fits_cell: bool,
    /// How far the image is moved, in pixels.
    pub offset: Point,
    /// The point of the image that a tile object's position refers to, from (0, 0) to (1, 1).
    pub anchor: Option<Point>,
    /// The value of the wall property, if the tile has it.
    pub is_wall: Option<bool>,
}

struct Tileset {
    first_id: u32,
    /// The tileset's file as the map names it, if that file does not exist.
    missing_file: Option<String>,
    common_style: TileStyle,
    /// The tiles that have their own size or properties, by their ID within the tileset.
    own_styles: FxHashMap<u32, TileStyle>,
}

#[derive(Default)]
pub struct Tilesets {
    /// These are sorted by their first IDs.
    sets: Vec<Tileset>,
    /// The names of all the tiles' properties.
    property_names: BTreeSet<String>,
}

impl Tilesets {
    /// Reads the tilesets that are listed in a file in `folder`.
    pub fn read(
        listed: Vec<document::Tileset>,
        folder: &Path,
        property: Option<&str>,
        files: &mut LinkedFiles,
    ) -> Result<Self> {
        ensure!(listed.len() <= MAX_TILESETS, "the map has more than the limit of 1,000 tilesets");
        let mut tilesets = Self::default();
        for tileset in listed {
            let first_id = tileset.firstgid;
            match tileset.source.as_ref().map(|source| (printable(source), folder.join(source))) {
                None => tilesets.add(first_id, tileset, property)?,
                Some((source, path)) if path.is_file() => {
                    let external = files.read(&path).and_then(|text| parse(&text));
                    let added = external.and_then(|external| tilesets.add(first_id, external, property));
                    added.with_context(|| format!("tileset `{source:.200}`"))?;
                }
                Some((source, _)) => {
                    let (common_style, own_styles) = Default::default();
                    tilesets.sets.push(Tileset {
                        first_id,
                        missing_file: Some(source),
                        common_style,
                        own_styles,
                    });
                }
            }
        }
        tilesets.sets.sort_by_key(|set| set.first_id);
        Ok(tilesets)
    }

    fn add(&mut self, first_id: u32, tileset: document::Tileset, property: Option<&str>) -> Result<()> {
        let common_style = TileStyle {
            size: (tileset.tilewidth > 0.0).then_some(Point::new(tileset.tilewidth, tileset.tileheight)),
            fits_cell: tileset.tilerendersize == "grid",
            offset: tileset.tileoffset.into(),
            anchor: anchor(&tileset.objectalignment),
            is_wall: None,
        };
        let tiles: Vec<_> = match &tileset.tiles {
            ListOr::List(tiles) => tiles.iter().map(|tile| (tile.id, tile)).collect(),
            ListOr::Other(tiles) => tiles.iter().map(|(&id, tile)| (id, tile)).collect(),
        };

        let mut own_styles = FxHashMap::default();
        for &(id, tile) in &tiles {
            if let (Some(width), Some(height)) =
                (tile.width.or(tile.imagewidth), tile.height.or(tile.imageheight))
            {
                own_styles.insert(id, TileStyle { size: Some(Point::new(width, height)), ..common_style });
            }
        }

        let in_tiles = tiles.iter().map(|&(id, tile)| (id, &tile.properties));
        for (id, properties) in
            in_tiles.chain(tileset.tileproperties.iter().map(|(&id, properties)| (id, properties)))
        {
            self.property_names.extend(properties.entries().into_iter().map(|(name, _)| printable(name)));
            if let Some(is_wall) = flag(properties, property).with_context(|| format!("tile {id}"))? {
                own_styles.entry(id).or_insert(common_style).is_wall = Some(is_wall);
            }
        }
        self.sets.push(Tileset { first_id, missing_file: None, common_style, own_styles });
        Ok(())
    }

    fn set_of(&self, global_id: u32) -> Option<&Tileset> {
        self.sets[..self.sets.partition_point(|set| set.first_id <= global_id & ID_BITS)].last()
    }

    pub fn style(&self, global_id: u32) -> TileStyle {
        let Some(set) = self.set_of(global_id) else { return TileStyle::default() };
        let style = *set.own_styles.get(&((global_id & ID_BITS) - set.first_id)).unwrap_or(&set.common_style);
        let is_turned = global_id & DIAGONAL_FLIP != 0;
        TileStyle {
            size: style.size.map(|size| if is_turned { Point::new(size.y, size.x) } else { size }),
            ..style
        }
    }

    /// The file of the tile's tileset, if that file does not exist.
    pub fn missing_file(&self, global_id: u32) -> Option<&str> {
        self.set_of(global_id)?.missing_file.as_deref()
    }

    /// Whether the tile's wall property is true. This fails if the tile's tileset is missing.
    pub fn has_wall_property(&self, global_id: u32) -> Result<bool> {
        if let Some(file) = self.missing_file(global_id) {
            bail!("`wall_property` needs the tileset `{file:.200}`, which is missing; copy it with the map");
        }
        Ok(self.style(global_id).is_wall == Some(true))
    }

    /// Rejects a wall property that no tile has.
    pub fn check_property(&self, property: &str) -> Result<()> {
        let names: Vec<_> = self.property_names.iter().map(String::as_str).collect();
        ensure!(!names.is_empty(), "`wall_property` is given, but no tile has any property");
        ensure!(names.contains(&property), input::unknown("tile property", property, &names));
        Ok(())
    }
}

/// The value of the wall `property`, if there is one and `properties` has it. Old maps have no boolean properties,
/// and use text or numbers instead.
pub fn flag(properties: &Properties, property: Option<&str>) -> Result<Option<bool>> {
    let Some((name, value)) = properties.entries().into_iter().find(|&(name, _)| Some(name) == property)
    else {
        return Ok(None);
    };
    match value.trim().to_lowercase().as_str() {
        "true" | "yes" | "1" => Ok(Some(true)),
        "false" | "no" | "0" | "" => Ok(Some(false)),
        _ => bail!(
            "the property `{name:.80}` is `{:.40}`, but a wall property must be true or false",
            printable(value)
        ),
    }
}

/// Parses an `objectalignment` such as `bottomleft`.
fn anchor(alignment: &str) -> Option<Point> {
    let fraction = |start, end| match alignment {
        _ if alignment.contains(start) => 0.0,
        _ if alignment.contains(end) => 1.0,
        _ => 0.5,
    };
    (!matches!(alignment, "" | "unspecified"))
        .then(|| Point::new(fraction("left", "right"), fraction("top", "bottom")))
}
