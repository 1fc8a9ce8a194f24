//! Reads, writes and shows one of a planner's parameters by its dotted key, such as `mutation_weights.correct`.

use serde_json::{Value, json};

use crate::input::Settings;

pub fn get<'a>(settings: &'a Settings, dotted: &str) -> Option<&'a Value> {
    match dotted.split_once('.') {
        Some((head, rest)) => get(settings.get(head)?.as_object()?, rest),
        None => settings.get(dotted),
    }
}

pub fn put(settings: &mut Settings, dotted: &str, value: Value) {
    // No parameter is nested more than 8 deep. The limit stops a key with thousands of dots from creating a
    // very deep tree.
    let mut keys = dotted.splitn(8, '.');
    let mut slot = settings.entry(keys.next().unwrap_or_default()).or_insert(Value::Null);
    for key in keys {
        if !slot.is_object() {
            *slot = json!({});
        }
        slot = &mut slot[key];
    }
    *slot = value;
}

pub fn remove(settings: &mut Settings, dotted: &str) {
    match dotted.split_once('.') {
        Some((head, rest)) => {
            if let Some(Value::Object(inner)) = settings.get_mut(head) {
                remove(inner, rest);
            }
        }
        None => _ = settings.shift_remove(dotted),
    }
}

/// Whether two settings are equal. Numbers compare by value, so 2 equals 2.0.
pub fn is_same(a: &Value, b: &Value) -> bool {
    a == b || a.as_f64().is_some_and(|a| Some(a) == b.as_f64())
}

/// Formats a value for a variant's name. Items are separated by spaces instead of commas. A range is written
/// as `2..5`, which a spreadsheet does not mistake for a date.
pub fn show(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(ends) if ends.len() == 2 && ends.iter().all(Value::is_u64) => {
            format!("{}..{}", ends[0], ends[1])
        }
        Value::Array(items) => format!("[{}]", items.iter().map(show).collect::<Vec<_>>().join(" ")),
        Value::Object(entries) => {
            format!(
                "{{{}}}",
                entries.iter().map(|(k, v)| format!("{k}:{}", show(v))).collect::<Vec<_>>().join(" ")
            )
        }
        plain => plain.to_string(),
    }
}

/// The first key whose value differs between two sets of settings, or which only one of them has.
pub fn first_difference<'a>(a: &'a Settings, b: &'a Settings) -> Option<&'a str> {
    a.keys().chain(b.keys()).find(|&key| a.get(key) != b.get(key)).map(String::as_str)
}
