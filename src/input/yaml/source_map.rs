//! What serde_yaml does not report about a file: the line of each key and list item, and which keys are
//! quoted.
//!
//! These come from a second parser. granit-parser was chosen because, like serde_yaml, it accepts brackets
//! that are indented less than the YAML standard requires.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle};

use crate::input::PathSegment;

/// The line of the setting at `path`. If the file contains only a prefix of the path, this returns the line
/// of that prefix.
pub fn line_of(text: &str, path: &[PathSegment]) -> Option<usize> {
    let source_map = SourceMap::new(text);
    let mut parent = source_map.document(0)?;
    let mut line = None;
    for segment in path {
        let Some(child) = source_map.child(parent, segment.clone()) else { break };
        (parent, line) = (child.node, Some(child.line));
    }
    line
}

/// The line and the text of the first unquoted number under a `key` that YAML would spell in another way, such as `3.10`.
pub fn respelt_number_under(text: &str, key: &str) -> Option<(usize, String)> {
    let (mut follows_key, mut open_lists) = (false, 0);
    for (event, span) in Parser::new_from_str(&text.replace('\t', " ")).map_while(Result::ok) {
        match &event {
            Event::SequenceStart { .. } if follows_key || open_lists > 0 => open_lists += 1,
            Event::SequenceEnd { .. } if open_lists > 0 => open_lists -= 1,
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. } if open_lists > 0 => {
                let number = serde_yaml::from_str::<serde_json::Number>(value);
                if number.is_ok_and(|number| number.to_string() != **value) {
                    return Some((span.start.line(), value.to_string()));
                }
            }
            _ => {}
        }
        follows_key = matches!(&event, Event::Scalar { value, .. } if value == key);
    }
    None
}

/// Identifies a mapping, list or scalar. An alias has the ID of the node that it refers to.
pub type NodeId = usize;

/// The whole file, as a list of documents.
const ROOT: NodeId = 0;

/// An entry of a mapping, or an item of a list.
#[derive(Clone, Copy)]
pub struct Child {
    pub node: NodeId,
    pub has_quoted_key: bool,
    line: usize,
}

/// The children of every mapping and list in a file, by parent and by key or index.
pub struct SourceMap {
    children: HashMap<(NodeId, PathSegment), Child>,
}

/// What the next node in an unfinished list or mapping will be.
enum Expected {
    Item { index: usize },
    Key,
    Value { key: String, is_quoted: bool, line: usize },
}

impl SourceMap {
    /// Covers `text` up to its first syntax error. Reporting errors is left to serde_yaml.
    pub fn new(text: &str) -> Self {
        // serde_yaml accepts a tab as indentation inside brackets, but this parser does not.
        let text = text.replace('\t', " ");
        let mut children = HashMap::new();
        let mut anchors = HashMap::new();
        let mut ancestors = vec![(ROOT, Expected::Item { index: 0 })];
        for ((event, span), new_id) in Parser::new_from_str(&text).map_while(Result::ok).zip(ROOT + 1..) {
            let node = match event {
                Event::Scalar { anchor_id, .. }
                | Event::SequenceStart { anchor_id, .. }
                | Event::MappingStart { anchor_id, .. } => {
                    anchors.insert(anchor_id, new_id);
                    new_id
                }
                Event::Alias { anchor_id, .. } => anchors.get(&anchor_id).copied().unwrap_or(new_id),
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    ancestors.pop();
                    continue;
                }
                _ => continue,
            };

            let line = span.start.line();
            let Some((parent, expected)) = ancestors.last_mut() else { break };
            *expected = match (&*expected, &event) {
                (&Expected::Item { index }, _) => {
                    children.insert((*parent, index.into()), Child { node, has_quoted_key: false, line });
                    Expected::Item { index: index + 1 }
                }
                (Expected::Key, Event::Scalar { value, style, .. }) => {
                    let is_quoted = !matches!(style, ScalarStyle::Plain { .. });
                    Expected::Value { key: value.to_string(), is_quoted, line }
                }
                (Expected::Key, _) => Expected::Value { key: String::new(), is_quoted: false, line },
                (Expected::Value { key, is_quoted, line }, _) => {
                    let child = Child { node, has_quoted_key: *is_quoted, line: *line };
                    children.insert((*parent, key.as_str().into()), child);
                    Expected::Key
                }
            };

            match event {
                Event::SequenceStart { .. } => ancestors.push((node, Expected::Item { index: 0 })),
                Event::MappingStart { .. } => ancestors.push((node, Expected::Key)),
                _ => {}
            }
        }
        Self { children }
    }

    /// The top node of the document with this index.
    pub fn document(&self, index: usize) -> Option<NodeId> {
        self.child(ROOT, index.into()).map(|child| child.node)
    }

    pub fn child(&self, parent: NodeId, segment: PathSegment) -> Option<Child> {
        self.children.get(&(parent, segment)).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_leads_to_its_line() {
        let text = "name: x\nmaps:\n  - a.map\n  - file: b.map\n    cases: 0\nseed: 1\n";
        let line = |path: &[PathSegment]| line_of(text, path);
        assert_eq!(line(&["seed".into()]), Some(6));
        assert_eq!(line(&["maps".into(), 1.into(), "cases".into()]), Some(5));
        assert_eq!(line(&["maps".into(), 0.into(), "file".into()]), Some(3));
        assert_eq!(line(&["maps".into(), 1.into(), "missing".into()]), Some(4));
        assert_eq!(line(&["missing".into()]), None);
    }

    #[test]
    fn a_path_leads_through_an_alias_to_its_anchor() {
        let text = "x-ea: &ea\n  population: 0\nbaseline: *ea\n";
        assert_eq!(line_of(text, &["baseline".into(), "population".into()]), Some(2));
    }

    #[test]
    fn lines_are_found_after_brackets_however_they_are_indented() {
        for value in
            ["[\n    1,\n  ]", "[\n    1,\n]", "[1,\n  2]", "[\n1,\n2]", "{\n\tc: 1\n\n}", "'x\ny\nz'"]
        {
            let text = format!("a:\n  b: {value}\nseed: 1\n");
            assert_eq!(line_of(&text, &["seed".into()]), Some(text.lines().count()), "{text}");
        }
    }
}
