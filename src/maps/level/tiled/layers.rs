//! A Tiled map's tile layers, and where their cells lie.

use anyhow::{Context, Result, ensure};
use roxmltree::Node;

use crate::maps::level::builder::check_size;

/// Groups count as layers for this limit.
const MAX_LAYERS: usize = 1000;

pub struct Layer<'a> {
    /// The names of the groups that contain the layer, outermost first, and then the layer's own name.
    names: Vec<&'a str>,
    /// The element that says how the tiles are encoded.
    pub data: Node<'a, 'a>,
    /// A layer of a finite map is one chunk.
    pub chunks: Vec<Chunk<'a>>,
}

pub struct Chunk<'a> {
    pub bounds: Rect,
    pub node: Node<'a, 'a>,
}

impl<'a> Layer<'a> {
    /// All tile layers from the bottom up, including hidden ones. `size` is `None` for an infinite map.
    pub fn all(map: Node<'a, 'a>, size: Option<Rect>) -> Result<Vec<Self>> {
        let layers_and_groups = map.descendants().filter(|node| is_layer_or_group(*node));
        ensure!(layers_and_groups.count() <= MAX_LAYERS, "the map has more than the limit of 1,000 layers");
        map.descendants()
            .filter(|node| node.has_tag_name("layer"))
            .map(|node| Self::read(node, size))
            .collect()
    }

    fn read(layer: Node<'a, 'a>, size: Option<Rect>) -> Result<Self> {
        let named = layer.ancestors().filter(|node| is_layer_or_group(*node));
        let mut names: Vec<_> = named.map(|node| node.attribute("name").unwrap_or_default()).collect();
        names.reverse();

        let data =
            layer.children().find(|node| node.has_tag_name("data")).context("a layer has no <data>")?;
        let chunks = match size {
            Some(bounds) => vec![Chunk { bounds, node: data }],
            None => {
                let nodes = data.children().filter(|node| node.has_tag_name("chunk"));
                nodes.map(|node| Ok(Chunk { bounds: Rect::read(node)?, node })).collect::<Result<_>>()?
            }
        };
        Ok(Self { names, data, chunks })
    }

    pub fn name(&self) -> &'a str {
        self.names.last().copied().unwrap_or_default()
    }

    /// The names of the layer's groups and its own name, as in `Castle/Walls`.
    pub fn path(&self) -> String {
        self.names.join("/")
    }

    /// Whether `name` is the name or path of this layer, or of a group that contains it.
    pub fn matches(&self, name: &str) -> bool {
        self.names.contains(&name) || format!("{}/", self.path()).starts_with(&format!("{name}/"))
    }
}

fn is_layer_or_group(node: Node) -> bool {
    node.has_tag_name("layer") || node.has_tag_name("group")
}

/// A rectangle of cells. `right` and `bottom` are exclusive.
#[derive(Clone, Copy)]
pub struct Rect {
    pub left: i64,
    pub top: i64,
    right: i64,
    bottom: i64,
}

impl Rect {
    /// Reads the bounds of a `<map>` or `<chunk>`, and checks them against the limit on a map's size.
    pub fn read(node: Node) -> Result<Self> {
        let message = |key| format!("a <{}> needs a whole number as its `{key}`", node.tag_name().name());
        let side = |key| node.attribute(key).and_then(|text| text.parse().ok()).with_context(|| message(key));
        let edge = |key| node.attribute(key).map_or(Ok(0), str::parse::<i32>).with_context(|| message(key));
        let (width, height) = (side("width")?, side("height")?);
        check_size(width, height)?;

        let (left, top) = (edge("x")?.into(), edge("y")?.into());
        Ok(Self { left, top, right: left + width as i64, bottom: top + height as i64 })
    }

    pub fn of_cell((x, y): (i64, i64)) -> Self {
        Self { left: x, top: y, right: x + 1, bottom: y + 1 }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn width(self) -> u64 {
        self.right.abs_diff(self.left)
    }

    pub fn height(self) -> u64 {
        self.bottom.abs_diff(self.top)
    }

    pub fn cell_count(self) -> u64 {
        self.width() * self.height()
    }

    /// The x and y of each cell, row by row.
    pub fn coordinates(self) -> impl Iterator<Item = (i64, i64)> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| (x, y)))
    }

    /// The index of a cell in [`coordinates`](Self::coordinates).
    pub fn index(self, (x, y): (i64, i64)) -> usize {
        ((y - self.top) * (self.right - self.left) + x - self.left) as usize
    }
}
