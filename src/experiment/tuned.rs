//! `tune:` and `budget:`: the ranges and choices of a contender's parameters, and the cases to tune them on.

use std::collections::HashSet;

use serde_json::Value;

use super::planned::{CountedMap, PlannedMap};
use super::range::Range;
use super::sweep::Leaf;
use super::{keys, overlap};
use crate::algorithms::geometry::round6;
use crate::input::{self, Problem, Settings, typed};
use crate::model::setting::{self, get, show};
use crate::model::trial::{CaseColumn, Variant};
use crate::model::tuning::{Domain, Parameter, Tuning};

const USUAL_BUDGET: usize = 1000;
const MOST_PARAMETERS: usize = 50;
const MOST_CONTENDERS: usize = 12;
const MOST_CHOICES: usize = 1000;

/// With fewer trials for each parameter and contender, or in all, a race is a lottery.
const LEAST_TRIALS_EACH: usize = 10;
const LEAST_BUDGET: usize = 50;

/// One contender's `tune:`.
pub struct Reader<'a> {
    pub schema: &'a Value,
    /// Its settings where they are not tuned.
    pub untuned: &'a Settings,
    /// Gives all its settings, were one parameter to have this value.
    pub settle: &'a dyn Fn(&str, &Value) -> Result<Settings, Problem>,
}

impl Reader<'_> {
    pub fn read(&self, written: &Value) -> Result<Vec<(String, Domain)>, Problem> {
        let leaves = written.as_object().map(Leaf::all).unwrap_or_default();
        if leaves.is_empty() {
            return Err(Problem::new(
                "expected parameters with ranges, as in `population: {from: 4, to: 200}`",
            ));
        }
        if leaves.len() > MOST_PARAMETERS {
            return Err(too_many_parameters());
        }

        let mut domains: Vec<(String, Domain)> = Vec::new();
        for leaf in leaves {
            if let Some((other, _)) = domains.iter().find(|(other, _)| overlap(other, &leaf.key)) {
                return Err(leaf.blame(Problem::new(format!("`{other}` is tuned here already"))));
            }
            let domain = self.domain(&leaf).map_err(|problem| leaf.blame(problem))?;
            domains.push((leaf.key, domain));
        }
        Ok(domains)
    }

    fn domain(&self, Leaf { key, written, .. }: &Leaf) -> Result<Domain, Problem> {
        input::check_name(key)?;
        let range = match written {
            Value::Array(values) => return self.choice(key, values),
            Value::Object(_) => typed::<Range>(written)?,
            _ => {
                return Err(Problem::new(
                    "expected a range, as in {from: 1, to: 9}, or a list to choose from",
                ));
            }
        };

        let is_whole = self.is_whole(key, written)?;
        if range.is_stepped() {
            return self.choice(key, &range.values(is_whole)?);
        }
        let domain = Domain::Range(range.span(is_whole)?);
        domain.landmarks().iter().try_for_each(|end| self.settled(key, end).map(drop))?;
        Ok(domain)
    }

    /// Only the way that they are written tells the type of a program's parameters.
    fn is_whole(&self, key: &str, range: &Value) -> Result<bool, Problem> {
        if !keys::parameter(self.schema, key).is_null() {
            return Ok(keys::is_whole(self.schema, key));
        }

        let number = |value: &Value| value.as_number().cloned().or_else(|| input::number_in(value.as_str()?));
        let ends = [&range["from"], &range["to"]].map(|end| number(end)?.as_i64());
        match ends {
            _ if get(self.untuned, key).is_some_and(Value::is_f64) => Ok(false),
            [Some(from), Some(to)] if from.abs_diff(to) == 1 && range.get("step").is_none() => {
                Err(Problem::new(format!(
                    "this could be two values or all between; write [{from}, {to}], or {{from: {from}.0, to: {to}.0}}"
                )))
            }
            _ => Ok(ends.iter().all(Option::is_some)),
        }
    }

    fn choice(&self, key: &str, written: &[Value]) -> Result<Domain, Problem> {
        if !(2..=MOST_CHOICES).contains(&written.len()) {
            return Err(Problem::new(
                "a choice has from 2 to 1,000 values; set a single value outside `tune`",
            ));
        }
        let mut values: Vec<Value> = Vec::new();
        for value in written {
            let settled = self.settled(key, value)?;
            if let ([a, b], true) = (written, settled.is_array() && !written.iter().any(Value::is_array)) {
                let advice = format!("set [{a}, {b}] outside `tune`, or write [[{a}, {a}], [{b}, {b}]]");
                return Err(Problem::new(format!("this could be one value or two; {advice}")));
            }
            if !settled.is_number() {
                input::check_name(show(&settled).trim_start_matches(['.', '/']))?;
            }
            if values.iter().any(|known| setting::is_same(known, &settled)) {
                return Err(Problem::new(format!("{} comes up twice; keep one", show(&settled))));
            }
            values.push(settled);
        }
        if values.iter().all(Value::is_number) {
            values.sort_by(|a, b| a.as_f64().partial_cmp(&b.as_f64()).expect("no number here is NaN"));
        }
        Ok(Domain::Choice(values))
    }

    /// A value as the planner reads it.
    fn settled(&self, key: &str, value: &Value) -> Result<Value, Problem> {
        let settings = (self.settle)(key, value).map_err(|problem| Problem::new(problem.message))?;
        Ok(get(&settings, key).cloned().unwrap_or_default())
    }
}

/// What may surprise about a program's parameter, of which exp knows neither the type nor the default.
pub fn doubt(schema: &Value, untuned: &Variant, key: &str, domain: &Domain) -> Option<String> {
    match domain {
        _ if !keys::parameter(schema, key).is_null() => None,
        Domain::Range(span) if span.is_whole && span.to - span.from < 10.0 => {
            Some(format!("takes only whole numbers; for all between, write `from: {}.0`", span.from))
        }
        _ => get(&untuned.params, key)
            .is_none()
            .then(|| "is left out of the untuned settings; set it if the program needs it".into()),
    }
}

fn too_many_parameters() -> Problem {
    Problem::new("at most 50 parameters can be tuned at once; set the others")
}

/// `None` for an experiment that tunes nothing.
pub fn settle(
    budget: Option<usize>,
    parameters: Vec<Parameter>,
    variants: &[Variant],
) -> Result<Option<Tuning>, Problem> {
    if parameters.is_empty() {
        let advice = "this is for tuning, and no contender has `tune:`; add that, or remove this";
        return budget.map_or(Ok(None), |_| Err(Problem::at("budget", advice)));
    }

    let among_contenders = |problem: Problem| Err(problem.under("contenders"));
    if let Some(swept) = variants.iter().find(|variant| !variant.swept.is_empty()) {
        let advice = "a file either sweeps or tunes; put this under `tune`, where a list is a choice";
        return among_contenders(Problem::at("sweep", advice).under(swept.label.as_str()));
    }
    let contenders = variants.len() - 1;
    if contenders > MOST_CONTENDERS {
        return among_contenders(Problem::new("at most 12 contenders can race for one budget; drop some"));
    }
    if parameters.len() > MOST_PARAMETERS {
        return among_contenders(too_many_parameters());
    }
    let mut kept =
        parameters.iter().flat_map(|parameter| Tuning::names_for(&variants[parameter.contender].label));
    if let Some(name) = kept.find(|name| variants.iter().any(|variant| variant.name == *name)) {
        return among_contenders(Problem::at(name.as_str(), "tuning needs this label; choose another"));
    }

    let budget = budget.unwrap_or(USUAL_BUDGET);
    let least = LEAST_BUDGET.max(LEAST_TRIALS_EACH * (parameters.len() + contenders));
    if budget < least {
        let why =
            format!("{budget} trials are too few to race; give at least {least}, or tune fewer parameters");
        return Err(Problem::at("budget", why));
    }
    Ok(Some(Tuning { budget, parameters }))
}

/// Half of a map's cases are for the race and half are kept fresh. Where they are drawn, twice as many are.
pub fn make_room_for_fresh_cases(map: &mut CountedMap) -> Result<(), Problem> {
    if map.from_case_file.is_none() && map.loaded.listed.is_none() {
        map.case_count *= 2;
    }
    check_count(&map.loaded.name, map.case_count)
}

/// So that no case is in both halves.
pub fn drop_repeated_cases(map: &mut PlannedMap, columns: &[CaseColumn]) -> Result<(), Problem> {
    let mut seen = HashSet::new();
    let is_new = |row: &&[f64]| {
        let defining = row.iter().zip(columns).filter(|(_, column)| column.defines_case);
        seen.insert(defining.map(|(&value, _)| round6(value).to_bits()).collect::<Vec<_>>())
    };
    map.cases = map.cases.chunks(columns.len()).filter(is_new).flatten().copied().collect();
    map.case_count = map.cases.len() / columns.len();
    check_count(&map.name, map.case_count)
}

fn check_count(map: &str, cases: usize) -> Result<(), Problem> {
    let why = format!("{map} has only one case, and tuning keeps half of the cases fresh; give it more");
    if cases < 2 { Err(Problem::at("maps", why)) } else { Ok(()) }
}
