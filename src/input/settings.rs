//! The form in which settings are passed around before they have a type.

/// A mapping of settings, in the order in which they were written.
pub type Settings = serde_json::Map<String, serde_json::Value>;
