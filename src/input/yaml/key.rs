//! Reading the key of a mapping.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, Visitor};

/// Reads a key and checks it on the spot, so that an error carries the key's own line.
pub struct CheckedKey<F>(pub F);

impl<'de, F: FnOnce(&str) -> Result<(), String>> DeserializeSeed<'de> for CheckedKey<F> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<String, D::Error> {
        from.deserialize_str(self)
    }
}

impl<F: FnOnce(&str) -> Result<(), String>> Visitor<'_> for CheckedKey<F> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a word as the key")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<String, E> {
        self.0(key).map(|()| key.into()).map_err(E::custom)
    }
}
