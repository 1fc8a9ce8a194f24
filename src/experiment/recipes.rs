//! Lists in a map's `generate:`, which make a map for each combination of their values.

use serde_json::Value;

use crate::input::{SettingError, Settings, WithKey};
use crate::model::setting::show;

const RECIPE_KEY: &str = "generate";
const MAX_MAPS: usize = 1000;

/// The keys whose values already appear in a generated map's default name.
const KEYS_IN_DEFAULT_NAME: [&str; 4] = ["style", "size", "width", "height"];

/// An entry of `maps:` in which each list is replaced by one of its values.
pub struct Combination {
    pub entry: Settings,
    chosen: Vec<(String, Value)>,
}

impl Combination {
    /// Every combination of the entry's lists, with the last list varying fastest. An entry with no list
    /// gives itself.
    pub fn expand(entry: Settings) -> Result<Vec<Self>, SettingError> {
        let recipe = entry.get(RECIPE_KEY).and_then(Value::as_object).cloned().unwrap_or_default();
        let mut combinations = vec![Self { entry, chosen: Vec::new() }];
        for (key, written) in &recipe {
            let Value::Array(values) = written else { continue };
            check_list(values, combinations.len()).under(key.as_str()).under(RECIPE_KEY)?;
            combinations = combinations
                .iter()
                .flat_map(|combination| values.iter().map(|value| combination.with(key, value)))
                .collect();
        }
        Ok(combinations)
    }

    fn with(&self, key: &str, value: &Value) -> Self {
        let mut entry = self.entry.clone();
        entry[RECIPE_KEY][key] = value.clone();
        Self { entry, chosen: [&self.chosen[..], &[(key.into(), value.clone())]].concat() }
    }

    /// The map's name, as in `town-64-seed2`. It is the name that the user has `given`, or else the map's
    /// `default` name, followed by each chosen value that does not appear in that name already.
    pub fn name(&self, given: Option<&str>, default: &str) -> String {
        let mut name = given.unwrap_or(default).to_owned();
        for (key, value) in &self.chosen {
            if given.is_none() && KEYS_IN_DEFAULT_NAME.contains(&key.as_str()) {
                continue;
            }
            let prefix = if key == "style" { "" } else { key };
            name += &format!("-{prefix}{}", show(value));
        }
        name
    }
}

/// Checks one list. `maps` is the number of combinations of the lists before it.
fn check_list(values: &[Value], maps: usize) -> Result<(), SettingError> {
    let count = maps * values.len();
    if count == 0 {
        return Err(SettingError::new("the list is empty; give it a value, or remove it"));
    }
    if count > MAX_MAPS {
        return Err(SettingError::new(format!(
            "this makes at least {count} maps, over the limit of 1,000 for one entry; list fewer values"
        )));
    }
    match values.iter().enumerate().find(|(index, value)| values[..*index].contains(value)) {
        Some((index, _)) => Err(SettingError::at(index, "this value is listed twice; keep one")),
        None => Ok(()),
    }
}
