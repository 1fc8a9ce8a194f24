//! Changes to an experiment from the command line.

use serde_json::{Value, json};

use super::{overlap, yaml};
use crate::input::{Problem, Step};

#[derive(Default)]
pub struct Overrides {
    pub seed: Option<u64>,
    /// Replaces every map's count.
    pub cases: Option<u64>,
    pub budget: Option<usize>,
    /// Each is a dotted key and a value in YAML.
    pub set: Vec<(String, String)>,
}

impl Overrides {
    pub(super) fn apply(&self, tree: &mut Value) -> Result<(), Problem> {
        for (key, written) in &self.set {
            let fail = |why: String| Problem::new(format!("--set {key}: {why}"));
            let value = yaml::parse(written).map_err(fail)?;
            *slot(tree, &dotted(key)).map_err(fail)? = value;
        }
        Ok(())
    }

    /// Whether the setting at `path` came from the command line, and so has no line in the file.
    pub(super) fn touches(&self, path: &[Step]) -> bool {
        let setting = dotted(&Problem { path: path.into(), message: String::new() }.dotted_path());
        self.set.iter().any(|(key, _)| lies_within(&setting, &dotted(key)))
    }
}

/// `maps[0].cases` and `maps.0.cases` are the same key.
fn dotted(key: &str) -> String {
    key.replace('[', ".").replace(']', "")
}

/// Whether the dotted `key` is `outer`, or a key below it.
fn lies_within(key: &str, outer: &str) -> bool {
    overlap(outer, key) && outer.len() <= key.len()
}

/// The place of a dotted key, made if it is not there.
fn slot<'a>(tree: &'a mut Value, key: &str) -> Result<&'a mut Value, String> {
    let mut node = tree;
    let mut cursor = Cursor { key, rest: key, parent: "" };
    while !cursor.rest.is_empty() {
        let part = cursor.next_part(node);
        if let Some(long_form) = cursor.long_form(node, part) {
            *node = long_form;
        }
        node = cursor.child(node, part)?;
        cursor.pass(part);
    }
    Ok(node)
}

/// How far a dotted key has been followed into the tree.
struct Cursor<'k> {
    key: &'k str,
    /// The end of `key` that is still to follow.
    rest: &'k str,
    /// The last part passed that was not a number.
    parent: &'k str,
}

impl<'k> Cursor<'k> {
    /// The part that names a child of `node`. It need not end at the next dot: a label may hold dots of its
    /// own, and a swept or tuned key is one key however many it has.
    fn next_part(&self, node: &Value) -> &'k str {
        let names = node.as_object().into_iter().flat_map(|entries| entries.keys());
        let longest_known = names.filter(|name| lies_within(self.rest, name)).map(String::len).max();
        let is_swept_key = ["sweep", "tune"].contains(&self.parent) && !node.is_array();
        match longest_known {
            Some(length) => &self.rest[..length],
            None if is_swept_key => self.rest,
            None => self.rest.split_once('.').map_or(self.rest, |(part, _)| part),
        }
    }

    /// `node` written out so that `part` can lead into it, or `None` if it needs no change.
    fn long_form(&self, node: &Value, part: &str) -> Option<Value> {
        let is_number = index_in(part).is_some();
        let is_all_contenders = self.key.strip_prefix("contenders.") == Some(self.rest);
        match node {
            // Contenders that are only named.
            Value::Array(names) if self.parent == "contenders" && !is_number => {
                Some(names.iter().filter_map(|name| Some((name.as_str()?, Value::Null))).collect())
            }
            Value::String(name) if is_all_contenders => Some(json!({name: null})),

            Value::Array(_) => None,
            one_map if self.parent == "maps" && is_number => Some(json!([one_map])),
            Value::Object(_) => None,

            Value::String(file) if self.key.starts_with("maps.") => Some(json!({"file": file})),
            Value::String(planner) => Some(json!({"use": planner})),
            _ => Some(json!({})),
        }
    }

    /// A missing entry of a mapping is made, but a list does not grow.
    fn child<'a>(&self, node: &'a mut Value, part: &str) -> Result<&'a mut Value, String> {
        let Value::Array(items) = node else { return Ok(&mut node[part]) };
        let advice =
            format!("`{}` is a list of {}, so a number from 0 must follow it", self.parent, items.len());
        index_in(part).and_then(|index| items.get_mut(index)).ok_or(advice)
    }

    fn pass(&mut self, part: &'k str) {
        let after = &self.rest[part.len()..];
        self.rest = after.strip_prefix('.').unwrap_or(after);
        if index_in(part).is_none() {
            self.parent = part;
        }
    }
}

fn index_in(part: &str) -> Option<usize> {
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
