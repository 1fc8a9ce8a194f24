//! Recognising common mistakes that the YAML parser describes badly, or does not report at all.

use super::tree::TOO_MANY_NODES;
use crate::input::printable;

/// The parser's error message, with the likely cause added if it is a common mistake.
pub fn explain(error: &serde_yaml::Error, text: &str) -> String {
    // Only the limits on alias expansion, serde_yaml's and ours, give an error with no location.
    let Some(location) = error.location() else { return TOO_MANY_NODES.into() };
    let message = printable(&error.to_string());
    for (line, number) in text.lines().zip(1..) {
        if let Some(mistake) = paste_mistake(line) {
            return format!("line {number} {mistake} ({message})");
        }
    }

    let before_error = text.get(..location.index()).unwrap_or_default();
    let word = before_error.rsplit([' ', '\n', '[', '{', ',']).next().unwrap_or_default();
    if word.starts_with('*') {
        return format!("{message}; put quotes around a glob that begins with `*`");
    }
    message
}

/// Describes a mistake that is hard to see in `line`, and that typically comes from pasting it.
fn paste_mistake(line: &str) -> Option<&'static str> {
    let code = line.split_once('#').map_or(line, |(code, _comment)| code).trim_start_matches(' ');
    if code.trim().is_empty() {
        None
    } else if code.starts_with('\t') {
        Some("is indented with a tab; YAML needs spaces")
    } else if code.starts_with('\u{a0}') || code.contains(":\u{a0}") || code.starts_with("-\u{a0}") {
        Some("contains a non-breaking space; replace it with an ordinary space")
    } else if code.starts_with("```") {
        Some("is a Markdown code fence; remove it")
    } else {
        None
    }
}

/// The first line after a `terrain:` with an unquoted colour key such as `#2060c0:`, which YAML reads as a
/// comment.
pub fn line_of_unquoted_colour(text: &str) -> Option<usize> {
    let mut lines = text.lines().zip(1..).skip_while(|(line, _)| !line.contains("terrain:"));
    lines.find(|(line, _)| has_unquoted_colour(line)).map(|(_, number)| number)
}

fn has_unquoted_colour(line: &str) -> bool {
    let comment_start = line.match_indices('#').find(|&(offset, _)| !line[..offset].ends_with(['"', '\'']));
    let key = comment_start.and_then(|(offset, _)| line[offset + 1..].split_once(':'));
    key.is_some_and(|(key, _)| key.len() == 6 && key.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_without_quotes_is_noticed_and_a_comment_is_not() {
        let line = |rest: &str| line_of_unquoted_colour(&format!("#facade: old\nterrain:\n{rest}"));
        assert_eq!([line("  #2060c0: 3"), line("  {'#ffffff': 1, #2060c0: 3}")], [Some(3); 2]);
        assert_eq!([line("  '#2060c0': 3"), line("  # '#2060c0': 3 # was: 2")], [None; 2]);
    }
}
