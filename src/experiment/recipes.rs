//! Lists in a map's `generate:`, which make a map for each combination of their values.

use serde_json::Value;

use crate::input::{Problem, Settings, Under};
use crate::model::setting::show;

const KEY: &str = "generate";
const MOST_MAPS: usize = 1000;

/// A generated map's own name shows these.
const IN_ITS_NAME: [&str; 4] = ["style", "size", "width", "height"];

/// An entry of `maps:` with one value in the place of each list.
pub struct Choice {
    pub entry: Settings,
    chosen: Vec<(String, Value)>,
}

impl Choice {
    /// The last list changes fastest. An entry with no list is its own only choice.
    pub fn all(entry: Settings) -> Result<Vec<Self>, Problem> {
        let recipe = entry.get(KEY).and_then(Value::as_object).cloned().unwrap_or_default();
        let mut choices = vec![Self { entry, chosen: Vec::new() }];
        for (key, written) in &recipe {
            let Value::Array(values) = written else { continue };
            check(values, choices.len()).under(key.as_str()).under(KEY)?;
            choices = choices
                .iter()
                .flat_map(|choice| values.iter().map(|value| choice.with(key, value)))
                .collect();
        }
        Ok(choices)
    }

    fn with(&self, key: &str, value: &Value) -> Self {
        let mut entry = self.entry.clone();
        entry[KEY][key] = value.clone();
        Self { entry, chosen: [&self.chosen[..], &[(key.into(), value.clone())]].concat() }
    }

    /// The name that the user has `given`, or else the map's `own`, followed by the chosen values that it does
    /// not show, as in `town-64-seed2`.
    pub fn name(&self, given: Option<&str>, own: &str) -> String {
        let unshown =
            self.chosen.iter().filter(|(key, _)| given.is_some() || !IN_ITS_NAME.contains(&key.as_str()));
        unshown.fold(given.unwrap_or(own).into(), |name, (key, value)| match key.as_str() {
            "style" => format!("{name}-{}", show(value)),
            _ => format!("{name}-{key}{}", show(value)),
        })
    }
}

/// Of a list that is to multiply `maps`.
fn check(values: &[Value], maps: usize) -> Result<(), Problem> {
    let count = maps * values.len();
    if count == 0 {
        return Err(Problem::new("the list is empty; give it a value, or remove it"));
    }
    if count > MOST_MAPS {
        return Err(Problem::new(format!(
            "this makes at least {count} maps, past the limit of 1,000 for one entry; list fewer values"
        )));
    }
    match values.iter().enumerate().find(|(place, value)| values[..*place].contains(value)) {
        Some((place, _)) => Err(Problem::at(place, "this value is listed twice; keep one")),
        None => Ok(()),
    }
}
