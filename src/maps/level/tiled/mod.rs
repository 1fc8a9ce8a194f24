//! A map of the Tiled editor. Its layers are flattened into one table of tiles, in which all walls are one tile.
//!
//! The `tiled` crate is not used, because it lacks the XML encoding, and unpacks a layer without limit.

mod document;
mod encoding;
mod layers;
mod objects;
mod outline;
mod parse;
mod projection;
mod rect;
#[cfg(test)]
mod tests;
mod tilesets;
mod tmx;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use document::TiledMap;
use layers::Layer;
use objects::ObjectSources;
use projection::Projection;
use rect::Rect;
use tilesets::{ID_BITS, Tilesets};

use super::builder::{MapBuilder, check_size};
use super::files::LinkedFiles;
use super::options::{Level, LevelOptions};
use super::terrain::{Symbol, TerrainLookup};
use crate::algorithms::grid::{Cell, Corners, Ground, Map, Regions};

/// The limit on the cells of all layers together, and on the cells that all tiles and shapes cover. It is 8 layers of
/// the largest map.
const MAX_TILES: u64 = 1 << 29;

const TOO_MANY_TILES: &str =
    "the map's layers have more cells than the limit, which is 8 layers of 8,192 x 8,192";

/// A global tile ID, without the bits that say how it is flipped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tile(u32);

impl Tile {
    const NONE: Self = Self(0);
    /// Any tile or shape that `walls` or `wall_property` makes a wall.
    const WALL: Self = Self(u32::MAX);
}

impl Symbol for Tile {
    const NOUN: &str = "tile ID";
    const EXAMPLE: &str = "17";

    fn from_key(key: &str) -> Option<Self> {
        key.parse().ok().map(|id: u32| Self(id & ID_BITS))
    }

    fn key(self) -> String {
        self.0.to_string()
    }

    fn number(self) -> Option<f64> {
        (self != Self::WALL).then_some(self.0.into())
    }
}

pub fn read(text: &str, path: &Path, options: LevelOptions) -> Result<Level> {
    let document: TiledMap = parse::parse(text)?;
    let projection = Projection::of(&document)?;
    let size = if document.infinite { None } else { Some(fixed_size(&document)?) };
    let layers = Layer::all(&document.layers)?;
    check_chunk_sizes(&layers, size)?;
    layers::check_walls(&layers, options)?;

    let folder = &path.with_file_name("");
    let mut files = LinkedFiles::default();
    let tilesets = &Tilesets::read(document.tilesets, folder, options.wall_property, &mut files)?;
    let sources = ObjectSources { folder, tilesets, projection, options };
    let (shapes, missing_tilesets) = objects::wall_cells(&layers, &sources, &mut files)?;
    let mut drawing = Drawing {
        layers: &layers,
        size,
        sources: &sources,
        shapes,
        lookup: options.terrain.lookup()?,
        missing_tilesets: BTreeSet::from_iter(missing_tilesets),
    };
    let bounds = size.map_or_else(|| drawing.bounds(), Ok)?;
    let tiles = drawing.flatten(bounds)?;

    let Drawing { lookup, missing_tilesets, .. } = drawing;
    let mut level = Level::from(build_map(&tiles, bounds, lookup)?);
    if (bounds.left, bounds.top) != (0, 0) {
        level
            .warnings
            .push(format!("the map's cell (0, 0) is the tile at ({}, {}) in Tiled", bounds.left, bounds.top));
    }
    if let Some(property) = options.wall_property.filter(|_| !tiles.contains(&Tile::WALL)) {
        tilesets.check_property(property)?;
    }
    if level.map.cells().all(|cell| level.map.is_free(cell)) {
        level.warnings.push("no cell is a wall; if a layer holds walls, name it with `walls`".into());
    }
    let note = |file| {
        format!("the tileset `{file:.200}` is missing, so exp assumes that its tiles are one cell in size")
    };
    level.notes.extend(missing_tilesets.iter().map(note));
    Ok(level)
}

fn fixed_size(document: &TiledMap) -> Result<Rect> {
    check_size(document.width, document.height)?;
    Ok(Rect::new((0, 0), document.width, document.height))
}

/// Checks the size of the layers before any tile is decompressed.
fn check_chunk_sizes(layers: &[Layer], size: Option<Rect>) -> Result<()> {
    let chunks: Vec<_> = layers.iter().map(|layer| layer.chunks(size)).collect::<Result<_>>()?;
    let chunk_bounds = chunks.iter().flatten().map(|&(bounds, _)| bounds);
    if let Some(extent) = chunk_bounds.clone().reduce(Rect::union) {
        check_size(extent.width(), extent.height())?;
    }
    ensure!(chunk_bounds.map(Rect::cell_count).sum::<u64>() <= MAX_TILES, TOO_MANY_TILES);
    Ok(())
}

/// Everything that is drawn in a map.
struct Drawing<'a> {
    layers: &'a [Layer<'a>],
    /// `None` for an infinite map.
    size: Option<Rect>,
    sources: &'a ObjectSources<'a>,
    /// The cells that objects block.
    shapes: Vec<Rect>,
    lookup: TerrainLookup<'a, Tile>,
    /// The missing files that would give the size of a wall, or of a tile that `terrain` names.
    missing_tilesets: BTreeSet<String>,
}

impl Drawing<'_> {
    /// The bounds of an infinite map. It is cropped to what is drawn, because its chunks extend beyond that.
    fn bounds(&mut self) -> Result<Rect> {
        let mut bounds: Option<Rect> = None;
        self.for_each_mark(|mark| {
            bounds = Some(bounds.map_or(mark.cells, |bounds| bounds.union(mark.cells)));
            Ok(())
        })?;
        let bounds = bounds.context("the map has no tiles")?;
        check_size(bounds.width(), bounds.height())?;
        Ok(bounds)
    }

    /// One tile for each cell of `bounds`. A wall takes precedence, then the highest tile that `terrain` names, then
    /// any other.
    fn flatten(&mut self, bounds: Rect) -> Result<Vec<Tile>> {
        let mut tiles = vec![Tile::NONE; bounds.cell_count() as usize];
        let mut priorities = vec![Priority::Unnamed; tiles.len()];
        let mut cells_covered = 0;
        self.for_each_mark(|Mark { cells, tile, priority }| {
            let cells = cells.intersection(bounds);
            cells_covered += cells.cell_count();
            ensure!(cells_covered <= MAX_TILES, TOO_MANY_TILES);
            if cells.cell_count() == 0 {
                return Ok(());
            }
            for index in cells.coordinates().map(|cell| bounds.index(cell)) {
                if priority >= priorities[index] {
                    (tiles[index], priorities[index]) = (tile, priority);
                }
            }
            Ok(())
        })?;
        Ok(tiles)
    }

    /// Visits every tile from the bottom layer up, and then the shapes.
    fn for_each_mark(&mut self, mut visit: impl FnMut(Mark) -> Result<()>) -> Result<()> {
        for layer in self.layers {
            let context = || format!("layer {}", layer.label());
            let is_named = layer.is_among(self.sources.options.walls);
            // Neighbouring cells often have the same tile.
            let mut previous = None;
            for (bounds, data) in layer.chunks(self.size)? {
                let ids = encoding::decode(layer.content, data, bounds.cell_count() as usize)
                    .with_context(context)?;
                for (cell, &id) in bounds.coordinates().zip(ids.iter()).filter(|&(_, &id)| id & ID_BITS != 0)
                {
                    let mark = match previous {
                        Some((previous_id, mark)) if previous_id == id => mark,
                        _ => self.mark_at_origin(id, layer, is_named).with_context(context)?,
                    };
                    previous = Some((id, mark));
                    visit(Mark { cells: mark.cells.moved_by(cell), ..mark })?;
                }
            }
        }
        self.shapes
            .iter()
            .try_for_each(|&cells| visit(Mark { cells, tile: Tile::WALL, priority: Priority::Wall }))
    }

    /// What the tile with this global ID would mark if it were at (0, 0) in `layer`. `is_named` says whether `walls`
    /// names that layer.
    fn mark_at_origin(&mut self, id: u32, layer: &Layer, is_named: bool) -> Result<Mark> {
        let ObjectSources { tilesets, projection, options, .. } = *self.sources;
        let is_wall = match options.wall_property {
            Some(_) => (is_named || options.walls.is_empty()) && tilesets.has_wall_property(id)?,
            None => is_named,
        };
        let tile = Tile(id & ID_BITS);
        self.lookup.mark_used(tile);
        let (tile, priority) = match tile {
            _ if is_wall => (Tile::WALL, Priority::Wall),
            // With `other: blocked`, a tile that lies on a named floor tile must be a wall too.
            _ if self.lookup.contains(tile) || self.lookup.other() == Some(Ground::Blocked) => {
                (tile, Priority::Named)
            }
            _ => (tile, Priority::Unnamed),
        };
        if let Some(file) = tilesets.missing_file(id)
            && priority > Priority::Unnamed
            && !self.missing_tilesets.contains(file)
        {
            self.missing_tilesets.insert(file.into());
        }
        Ok(Mark { cells: projection.tile_footprint(&tilesets.style(id), layer.offset), tile, priority })
    }
}

/// A tile, or one row of a shape, with the cells that it covers.
#[derive(Clone, Copy)]
struct Mark {
    cells: Rect,
    tile: Tile,
    priority: Priority,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Priority {
    Unnamed,
    Named,
    Wall,
}

fn build_map(tiles: &[Tile], bounds: Rect, lookup: TerrainLookup<Tile>) -> Result<Map> {
    let unnamed = if lookup.other().is_some() { None } else { Some(Ground::PLAIN) };
    let may_have_void = !lookup.contains(Tile::NONE) && tiles.contains(&Tile::NONE);
    let mut builder =
        MapBuilder::new(lookup, |tile| if tile == Tile::WALL { Some(Ground::Blocked) } else { unnamed });
    builder.extend(tiles.iter().copied())?;
    let map = builder.build(bounds.width() as usize, "a tile is free")?;
    Ok(if may_have_void { without_void(map, tiles) } else { map })
}

/// Blocks the regions that have no tile at all, if another region has a painted floor. A few decorations do not count
/// as a floor, so most of that region's cells must have tiles.
fn without_void(map: Map, tiles: &[Tile]) -> Map {
    let tile_count =
        |region: &[Cell]| region.iter().filter(|&&cell| tiles[map.index(cell)] != Tile::NONE).count();
    let regions = Regions::new(&map, Corners::Solid);
    if !regions.all().any(|region| 2 * tile_count(region) > region.len()) {
        return map;
    }
    map.with_regions(&regions, |region| tile_count(region) > 0)
}
