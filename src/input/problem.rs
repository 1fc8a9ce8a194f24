//! A fault in a setting, and the keys that lead to it.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use super::{printable, unknown};

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

#[derive(Debug)]
pub struct Problem {
    pub path: Vec<Step>,
    pub message: String,
}

impl Problem {
    pub fn new(message: impl Display) -> Self {
        // The alternate form spells out an `anyhow` error's causes.
        Self { path: Vec::new(), message: format!("{message:#}") }
    }

    pub fn at(step: impl Into<Step>, message: impl Display) -> Self {
        Self::new(message).under(step)
    }

    /// The same fault, seen from one level further out.
    pub fn under(mut self, step: impl Into<Step>) -> Self {
        self.path.insert(0, step.into());
        self
    }

    /// As in `maps[1].generate.size`.
    pub fn dotted_path(&self) -> String {
        let step = |step: &Step| match step {
            Step::Key(key) => format!(".{:.80}", printable(key)),
            Step::Index(index) => format!("[{index}]"),
        };
        self.path.iter().map(step).collect::<String>().trim_start_matches('.').into()
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.dotted_path())?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Problem {}

impl From<anyhow::Error> for Problem {
    fn from(error: anyhow::Error) -> Self {
        Self::new(error)
    }
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}

/// Says which key a failure belongs to.
pub trait Under<T> {
    fn under(self, step: impl Into<Step>) -> Result<T, Problem>;
}

impl<T, E: Into<Problem>> Under<T> for Result<T, E> {
    fn under(self, step: impl Into<Step>) -> Result<T, Problem> {
        self.map_err(|error| error.into().under(step))
    }
}

impl de::Error for Problem {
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
                "unknown key `{field}`; if these are decimals, write a point, as in 0.{field}"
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

/// Text where a number belongs, with the right spelling if it can be told.
fn describe_misspelt_number(text: &str) -> String {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|n| n.is_finite());
    let is_grouped =
        |text: &str| !text.starts_with('0') && text.split(',').skip(1).all(|group| group.len() == 3);
    let advice =
        if let Some(percent) = text.strip_suffix('%').and_then(|text| number(&text.replace(',', "."))) {
            format!("; write {}", crate::algorithms::geometry::round6(percent / 100.0))
        } else if let Some(whole) = number(&text.replace([',', '_', ' '], "")).filter(|_| is_grouped(text)) {
            format!("; write {whole}")
        } else if let Some(decimal) = number(&text.replace(',', ".")) {
            format!("; write {decimal}, with a point")
        } else if let Some((low, high)) =
            text.split_once("..").and_then(|(low, high)| number(low).zip(number(high)))
        {
            format!("; write a pair as [{low}, {high}]")
        } else {
            String::new()
        };
    format!("`{:.80}`{advice}", printable(text))
}
