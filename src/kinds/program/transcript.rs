//! The end of a trial's output, which the result folder keeps.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::input::printable;
use crate::programs::Stream;

/// The most that is kept of each stream, in bytes.
const TAIL_BYTES: usize = 2 << 10;

/// The most output that an error message quotes, in characters.
const QUOTED_LENGTH: usize = 300;

/// What cannot stand in a field of a journal or a table.
const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b',').add(b'"');

#[derive(Default)]
pub struct Transcript {
    /// The last `TAIL_BYTES + 1` bytes of each stream. The extra byte shows that the stream exceeded the limit.
    tails: [Vec<u8>; 2],
}

impl Transcript {
    pub fn push(&mut self, stream: Stream, chunk: &[u8]) {
        let tail = &mut self.tails[stream as usize];
        tail.extend(&chunk[chunk.len().saturating_sub(TAIL_BYTES + 1)..]);
        tail.drain(..tail.len().saturating_sub(TAIL_BYTES + 1));
    }

    /// Standard output, and then standard error. A stream that was cut begins with `...`, in place of its first line.
    pub fn to_text(&self) -> String {
        let text_of = |tail: &Vec<u8>| {
            let text = String::from_utf8_lossy(tail);
            let text = text.trim_end();
            match text.split_once('\n') {
                _ if tail.len() <= TAIL_BYTES => text.to_owned(),
                Some((_, whole_lines)) => format!("...\n{whole_lines}"),
                None => format!("...{text}"),
            }
        };
        self.tails.iter().map(text_of).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

/// The end of an error message, such as `its output ends: done`.
pub fn quote_end(output: &str) -> String {
    let lines = lines(output);
    let lines: Vec<_> = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
    if lines.is_empty() {
        return "it printed nothing".into();
    }
    let end: Vec<_> = lines[lines.len().saturating_sub(3)..].join(" | ").chars().collect();
    format!("its output ends: {}", String::from_iter(&end[end.len().saturating_sub(QUOTED_LENGTH)..]))
}

/// The output, percent-encoded for use as a trial's detail. A first character such as `=` is encoded too, so that a
/// spreadsheet does not run the text as a formula.
pub fn to_detail(output: &str) -> String {
    let detail = utf8_percent_encode(output, ESCAPED).to_string();
    match detail.bytes().next() {
        Some(first @ (b'=' | b'+' | b'-' | b'@' | b' ')) => format!("%{first:02X}{}", &detail[1..]),
        _ => detail,
    }
}

/// The lines of the output in a trial's detail, safe to print.
pub fn lines_of_detail(detail: &str) -> Vec<String> {
    lines(&percent_decode_str(detail).decode_utf8_lossy())
}

/// As on a terminal, a carriage return starts the line again.
fn lines(output: &str) -> Vec<String> {
    let visible = |line: &str| {
        printable(&without_colours(line.rsplit('\r').find(|part| !part.is_empty()).unwrap_or("")))
    };
    output.lines().map(visible).collect()
}

/// Removes the escape sequences that set colours or move the cursor.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let first = parts.next();
    let after_sequence =
        parts.map(|part| part.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, text)| text));
    first.into_iter().chain(after_sequence).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_output_is_saved_as_one_bounded_field_and_shown_as_plain_lines() {
        let mut transcript = Transcript::default();
        transcript.push(Stream::Stderr, b"10%\r\x1b[1;32m100%\x1b[0m\r\n\xff\x07");
        transcript.push(Stream::Stdout, "=SUM(1,\"é\")\t%41\n".as_bytes());
        let detail = to_detail(&transcript.to_text());
        assert!(detail.starts_with("%3DSUM") && !detail.contains([',', '"', '\t', '\n', '\r']), "{detail}");
        assert_eq!(lines_of_detail(&detail), ["=SUM(1,\"é\") %41", "100%", "\u{fffd} "]);

        for number in 0..10_000 {
            transcript.push(Stream::Stdout, format!("line {number}\n").as_bytes());
        }
        let text = transcript.to_text();
        assert!(text.starts_with("...\nline 97") && text.len() < TAIL_BYTES + 50, "{text}");
        assert_eq!(quote_end(&text), "its output ends: line 9999 | 100% | \u{fffd}");
    }
}
