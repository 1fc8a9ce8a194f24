//! Finds the metrics in one stream of a program's output, in bounded memory.
//!
//! The output is searched after the program has ended, so that the search does not slow the program. Only output
//! that outgrows the buffer is searched sooner.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

use super::pattern::Pattern;
use crate::input::{Settings, printable};

const BUFFER_BYTES: usize = 8 << 20;

/// The most chunks that the buffer may hold. Each chunk's arrival time is recorded, so without this limit a program
/// that writes single bytes would make those records far larger than the buffer.
const MAX_ARRIVALS: usize = 1 << 18;

/// Where to look for one metric.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Pattern(&'a Pattern),
    JsonKey(&'a str),
}

impl Source<'_> {
    fn may_be_in(self, text: &str) -> bool {
        match self {
            Self::Pattern(pattern) => pattern.may_match(text),
            Self::JsonKey(_) => text.contains('{'),
        }
    }

    /// The part of `line` that holds the value. `None` unless the line matches the pattern or, for a JSON key, looks
    /// like a JSON object.
    fn find(self, line: &str) -> Option<&str> {
        match self {
            Self::Pattern(pattern) => pattern.last_value(line),
            // Invalid JSON, such as an object with a NaN, is accepted here and reported later. If it were skipped, the
            // value would silently come from an earlier line.
            Self::JsonKey(_) => {
                let inside = line.trim().strip_prefix('{')?.strip_suffix('}')?;
                inside.trim_start().starts_with('"').then_some(line)
            }
        }
    }

    /// The number in what [`find`](Self::find) returned.
    fn number(self, found: &str) -> Result<f64> {
        let text = match self {
            Self::Pattern(_) => found.to_owned(),
            Self::JsonKey(key) => {
                let object: Settings = serde_json::from_str(found)
                    .ok()
                    .context("the last JSON line is not valid; JSON has no NaN or Infinity")?;
                match object.get(key).context("the last JSON line does not have that key")? {
                    Value::Bool(flag) => u8::from(*flag).to_string(),
                    Value::String(text) => text.clone(),
                    other => other.to_string(),
                }
            }
        };
        let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.with_context(|| format!("`{:.40}` is not a number", printable(&text)))
    }
}

/// The metric whose every value is wanted, and the function that takes each value with the time when it was printed.
pub struct TracedMetric<'a> {
    pub source: Source<'a>,
    pub on_value: Box<dyn FnMut(Duration, f64) + 'a>,
}

pub struct Scanner<'a> {
    /// Each metric's source, and the last text that [`Source::find`] returned for it.
    finds: Vec<(Source<'a>, Option<String>)>,
    traced_metric: Option<TracedMetric<'a>>,
    /// The output that has not been searched yet.
    buffer: Vec<u8>,
    /// For each chunk in the buffer, where it ends and when it arrived.
    arrivals: Vec<(usize, Duration)>,
}

impl<'a> Scanner<'a> {
    pub fn new(sources: &[Source<'a>], traced_metric: Option<TracedMetric<'a>>) -> Self {
        let finds = sources.iter().map(|&source| (source, None)).collect();
        Self { finds, traced_metric, buffer: Vec::new(), arrivals: Vec::new() }
    }

    /// Adds output that arrived at the time `at`.
    pub fn push(&mut self, chunk: &[u8], at: Duration) {
        if self.finds.is_empty() {
            return;
        }
        self.buffer.extend(chunk);
        self.arrivals.push((self.buffer.len(), at));
        if self.buffer.len() >= BUFFER_BYTES || self.arrivals.len() >= MAX_ARRIVALS {
            let whole_lines = self.buffer.iter().rposition(is_line_break).map(|last| last + 1);
            self.search(whole_lines.unwrap_or(self.buffer.len()));
            self.arrivals = vec![(self.buffer.len(), at)];
        }
    }

    /// Each metric's value, in the order of the sources. `None` if no line matched the metric's source.
    pub fn finish(mut self) -> Vec<Option<Result<f64>>> {
        self.search(self.buffer.len());
        self.finds.iter().map(|(source, found)| Some(source.number(found.as_ref()?))).collect()
    }

    /// Searches the buffer up to `end`, and removes that part.
    fn search(&mut self, end: usize) {
        let bytes = &self.buffer[..end];
        let text = String::from_utf8_lossy(bytes);
        for (source, found) in self.finds.iter_mut().filter(|(source, _)| source.may_be_in(&text)) {
            let mut lines = text.rsplit(['\n', '\r']).filter(|line| !line.is_empty());
            if let Some(latest) = lines.find_map(|line| source.find(line)) {
                *found = Some(latest.into());
            }
        }

        if let Some(TracedMetric { source, on_value }) = &mut self.traced_metric
            && source.may_be_in(&text)
        {
            let mut line_end = 0;
            for line in bytes.split_inclusive(is_line_break) {
                line_end += line.len();
                let line = String::from_utf8_lossy(line);
                if let Some(Ok(value)) =
                    source.find(line.trim_end_matches(['\n', '\r'])).map(|found| source.number(found))
                {
                    let chunk = self.arrivals.partition_point(|&(chunk_end, _)| chunk_end < line_end);
                    on_value(self.arrivals[chunk].1, value);
                }
            }
        }
        self.buffer.drain(..end);
    }
}

/// A progress display ends its lines with a carriage return alone.
fn is_line_break(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern {
        Pattern::try_from(text.to_owned()).unwrap()
    }

    fn value(source: Source, output: &[u8]) -> Option<Result<f64, String>> {
        let mut scanner = Scanner::new(&[source], None);
        scanner.push(output, Duration::ZERO);
        Some(scanner.finish().remove(0)?.map_err(|error| error.to_string()))
    }

    #[test]
    fn a_json_metric_comes_from_the_last_json_line_and_never_from_an_earlier_one() {
        let cost = |output: &str| value(Source::JsonKey("cost"), output.as_bytes());
        assert_eq!(cost("{\"cost\": 1}\r\n{\"cost\": 2.5e1}\r\ndone\n{3, 4}\n"), Some(Ok(25.0)));
        assert_eq!(cost("{\"cost\": true}"), Some(Ok(1.0)));
        assert_eq!(cost("cost 5\n"), None);
        for (last, advice) in
            [("{\"cost\": NaN}", "NaN"), ("{\"a\": 1}", "key"), ("{\"cost\": null}", "`null`")]
        {
            assert!(cost(&format!("{{\"cost\": 1}}\n{last}\n")).unwrap().unwrap_err().contains(advice));
        }
    }

    #[test]
    fn a_match_among_other_bytes_must_be_a_finite_number() {
        let pattern = pattern(r"cost (\S+)$");
        assert_eq!(value(Source::Pattern(&pattern), b"\xff\0 cost 1\rcost -2\r\n"), Some(Ok(-2.0)));
        assert_eq!(
            value(Source::Pattern(&pattern), b"cost 1\ncost inf"),
            Some(Err("`inf` is not a number".into()))
        );
    }

    #[test]
    fn values_and_their_times_survive_any_amount_of_other_output() {
        let pattern = pattern(r"cost (\d+)");
        let source = Source::Pattern(&pattern);
        let mut seen = Vec::new();
        let on_value = Box::new(|at: Duration, value| seen.push((at.as_secs(), value)));
        let mut scanner = Scanner::new(&[source], Some(TracedMetric { source, on_value }));
        let noise = vec![b'.'; BUFFER_BYTES];
        let chunks: [&[u8]; 6] =
            [b"cost 9", b"0\n", &[&noise, &b"\ncost 1"[..]].concat(), b"2\n", &noise, &noise];
        for (second, chunk) in (0..).zip(chunks) {
            scanner.push(chunk, Duration::from_secs(second));
            assert!(scanner.buffer.len() <= BUFFER_BYTES);
        }
        assert_eq!(scanner.finish().remove(0).unwrap().unwrap(), 12.0);
        assert_eq!(seen, [(1, 90.0), (3, 12.0)]);
    }
}
