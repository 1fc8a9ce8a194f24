//! Reading and writing YAML. Other modules see only a tree of plain values, with aliases and merges resolved.

mod hints;
mod source_map;
mod tree;
mod write;

pub use hints::line_of_unquoted_colour;
use serde_json::Value;
pub use source_map::{line_of, respelt_number_under};
pub use write::write;

/// serde_yaml rejects more than 128 levels, but only after a scan whose time grows with the square of the
/// depth. This limit rejects a far deeper file before that scan.
const MAX_BRACKET_DEPTH: usize = 1000;

/// Parses a file with at most one document. An empty file gives `Value::Null`.
pub fn parse(text: &str) -> Result<Value, String> {
    if is_nested_too_deep(text) {
        return Err("brackets are nested more than 1,000 deep".into());
    }

    let mut documents = tree::read_documents(text).map_err(|error| hints::explain(&error, text))?;
    documents.retain(|document| !document.is_null());
    if documents.len() > 1 {
        return Err("the file contains several documents separated by `---`; keep one".into());
    }
    Ok(documents.pop().unwrap_or_default())
}

fn is_nested_too_deep(text: &str) -> bool {
    let mut depth = 0;
    for character in text.chars() {
        match character {
            '[' | '{' if depth == MAX_BRACKET_DEPTH => return true,
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn chained_merges_are_resolved_and_own_keys_win() {
        let tree =
            parse("a: &a {x: 1, y: 1}\nb: &b {<<: *a, y: 2}\nc: {z: 3, <<: [*b, {x: 9}]}\n---\n").unwrap();
        assert_eq!(tree["c"], json!({"x": 1, "y": 2, "z": 3}));
    }

    #[test]
    fn a_quoted_merge_key_is_an_ordinary_key() {
        let tree = json!({"a": {"<<": {"x": 1e-7}, "on": "12:30"}});
        assert_eq!(parse(&write(&tree)).unwrap(), tree);

        let through_alias = parse("a: &a [{'<<': 1}]\nb: {<<: {c: *a}}").unwrap();
        assert_eq!(through_alias["b"], json!({"c": [{"<<": 1}]}));
    }

    #[test]
    fn only_an_unquoted_glob_gets_the_hint_about_quotes() {
        let has_hint = |text| parse(text).unwrap_err().contains("put quotes around a glob");
        assert!(
            ["maps: *.map", "name: å\nmaps: [a, *-4.map]", "maps:\n- */a.map\n"].into_iter().all(has_hint)
        );
        assert!(!["maps: *missing", "maps: [a*", "a: 1\na: 2"].into_iter().any(has_hint));
    }
}
