//! Building the plain tree, within a limit on its size.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::key::CheckedKey;
use crate::input::Settings;

const MAX_NODES: usize = 100_000;
pub const TOO_MANY_NODES: &str = "with its aliases expanded, the file passes the limit of 100,000 nodes";

/// Long text counts as several nodes, or a few aliases of it could fill the memory.
const BYTES_PER_NODE: usize = 256;

/// A tree for each document. They share the limit.
pub fn read_documents(text: &str) -> Result<Vec<Value>, serde_yaml::Error> {
    let builder = TreeBuilder { text, nodes_left: &Cell::new(MAX_NODES) };
    serde_yaml::Deserializer::from_str(text).map(|document| builder.deserialize(document)).collect()
}

#[derive(Clone, Copy)]
struct TreeBuilder<'a> {
    text: &'a str,
    nodes_left: &'a Cell<usize>,
}

impl TreeBuilder<'_> {
    fn spend(self, nodes: usize) -> Result<(), &'static str> {
        self.nodes_left.set(self.nodes_left.get().checked_sub(nodes).ok_or(TOO_MANY_NODES)?);
        Ok(())
    }

    /// Only a bare `<<` merges. The parser does not tell of quotes, but it lends the key from the text.
    fn is_merge(self, key: &str) -> bool {
        let start = key.as_ptr().addr().checked_sub(self.text.as_ptr().addr());
        let before = start.and_then(|start| self.text.get(..start));
        key == "<<" && !before.is_some_and(|before| before.ends_with(['\'', '"']))
    }

    fn admit_key(self, key: &str, earlier: &Settings) -> Result<(), String> {
        if earlier.contains_key(key) {
            return Err(format!("the key `{key}` is given twice; keep one"));
        }
        Ok(self.spend(1 + key.len() / BYTES_PER_NODE)?)
    }
}

impl<'de> DeserializeSeed<'de> for TreeBuilder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Value, D::Error> {
        self.spend(1).map_err(Error::custom)?;
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for TreeBuilder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a plain value, with no `!tag`, and a number of at most 64 bits")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    /// NaN and the infinities go on as text, to be refused by the key that knows its range.
    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(if value.is_finite() { value.into() } else { value.to_string().into() })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.spend(text.len() / BYTES_PER_NODE).map_err(E::custom)?;
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut own = Settings::new();
        let mut to_merge = Vec::new();
        let mut is_merge = false;
        while let Some(key) = entries.next_key_seed(CheckedKey(|key: &str| {
            is_merge = self.is_merge(key);
            self.admit_key(key, &own)
        }))? {
            match entries.next_value_seed(self)? {
                Value::Array(sources) if is_merge => to_merge.extend(sources),
                source if is_merge => to_merge.push(source),
                value => _ = own.insert(key, value),
            }
        }

        merge(own, to_merge).map_err(Error::custom)
    }
}

/// A mapping's own keys win, and then those of the earlier source.
fn merge(mut own: Settings, sources: Vec<Value>) -> Result<Value, &'static str> {
    for source in sources {
        let Value::Object(source) = source else {
            return Err("`<<` merges keys with values, as in `<<: *defaults`");
        };
        for (key, value) in source {
            own.entry(key).or_insert(value);
        }
    }
    Ok(own.into())
}
