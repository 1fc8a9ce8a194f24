//! An error in a setting, with the path of keys that leads to the setting.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use super::names::{printable, unknown};
use crate::algorithms::geometry::round6;

/// One segment of the path to a setting: a key of a mapping, or an index into a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PathSegment {
    Key(String),
    Index(usize),
}

impl From<&str> for PathSegment {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for PathSegment {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// Formats a path as in `maps[1].generate.size`.
pub fn format_path(path: &[PathSegment]) -> String {
    let format_segment = |segment: &PathSegment| match segment {
        PathSegment::Key(key) => format!(".{:.80}", printable(key)),
        PathSegment::Index(index) => format!("[{index}]"),
    };
    path.iter().map(format_segment).collect::<String>().trim_start_matches('.').into()
}

/// An error in the setting at `path`.
#[derive(Debug)]
pub struct SettingError {
    pub path: Vec<PathSegment>,
    pub message: String,
    /// Whether each value is valid by itself, and only their combination is not.
    pub is_conflict: bool,
}

impl SettingError {
    pub fn new(message: impl Display) -> Self {
        // The alternate form includes an `anyhow` error's causes.
        Self { path: Vec::new(), message: format!("{message:#}"), is_conflict: false }
    }

    /// An error in the setting at one key or index.
    pub fn at(segment: impl Into<PathSegment>, message: impl Display) -> Self {
        Self::new(message).under(segment)
    }

    /// An error in the setting at `key`, whose value would be valid with other values of other parameters. A sweep
    /// or a tuning leaves out such a combination.
    pub fn conflict(key: &str, message: impl Display) -> Self {
        Self { is_conflict: true, ..Self::at(key, message) }
    }

    /// Adds the enclosing key or index to the front of the path.
    pub fn under(mut self, segment: impl Into<PathSegment>) -> Self {
        self.path.insert(0, segment.into());
        self
    }
}

impl Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", format_path(&self.path))?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for SettingError {}

impl From<anyhow::Error> for SettingError {
    fn from(error: anyhow::Error) -> Self {
        Self::new(error)
    }
}

impl From<String> for SettingError {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

/// Applies [`SettingError::under`] to the error of a `Result`.
pub trait WithKey<T> {
    fn under(self, segment: impl Into<PathSegment>) -> Result<T, SettingError>;
}

impl<T, E: Into<SettingError>> WithKey<T> for Result<T, E> {
    fn under(self, segment: impl Into<PathSegment>) -> Result<T, SettingError> {
        self.map_err(|error| error.into().under(segment))
    }
}

/// Phrases serde's errors in the terms of an experiment file, not of Rust types.
impl de::Error for SettingError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }

    fn invalid_type(found: Unexpected, expected: &dyn Expected) -> Self {
        let expected = match expected.to_string().as_str() {
            "u64" => "a whole number that is not negative".into(),
            "a boolean" => "true or false".into(),
            "a string" => "text".into(),
            "a sequence" => "a list".into(),
            other if other == "a map" || other.starts_with("struct ") => "keys with values".into(),
            other => other.to_owned(),
        };

        let found = match found {
            Unexpected::Str(text) if expected.contains("number") => describe_misspelt_number(text),
            Unexpected::Str(text) => format!("the text `{:.80}`", printable(text)),
            Unexpected::Bool(value) => value.to_string(),
            Unexpected::Unsigned(value) => value.to_string(),
            Unexpected::Signed(value) => value.to_string(),
            Unexpected::Float(value) => format!("{value:?}"),
            Unexpected::Seq => "a list; to try several values, put the key under `sweep:`".into(),
            Unexpected::Map => "keys with values".into(),
            _ => "nothing".into(),
        };
        Self::new(format!("expected {expected}, but found {found}"))
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn unknown_field(field: &str, expected: &'static [&'static str]) -> Self {
        // In braces, `{ratio: 0,25}` is the number 0 and then a key called 25.
        if field.bytes().all(|byte| byte.is_ascii_digit()) {
            return Self::new(format!(
                "unknown key `{field}`; if these digits follow a decimal comma, use a point instead, as in 0.{field}"
            ));
        }
        Self::new(unknown("key", field, expected))
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::new(unknown("value", variant, expected))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("`{field}` is missing"))
    }
}

/// Quotes text that was found in place of a number, and suggests the right spelling if there is an obvious
/// one.
fn describe_misspelt_number(text: &str) -> String {
    let quoted = format!("`{:.80}`", printable(text));
    match suggest_number(text) {
        Some(suggestion) => format!("{quoted}; write {suggestion}"),
        None => quoted,
    }
}

/// Recognises `25%`, `1,000`, `0,25` and `2..5`.
fn suggest_number(text: &str) -> Option<String> {
    let parse = |text: &str| text.trim().parse::<f64>().ok().filter(|n| n.is_finite());
    if let Some(percent) = text.strip_suffix('%').and_then(|text| parse(&text.replace(',', "."))) {
        return Some(round6(percent / 100.0).to_string());
    }

    let commas_separate_thousands =
        !text.starts_with('0') && text.split(',').skip(1).all(|group| group.len() == 3);
    if commas_separate_thousands && let Some(number) = parse(&text.replace([',', '_', ' '], "")) {
        return Some(number.to_string());
    }
    if let Some(number) = parse(&text.replace(',', ".")) {
        return Some(format!("{number}, with a point"));
    }

    let (low, high) = text.split_once("..")?;
    Some(format!("a pair as [{}, {}]", parse(low)?, parse(high)?))
}
