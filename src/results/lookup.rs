//! Finding variants and maps by what a user types of their names.

use anyhow::{Result, bail, ensure};

use super::Manifest;
use crate::input;

impl Manifest {
    /// Any part of a name will do, if only one variant has it.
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
                    "`{}` is part of {} variants' names, such as {}; give more of it",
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

/// The places of the names that fit best, of which there is at least one: the very name, those that match it as a
/// glob, those that have all its words, or those that have all its words as parts.
fn matching(noun: &str, pattern: &str, names: &[&str]) -> Result<Vec<usize>> {
    let glob = glob::Pattern::new(pattern).ok();
    let ends_a_word = |name: &str, part: &str| {
        name.split(' ').any(|word| word == part || word.ends_with(part) && part.contains('='))
    };
    let ways: [&dyn Fn(&str) -> bool; 4] = [
        &|name| name == pattern,
        &|name| glob.as_ref().is_some_and(|glob| glob.matches(name)),
        &|name| pattern.split_whitespace().all(|part| ends_a_word(name, part)),
        &|name| pattern.split_whitespace().all(|part| name.contains(part)),
    ];
    let places = |fits: &dyn Fn(&str) -> bool| {
        (0..names.len()).filter(|&place| fits(names[place])).collect::<Vec<_>>()
    };
    let found = ways.into_iter().map(places).find(|places| !places.is_empty()).unwrap_or_default();
    ensure!(!found.is_empty(), input::unknown(noun, pattern, names));
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_word_beats_a_part_and_the_very_name_beats_both() {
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
