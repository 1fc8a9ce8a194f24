//! `when:`: the values that other parameters must have for a tuned parameter to be active.

use serde_json::Value;

use super::range::Range;
use super::sweep::ParameterEntry;
use crate::input::{self, SettingError, printable, typed};
use crate::model::setting::show;
use crate::model::tuning::{Condition, Domain, Parameter};

/// Checks a value of the parameter with a given key, and returns it as the planner reads it.
pub type Validate<'a> = &'a dyn Fn(&str, &Value) -> Result<Value, SettingError>;

/// Reads one `when:`. `tuned` holds all the tuned parameters of its contender.
pub fn read(
    written: &Value,
    tuned: &[Parameter],
    validate: Validate,
) -> Result<Vec<Condition>, SettingError> {
    let entries = written.as_object().map(ParameterEntry::all).unwrap_or_default();
    if entries.is_empty() {
        return Err(SettingError::new(
            "expected parameters with values, as in `when: {selection: tournament}`",
        ));
    }

    let mut conditions: Vec<Condition> = Vec::new();
    for entry in entries {
        let condition = || {
            if conditions.iter().any(|other| other.key == entry.key) {
                return Err(SettingError::new("this is given twice; keep one"));
            }
            let Some(parent) = tuned.iter().find(|parameter| parameter.key == entry.key) else {
                let keys: Vec<_> = tuned.iter().map(|parameter| parameter.key.as_str()).collect();
                return Err(input::unknown("tuned parameter", &entry.key, &keys).into());
            };
            Ok(Condition { key: entry.key.clone(), values: values_of(parent, entry.written, validate)? })
        };
        conditions.push(condition().map_err(|problem| entry.locate(problem))?);
    }
    Ok(conditions)
}

/// The values of `parent` that a condition accepts: one value, a list of values, or a range.
fn values_of(parent: &Parameter, written: &Value, validate: Validate) -> Result<Domain, SettingError> {
    let key = &parent.key;
    if written.is_object() {
        return range_of(parent, typed(written)?);
    }
    if matches!(parent.domain, Domain::Range(span) if !span.is_whole) {
        let why = format!("`{key}` seldom has one exact value; give a range, as in {{from: 0.5, to: 1}}");
        return Err(SettingError::new(why));
    }

    let checked = |value: &Value| {
        let value = validate(key, value)?;
        if parent.domain.to_unit_interval(&value).is_none() {
            let shown = printable(&show(&value));
            return Err(SettingError::new(format!(
                "`{key}` is never {shown:.40}; use one of its tuned values"
            )));
        }
        Ok(value)
    };
    // A list is one value if the parent can have that value, as in `genome_length: [2, 5]`.
    let values = match (checked(written), written.as_array()) {
        (Err(_), Some(values)) if !values.is_empty() => {
            values.iter().map(checked).collect::<Result<_, _>>()?
        }
        (value, _) => vec![value?],
    };
    Ok(Domain::Choice(values))
}

fn range_of(Parameter { key, domain, .. }: &Parameter, range: Range) -> Result<Domain, SettingError> {
    if range.is_discrete() {
        return Err(SettingError::new(
            "a range here has only `from` and `to`; for single values, write a list",
        ));
    }
    let accepted = range.span(false)?;
    let overlaps = match domain {
        Domain::Range(span) => span.from <= accepted.to && accepted.from <= span.to,
        Domain::Choice(values) => {
            values.iter().any(|value| Domain::Range(accepted).to_unit_interval(value).is_some())
        }
    };
    if !overlaps {
        return Err(SettingError::new(format!("`{key}` is never in this range; use its tuned values")));
    }
    Ok(Domain::Range(accepted))
}

/// The index of a parameter whose conditions, followed from parent to parent, lead back to itself.
pub fn find_cycle(tuned: &[Parameter]) -> Option<usize> {
    let depends_on_itself = |parameter: &Parameter| {
        let mut ancestors: Vec<_> = parameter.when.iter().map(|condition| &condition.key).collect();
        let mut next = 0;
        while let Some(&key) = ancestors.get(next) {
            for condition in tuned.iter().filter(|other| other.key == *key).flat_map(|other| &other.when) {
                if !ancestors.contains(&&condition.key) {
                    ancestors.push(&condition.key);
                }
            }
            next += 1;
        }
        ancestors.contains(&&parameter.key)
    };
    tuned.iter().position(depends_on_itself)
}
