//! Finding a setting's line. The parser tells positions only in errors, so this walks to the setting and
//! fails there.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::key::CheckedKey;
use crate::input::Step;

/// The message of the error that marks the place. Nobody reads it.
const ARRIVED: &str = "here";

/// The line of the setting at `path`, or of as much of the path as the file has.
pub fn line_of(text: &str, path: &[Step]) -> Option<usize> {
    (1..=path.len()).rev().find_map(|depth| line_of_whole(text, &path[..depth]))
}

fn line_of_whole(text: &str, path: &[Step]) -> Option<usize> {
    let document = serde_yaml::Deserializer::from_str(text).next()?;
    let arrival = Probe(path).deserialize(document).err()?;
    Some(arrival.location()?.line())
}

/// Fails at the end of its path, or at a scalar on the way; succeeds if the path is not there.
struct Probe<'a>(&'a [Step]);

impl<'de> DeserializeSeed<'de> for Probe<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Probe<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the rest of a path")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| Error::custom(ARRIVED))?;
        for index in 0.. {
            let item = match *step == Step::Index(index) {
                true => items.next_element_seed(Probe(rest))?,
                false => items.next_element::<IgnoredAny>()?.map(drop),
            };
            if item.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let (step, rest) = self.0.split_first().ok_or_else(|| Error::custom(ARRIVED))?;
        let fail_if_last =
            |key: &str| if rest.is_empty() && *step == key.into() { Err(ARRIVED.into()) } else { Ok(()) };

        while let Some(key) = entries.next_key_seed(CheckedKey(fail_if_last))? {
            match *step == Step::Key(key) {
                true => entries.next_value_seed(Probe(rest))?,
                false => _ = entries.next_value::<IgnoredAny>()?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_leads_to_its_line() {
        let text = "name: x\nmaps:\n  - a.map\n  - file: b.map\n    cases: 0\nseed: 1\n";
        let line = |path: &[Step]| line_of(text, path);
        assert_eq!(line(&["seed".into()]), Some(6));
        assert_eq!(line(&["maps".into(), 1.into(), "cases".into()]), Some(5));
        assert_eq!(line(&["maps".into(), 0.into(), "file".into()]), Some(3));
        assert_eq!(line(&["maps".into(), 1.into(), "missing".into()]), Some(4));
        assert_eq!(line(&["missing".into()]), None);
    }
}
