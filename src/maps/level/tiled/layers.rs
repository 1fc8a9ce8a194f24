//! A Tiled map's tile and object layers, taken out of their groups.

use anyhow::{Result, anyhow, ensure};

use super::document::{self, LayerKind, TileData};
use super::rect::Rect;
use crate::algorithms::geometry::Point;
use crate::input::{self, printable};
use crate::maps::level::builder::check_size;
use crate::maps::level::options::LevelOptions;
use crate::maps::level::terrain::TerrainRequired;

/// Groups count as layers for this limit.
const MAX_LAYERS: usize = 1000;

pub struct Layer<'a> {
    /// The names of the groups that contain the layer, outermost first, and then the layer's own name.
    names: Vec<&'a str>,
    /// The offset of the layer and its groups together, in pixels on the screen.
    pub offset: Point,
    pub content: &'a document::Layer,
}

pub fn check_layer_count(count: usize) -> Result<()> {
    ensure!(count <= MAX_LAYERS, "the map has more than the limit of 1,000 layers");
    Ok(())
}

impl<'a> Layer<'a> {
    /// All tile and object layers from the bottom up, including hidden ones.
    pub fn all(top_level: &'a [document::Layer]) -> Result<Vec<Self>> {
        let mut layers = Vec::new();
        Self::collect(top_level, &[], Point::default(), &mut layers)?;
        layers.retain(|layer| matches!(layer.content.kind, LayerKind::TileLayer | LayerKind::ObjectGroup));
        Ok(layers)
    }

    fn collect(
        group: &'a [document::Layer],
        names: &[&'a str],
        offset: Point,
        layers: &mut Vec<Self>,
    ) -> Result<()> {
        for content in group {
            let names = [names, &[content.name.as_str()]].concat();
            let offset = offset + Point::new(content.offsetx, content.offsety);
            Self::collect(&content.layers, &names, offset, layers)?;
            layers.push(Self { names, offset, content });
            check_layer_count(layers.len())?;
        }
        Ok(())
    }

    /// The names of the layer's groups and its own name, as in `Castle/Walls`.
    fn path(&self) -> String {
        self.names.join("/")
    }

    /// The layer's path in quotes, for a message.
    pub fn label(&self) -> String {
        format!("`{:.80}`", printable(&self.path()))
    }

    /// Whether `name` is the name or path of this layer, or of a group that contains it.
    fn matches(&self, name: &str) -> bool {
        self.names.contains(&name) || format!("{}/", self.path()).starts_with(&format!("{name}/"))
    }

    pub fn is_among(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.matches(name))
    }

    /// The layer's tiles, in rectangles. `size` is `None` for an infinite map, and a finite map has one rectangle.
    pub fn chunks(&self, size: Option<Rect>) -> Result<Vec<(Rect, &'a TileData)>> {
        let with_bounds = |chunk: &'a document::Chunk| {
            check_size(chunk.width, chunk.height)?;
            Ok((Rect::new((chunk.x.into(), chunk.y.into()), chunk.width, chunk.height), &chunk.data))
        };
        match size {
            _ if self.content.kind != LayerKind::TileLayer => Ok(Vec::new()),
            Some(bounds) => Ok(vec![(bounds, &self.content.data)]),
            None => self.content.chunks.iter().map(with_bounds).collect(),
        }
    }
}

/// Checks that `options` say where the walls are, and that each name in `walls` is a layer or a group.
pub fn check_walls(layers: &[Layer], options: LevelOptions) -> Result<()> {
    ensure!(!layers.is_empty(), "the map has no tile or object layers");
    let describe = |layer: &Layer| {
        layer.label() + if layer.content.kind == LayerKind::ObjectGroup { " (objects)" } else { "" }
    };
    let listed =
        format!("the map's layers are {}", layers.iter().map(describe).collect::<Vec<_>>().join(", "));
    ensure!(
        options.given_keys().next().is_some(),
        TerrainRequired(format!(
            "{listed}; say which holds the walls with `walls: LAYER`, which property marks a wall tile with \
             `wall_property: NAME`, or what each tile is with `terrain`"
        ))
    );

    let Some(wall) = options.walls.iter().find(|wall| !layers.iter().any(|layer| layer.matches(wall))) else {
        return Ok(());
    };
    let names: Vec<_> = layers.iter().map(|layer| layer.content.name.as_str()).collect();
    let advice =
        input::nearest(wall, &names).map(|name| format!("; did you mean `{:.80}`?", printable(name)));
    Err(anyhow!(
        "{listed}, but `walls` names `{:.80}`, which is not one of them{}",
        printable(wall),
        advice.unwrap_or_default()
    ))
}
