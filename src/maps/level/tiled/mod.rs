//! An orthogonal map of the Tiled editor. Only its tile layers are read, so its tileset files are not needed.
//!
//! The `tiled` crate is not used, because it lacks the XML encoding, and unpacks a layer without limit.

mod encoding;
mod layers;

use anyhow::{Context, Result, anyhow, ensure};
use layers::{Layer, Rect};
use roxmltree::{Document, Node, ParsingOptions};

use super::builder::{MapBuilder, check_size};
use super::terrain::{Symbol, Terrain, TerrainLookup, TerrainRequired};
use crate::algorithms::grid::{Ground, Map};
use crate::input::{self, printable};

/// Tiled's XML encoding uses 2 nodes for each cell of each layer.
const MAX_XML_NODES: u32 = 10_000_000;

/// The limit on all layers together, which is 8 layers of the largest map.
const MAX_TILES: u64 = 1 << 29;

/// A global tile ID, without the bits that say how it is flipped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tile(u32);

impl Tile {
    const NONE: Self = Self(0);
    /// Any tile in a layer of walls.
    const WALL: Self = Self(u32::MAX);
    const ID_BITS: u32 = u32::MAX >> 4;
}

impl Symbol for Tile {
    const NOUN: &str = "tile ID";
    const EXAMPLE: &str = "17";

    fn from_key(key: &str) -> Option<Self> {
        key.parse().ok().map(|id: u32| Self(id & Self::ID_BITS))
    }

    fn key(self) -> String {
        self.0.to_string()
    }
}

pub fn read(text: &str, terrain: &Terrain, walls: &[String], warnings: &mut Vec<String>) -> Result<Map> {
    let document = parse(text)?;
    let root = document.root_element();
    ensure!(
        root.has_tag_name("map"),
        "the file contains no <map>; save it from Tiled as a map in the TMX format"
    );
    let orientation = printable(root.attribute("orientation").unwrap_or("orthogonal"));
    ensure!(
        orientation == "orthogonal",
        "the map is {orientation:.20}, but only an orthogonal map can be read as a grid"
    );

    let is_infinite = root.attribute("infinite") == Some("1");
    let size = if is_infinite { None } else { Some(Rect::read(root)?) };
    let layers = Layer::all(root, size)?;
    let extent = bounding_rect(&layers)?;
    check_walls(root, &layers, walls, terrain)?;

    let lookup = terrain.lookup()?;
    let (flattened, drawn) = flatten_layers(&layers, extent, walls, &lookup)?;
    // An infinite map is cropped to its tiles, because its chunks extend beyond them.
    let bounds = size.or(drawn).context("the map has no tiles")?;
    if (bounds.left, bounds.top) != (0, 0) {
        warnings
            .push(format!("the map's cell (0, 0) is the tile at ({}, {}) in Tiled", bounds.left, bounds.top));
    }

    let unnamed = if lookup.has_other() { None } else { Some(Ground::PLAIN) };
    let mut builder =
        MapBuilder::new(lookup, |tile| if tile == Tile::WALL { Some(Ground::Blocked) } else { unnamed });
    builder.extend(bounds.coordinates().map(|position| flattened[extent.index(position)]))?;
    builder.build(bounds.width() as usize, "a tile is free")
}

fn parse(text: &str) -> Result<Document<'_>> {
    // Old maps have a DOCTYPE, so one is allowed. Entities are not, because they could expand to fill the
    // memory.
    ensure!(!text.contains("<!ENTITY"), "the file declares XML entities, which Tiled never does");
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_XML_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|why| match why {
        roxmltree::Error::NodesLimitReached => {
            anyhow!("the file exceeds the limit of 10 million XML nodes; in Tiled, set the Tile Layer Format to CSV")
        }
        _ => anyhow!("the file is not valid TMX: {:.200}", printable(&why.to_string())),
    })
}

/// The bounding rectangle of all layers. It checks their size before any tile is decompressed.
fn bounding_rect(layers: &[Layer]) -> Result<Rect> {
    let chunk_bounds = layers.iter().flat_map(|layer| &layer.chunks).map(|chunk| chunk.bounds);
    let extent = chunk_bounds.clone().reduce(Rect::union).context("the map has no tiles")?;
    check_size(extent.width(), extent.height())?;
    ensure!(
        chunk_bounds.map(Rect::cell_count).sum::<u64>() <= MAX_TILES,
        "the map's layers have more cells than the limit, which is 8 layers of 8,192 x 8,192"
    );
    Ok(extent)
}

/// Checks that the entry gives `walls` or `terrain`, and that each name in `walls` is a tile layer or a
/// group.
fn check_walls(root: Node, layers: &[Layer], walls: &[String], terrain: &Terrain) -> Result<()> {
    let paths: Vec<_> = layers.iter().map(|layer| format!("`{:.80}`", printable(&layer.path()))).collect();
    let listed = format!("the map's tile layers are {}", paths.join(", "));
    ensure!(
        !walls.is_empty() || !terrain.is_empty(),
        TerrainRequired(format!(
            "{listed}; say which holds the walls with `walls: LAYER`, or what tiles cost, as in \
             `terrain: {{17: 3, 18: blocked}}`"
        ))
    );

    let Some(wall) = walls.iter().find(|wall| !layers.iter().any(|layer| layer.matches(wall))) else {
        return Ok(());
    };
    let is_object_layer =
        |node: Node| node.has_tag_name("objectgroup") && node.attribute("name") == Some(wall);
    let names: Vec<_> = layers.iter().map(Layer::name).collect();
    let reason = if root.descendants().any(is_object_layer) {
        "which holds objects; paint the walls as tiles".into()
    } else if let Some(name) = input::nearest(wall, &names) {
        format!("which is not a layer; did you mean `{:.80}`?", printable(name))
    } else {
        "which is not a layer".into()
    };
    Err(anyhow!("{listed}, but `walls` names `{:.80}`, {reason}", printable(wall)))
}

/// Merges the layers into one tile for each cell of `extent`. Also returns the bounds of the cells that have
/// a tile.
///
/// A tile in a layer of walls takes precedence, then the highest tile that `terrain` names, then any other.
fn flatten_layers(
    layers: &[Layer],
    extent: Rect,
    walls: &[String],
    lookup: &TerrainLookup<Tile>,
) -> Result<(Vec<Tile>, Option<Rect>)> {
    let priority = |tile| match tile {
        Tile::NONE => 0,
        Tile::WALL => 3,
        _ => 1 + u8::from(lookup.contains(tile)),
    };

    let mut flattened = vec![Tile::NONE; extent.cell_count() as usize];
    let mut drawn: Option<Rect> = None;
    for layer in layers {
        let is_walls = walls.iter().any(|wall| layer.matches(wall));
        for chunk in &layer.chunks {
            let ids = encoding::decode(layer.data, chunk.node, chunk.bounds.cell_count() as usize)
                .with_context(|| format!("layer `{:.80}`", printable(&layer.path())))?;
            let tiles = chunk.bounds.coordinates().zip(ids.into_iter().map(|id| Tile(id & Tile::ID_BITS)));
            for (position, tile) in tiles.filter(|&(_, tile)| tile != Tile::NONE) {
                lookup.mark_used(tile);
                let tile = if is_walls { Tile::WALL } else { tile };
                let below = &mut flattened[extent.index(position)];
                if priority(tile) >= priority(*below) {
                    *below = tile;
                }
                let cell = Rect::of_cell(position);
                drawn = Some(drawn.map_or(cell, |drawn| drawn.union(cell)));
            }
        }
    }
    Ok((flattened, drawn))
}
