//! `tune:` and `budget:`: the ranges and choices of a contender's parameters, and the trials to tune them with.

use serde_json::Value;

use super::dotted_key::overlap;
use super::range::Range;
use super::schema_keys;
use super::sweep::ParameterEntry;
use super::{candidate, conditions};
use crate::input::{self, SettingError, Settings, WithKey, typed};
use crate::kinds::Kind;
use crate::model::requirement::Requirement;
use crate::model::setting::{self, get, show};
use crate::model::trial::Variant;
use crate::model::tuning::{Domain, MAX_BUDGET, Parameter, Tuning};

const DEFAULT_BUDGET: usize = 1000;
const MAX_PARAMETERS: usize = 50;
const MAX_CONTENDERS: usize = 12;
const MAX_CHOICES: usize = 1000;

/// The budget must have this many trials for each parameter and each contender. With fewer, chance picks the
/// winner.
const MIN_TRIALS_EACH: usize = 10;
const MIN_BUDGET: usize = 50;

/// Reads one contender's `tune:` into a domain and conditions for each parameter.
pub struct DomainReader<'a> {
    /// The index of the contender's untuned variant.
    pub contender: usize,
    /// The schema of the contender's planner.
    pub schema: &'a Value,
    /// The contender's parameters before tuning.
    pub untuned: &'a Settings,
    /// Sets one parameter to a value, and returns all the contender's parameters as the planner reads them.
    pub params_with: &'a dyn Fn(&str, &Value) -> Result<Settings, SettingError>,
}

impl DomainReader<'_> {
    pub fn read(&self, written: &Value) -> Result<Vec<Parameter>, SettingError> {
        let entries = written.as_object().map(ParameterEntry::all).unwrap_or_default();
        if entries.is_empty() {
            return Err(SettingError::new(
                "expected parameters with ranges, as in `population: {from: 4, to: 200}`",
            ));
        }
        if entries.len() > MAX_PARAMETERS {
            return Err(too_many_parameters());
        }

        let mut tuned: Vec<Parameter> = Vec::new();
        for entry in &entries {
            if let Some(other) = tuned.iter().find(|other| overlap(&other.key, &entry.key)) {
                return Err(entry.locate(SettingError::new(format!("`{}` is tuned here already", other.key))));
            }
            let domain = self.domain(entry).map_err(|problem| entry.locate(problem))?;
            tuned.push(Parameter {
                contender: self.contender,
                key: entry.key.clone(),
                domain,
                when: Vec::new(),
            });
        }

        // A condition may name a parameter that comes later, so conditions are read after all the domains.
        for (index, entry) in entries.iter().enumerate() {
            if let Some(when) = entry.written.get("when") {
                let when = conditions::read(when, &tuned, &|key, value| self.validated(key, value));
                tuned[index].when = when.under("when").map_err(|problem| entry.locate(problem))?;
            }
        }
        if let Some(index) = conditions::find_cycle(&tuned) {
            let why = "through these conditions, the parameter depends on itself; remove one of them";
            return Err(entries[index].locate(SettingError::at("when", why)));
        }
        Ok(tuned)
    }

    fn domain(&self, entry: &ParameterEntry) -> Result<Domain, SettingError> {
        let (key, written) = (&entry.key, &entry.list_or_range()?);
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
        for value in domain.ends_or_choices() {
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

    /// Checks a value, and returns it as the planner reads it. The value may conflict with the untuned values of
    /// other parameters, because a candidate may change those too.
    fn validated(&self, key: &str, value: &Value) -> Result<Value, SettingError> {
        match (self.params_with)(key, value) {
            Ok(settings) => Ok(get(&settings, key).cloned().unwrap_or_default()),
            Err(problem) if problem.is_conflict => {
                Ok(value.as_str().and_then(input::number_in).map_or_else(|| value.clone(), Value::Number))
            }
            Err(problem) => Err(SettingError::new(problem.message)),
        }
    }
}

/// A warning about a tuned parameter of a program, whose type and default exp does not know.
pub fn warning(schema: &Value, untuned: &Variant, parameter: &Parameter) -> Option<String> {
    let Parameter { key, domain, when, .. } = parameter;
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
    if get(&untuned.params, key).is_none() && when.is_empty() {
        return Some("is left out of the untuned settings; set it if the program needs it".into());
    }
    None
}

fn min_budget(parameters: usize, contenders: usize) -> usize {
    MIN_BUDGET.max(MIN_TRIALS_EACH * (parameters + contenders))
}

/// With a metric over repeats, one result takes `repeats` trials. So the default budget and the least budget are that
/// many times as large. `written` is the budget that the user gave.
pub fn fit_budget_to_repeats(
    tuning: &mut Tuning,
    written: Option<usize>,
    contenders: usize,
    repeats: u32,
) -> Result<(), SettingError> {
    tuning.budget = written.unwrap_or((DEFAULT_BUDGET * repeats as usize).min(MAX_BUDGET as usize));
    let min_budget = min_budget(tuning.parameters.len(), contenders) * repeats as usize;
    if tuning.budget < min_budget {
        let why = format!(
            "{} trials are too few to race, because each case takes {repeats}; give at least {min_budget}, or lower `repeats`",
            tuning.budget
        );
        return Err(SettingError::at("budget", why));
    }
    Ok(())
}

fn too_many_parameters() -> SettingError {
    SettingError::new("at most 50 parameters can be tuned at once; give the others fixed values")
}

/// Checks the tuned parameters of all contenders against each other and the budget. Returns `None` if there
/// are none.
pub fn check_tuning(
    kind: &dyn Kind,
    budget: Option<usize>,
    parameters: Vec<Parameter>,
    requirements: Vec<(usize, Requirement)>,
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
    let min_budget = min_budget(parameters.len(), contenders);
    if budget < min_budget {
        let why = format!(
            "{budget} trials are too few to race; give at least {min_budget}, or tune fewer parameters"
        );
        return Err(SettingError::at("budget", why));
    }

    let tuning = Tuning { budget, parameters, requirements, test_maps: 0, splits: Vec::new() };
    for (contender, variant) in variants.iter().enumerate().skip(1) {
        candidate::check_some_are_allowed(kind, &tuning, variants, contender)
            .under(variant.label.as_str())
            .under("contenders")?;
    }
    Ok(Some(tuning))
}
