//! Reading YAML into a tree of plain values, with a limit on its size.
//!
//! `serde_yaml::Value` is not enough: it expands aliases to any size, leaves chained merges half done, and
//! reads a key such as the colour `1e5000` as a number.

use std::cell::Cell;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::source_map::{Child, NodeId, SourceMap};
use crate::input::{PathSegment, Settings};

const MAX_NODES: usize = 100_000;
pub const TOO_MANY_NODES: &str = "with its aliases expanded, the file exceeds the limit of 100,000 nodes";

/// A long string counts as several nodes. Otherwise a few aliases of it could fill the memory.
const BYTES_PER_NODE: usize = 256;

/// Reads a tree for each document in `text`. The node limit applies to all of them together.
pub fn read_documents(text: &str) -> Result<Vec<Value>, serde_yaml::Error> {
    let source_map = &SourceMap::new(text);
    let nodes_left = &Cell::new(MAX_NODES);
    let read = |(index, document)| {
        TreeBuilder { source_map, node: source_map.document(index), nodes_left }.deserialize(document)
    };
    serde_yaml::Deserializer::from_str(text).enumerate().map(read).collect()
}

/// Builds the value of one node.
#[derive(Clone, Copy)]
struct TreeBuilder<'a> {
    source_map: &'a SourceMap,
    /// The node's ID in `source_map`. `None` if the source map lacks this node.
    node: Option<NodeId>,
    nodes_left: &'a Cell<usize>,
}

impl TreeBuilder<'_> {
    fn count_nodes<E: Error>(self, nodes: usize) -> Result<(), E> {
        let left = self.nodes_left.get().checked_sub(nodes).ok_or_else(|| E::custom(TOO_MANY_NODES))?;
        self.nodes_left.set(left);
        Ok(())
    }

    fn child(self, segment: impl Into<PathSegment>) -> Option<Child> {
        self.source_map.child(self.node?, segment.into())
    }

    fn child_builder(self, segment: impl Into<PathSegment>) -> Self {
        Self { node: self.child(segment).map(|child| child.node), ..self }
    }

    /// `<<` merges other mappings into this one, but `'<<'` in quotes is an ordinary key.
    fn is_merge_key(self, key: &str) -> bool {
        key == "<<" && !self.child(key).is_some_and(|child| child.has_quoted_key)
    }
}

impl<'de> DeserializeSeed<'de> for TreeBuilder<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.count_nodes(1)?;
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for TreeBuilder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value with no `!tag`, or a number of at most 64 bits")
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

    /// NaN and infinity become strings. The setting then rejects them with a message that gives its range.
    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(if value.is_finite() { value.into() } else { value.to_string().into() })
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Value, E> {
        self.count_nodes(text.len() / BYTES_PER_NODE)?;
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.child_builder(items.len()))? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut entries = Settings::new();
        let mut to_merge = Vec::new();
        while let Some(key) = access.next_key_seed(UniqueKey { earlier: &entries })? {
            self.count_nodes(1 + key.len() / BYTES_PER_NODE)?;
            let value = access.next_value_seed(self.child_builder(key.as_str()))?;
            if !self.is_merge_key(&key) {
                entries.insert(key, value);
            } else if let Value::Array(sources) = value {
                to_merge.extend(sources);
            } else {
                to_merge.push(value);
            }
        }

        // The mapping's own keys take precedence, and then those of the earlier source.
        for source in to_merge {
            let Value::Object(source) = source else {
                return Err(Error::custom("`<<` needs a mapping to merge, as in `<<: *defaults`"));
            };
            for (key, value) in source {
                entries.entry(key).or_insert(value);
            }
        }
        Ok(entries.into())
    }
}

/// Reads a key as a string. It rejects a duplicate while reading it, so that the error has the key's line.
struct UniqueKey<'a> {
    earlier: &'a Settings,
}

impl<'de> DeserializeSeed<'de> for UniqueKey<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for UniqueKey<'_> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a word as the key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<String, E> {
        if self.earlier.contains_key(key) {
            return Err(E::custom(format!("the key `{key}` is given twice; keep one")));
        }
        Ok(key.into())
    }
}
