//! The `terrain:` of a map's entry: what the letters, numbers, colours or tiles of a level stand for.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};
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

    /// The symbol's value, if it is a number. Only such symbols can be named by a range.
    fn number(self) -> Option<f64> {
        None
    }
}

/// The error for a level that cannot be read until the user gives `terrain` or `walls`.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct TerrainRequired(pub String);

/// The `terrain` setting. Its keys stay strings until the level's format is known.
#[derive(Default)]
pub struct Terrain {
    entries: BTreeMap<String, TerrainEntry>,
    is_costs: bool,
}

impl<'de> Deserialize<'de> for Terrain {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TerrainVisitor)
    }
}

struct TerrainVisitor;

impl<'de> Visitor<'de> for TerrainVisitor {
    type Value = Terrain;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("keys with values, as in {S: 3}, or the word `costs`")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Terrain, E> {
        if !word.eq_ignore_ascii_case("costs") {
            return Err(E::invalid_value(Unexpected::Str(word), &self));
        }
        Ok(Terrain { entries: BTreeMap::new(), is_costs: true })
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Terrain, A::Error> {
        Ok(Terrain {
            entries: Deserialize::deserialize(MapAccessDeserializer::new(entries))?,
            is_costs: false,
        })
    }
}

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
            "type": ["object", "string"],
            "pattern": "^costs$",
            "additionalProperties": {
                "anyOf": [{"type": "number", "minimum": 0.1, "maximum": 100}, {"enum": ["blocked", "free"]}]
            }
        })
    }
}

impl Terrain {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && !self.is_costs
    }

    /// Whether the setting is `terrain: costs`, which makes each number in a sheet its own cost.
    pub fn is_costs(&self) -> bool {
        self.is_costs
    }

    /// A warning about the keys that matched no cell in the levels read so far. Such a key may be misspelt.
    pub fn unused(&self) -> Option<String> {
        let unused = self.entries.iter().filter(|(key, entry)| !entry.is_used.get() && *key != OTHER);
        let keys: Vec<_> = unused.map(|(key, _)| format!("`{:.80}`", printable(key))).collect();
        (!keys.is_empty()).then(|| format!("`terrain` names {}, which no cell has", keys.join(", ")))
    }

    /// Parses the keys as the symbols of one format.
    pub fn lookup<S: Symbol>(&self) -> Result<TerrainLookup<'_, S>> {
        self.lookup_with(S::from_key)
    }

    /// Like [`lookup`](Self::lookup), for a file that has its own names for the symbols.
    pub fn lookup_with<S: Symbol>(
        &self,
        parse_key: impl Fn(&str) -> Option<S>,
    ) -> Result<TerrainLookup<'_, S>> {
        ensure!(
            !self.is_costs,
            "`terrain: costs` is for a spreadsheet; here, say what each {} costs",
            S::NOUN
        );
        let mut named = FxHashMap::default();
        let mut ranges = Vec::new();
        for (key, entry) in self.entries.iter().filter(|(key, _)| *key != OTHER) {
            if let Some(range) = parse_range::<S>(key) {
                ensure!(
                    !range.is_empty(),
                    "the range `{key:.80}` in `terrain` is backwards; put the lower end first"
                );
                ranges.push((range, entry));
                continue;
            }

            let symbol = parse_key(key).with_context(|| {
                let (key, noun, example) = (printable(key), S::NOUN, S::EXAMPLE);
                format!("`terrain` names `{key:.80}`, but each cell here has a {noun}, such as {example}")
            })?;
            if named.insert(symbol, entry).is_some() {
                bail!("`terrain` names the {} {} twice; keep one", S::NOUN, symbol.key());
            }
        }

        ranges.sort_by(|(a, _), (b, _)| a.start().total_cmp(b.start()));
        for [(lower, _), (higher, _)] in ranges.array_windows() {
            ensure!(
                lower.end() < higher.start(),
                "two ranges in `terrain` include {}; a range includes both of its ends",
                higher.start()
            );
        }
        Ok(TerrainLookup { named, ranges, other: self.entries.get(OTHER).map(|entry| entry.ground) })
    }
}

/// Parses a key such as `54..83`. Three dots are not a range, because `0...3` could be read in two ways.
fn parse_range<S: Symbol>(key: &str) -> Option<RangeInclusive<f64>> {
    let (low, high) = key.split_once("..").filter(|_| !key.contains("..."))?;
    let number = |end: &str| S::from_key(end.trim())?.number();
    Some(number(low)?..=number(high)?)
}

/// The `terrain` setting, indexed by the symbols of one format.
pub struct TerrainLookup<'a, S> {
    named: FxHashMap<S, &'a TerrainEntry>,
    /// The ranges are sorted, and do not overlap.
    ranges: Vec<(RangeInclusive<f64>, &'a TerrainEntry)>,
    other: Option<Ground>,
}

impl<S: Symbol> TerrainLookup<'_, S> {
    /// The entry for `symbol` itself, or else for the range that includes it.
    fn entry(&self, symbol: S) -> Option<&TerrainEntry> {
        self.named.get(&symbol).copied().or_else(|| {
            let number = symbol.number()?;
            let index = self.ranges.partition_point(|(range, _)| *range.end() < number);
            let (range, entry) = self.ranges.get(index)?;
            range.contains(&number).then_some(*entry)
        })
    }

    /// Whether `terrain` lists `symbol`, alone or in a range.
    pub fn contains(&self, symbol: S) -> bool {
        self.entry(symbol).is_some()
    }

    /// Records that the level has `symbol`, even if a tile in a higher layer covers it.
    pub fn mark_used(&self, symbol: S) {
        if let Some(entry) = self.entry(symbol) {
            entry.is_used.set(true);
        }
    }

    pub fn other(&self) -> Option<Ground> {
        self.other
    }

    /// Whether some key apart from `other` means `ground`.
    pub fn names(&self, ground: Ground) -> bool {
        let mut entries = self.named.values().chain(self.ranges.iter().map(|(_, entry)| entry));
        entries.any(|entry| entry.ground == ground)
    }

    /// The default meaning of the number 0. It is free, unless `terrain` names the floor and blocks all the
    /// rest, as `{7: free, other: blocked}` does.
    pub fn default_for_zero(&self) -> Ground {
        let lists_all_floor = self.names(Ground::PLAIN) && self.other == Some(Ground::Blocked);
        if lists_all_floor { Ground::Blocked } else { Ground::PLAIN }
    }

    /// The ground for `symbol`: its entry in `terrain`, or else the format's `default_ground`, or else
    /// `other`.
    pub fn ground(&self, symbol: S, default_ground: Option<Ground>) -> Option<Ground> {
        self.mark_used(symbol);
        self.entry(symbol).map(|entry| entry.ground).or(default_ground).or(self.other)
    }
}
