//! The words that an experiment has for its maps and cases.

use serde::{Deserialize, Serialize};

/// What an experiment's maps and cases are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Terms {
    /// Each case lies on a map.
    #[default]
    Maps,
    /// Each case is a file, and a map is only a group of files.
    Instances,
    /// Each case is only a seed.
    Seeds,
}

impl Terms {
    /// Whether a case depends on its map. If not, it is the same case in any group.
    pub fn has_maps(&self) -> bool {
        *self == Self::Maps
    }

    /// The word for a map.
    pub fn map(self) -> &'static str {
        if self.has_maps() { "map" } else { "group" }
    }

    /// The word for a case.
    pub fn case(self) -> &'static str {
        match self {
            Self::Maps => "case",
            Self::Instances => "instance",
            Self::Seeds => "seed",
        }
    }

    pub fn cases(self) -> &'static str {
        match self {
            Self::Maps => "cases",
            Self::Instances => "instances",
            Self::Seeds => "seeds",
        }
    }

    /// Rewrites exp's own words about maps and cases, such as "the best on each map", in these terms. `text` must not
    /// hold anything that a user wrote.
    pub fn reword(self, text: &str) -> String {
        let mut reworded = String::new();
        for part in text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let word = part.trim_end_matches(|c: char| !c.is_alphanumeric());
            let singular = word.strip_suffix('s').unwrap_or(word);
            let term = match singular {
                "map" | "Map" => self.map(),
                "case" | "Case" => self.case(),
                _ => {
                    reworded += part;
                    continue;
                }
            };
            let follows_a = reworded.rsplit(' ').nth(1).is_some_and(|last| last.eq_ignore_ascii_case("a"));
            if follows_a && term.starts_with('i') {
                reworded.insert(reworded.len() - 1, 'n');
            }
            let (initial, rest) = term.split_at(1);
            reworded +=
                &if word.starts_with(char::is_uppercase) { initial.to_uppercase() } else { initial.into() };
            reworded.extend([rest, &part[singular.len()..]]);
        }
        reworded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_words_change_and_the_article_follows() {
        let text = "Cases: a case's map, 2 maps and `case_file` in a showcase";
        assert_eq!(Terms::Maps.reword(text), text);
        assert_eq!(
            Terms::Instances.reword(text),
            "Instances: an instance's group, 2 groups and `case_file` in a showcase"
        );
    }
}
