//! The only module that knows YAML. It hands on a plain tree, with aliases and merges resolved.

mod key;
mod locate;
mod tree;
mod write;

pub use locate::line_of;
use serde_json::Value;
pub use write::write;

use super::printable;

/// The parser's time grows with the square of the depth of brackets, and it refuses far less than this.
const MAX_BRACKETS: usize = 1000;

pub fn parse(text: &str) -> Result<Value, String> {
    if is_nested_too_deep(text) {
        return Err("brackets are nested more than 1,000 deep".into());
    }

    let mut documents = tree::read_documents(text).map_err(|error| explain(&error, text))?;
    documents.retain(|document| !document.is_null());
    if documents.len() > 1 {
        return Err("the file holds several documents parted by `---`; keep one".into());
    }
    Ok(documents.pop().unwrap_or_default())
}

fn is_nested_too_deep(text: &str) -> bool {
    let mut depth = 0;
    for character in text.chars() {
        match character {
            '[' | '{' if depth == MAX_BRACKETS => return true,
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

/// The parser's message, with the likely cause where the message does not name it.
fn explain(error: &serde_yaml::Error, text: &str) -> String {
    let message = printable(&error.to_string());
    let first_unseen = text.lines().zip(1..).find_map(|(line, number)| Some((number, unseen_fault(line)?)));

    if let Some((number, fault)) = first_unseen
        && !message.contains("limit")
    {
        format!("line {number} {fault} ({message})")
    } else if message.contains("repetition limit") {
        tree::TOO_MANY_NODES.into()
    } else if message.contains("scanning an alias") {
        format!("{message}; put quotes round a glob that begins with `*`")
    } else {
        message
    }
}

/// The number of a line that has a key such as `#2060c0:` after a `terrain:`.
pub fn colour_taken_for_a_comment(text: &str) -> Option<usize> {
    let has_one = |line: &str| {
        let mut signs = line.match_indices('#').filter(|&(at, _)| !line[..at].ends_with(['"', '\'']));
        let key = signs.next().and_then(|(at, _)| line[at + 1..].split_once(':'));
        key.is_some_and(|(key, _)| key.len() == 6 && key.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let lines = text.lines().zip(1..).skip_while(|(line, _)| !line.contains("terrain:"));
    lines.filter(|(line, _)| has_one(line)).map(|(_, number)| number).next()
}

/// What is wrong with a line that looks right, typically after being pasted.
fn unseen_fault(line: &str) -> Option<&'static str> {
    let code = line.split('#').next().filter(|code| !code.trim().is_empty())?.trim_start_matches(' ');
    if code.starts_with('\t') {
        Some("is indented with a tab; YAML needs spaces")
    } else if code.starts_with('\u{a0}') || code.contains(":\u{a0}") || code.starts_with("-\u{a0}") {
        Some("holds a non-breaking space; type a plain one")
    } else {
        code.starts_with("```").then_some("is a Markdown code fence; remove it")
    }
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
    fn a_colour_without_quotes_is_noticed_and_a_comment_is_not() {
        let line = |rest: &str| colour_taken_for_a_comment(&format!("#facade: old\nterrain:\n{rest}"));
        assert_eq!([line("  #2060c0: 3"), line("  {'#ffffff': 1, #2060c0: 3}")], [Some(3); 2]);
        assert_eq!([line("  '#2060c0': 3"), line("  # '#2060c0': 3 # was: 2")], [None; 2]);
    }

    #[test]
    fn a_quoted_merge_key_is_a_key_like_any_other() {
        let tree = json!({"a": {"<<": {"x": 1e-7}, "on": "12:30"}});
        assert_eq!(parse(&write(&tree)).unwrap(), tree);
    }
}
