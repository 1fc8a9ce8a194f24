//! Dotted keys such as `mutation_weights.add`, which name a nested setting.

use crate::input::PathSegment;

/// Joins the keys of `path` with dots, up to its first list index.
pub fn from_path(path: &[PathSegment]) -> String {
    let keys = path.iter().map_while(|segment| match segment {
        PathSegment::Key(key) => Some(key.as_str()),
        PathSegment::Index(_) => None,
    });
    keys.collect::<Vec<_>>().join(".")
}

/// Whether the keys are equal, or one is nested in the other, as `a.b` is in `a`.
pub fn overlap(a: &str, b: &str) -> bool {
    a.split('.').zip(b.split('.')).all(|(a, b)| a == b)
}

/// Whether `key` equals `outer` or is nested in it.
pub fn is_within(key: &str, outer: &str) -> bool {
    overlap(outer, key) && outer.len() <= key.len()
}
