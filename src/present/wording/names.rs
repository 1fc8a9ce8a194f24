//! Shortens names and wraps lines to fit narrow columns.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::trial::Variant;
use crate::results::Manifest;

/// Shortens `text` to at most `width` columns. The middle is cut out, because names usually differ at their ends.
pub fn elide(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }

    let room = width.saturating_sub(1);
    let head = take_columns(text.chars(), room * 2 / 5);
    let tail = take_columns(text.chars().rev(), room - room * 2 / 5);
    head.into_iter().chain((width > 0).then_some('…')).chain(tail.into_iter().rev()).collect()
}

/// Shortens `text` to at most `width` columns by cutting off its end, which suits a sentence.
pub fn truncated(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    take_columns(text.chars(), width.saturating_sub(1))
        .into_iter()
        .chain((width > 0).then_some('…'))
        .collect()
}

/// As many of `chars` as fit in `width` columns.
fn take_columns(chars: impl Iterator<Item = char>, width: usize) -> Vec<char> {
    let mut taken = Vec::new();
    let mut used = 0;
    for c in chars {
        used += c.width().unwrap_or_default();
        if used > width {
            break;
        }
        taken.push(c);
    }
    taken
}

/// Breaks lines between words. Text in backquotes is a command, and stays on one line so that it can be copied.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    let mut is_quoted = false;
    let words = text.split(|c| {
        is_quoted ^= c == '`';
        c == ' ' && !is_quoted
    });
    for word in words {
        match lines.last_mut() {
            Some(line) if line.is_empty() => line.push_str(word),
            Some(line) if line.width() + 1 + word.width() <= width => *line += &format!(" {word}"),
            _ => lines.push(format!("  {word}")),
        }
    }
    lines
}

/// Shortens each key to `width` columns, as far as the keys stay distinct. For example, `mutation_weights.correct`
/// becomes `correct`, and `elitism_ratio` becomes `elitism`.
pub fn short_keys(keys: &[&str], width: usize) -> Vec<String> {
    let forms: Vec<_> = keys.iter().map(|key| forms(key)).collect();
    let shortened = |(index, own): (usize, &Vec<String>)| {
        let is_unique = |form: &&String| {
            forms.iter().enumerate().all(|(other, theirs)| other == index || !theirs.contains(form))
        };
        let fitting = own.iter().filter(is_unique).find(|form| form.width() <= width);
        fitting.or(own.iter().filter(is_unique).min_by_key(|form| form.width())).unwrap_or(&own[0]).clone()
    };
    forms.iter().enumerate().map(shortened).collect()
}

/// Variants' names with short keys, as in `ea correct=24.75 genome=2..5`.
pub struct ShortNames<'a> {
    keys: Vec<&'a str>,
    short: Vec<String>,
}

impl<'a> ShortNames<'a> {
    pub fn of(manifest: &'a Manifest) -> Self {
        let keys = manifest.swept_keys();
        Self { short: short_keys(&keys, 10), keys }
    }

    /// The short form of a parameter's key, or of an interaction such as `a x b`.
    pub fn key(&self, key: &str) -> String {
        let short = |key: &str| match self.keys.iter().position(|known| *known == key) {
            Some(index) => self.short[index].clone(),
            None => key.to_owned(),
        };
        key.split(" x ").map(short).collect::<Vec<_>>().join(" x ")
    }

    pub fn variant(&self, variant: &Variant) -> String {
        variant
            .swept
            .iter()
            .fold(variant.label.clone(), |name, (key, value)| format!("{name} {}={value}", self.key(key)))
    }
}

/// The ways to write a key, from the most informative to the shortest.
fn forms(key: &str) -> Vec<String> {
    let last = key.rsplit('.').next().unwrap_or(key);
    let words: Vec<_> = last.split('_').collect();
    // These words say what sort of number a parameter is, but not which parameter it is.
    let is_vague = |word: &&str| ["ratio", "rate", "max", "min", "per", "range", "time"].contains(word);
    let informative = words.iter().copied().filter(|word| !is_vague(word) && words.len() > 1);
    let clipped =
        words.iter().map(|word| word.chars().take(if words.len() > 1 { 4 } else { 6 }).collect::<String>());
    let mut forms = vec![key.to_owned(), last.to_owned()];
    forms.extend(informative.map(String::from));
    forms.push(clipped.collect::<Vec<_>>().join("_"));
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_lose_their_least_informative_parts_and_stay_apart() {
        let keys = ["mutation_weights.correct", "genome_length", "elitism_ratio", "beam", "max_evaluations"];
        assert_eq!(short_keys(&keys, 30), keys);
        assert_eq!(short_keys(&keys, 11), ["correct", "genome", "elitism", "beam", "evaluations"]);
        assert_eq!(
            short_keys(&["min_range", "max_range", "a.rate", "b.rate"], 6),
            ["min_rang", "max_rang", "a.rate", "b.rate"]
        );
    }
}
