//! A regular expression that finds a metric's value in a line of output.

use regex_lite::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MAX_PATTERN_BYTES: usize = 1000;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "String")]
#[schemars(with = "String")]
pub struct Pattern {
    regex: Regex,
    /// Text that every match begins with. Searching for it is far quicker than running the expression, which matters
    /// for a program that prints many megabytes.
    prefix: String,
}

impl Pattern {
    /// False only if `text` has no match.
    pub fn may_match(&self, text: &str) -> bool {
        text.contains(&self.prefix)
    }

    /// The value in the line's last match: the first group that took part in it, or else the whole match.
    pub fn last_value<'a>(&self, line: &'a str) -> Option<&'a str> {
        if !self.may_match(line) {
            return None;
        }
        let groups = self.regex.captures_iter(line).last()?;
        groups.iter().skip(1).flatten().next().or(groups.get(0)).map(|value| value.as_str())
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.len() > MAX_PATTERN_BYTES {
            return Err("the pattern is longer than the limit of 1,000 bytes".into());
        }
        if text.contains('\n') || text.replace(r"\\", "").contains(r"\n") {
            return Err("a pattern is matched against one line at a time; remove its line break".into());
        }
        let regex =
            Regex::new(&text).map_err(|error| format!("this is not a valid regular expression: {error}"))?;
        Ok(Self { regex, prefix: literal_prefix(&text).into() })
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.regex.as_str().into()
    }
}

/// The plain text at the start of a pattern, such as `cost` in `^costs?: (\d+)`.
fn literal_prefix(pattern: &str) -> &str {
    if pattern.contains('|') {
        return "";
    }
    let pattern = pattern.strip_prefix('^').unwrap_or(pattern);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || " _:=,\"".contains(c);
    let end = pattern.find(|c| !is_plain(c)).unwrap_or(pattern.len());
    let is_last_optional = pattern[end..].trim_start_matches('+').starts_with(['?', '*', '{']);
    &pattern[..end.saturating_sub(usize::from(is_last_optional))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_value_is_the_first_group_of_the_last_match() {
        let cases = [
            (r"cost (\d+)", "cost 1, cost 2", Some("2")),
            (r"^costs?: (\d+)", "cost: 3", Some("3")),
            (r"ab{0}c(\d)", "ac4", Some("4")),
            (r"sat (\d)|unknown (\d)", "unknown 5", Some("5")),
            (r"(?i)cost (\d)", "COST 6", Some("6")),
            (r"\d+", "7 and 8", Some("8")),
            (r"^cost (\d)", "a cost 9", None),
        ];
        for (pattern, line, value) in cases {
            assert_eq!(Pattern::try_from(pattern.to_owned()).unwrap().last_value(line), value, "{pattern}");
        }
    }
}
