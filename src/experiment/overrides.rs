//! Changes to an experiment from the command line.

use serde_json::{Value, json};

use super::dotted_key::is_within;
use crate::input::{PathSegment, SettingError, format_path, yaml};

#[derive(Default)]
pub struct Overrides {
    pub description: Option<String>,
    pub seed: Option<u64>,
    /// Replaces every map's count.
    pub cases: Option<u64>,
    pub budget: Option<usize>,
    /// The `--set` flags, each a dotted key and a value in YAML.
    pub set: Vec<(String, String)>,
}

impl Overrides {
    /// Applies the `--set` flags to a parsed experiment file.
    pub(super) fn apply(&self, tree: &mut Value) -> Result<(), SettingError> {
        for (key, written) in &self.set {
            let fail = |why: String| SettingError::new(format!("--set {key}: {why}"));
            let value = yaml::parse(written).map_err(fail)?;
            *value_at(tree, &without_brackets(key)).map_err(fail)? = value;
        }
        Ok(())
    }

    /// Whether the setting at `path` came from the command line, and so has no line in the file.
    pub(super) fn sets(&self, path: &[PathSegment]) -> bool {
        let setting = without_brackets(&format_path(path));
        self.set.iter().any(|(key, _)| is_within(&setting, &without_brackets(key)))
    }
}

/// Turns `maps[0].cases` into `maps.0.cases`.
fn without_brackets(key: &str) -> String {
    key.replace('[', ".").replace(']', "")
}

/// The value at a dotted key. A key that does not exist is created.
fn value_at<'a>(tree: &'a mut Value, key: &str) -> Result<&'a mut Value, String> {
    let mut node = tree;
    let mut cursor = Cursor { key, rest: key, parent: "" };
    while !cursor.rest.is_empty() {
        let part = cursor.next_part(node);
        if let Some(long_form) = cursor.long_form(node, part) {
            *node = long_form;
        }
        node = cursor.child(node, part)?;
        cursor.advance(part);
    }
    Ok(node)
}

/// How far a dotted key has been followed into the tree.
struct Cursor<'k> {
    key: &'k str,
    /// The part of `key` that has not been followed yet.
    rest: &'k str,
    /// The last part that was followed, not counting list indexes.
    parent: &'k str,
}

impl<'k> Cursor<'k> {
    /// The part that names a child of `node`. It need not end at the next dot: a label may contain dots, and
    /// the whole dotted name of a swept or tuned parameter is one key.
    fn next_part(&self, node: &Value) -> &'k str {
        let names = node.as_object().into_iter().flat_map(|entries| entries.keys());
        let longest_known = names.filter(|name| is_within(self.rest, name)).map(String::len).max();
        let is_swept_key = ["sweep", "tune"].contains(&self.parent) && !node.is_array();
        match longest_known {
            Some(length) => &self.rest[..length],
            None if is_swept_key => self.rest,
            None => self.rest.split_once('.').map_or(self.rest, |(part, _)| part),
        }
    }

    /// Expands a short form, such as `astar` for `{use: astar}`, so that `part` can index into `node`.
    /// Returns `None` if `node` needs no change.
    fn long_form(&self, node: &Value, part: &str) -> Option<Value> {
        let is_index = parse_index(part).is_some();
        let is_at_contenders = self.key.strip_prefix("contenders.") == Some(self.rest);
        match node {
            // Contenders that are given as a list of names, or as one name.
            Value::Array(names) if self.parent == "contenders" && !is_index => {
                Some(names.iter().filter_map(|name| Some((name.as_str()?, Value::Null))).collect())
            }
            Value::String(name) if is_at_contenders => Some(json!({name: null})),

            Value::Array(_) => None,
            one_map if ["maps", "instances"].contains(&self.parent) && is_index => Some(json!([one_map])),
            Value::Object(_) => None,

            Value::String(file) if self.key.starts_with("maps.") || self.key.starts_with("instances.") => {
                Some(json!({"file": file}))
            }
            Value::String(planner) => Some(json!({"use": planner})),
            _ => Some(json!({})),
        }
    }

    /// The child of `node` at `part`. A missing key of a mapping is created, but a list is never extended.
    fn child<'a>(&self, node: &'a mut Value, part: &str) -> Result<&'a mut Value, String> {
        let Value::Array(items) = node else { return Ok(&mut node[part]) };
        let advice = format!(
            "`{}` is a list of {}, so it must be followed by an index, counted from 0",
            self.parent,
            items.len()
        );
        parse_index(part).and_then(|index| items.get_mut(index)).ok_or(advice)
    }

    fn advance(&mut self, part: &'k str) {
        let after = &self.rest[part.len()..];
        self.rest = after.strip_prefix('.').unwrap_or(after);
        if parse_index(part).is_none() {
            self.parent = part;
        }
    }
}

fn parse_index(part: &str) -> Option<usize> {
    part.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_reach_into_short_forms_lists_and_sweeps() {
        let mut tree = json!({"maps": "a.map", "baseline": "astar", "contenders": {"v1.2": null}});
        let set = [
            ("maps[0].cases", "3"),
            ("baseline.weight", "2"),
            ("contenders.v1.2.mutation_weights.add", "1"),
            ("contenders.ea.sweep.mutation_weights.correct", "[1, 2]"),
        ];
        let set = set.map(|(key, value)| (key.into(), value.into())).into();
        Overrides { set, ..Overrides::default() }.apply(&mut tree).unwrap();
        let expected = json!({
            "maps": [{"file": "a.map", "cases": 3}],
            "baseline": {"use": "astar", "weight": 2},
            "contenders": {
                "v1.2": {"mutation_weights": {"add": 1}},
                "ea": {"sweep": {"mutation_weights.correct": [1, 2]}},
            },
        });
        assert_eq!(tree, expected);
    }

    #[test]
    fn keys_reach_into_contenders_that_are_only_named() {
        for named in [json!(["ea"]), json!("ea")] {
            let mut tree = json!({"contenders": named});
            let set = vec![("contenders.ea.population".into(), "80".into())];
            Overrides { set, ..Overrides::default() }.apply(&mut tree).unwrap();
            assert_eq!(tree, json!({"contenders": {"ea": {"population": 80}}}));
        }
    }
}
