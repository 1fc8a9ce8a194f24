//! The parts of Tiled's files that exp uses. The fields have the names that they have in Tiled's JSON format, and
//! `tmx` fills the same fields from XML.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::algorithms::geometry::Point;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TiledMap {
    pub orientation: Option<String>,
    pub infinite: bool,
    pub width: u64,
    pub height: u64,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tilesets: Vec<Tileset>,
    /// The lowest layer comes first.
    pub layers: Vec<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Layer {
    #[serde(rename = "type")]
    pub kind: LayerKind,
    pub name: String,
    pub offsetx: f64,
    pub offsety: f64,
    pub encoding: String,
    pub compression: String,
    /// The tiles of a finite map. An infinite map has `chunks` instead.
    pub data: TileData,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    /// The layers in a group.
    pub layers: Vec<Layer>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LayerKind {
    #[default]
    TileLayer,
    ObjectGroup,
    Group,
    #[serde(other)]
    ImageLayer,
}

/// Global tile IDs, either as numbers or as text in the layer's encoding.
pub type TileData = ListOr<Vec<u32>, String>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u64,
    pub height: u64,
    pub data: TileData,
}

/// A shape or a tile in an object layer. A field that is absent comes from the object's template, if it has one.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Object {
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// Degrees clockwise around (x, y).
    pub rotation: Option<f64>,
    pub gid: Option<u32>,
    pub template: Option<String>,
    pub ellipse: bool,
    pub capsule: bool,
    pub point: bool,
    pub text: Option<IgnoredAny>,
    pub polygon: Option<Vec<Pixels>>,
    pub polyline: Option<Vec<Pixels>>,
    pub properties: Properties,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Pixels {
    pub x: f64,
    pub y: f64,
}

impl From<Pixels> for Point {
    fn from(Pixels { x, y }: Pixels) -> Self {
        Self::new(x, y)
    }
}

#[derive(Deserialize)]
pub struct Template {
    /// The tileset that the object's `gid` refers to.
    pub tileset: Option<Tileset>,
    pub object: Object,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Tileset {
    pub firstgid: u32,
    /// The file that has all the fields below, if the tileset is external.
    pub source: Option<String>,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Pixels,
    pub objectalignment: String,
    pub tilerendersize: String,
    /// Before Tiled 1.2, the tiles and their properties were in two tables with the IDs as keys.
    pub tiles: ListOr<Vec<TileDetails>, BTreeMap<u32, TileDetails>>,
    pub tileproperties: BTreeMap<u32, Properties>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TileDetails {
    pub id: u32,
    /// The size of the tile's own image, in a tileset that is a collection of images.
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    /// The size of the part of that image which the tile shows.
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub properties: Properties,
}

/// Custom properties. Before Tiled 1.2, they were a table with their names as keys.
pub type Properties = ListOr<Vec<Property>, BTreeMap<String, PropertyValue>>;

#[derive(Deserialize)]
pub struct Property {
    pub name: String,
    #[serde(default)]
    pub value: PropertyValue,
}

impl Properties {
    /// Each property's name and value.
    pub fn entries(&self) -> Vec<(&str, &str)> {
        match self {
            Self::List(list) => list.iter().map(|property| (&*property.name, &*property.value.0)).collect(),
            Self::Other(table) => table.iter().map(|(name, value)| (&**name, &*value.0)).collect(),
        }
    }
}

/// A property's value as text, which is how XML has it. A list or a class has no text.
#[derive(Default)]
pub struct PropertyValue(pub String);

impl<'de> Deserialize<'de> for PropertyValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(PropertyVisitor).map(Self)
    }
}

struct PropertyVisitor;

macro_rules! visit_as_text {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E: de::Error>(self, value: $type) -> Result<String, E> {
            Ok(value.to_string())
        }
    )*};
}

impl<'de> Visitor<'de> for PropertyVisitor {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the value of a property")
    }

    visit_as_text!(visit_bool: bool, visit_u64: u64, visit_i64: i64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E: de::Error>(self) -> Result<String, E> {
        Ok(String::new())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<String, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| String::new())
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<String, A::Error> {
        IgnoredAny.visit_map(entries).map(|_| String::new())
    }
}

/// A field that is either a list or something else. Serde's `untagged` would copy the field first, and use 32 bytes
/// for each tile.
pub enum ListOr<L, O> {
    List(L),
    Other(O),
}

impl<L: Default, O> Default for ListOr<L, O> {
    fn default() -> Self {
        Self::List(L::default())
    }
}

impl<'de, L: Deserialize<'de>, O: Deserialize<'de>> Deserialize<'de> for ListOr<L, O> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ListOrVisitor(PhantomData))
    }
}

struct ListOrVisitor<L, O>(PhantomData<(L, O)>);

impl<'de, L: Deserialize<'de>, O: Deserialize<'de>> Visitor<'de> for ListOrVisitor<L, O> {
    type Value = ListOr<L, O>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(items)).map(ListOr::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Self::Value, A::Error> {
        O::deserialize(MapAccessDeserializer::new(entries)).map(ListOr::Other)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        O::deserialize(StrDeserializer::new(text)).map(ListOr::Other)
    }
}
