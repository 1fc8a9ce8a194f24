//! Deserializing a tree of settings into a Rust type, accepting any spelling that is unambiguous.
//!
//! A single value is accepted for a list, `none` for an absent option, and `yes` and `no` for booleans.
//! A number may be in quotes, and an enum variant may be in upper or lower case.

use serde::de::{DeserializeOwned, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::{Number, Value};

use super::problem::{SettingError, WithKey};

/// Deserializes `value` as a `T`. An error carries the path to the setting that caused it.
pub fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, SettingError> {
    T::deserialize(Lenient(value))
}

/// Parses a number that was written in quotes. A whole number stays an integer.
pub fn number_in(text: &str) -> Option<Number> {
    let digits = text.trim();
    let whole = digits.parse::<u64>().map(Number::from).or_else(|_| digits.parse::<i64>().map(Number::from));
    whole.ok().or_else(|| Number::from_f64(digits.parse().ok()?))
}

/// The deserializer behind [`typed`].
struct Lenient<'a>(&'a Value);

macro_rules! deserialize_numbers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SettingError> {
            let unquoted = self.0.as_str().and_then(number_in).map(Value::Number);
            Lenient(unquoted.as_ref().unwrap_or(self.0)).deserialize_any(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient<'_> {
    type Error = SettingError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SettingError> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => visitor.visit_seq(ListAccess { items, next: 0 }),
            Value::Object(entries) => {
                visitor.visit_map(MappingAccess { rest: entries.iter(), current: None })
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SettingError> {
        let is_none =
            self.0.is_null() || self.0.as_str().is_some_and(|text| text.eq_ignore_ascii_case("none"));
        if is_none { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SettingError> {
        match self.0.as_str().map(str::to_lowercase).as_deref() {
            Some("yes" | "on" | "true") => visitor.visit_bool(true),
            Some("no" | "off" | "false") => visitor.visit_bool(false),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SettingError> {
        match self.0 {
            Value::Number(_) | Value::Bool(_) => visitor.visit_string(self.0.to_string()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SettingError> {
        match self.0 {
            Value::Array(_) | Value::Null => self.deserialize_any(visitor),
            single => visitor.visit_seq(ListAccess { items: std::slice::from_ref(single), next: 0 }),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, SettingError> {
        match self.0 {
            Value::Null => Lenient(&Value::Object(Default::default())).deserialize_any(visitor),
            // Serde would assign the items to the fields in order, which no user intends.
            Value::Array(_) => Err(SettingError::new("expected keys with values, but found a list")),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        choices: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, SettingError> {
        match self.0.as_str() {
            Some(choice) => visitor.visit_enum(choice.to_lowercase().replace('-', "_").into_deserializer()),
            None => Err(SettingError::new(format!("expected one of {}", choices.join(", ")))),
        }
    }

    deserialize_numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_f32
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_f64
    }

    forward_to_deserialize_any! {
        char str bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct map identifier ignored_any
    }
}

struct ListAccess<'a> {
    items: &'a [Value],
    next: usize,
}

impl<'de> SeqAccess<'de> for ListAccess<'_> {
    type Error = SettingError;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, SettingError> {
        let index = self.next;
        self.next += 1;
        self.items.get(index).map(|item| seed.deserialize(Lenient(item)).under(index)).transpose()
    }
}

struct MappingAccess<'a> {
    rest: serde_json::map::Iter<'a>,
    current: Option<(&'a String, &'a Value)>,
}

impl<'de> MapAccess<'de> for MappingAccess<'_> {
    type Error = SettingError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, SettingError> {
        self.current = self.rest.next();
        let key = self.current.map(|(key, _)| key.as_str());
        key.map(|key| seed.deserialize(IntoDeserializer::<SettingError>::into_deserializer(key)).under(key))
            .transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, SettingError> {
        let (key, value) = self.current.expect("serde asks for a key before its value");
        seed.deserialize(Lenient(value)).under(key.as_str())
    }
}
