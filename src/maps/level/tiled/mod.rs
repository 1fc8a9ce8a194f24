//! An orthogonal map of the Tiled editor. Only its tile layers are read, so its tilesets need not be there.
//!
//! The `tiled` crate would not do: it lacks the XML encoding, and unpacks a layer without limit.

mod layers;
mod tiles;

use anyhow::{Context, Result, ensure};
use layers::{Area, Layer};
use roxmltree::{Document, Node, ParsingOptions};

use super::cells::{Cells, check_size};
use super::terrain::{Mark, Meanings, Terrain, Unexplained};
use crate::algorithms::grid::{Ground, Map};
use crate::input::{self, printable};

/// The XML encoding takes two for each cell of each layer.
const MOST_NODES: u32 = 10_000_000;

/// Over all layers: eight of the largest.
const MOST_TILES: u64 = 1 << 29;

/// A global tile ID, without the bits that say how it is flipped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tile(u32);

impl Tile {
    const NONE: Self = Self(0);
    /// Any tile in a layer of walls.
    const WALL: Self = Self(u32::MAX);
    const ID_BITS: u32 = u32::MAX >> 4;
}

impl Mark for Tile {
    const NOUN: &str = "tile ID";
    const EXAMPLE: &str = "17";

    fn from_key(key: &str) -> Option<Self> {
        key.parse().ok().map(|id: u32| Self(id & Self::ID_BITS))
    }

    fn key(self) -> String {
        self.0.to_string()
    }
}

pub fn read(text: &str, terrain: &Terrain, walls: &[String], doubts: &mut Vec<String>) -> Result<Map> {
    let document = parse(text)?;
    let root = document.root_element();
    ensure!(root.has_tag_name("map"), "it holds no <map>; save it from Tiled as a map in the TMX format");
    let orientation = printable(root.attribute("orientation").unwrap_or("orthogonal"));
    ensure!(orientation == "orthogonal", "it is {orientation:.20}, and only an orthogonal map is a grid");

    let size = (root.attribute("infinite") != Some("1")).then(|| Area::of(root)).transpose()?;
    let layers = Layer::all(root, size)?;
    let whole = extent(&layers)?;
    check_walls(root, &layers, walls, terrain)?;

    let meanings = terrain.meanings()?;
    let (deciding, drawn) = stack(&layers, whole, walls, &meanings)?;
    // An infinite map ends where its tiles do, and not with the chunks that they are saved in.
    let area = size.or(drawn).context("it has no tiles")?;
    if (area.left, area.top) != (0, 0) {
        doubts.push(format!("its cell (0, 0) is the tile at ({}, {}) in Tiled", area.left, area.top));
    }

    let unnamed = (!meanings.has_other()).then_some(Ground::PLAIN);
    let mut cells =
        Cells::new(meanings, |tile| if tile == Tile::WALL { Some(Ground::Blocked) } else { unnamed });
    cells.extend(area.places().map(|place| deciding[whole.index(place)]))?;
    cells.into_map(area.width() as usize, "a tile is free")
}

fn parse(text: &str) -> Result<Document<'_>> {
    // Old maps have a DOCTYPE, but none has entities, which could expand to fill the memory.
    ensure!(!text.contains("<!ENTITY"), "it declares XML entities, which Tiled never does");
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|why| match why {
        roxmltree::Error::NodesLimitReached => {
            anyhow::anyhow!("it passes the limit of 10 million XML nodes; set its Tile Layer Format to CSV")
        }
        _ => anyhow::anyhow!("it is not the XML of a TMX file: {:.200}", printable(&why.to_string())),
    })
}

/// What the layers cover together. Nothing has been unpacked yet.
fn extent(layers: &[Layer]) -> Result<Area> {
    let areas = layers.iter().flat_map(|layer| &layer.chunks).map(|chunk| chunk.area);
    let whole = areas.clone().reduce(Area::union).context("it has no tiles")?;
    check_size(whole.width(), whole.height())?;
    ensure!(
        areas.map(Area::cells).sum::<u64>() <= MOST_TILES,
        "its layers have more cells than the limit, which is 8 layers of 8,192 x 8,192"
    );
    Ok(whole)
}

fn check_walls(root: Node, layers: &[Layer], walls: &[String], terrain: &Terrain) -> Result<()> {
    let paths: Vec<_> = layers.iter().map(|layer| format!("`{:.80}`", printable(&layer.path()))).collect();
    let listed = format!("its tile layers are {}", paths.join(", "));
    ensure!(
        !walls.is_empty() || !terrain.is_empty(),
        Unexplained(format!(
            "{listed}; say which holds the walls with `walls: LAYER`, or what tiles cost, as in \
             `terrain: {{17: 3, 18: blocked}}`"
        ))
    );

    let Some(wall) = walls.iter().find(|wall| !layers.iter().any(|layer| layer.is_called(wall))) else {
        return Ok(());
    };
    let is_of_objects = |node: Node| node.has_tag_name("objectgroup") && node.attribute("name") == Some(wall);
    let names: Vec<_> = layers.iter().map(Layer::name).collect();
    let fault = match input::nearest(wall, &names) {
        _ if root.descendants().any(is_of_objects) => "which holds objects; paint the walls as tiles".into(),
        Some(name) => format!("which is no layer; did you mean `{:.80}`?", printable(name)),
        None => "which is no layer".into(),
    };
    Err(anyhow::anyhow!("{listed}, but `walls` names `{:.80}`, {fault}", printable(wall)))
}

/// The tile that decides each cell of `whole`, and the area that has any tiles. A wall beats the highest tile
/// that `terrain` names, and that beats any other.
fn stack(
    layers: &[Layer],
    whole: Area,
    walls: &[String],
    meanings: &Meanings<Tile>,
) -> Result<(Vec<Tile>, Option<Area>)> {
    let rank = |tile| match tile {
        Tile::NONE => 0,
        Tile::WALL => 3,
        _ => 1 + u8::from(meanings.names(tile)),
    };

    let mut deciding = vec![Tile::NONE; whole.cells() as usize];
    let mut drawn: Option<Area> = None;
    for layer in layers {
        let is_walls = walls.iter().any(|wall| layer.is_called(wall));
        for chunk in &layer.chunks {
            let ids = tiles::decode(layer.data, chunk.node, chunk.area.cells() as usize)
                .with_context(|| format!("layer `{:.80}`", printable(&layer.path())))?;
            let tiles = chunk.area.places().zip(ids.into_iter().map(|id| Tile(id & Tile::ID_BITS)));
            for (place, tile) in tiles.filter(|&(_, tile)| tile != Tile::NONE) {
                meanings.note_use(tile);
                let tile = if is_walls { Tile::WALL } else { tile };
                let below = &mut deciding[whole.index(place)];
                if rank(tile) >= rank(*below) {
                    *below = tile;
                }
                drawn = Some(drawn.map_or(Area::at(place), |drawn| drawn.union(Area::at(place))));
            }
        }
    }
    Ok((deciding, drawn))
}
