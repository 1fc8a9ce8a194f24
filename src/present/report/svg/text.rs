//! Measures and wraps the text of a figure.

use unicode_width::UnicodeWidthChar;

pub const LINE_HEIGHT: f64 = 13.0;

/// Estimates the width of `text`. The exact width depends on the reader's font.
pub fn text_width(text: &str) -> f64 {
    let width = |c: char| match c {
        ' ' | '.' | ',' | ':' | ';' | '\'' | '(' | ')' | 'i' | 'j' | 'l' | 'f' | 'r' | 't' => 3.6,
        'A'..='Z' | 'm' | 'w' | '%' | '&' | '@' => 9.2,
        _ => c.width().unwrap_or_default() as f64 * 6.3,
    };
    text.chars().map(width).sum()
}

/// Breaks `text` into lines of at most `width`. A word is broken only if it is too long for a line.
pub fn wrapped(text: &str, width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_inclusive(' ') {
        if !line.is_empty() && text_width(&line) + text_width(word.trim_end()) > width {
            lines.push(std::mem::take(&mut line));
        }
        for c in word.chars() {
            if c != ' ' && !line.is_empty() && text_width(&format!("{line}{c}")) > width {
                lines.push(std::mem::take(&mut line));
            }
            line.push(c);
        }
    }
    lines
        .into_iter()
        .chain([line])
        .map(|line| line.trim_end().to_owned())
        .filter(|line| !line.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_and_within_one_only_if_it_is_too_long() {
        assert_eq!(wrapped("00 11 22 33333333", text_width("00 11") + 0.1), ["00 11", "22", "3333", "3333"]);
    }
}
