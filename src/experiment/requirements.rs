//! `require:`: the rules that a planner's parameters must keep, in every swept variant and every candidate.

use serde_json::Value;

use crate::input::{self, SettingError, Settings, WithKey, typed};
use crate::model::requirement::Requirement;
use crate::model::setting::{get, show};
use crate::model::trial::Variant;
use crate::model::tuning::Parameter;

const MAX_REQUIREMENTS: usize = 100;

pub fn read(written: &Value) -> Result<Vec<Requirement>, SettingError> {
    if written.is_object() {
        return Err(SettingError::new("expected a list of rules, as in [population < max_evaluations]"));
    }
    let requirements = typed::<Option<Vec<Requirement>>>(written)?.unwrap_or_default();
    if requirements.len() > MAX_REQUIREMENTS {
        return Err(SettingError::new("at most 100 rules are allowed; remove some"));
    }
    Ok(requirements)
}

/// Fails at the first rule that `params` break. A rule does not apply if one of its parameters is `inactive`.
pub fn check<'a>(
    requirements: impl IntoIterator<Item = &'a Requirement>,
    params: &Settings,
    inactive: &[&str],
) -> Result<(), SettingError> {
    let number_of = |key: &str| get(params, key).filter(|_| !inactive.contains(&key))?.as_f64();
    for (index, requirement) in requirements.into_iter().enumerate() {
        requirement.check(number_of).under(index).under("require")?;
    }
    Ok(())
}

/// Checks that each rule names only numeric parameters of the contender that has these variants and tuned
/// parameters. Otherwise a misspelt rule would never apply.
pub fn check_keys(
    requirements: &[Requirement],
    variants: &[Variant],
    tuned: &[Parameter],
) -> Result<(), SettingError> {
    let check_key = |key: &str| {
        let set = variants.iter().filter_map(|variant| get(&variant.params, key)).cloned();
        let domains = tuned.iter().filter(|parameter| parameter.key == key);
        let values: Vec<_> =
            set.chain(domains.flat_map(|parameter| parameter.domain.ends_or_choices())).collect();
        if values.is_empty() {
            let mut known = dotted_keys(&variants[0].params);
            known.extend(tuned.iter().map(|parameter| parameter.key.clone()));
            return Err(input::unknown("parameter", key, &Vec::from_iter(known.iter().map(String::as_str))));
        }
        match values.iter().find(|value| !value.is_number() && !value.is_null()) {
            Some(value) => Err(format!(
                "a rule compares numbers, but `{key}` can be `{:.40}`; remove the rule",
                input::printable(&show(value))
            )),
            None => Ok(()),
        }
    };
    for (index, requirement) in requirements.iter().enumerate() {
        requirement.keys().try_for_each(check_key).under(index).under("require")?;
    }
    Ok(())
}

fn dotted_keys(params: &Settings) -> Vec<String> {
    let keys = |(key, value): (&String, &Value)| match value {
        Value::Object(group) => dotted_keys(group).iter().map(|inner| format!("{key}.{inner}")).collect(),
        _ => vec![input::printable(key)],
    };
    params.iter().flat_map(keys).collect()
}
