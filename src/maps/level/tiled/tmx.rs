//! Tiled's XML formats: TMX for a map, TSX for a tileset and TX for a template.

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use roxmltree::Node;
use serde::de::IgnoredAny;

use super::document::{
    Chunk, Layer, LayerKind, ListOr, Object, Pixels, Properties, Property, PropertyValue, Template, TileData,
    TileDetails, TiledMap, Tileset,
};
use super::layers::check_layer_count;
use crate::input::printable;

const MAX_OBJECTS: usize = 1_000_000;

pub trait FromXml: Sized {
    const TAG: &str;

    fn from_xml(node: Node) -> Result<Self>;
}

impl FromXml for TiledMap {
    const TAG: &str = "map";

    fn from_xml(node: Node) -> Result<Self> {
        // This also limits the depth of the recursion into groups.
        check_layer_count(node.descendants().filter(|node| node.has_tag_name("group")).count())?;
        let objects = node.descendants().filter(|node| node.has_tag_name(Object::TAG));
        ensure!(objects.count() <= MAX_OBJECTS, "the map has more than the limit of 1 million objects");
        Ok(Self {
            orientation: node.attribute("orientation").map(String::from),
            infinite: matches!(node.attribute("infinite"), Some("1" | "true")),
            width: number(node, "width")?,
            height: number(node, "height")?,
            tilewidth: number(node, "tilewidth")?,
            tileheight: number(node, "tileheight")?,
            tilesets: children(node)?,
            layers: layers_in(node)?,
        })
    }
}

fn layers_in(parent: Node) -> Result<Vec<Layer>> {
    let mut layers = Vec::new();
    for node in parent.children() {
        let kind = match node.tag_name().name() {
            "layer" => LayerKind::TileLayer,
            "objectgroup" => LayerKind::ObjectGroup,
            "group" => LayerKind::Group,
            _ => continue,
        };
        let mut layer = Layer {
            kind,
            name: text(node, "name"),
            offsetx: number(node, "offsetx")?,
            offsety: number(node, "offsety")?,
            objects: children(node)?,
            layers: if kind == LayerKind::Group { layers_in(node)? } else { Vec::new() },
            ..Layer::default()
        };
        if let Some(data) = child(node, "data") {
            layer.encoding = text(data, "encoding");
            layer.compression = text(data, "compression");
            layer.data = tile_data(data, data)?;
            layer.chunks = children(data)?;
        }
        layers.push(layer);
        check_layer_count(layers.len())?;
    }
    Ok(layers)
}

/// The tiles in `node`, which is the `<data>` element or a `<chunk>` inside it.
fn tile_data(data: Node, node: Node) -> Result<TileData> {
    if data.attribute("encoding").is_some_and(|encoding| !encoding.is_empty()) {
        return Ok(ListOr::Other(
            node.children().filter(Node::is_text).filter_map(|node| node.text()).collect(),
        ));
    }
    let tiles = node.children().filter(|node| node.has_tag_name("tile"));
    tiles.map(|tile| number(tile, "gid")).collect::<Result<_>>().map(ListOr::List)
}

impl FromXml for Chunk {
    const TAG: &str = "chunk";

    fn from_xml(node: Node) -> Result<Self> {
        Ok(Self {
            x: number(node, "x")?,
            y: number(node, "y")?,
            width: number(node, "width")?,
            height: number(node, "height")?,
            data: tile_data(node.parent().unwrap_or(node), node)?,
        })
    }
}

impl FromXml for Object {
    const TAG: &str = "object";

    fn from_xml(node: Node) -> Result<Self> {
        Ok(Self {
            x: number(node, "x")?,
            y: number(node, "y")?,
            width: optional_number(node, "width")?,
            height: optional_number(node, "height")?,
            rotation: optional_number(node, "rotation")?,
            gid: optional_number(node, "gid")?,
            template: node.attribute("template").map(String::from),
            ellipse: child(node, "ellipse").is_some(),
            capsule: child(node, "capsule").is_some(),
            point: child(node, "point").is_some(),
            text: child(node, "text").map(|_| IgnoredAny),
            polygon: child(node, "polygon").map(points).transpose()?,
            polyline: child(node, "polyline").map(points).transpose()?,
            properties: properties(node)?,
        })
    }
}

/// Parses an attribute such as `points="0,0 16,8"`.
const MAX_CORNERS: usize = 10_000_000;

fn points(node: Node) -> Result<Vec<Pixels>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Pixels { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let pairs = node.attribute("points").unwrap_or_default().split_whitespace();
    ensure!(
        pairs.clone().nth(MAX_CORNERS).is_none(),
        "line {}: the shape exceeds the limit of 10 million corners",
        line(node)
    );
    let points: Option<_> = pairs.map(point).collect();
    points.with_context(|| {
        format!("line {}: the `points` must be pairs of numbers, such as `16,8`", line(node))
    })
}

impl FromXml for Template {
    const TAG: &str = "template";

    fn from_xml(node: Node) -> Result<Self> {
        Ok(Self {
            tileset: children(node)?.pop(),
            object: children(node)?.pop().context("the template has no <object>")?,
        })
    }
}

impl FromXml for Tileset {
    const TAG: &str = "tileset";

    fn from_xml(node: Node) -> Result<Self> {
        let tileoffset = match child(node, "tileoffset") {
            Some(offset) => Pixels { x: number(offset, "x")?, y: number(offset, "y")? },
            None => Pixels::default(),
        };
        Ok(Self {
            firstgid: number(node, "firstgid")?,
            source: node.attribute("source").map(String::from),
            tilewidth: number(node, "tilewidth")?,
            tileheight: number(node, "tileheight")?,
            tileoffset,
            objectalignment: text(node, "objectalignment"),
            tilerendersize: text(node, "tilerendersize"),
            tiles: ListOr::List(children(node)?),
            ..Self::default()
        })
    }
}

impl FromXml for TileDetails {
    const TAG: &str = "tile";

    fn from_xml(node: Node) -> Result<Self> {
        let of_image = |key| child(node, "image").map_or(Ok(None), |image| optional_number(image, key));
        Ok(Self {
            id: number(node, "id")?,
            imagewidth: of_image("width")?,
            imageheight: of_image("height")?,
            width: optional_number(node, "width")?,
            height: optional_number(node, "height")?,
            properties: properties(node)?,
        })
    }
}

fn properties(owner: Node) -> Result<Properties> {
    child(owner, "properties").map_or(Ok(Vec::new()), children).map(ListOr::List)
}

impl FromXml for Property {
    const TAG: &str = "property";

    fn from_xml(node: Node) -> Result<Self> {
        let value = node.attribute("value").or(node.text()).unwrap_or_default();
        Ok(Self { name: text(node, "name"), value: PropertyValue(value.into()) })
    }
}

fn child<'a>(parent: Node<'a, 'a>, tag: &str) -> Option<Node<'a, 'a>> {
    parent.children().find(|node| node.has_tag_name(tag))
}

fn children<T: FromXml>(parent: Node) -> Result<Vec<T>> {
    parent.children().filter(|node| node.has_tag_name(T::TAG)).map(T::from_xml).collect()
}

fn text(node: Node, key: &str) -> String {
    node.attribute(key).unwrap_or_default().into()
}

/// An attribute that is 0 if it is absent.
fn number<T: FromStr + Default>(node: Node, key: &str) -> Result<T> {
    optional_number(node, key).map(Option::unwrap_or_default)
}

fn optional_number<T: FromStr>(node: Node, key: &str) -> Result<Option<T>> {
    let parse = |text: &str| {
        let problem = || format!("line {}: `{:.20}` is not a valid `{key}`", line(node), printable(text));
        text.trim().parse().ok().with_context(problem)
    };
    node.attribute(key).map(parse).transpose()
}

fn line(node: Node) -> u32 {
    node.document().text_pos_at(node.range().start).row
}
