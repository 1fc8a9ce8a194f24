//! Text with placeholders, such as `--seed={seed}`.

/// A piece of a template.
#[derive(Debug, PartialEq)]
enum Piece<'a> {
    Text(&'a str),
    Placeholder(&'a str),
}

/// The names of the placeholders in `template`.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).into_iter().filter_map(|piece| match piece {
        Piece::Placeholder(name) => Some(name),
        Piece::Text(_) => None,
    })
}

/// Replaces each placeholder with its value. `None` if one has no value. A value is never searched for placeholders.
pub fn fill(template: &str, value_of: impl Fn(&str) -> Option<String>) -> Option<String> {
    let text_of = |piece| match piece {
        Piece::Text(text) => Some(text.to_owned()),
        Piece::Placeholder(name) => value_of(name),
    };
    pieces(template).into_iter().map(text_of).collect()
}

/// Only a name in braces is a placeholder, so JSON and most awk scripts need no escaping. `{{name}}` is the text
/// `{name}`.
fn pieces(template: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut rest = template;
    while let Some(open) = rest.find('{') {
        pieces.push(Piece::Text(&rest[..open]));
        rest = &rest[open..];
        let escaped = name_in_braces(&rest[1..]).filter(|name| rest[name.len() + 3..].starts_with('}'));
        let (piece, length) = match (name_in_braces(rest), escaped) {
            (Some(name), _) => (Piece::Placeholder(name), name.len() + 2),
            (_, Some(name)) => (Piece::Text(&rest[1..name.len() + 3]), name.len() + 4),
            _ => (Piece::Text("{"), 1),
        };
        pieces.push(piece);
        rest = &rest[length..];
    }
    pieces.push(Piece::Text(rest));
    pieces
}

/// The name, if `text` begins with a name in braces.
fn name_in_braces(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('{')?;
    let end = inside.find(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))?;
    let is_name =
        inside.starts_with(|c: char| c.is_alphabetic() || c == '_') && inside[end..].starts_with('}');
    is_name.then(|| &inside[..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_in_braces_are_filled_in_and_only_once() {
        let filled = |template| fill(template, |name| (name != "off").then(|| format!("<{{{name}}}>")));
        assert_eq!(filled("-x={a},{b_2}").unwrap(), "-x=<{a}>,<{b_2}>");
        assert_eq!(filled(r#"{"a":{"b":{c}}}"#).unwrap(), r#"{"a":{"b":<{c}>}}"#);
        assert_eq!(filled("${{HOME}} {print $1} a{2} {} {é").unwrap(), "${HOME} {print $1} a{2} {} {é");
        assert_eq!(filled("--x={off}"), None);
    }
}
