//! `tune:` and `budget:`: the ranges and choices of a contender's parameters, and the cases to tune them on.

use std::collections::HashSet;

use serde_json::Value;

use super::dotted_key::overlap;
use super::planned_map::{CountedMap, PlannedMap};
use super::range::Range;
use super::schema_keys;
use super::sweep::ParameterEntry;
use crate::algorithms::geometry::round6;
use crate::input::{self, SettingError, Settings, typed};
use crate::model::setting::{self, get, show};
use crate::model::trial::{CaseColumn, Variant};
use crate::model::tuning::{Domain, Parameter, Tuning};

const DEFAULT_BUDGET: usize = 1000;
const MAX_PARAMETERS: usize = 50;
const MAX_CONTENDERS: usize = 12;
const MAX_CHOICES: usize = 1000;

/// The budget must have this many trials for each parameter and each contender. With fewer, chance picks the
/// winner.
const MIN_TRIALS_EACH: usize = 10;
const MIN_BUDGET: usize = 50;

/// Reads one contender's `tune:` into a domain for each parameter.
pub struct DomainReader<'a> {
    /// The schema of the contender's planner.
    pub schema: &'a Value,
    /// The contender's parameters before tuning.
    pub untuned: &'a Settings,
    /// Sets one parameter to a value, and returns all the contender's parameters as the planner reads them.
    pub params_with: &'a dyn Fn(&str, &Value) -> Result<Settings, SettingError>,
}

impl DomainReader<'_> {
    pub fn read(&self, written: &Value) -> Result<Vec<(String, Domain)>, SettingError> {
        let entries = written.as_object().map(ParameterEntry::all).unwrap_or_default();
        if entries.is_empty() {
            return Err(SettingError::new(
                "expected parameters with ranges, as in `population: {from: 4, to: 200}`",
            ));
        }
        if entries.len() > MAX_PARAMETERS {
            return Err(too_many_parameters());
        }

        let mut domains: Vec<(String, Domain)> = Vec::new();
        for entry in entries {
            if let Some((other, _)) = domains.iter().find(|(other, _)| overlap(other, &entry.key)) {
                return Err(entry.locate(SettingError::new(format!("`{other}` is tuned here already"))));
            }
            let domain = self.domain(&entry).map_err(|problem| entry.locate(problem))?;
            domains.push((entry.key, domain));
        }
        Ok(domains)
    }

    fn domain(&self, ParameterEntry { key, written, .. }: &ParameterEntry) -> Result<Domain, SettingError> {
        input::check_name(key)?;
        let range = match written {
            Value::Array(values) => return self.choice(key, values),
            Value::Object(_) => typed::<Range>(written)?,
            _ => {
                return Err(SettingError::new(
                    "expected a range, as in {from: 1, to: 9}, or a list to choose from",
                ));
            }
        };

        let is_whole = self.is_whole(key, written)?;
        if range.is_discrete() {
            return self.choice(key, &range.values(is_whole)?);
        }
        let domain = Domain::Range(range.span(is_whole)?);
        for value in domain.landmarks() {
            self.validated(key, &value)?;
        }
        Ok(domain)
    }

    /// Whether the parameter takes only whole numbers. A program's parameters have no schema, so their type
    /// is inferred from how the numbers are written.
    fn is_whole(&self, key: &str, range: &Value) -> Result<bool, SettingError> {
        if !schema_keys::parameter(self.schema, key).is_null() {
            return Ok(schema_keys::is_integer(self.schema, key));
        }

        if get(self.untuned, key).is_some_and(Value::is_f64) {
            return Ok(false);
        }

        let number = |value: &Value| value.as_number().cloned().or_else(|| input::number_in(value.as_str()?));
        let ends = [&range["from"], &range["to"]].map(|end| number(end)?.as_i64());
        match ends {
            [Some(from), Some(to)] if from.abs_diff(to) == 1 && range.get("step").is_none() => {
                Err(SettingError::new(format!(
                    "this could mean 2 whole numbers or every value between them; \
                     write [{from}, {to}], or {{from: {from}.0, to: {to}.0}}"
                )))
            }
            _ => Ok(ends.iter().all(Option::is_some)),
        }
    }

    fn choice(&self, key: &str, written: &[Value]) -> Result<Domain, SettingError> {
        if !(2..=MAX_CHOICES).contains(&written.len()) {
            return Err(SettingError::new(
                "a choice has from 2 to 1,000 values; set a single value outside `tune`",
            ));
        }
        let mut values: Vec<Value> = Vec::new();
        for value in written {
            let validated = self.validated(key, value)?;
            // For a parameter that is itself a pair, `[2, 5]` is ambiguous.
            if let [a, b] = written
                && validated.is_array()
                && !a.is_array()
                && !b.is_array()
            {
                let advice = format!("set [{a}, {b}] outside `tune`, or write [[{a}, {a}], [{b}, {b}]]");
                return Err(SettingError::new(format!("this could be one value or two; {advice}")));
            }
            if !validated.is_number() {
                input::check_name(show(&validated).trim_start_matches(['.', '/']))?;
            }
            if values.iter().any(|known| setting::is_same(known, &validated)) {
                return Err(SettingError::new(format!("{} is listed twice; keep one", show(&validated))));
            }
            values.push(validated);
        }
        if values.iter().all(Value::is_number) {
            values.sort_by(|a, b| a.as_f64().partial_cmp(&b.as_f64()).expect("no number here is NaN"));
        }
        Ok(Domain::Choice(values))
    }

    /// Checks a value, and returns it as the planner reads it.
    fn validated(&self, key: &str, value: &Value) -> Result<Value, SettingError> {
        let settings =
            (self.params_with)(key, value).map_err(|problem| SettingError::new(problem.message))?;
        Ok(get(&settings, key).cloned().unwrap_or_default())
    }
}

/// A warning about a tuned parameter of a program, whose type and default exp does not know.
pub fn warning(schema: &Value, untuned: &Variant, key: &str, domain: &Domain) -> Option<String> {
    if !schema_keys::parameter(schema, key).is_null() {
        return None;
    }
    if let Domain::Range(span) = domain
        && span.is_whole
        && span.to - span.from < 10.0
    {
        return Some(format!(
            "takes only whole numbers; to include fractions, write `from: {}.0`",
            span.from
        ));
    }
    if get(&untuned.params, key).is_none() {
        return Some("is left out of the untuned settings; set it if the program needs it".into());
    }
    None
}

fn too_many_parameters() -> SettingError {
    SettingError::new("at most 50 parameters can be tuned at once; give the others fixed values")
}

/// Checks the tuned parameters of all contenders against each other and the budget. Returns `None` if there
/// are none.
pub fn check_tuning(
    budget: Option<usize>,
    parameters: Vec<Parameter>,
    variants: &[Variant],
) -> Result<Option<Tuning>, SettingError> {
    if parameters.is_empty() {
        if budget.is_some() {
            let message =
                "this is for tuning, and no contender has `tune:`; add `tune:`, or remove the budget";
            return Err(SettingError::at("budget", message));
        }
        return Ok(None);
    }

    let under_contenders = |problem: SettingError| Err(problem.under("contenders"));
    if let Some(swept) = variants.iter().find(|variant| !variant.swept.is_empty()) {
        let advice = "a file either sweeps or tunes; put this under `tune`, where a list is a choice";
        return under_contenders(SettingError::at("sweep", advice).under(swept.label.as_str()));
    }
    let contenders = variants.len() - 1;
    if contenders > MAX_CONTENDERS {
        return under_contenders(SettingError::new(
            "at most 12 contenders can be tuned on one budget; remove some",
        ));
    }
    if parameters.len() > MAX_PARAMETERS {
        return under_contenders(too_many_parameters());
    }
    let mut reserved =
        parameters.iter().flat_map(|parameter| Tuning::names_for(&variants[parameter.contender].label));
    if let Some(name) = reserved.find(|name| variants.iter().any(|variant| variant.name == *name)) {
        return under_contenders(SettingError::at(
            name.as_str(),
            "tuning needs this label for its own results; choose another",
        ));
    }

    let budget = budget.unwrap_or(DEFAULT_BUDGET);
    let min_budget = MIN_BUDGET.max(MIN_TRIALS_EACH * (parameters.len() + contenders));
    if budget < min_budget {
        let why = format!(
            "{budget} trials are too few to race; give at least {min_budget}, or tune fewer parameters"
        );
        return Err(SettingError::at("budget", why));
    }
    Ok(Some(Tuning { budget, parameters }))
}

/// Doubles the number of cases on a map whose cases are drawn at random. A tuning races on half of a map's
/// cases, and holds out the other half to confirm the winner.
pub fn add_holdout_cases(map: &mut CountedMap) -> Result<(), SettingError> {
    if map.from_case_file.is_none() && map.loaded.listed.is_none() {
        map.case_count *= 2;
    }
    check_count(&map.loaded.name, map.case_count)
}

/// Removes duplicate cases, so that no held-out case is also used in the race.
pub fn drop_duplicate_cases(map: &mut PlannedMap, columns: &[CaseColumn]) -> Result<(), SettingError> {
    let mut seen = HashSet::new();
    let is_new = |row: &&[f64]| {
        let defining = row.iter().zip(columns).filter(|(_, column)| column.defines_case);
        seen.insert(defining.map(|(&value, _)| round6(value).to_bits()).collect::<Vec<_>>())
    };
    map.cases = map.cases.chunks(columns.len()).filter(is_new).flatten().copied().collect();
    map.case_count = map.cases.len() / columns.len();
    check_count(&map.name, map.case_count)
}

fn check_count(map: &str, cases: usize) -> Result<(), SettingError> {
    if cases < 2 {
        let message =
            format!("{map} has only one case, but tuning holds out half of the cases; give the map more");
        return Err(SettingError::at("maps", message));
    }
    Ok(())
}
