//! Finds variants and maps from a full name, a glob or part of a name.

use anyhow::{Result, bail, ensure};

use super::Manifest;
use crate::input;

impl Manifest {
    /// The index of the one variant that matches `part`. Fails if none or several match.
    pub fn variant_named(&self, part: &str) -> Result<usize> {
        match self.variants_matching(part)?[..] {
            [only] => Ok(only),
            ref several => {
                let names: Vec<_> = several
                    .iter()
                    .take(3)
                    .map(|&variant| format!("`{}`", self.variants[variant].name))
                    .collect();
                bail!(
                    "`{}` is part of {} variants' names, such as {}; give more of the name",
                    input::printable(part),
                    several.len(),
                    names.join(", ")
                )
            }
        }
    }

    pub fn variants_matching(&self, pattern: &str) -> Result<Vec<usize>> {
        matching("variant", pattern, &self.variants.iter().map(|variant| &*variant.name).collect::<Vec<_>>())
    }

    pub fn maps_matching(&self, pattern: &str) -> Result<Vec<usize>> {
        matching("map", pattern, &self.maps.iter().map(|map| &*map.name).collect::<Vec<_>>())
    }
}

/// The indices of the names that match `pattern`. Fails if there are none.
///
/// Four rules are tried in order, and the first rule that matches any name is used: the exact name, a glob,
/// whole words, and substrings. So `size=10` finds `ea size=10` and not `ea size=100`.
fn matching(noun: &str, pattern: &str, names: &[&str]) -> Result<Vec<usize>> {
    let glob = glob::Pattern::new(pattern).ok();
    let ends_a_word = |name: &str, part: &str| {
        name.split(' ').any(|word| word == part || word.ends_with(part) && part.contains('='))
    };
    let rules: [&dyn Fn(&str) -> bool; 4] = [
        &|name| name == pattern,
        &|name| glob.as_ref().is_some_and(|glob| glob.matches(name)),
        &|name| pattern.split_whitespace().all(|part| ends_a_word(name, part)),
        &|name| pattern.split_whitespace().all(|part| name.contains(part)),
    ];
    let indices = |rule: &dyn Fn(&str) -> bool| {
        (0..names.len()).filter(|&index| rule(names[index])).collect::<Vec<_>>()
    };
    let found = rules.into_iter().map(indices).find(|indices| !indices.is_empty()).unwrap_or_default();
    ensure!(!found.is_empty(), input::unknown(noun, pattern, names));
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exact_name_is_preferred_to_whole_words_and_those_to_substrings() {
        let names = ["ea", "ea w.size=10 rate=0.5", "ea w.size=100 rate=0.5", "ea w.size=10 rate=1", "a[1]"];
        let found = |pattern| matching("variant", pattern, &names).unwrap_or_default();
        assert_eq!(
            [found("ea"), found("size=100"), found("rate=1 size=10"), found("a[1]")],
            [[0], [2], [3], [4]]
        );
        assert_eq!([found("size=10"), found("*rate=0.5"), found("0.5")], [[1, 3], [1, 2], [1, 2]]);
        assert_eq!(found("jps"), [0; 0]);
    }
}
