//! The `terrain:` of a map's entry: what the letters, numbers, colours or tiles of a level stand for.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::hash::Hash;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use crate::algorithms::grid::{Ground, checked_cost};
use crate::algorithms::params::Real;
use crate::input::{printable, typed};

/// The key for every symbol that is not listed and has no default in its format.
const OTHER: &str = "other";

/// What a level format stores in each cell: a letter, a number, a colour or a tile ID.
pub trait Symbol: Copy + Eq + Hash {
    /// What messages call this type of symbol, such as "letter".
    const NOUN: &str;
    /// An example key of `terrain`, for messages.
    const EXAMPLE: &str;

    /// Parses a key of `terrain`.
    fn from_key(key: &str) -> Option<Self>;

    /// The symbol as a key of `terrain`, with any quotes that YAML needs.
    fn key(self) -> String;
}

/// The error for a level that cannot be read until the user gives `terrain` or `walls`.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TerrainRequired(pub String);

/// The `terrain` setting. Its keys stay strings until the level's format is known.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Terrain(BTreeMap<String, TerrainEntry>);

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct TerrainEntry {
    ground: Ground,
    /// Whether any level that was read has this symbol.
    is_used: Cell<bool>,
}

impl TryFrom<Value> for TerrainEntry {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        let ground = match written.as_str().map(str::to_lowercase).as_deref() {
            Some("blocked") => Ground::Blocked,
            Some("free") => Ground::PLAIN,
            _ => {
                let cost: Real<0, 100> = typed(&written).map_err(|problem| {
                    problem.message.replace("from 0 to 100", "from 0.1 to 100, `blocked` or `free`")
                })?;
                Ground::Costs(
                    checked_cost(cost.get()).map_err(|why| format!("{why}, and a wall is `blocked`"))?,
                )
            }
        };
        Ok(Self { ground, is_used: Cell::new(false) })
    }
}

impl JsonSchema for Terrain {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Terrain".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "additionalProperties": {
                "anyOf": [{"type": "number", "minimum": 0.1, "maximum": 100}, {"enum": ["blocked", "free"]}]
            }
        })
    }
}

impl Terrain {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A warning about the keys that matched no cell in the levels read so far. Such a key may be misspelt.
    pub fn unused(&self) -> Option<String> {
        let unused = self.0.iter().filter(|(key, entry)| !entry.is_used.get() && *key != OTHER);
        let keys: Vec<_> = unused.map(|(key, _)| format!("`{:.80}`", printable(key))).collect();
        (!keys.is_empty()).then(|| format!("`terrain` names {}, which no cell has", keys.join(", ")))
    }

    /// Parses the keys as the symbols of one format.
    pub fn lookup<S: Symbol>(&self) -> Result<TerrainLookup<'_, S>> {
        let mut named = FxHashMap::default();
        for (key, entry) in self.0.iter().filter(|(key, _)| *key != OTHER) {
            let symbol = S::from_key(key).with_context(|| {
                let (key, noun, example) = (printable(key), S::NOUN, S::EXAMPLE);
                format!("`terrain` names `{key:.80}`, but each cell here has a {noun}, such as {example}")
            })?;
            if named.insert(symbol, entry).is_some() {
                bail!("`terrain` names the {} {} twice; keep one", S::NOUN, symbol.key());
            }
        }
        Ok(TerrainLookup { named, other: self.0.get(OTHER).map(|entry| entry.ground) })
    }
}

/// The `terrain` setting, indexed by the symbols of one format.
pub struct TerrainLookup<'a, S> {
    named: FxHashMap<S, &'a TerrainEntry>,
    other: Option<Ground>,
}

impl<S: Symbol> TerrainLookup<'_, S> {
    /// Whether `terrain` lists `symbol`.
    pub fn contains(&self, symbol: S) -> bool {
        self.named.contains_key(&symbol)
    }

    /// Records that the level has `symbol`, even if a tile in a higher layer covers it.
    pub fn mark_used(&self, symbol: S) {
        if let Some(entry) = self.named.get(&symbol) {
            entry.is_used.set(true);
        }
    }

    pub fn has_other(&self) -> bool {
        self.other.is_some()
    }

    /// The ground for `symbol`: its entry in `terrain`, or else the format's `default_ground`, or else
    /// `other`.
    pub fn ground(&self, symbol: S, default_ground: Option<Ground>) -> Option<Ground> {
        self.mark_used(symbol);
        self.named.get(&symbol).map(|entry| entry.ground).or(default_ground).or(self.other)
    }
}
