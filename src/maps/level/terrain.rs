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

/// The key for every mark that has no other meaning.
const OTHER: &str = "other";

/// What a format has in each cell.
pub trait Mark: Copy + Eq + Hash {
    /// As in "the letter".
    const NOUN: &str;
    /// How its key is written.
    const EXAMPLE: &str;

    fn from_key(key: &str) -> Option<Self>;

    /// As it would be typed in an experiment file.
    fn key(self) -> String;
}

/// A level cannot be read until the user says what is in it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unexplained(pub String);

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Terrain(BTreeMap<String, Meaning>);

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Meaning {
    ground: Ground,
    is_used: Cell<bool>,
}

impl TryFrom<Value> for Meaning {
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

    /// A warning about the keys that no cell has had so far, which may be misspelt.
    pub fn unused(&self) -> Option<String> {
        let unused = self.0.iter().filter(|(key, meaning)| !meaning.is_used.get() && *key != OTHER);
        let keys: Vec<_> = unused.map(|(key, _)| format!("`{:.80}`", printable(key))).collect();
        (!keys.is_empty()).then(|| format!("`terrain` names {}, which no cell has", keys.join(", ")))
    }

    /// Takes the keys as the marks of one format.
    pub fn meanings<M: Mark>(&self) -> Result<Meanings<'_, M>> {
        let mut named = FxHashMap::default();
        for (key, meaning) in self.0.iter().filter(|(key, _)| *key != OTHER) {
            let mark = M::from_key(key).with_context(|| {
                let (key, noun, example) = (printable(key), M::NOUN, M::EXAMPLE);
                format!("`terrain` names `{key:.80}`, but each cell here has a {noun}, such as {example}")
            })?;
            if named.insert(mark, meaning).is_some() {
                bail!("`terrain` names the {} {} twice; keep one", M::NOUN, mark.key());
            }
        }
        Ok(Meanings { named, other: self.0.get(OTHER).map(|meaning| meaning.ground) })
    }
}

pub struct Meanings<'a, M> {
    named: FxHashMap<M, &'a Meaning>,
    other: Option<Ground>,
}

impl<M: Mark> Meanings<'_, M> {
    pub fn names(&self, mark: M) -> bool {
        self.named.contains_key(&mark)
    }

    /// For a mark that is in the level, whether or not it decides its cell.
    pub fn note_use(&self, mark: M) {
        self.named.get(&mark).into_iter().for_each(|meaning| meaning.is_used.set(true));
    }

    pub fn has_other(&self) -> bool {
        self.other.is_some()
    }

    /// What a cell with `mark` is. `usual` is what its format makes of it, if anything.
    pub fn ground(&self, mark: M, usual: Option<Ground>) -> Option<Ground> {
        let named = self.named.get(&mark).inspect(|meaning| meaning.is_used.set(true));
        named.map(|meaning| meaning.ground).or(usual).or(self.other)
    }
}
