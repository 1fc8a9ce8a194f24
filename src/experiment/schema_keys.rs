//! Looking up, in a type's JSON Schema, the keys that the type accepts.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use crate::input::{self, SettingError, Settings};

/// Generates a schema with every subschema inlined.
pub fn generate(source: impl FnOnce(&mut SchemaGenerator) -> Schema) -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    source(&mut settings.into_generator()).to_value()
}

pub fn properties(schema: &Value) -> Settings {
    schema["properties"].as_object().cloned().unwrap_or_default()
}

/// The keys in the schema that `source` generates.
pub fn of(source: impl FnOnce(&mut SchemaGenerator) -> Schema) -> Vec<String> {
    properties(&generate(source)).into_iter().map(|(key, _)| key).collect()
}

pub fn of_type<T: JsonSchema>() -> Vec<String> {
    of(T::json_schema)
}

/// The part of a planner's `schema` that describes a dotted key. It is null if the planner does not declare
/// the key.
pub fn parameter<'a>(schema: &'a Value, dotted: &str) -> &'a Value {
    dotted.split('.').fold(schema, |group, key| &group["properties"][key])
}

/// Whether the parameter at a dotted key of a planner's `schema` takes only whole numbers.
pub fn is_integer(schema: &Value, dotted: &str) -> bool {
    let parameter = parameter(schema, dotted);
    let forms = parameter["anyOf"].as_array().into_iter().flatten().chain([parameter]);
    // An optional number has `null` as its second type.
    forms.map(|form| &form["type"]).any(|types| types == "integer" || types[0] == "integer")
}

/// Selects the entries of `all` whose keys are the kind's `own`.
///
/// A key that is neither `common` nor `own` is an error, unless it begins with `x-`. Such keys hold YAML
/// anchors.
pub fn kind_entries(all: &Settings, common: &[String], own: &[String]) -> Result<Settings, SettingError> {
    let known: Vec<_> = common.iter().chain(own).map(String::as_str).collect();
    if let Some(key) = all.keys().find(|key| !known.contains(&key.as_str()) && !key.starts_with("x-")) {
        return Err(SettingError::at(key.as_str(), input::unknown("key", key, &known)));
    }
    Ok(all
        .iter()
        .filter(|(key, _)| own.contains(key))
        .map(|(key, value)| (key.clone(), value.clone()))
        .collect())
}
