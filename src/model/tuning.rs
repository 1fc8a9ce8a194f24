//! What a tuning may change, and how many trials it has for that.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::requirement::Requirement;
use super::setting;
use super::trial::Variant;
use crate::input::{self, Settings};

pub const MAX_BUDGET: u32 = 1_000_000;

/// A range of real numbers is rounded to at least about this many steps. No race can tell finer steps apart.
const MIN_STEPS: f64 = 200.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The most trials that the contenders get in the race.
    pub budget: usize,
    pub parameters: Vec<Parameter>,
    /// The rules under `require`, each with the variant that has its contender's untuned settings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<(usize, Requirement)>,
    /// How many of the maps come from `test_maps`. They are the last ones.
    #[serde(default)]
    pub test_maps: usize,
    /// For a tuning that carries on an earlier one, how each map's cases are used. Otherwise it is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub splits: Vec<CaseSplit>,
}

/// Which of a map's cases the race uses, and which are held out to confirm the winner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseSplit {
    /// The race uses the cases with even indices below this one.
    pub raced_below: usize,
    /// Every other case from this index on is held out. Earlier tunings were confirmed on those before it.
    pub held_out_from: usize,
    /// Whether an earlier tuning was confirmed on the same held-out cases, because the map has no others.
    pub is_repeated: bool,
}

impl CaseSplit {
    pub fn raced(self) -> impl Iterator<Item = usize> {
        (0..self.raced_below).step_by(2)
    }

    /// The held-out cases of a map that has `count` cases.
    pub fn held_out(self, count: usize) -> impl Iterator<Item = usize> {
        (self.held_out_from..count).filter(move |&case| case >= self.raced_below || case % 2 == 1)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// The variant that has its contender's untuned settings.
    pub contender: usize,
    pub key: String,
    pub domain: Domain,
    /// The parameter is active only if all of these hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<Condition>,
}

/// Holds if the tuned parameter `key` is active, and has one of the `values`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Condition {
    pub key: String,
    pub values: Domain,
}

impl Parameter {
    /// The parameter's entry under `tune`, as an experiment file would have it.
    pub fn written_out(&self) -> Value {
        let domain = self.domain.written_out();
        if self.when.is_empty() {
            return domain;
        }
        let mut entry = if domain.is_array() { json!({"values": domain}) } else { domain };
        let when = self.when.iter().map(|condition| (condition.key.clone(), condition.values.written_out()));
        entry["when"] = when.collect::<Settings>().into();
        entry
    }
}

/// The keys of those of a contender's `parameters` whose conditions do not hold for the given values.
pub fn inactive_keys<'a, 'v>(
    parameters: impl Iterator<Item = &'a Parameter>,
    value_of: impl Fn(&str) -> Option<&'v Value>,
) -> Vec<&'a str> {
    let mut active: Vec<_> = parameters.filter(|parameter| !parameter.when.is_empty()).collect();
    let mut inactive = Vec::new();
    // A parameter that is found inactive may in turn switch off others.
    loop {
        let holds = |Condition { key, values }: &Condition| {
            !inactive.contains(&key.as_str())
                && value_of(key).is_some_and(|value| values.to_unit_interval(value).is_some())
        };
        let Some(index) = active.iter().position(|parameter| !parameter.when.iter().all(holds)) else {
            return inactive;
        };
        inactive.push(active.remove(index).key.as_str());
    }
}

/// The values that a parameter may take. The optimizer knows a value by its share: its position in the domain,
/// from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Domain {
    Range(NumericRange),
    /// Numbers come in rising order.
    Choice(Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct NumericRange {
    pub from: f64,
    pub to: f64,
    pub is_log: bool,
    pub is_whole: bool,
}

impl Tuning {
    pub fn parameters_of(&self, contender: usize) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(move |parameter| parameter.contender == contender)
    }

    pub fn requirements_of(&self, contender: usize) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(move |(owner, _)| *owner == contender).map(|(_, rule)| rule)
    }

    /// The indices of the maps that are raced on, and of the test maps, if there are `maps` in all.
    pub fn map_groups(&self, maps: usize) -> [Range<usize>; 2] {
        let first_test_map = maps.saturating_sub(self.test_maps);
        [0..first_test_map, first_test_map..maps]
    }

    /// How the cases of the map at index `map` are used. `counts` holds every map's number of cases.
    pub fn split(&self, map: usize, counts: &[usize]) -> CaseSplit {
        let [raced_maps, _] = self.map_groups(counts.len());
        let raced_below = if raced_maps.contains(&map) { counts[map] } else { 0 };
        self.splits.get(map).copied().unwrap_or(CaseSplit {
            raced_below,
            held_out_from: 0,
            is_repeated: false,
        })
    }

    /// Whether an experiment file could have declared this tuning, with these variants and these numbers of cases
    /// on its maps.
    pub fn is_valid(&self, variants: &[Variant], counts: &[usize]) -> bool {
        let is_valid = |Parameter { contender, key, domain, when }: &Parameter| {
            let has_values = match domain {
                Domain::Range(span) => span.from < span.to && (!span.is_log || span.from > 0.0),
                Domain::Choice(values) => !values.is_empty(),
            };
            let mut keys = when.iter().map(|condition| &condition.key).chain([key]);
            has_values
                && (1..variants.len()).contains(contender)
                && keys.all(|key| input::check_name(key).is_ok())
        };
        let [raced_maps, _] = self.map_groups(counts.len());
        let has_valid_split = |map: usize| {
            let split = self.split(map, counts);
            (split.raced_below > 0) == raced_maps.contains(&map)
                && split.raced_below <= counts[map]
                && split.held_out(counts[map]).next().is_some()
        };
        (1..=MAX_BUDGET as usize).contains(&self.budget)
            && !self.parameters.is_empty()
            && self.parameters.iter().all(is_valid)
            && !raced_maps.is_empty()
            && (0..counts.len()).all(has_valid_split)
    }

    /// The names under which a tuned contender is confirmed.
    pub fn names_for(label: &str) -> [String; 2] {
        [format!("{label} (untuned)"), format!("{label} (tuned)")]
    }
}

impl Domain {
    pub fn value_at(&self, share: f64) -> Value {
        match self {
            Self::Range(span) => span.value_at(share),
            Self::Choice(values) => {
                values[((share * values.len() as f64) as usize).min(values.len() - 1)].clone()
            }
        }
    }

    /// A value's position in the domain. `None` if the domain does not contain the value.
    pub fn to_unit_interval(&self, value: &Value) -> Option<f64> {
        match self {
            Self::Range(span) => span.to_unit_interval(value.as_f64()?),
            Self::Choice(values) => {
                let index = values.iter().position(|known| setting::is_same(known, value))?;
                Some((index as f64 + 0.5) / values.len() as f64)
            }
        }
    }

    /// The two ends of a range, or every choice.
    pub fn ends_or_choices(&self) -> Vec<Value> {
        match self {
            Self::Range(span) => vec![span.written(span.from), span.written(span.to)],
            Self::Choice(values) => values.clone(),
        }
    }

    /// Whether the values are numbers, and so have an order.
    pub fn is_ordered(&self) -> bool {
        self.ends_or_choices().iter().all(Value::is_number)
    }

    /// The domain as an experiment file would have it.
    pub fn written_out(&self) -> Value {
        match self {
            Self::Range(span) => json!({
                "from": span.written(span.from),
                "to": span.written(span.to),
                "scale": if span.is_log { "log" } else { "linear" },
            }),
            Self::Choice(values) => json!(values),
        }
    }
}

impl NumericRange {
    fn scaled(self, value: f64) -> f64 {
        if self.is_log { libm::log(value) } else { value }
    }

    /// The ends on the range's scale. For whole numbers they are moved out by 0.5, so that an end is drawn as often
    /// as any other value.
    fn ends(self) -> (f64, f64) {
        let spare = if self.is_whole { 0.5 } else { 0.0 };
        (self.scaled(self.from - spare), self.scaled(self.to + spare))
    }

    fn value_at(self, share: f64) -> Value {
        let (low, high) = self.ends();
        let scaled = low + (high - low) * share;
        let exact = if self.is_log { libm::exp(scaled) } else { scaled };
        let step = (high - low) / MIN_STEPS * if self.is_log { exact } else { 1.0 };
        let decimals = if self.is_whole { 0.0 } else { -libm::log10(step).floor().clamp(-300.0, 0.0) };
        let tidy: f64 = format!("{exact:.*}", decimals as usize).parse().unwrap_or(exact);
        self.written(tidy.max(self.from).min(self.to))
    }

    fn to_unit_interval(self, value: f64) -> Option<f64> {
        let (low, high) = self.ends();
        (self.from..=self.to).contains(&value).then(|| (self.scaled(value) - low) / (high - low))
    }

    fn written(self, value: f64) -> Value {
        // Adding zero turns -0 into 0.
        if self.is_whole { json!(value as i64) } else { json!(value + 0.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(from: f64, to: f64, is_log: bool, is_whole: bool) -> Domain {
        Domain::Range(NumericRange { from, to, is_log, is_whole })
    }

    #[test]
    fn values_are_tidy_and_reach_both_ends() {
        let values = |domain: Domain| json!([0.0, 0.3, 1.0].map(|share| domain.value_at(share))).to_string();
        assert_eq!(values(range(4.0, 200.0, true, true)), "[4,12,200]");
        assert_eq!(values(range(0.1, 100.0, true, false)), "[0.1,0.79,100.0]");
        assert_eq!(values(range(-0.9, 0.0, false, false)), "[-0.9,-0.63,0.0]");
        assert_eq!(values(Domain::Choice(vec![json!("a"), json!([2, 5])])), r#"["a","a",[2,5]]"#);
    }

    #[test]
    fn a_parameter_whose_parent_is_inactive_is_inactive_too() {
        let parameter = |key: &str, parent: &str| Parameter {
            contender: 1,
            key: key.into(),
            domain: range(0.0, 1.0, false, true),
            when: vec![Condition { key: parent.into(), values: Domain::Choice(vec![json!(1)]) }],
        };
        let parameters = [parameter("c", "b"), parameter("b", "a")];
        let inactive = |values: Value| inactive_keys(parameters.iter(), |key| values.get(key));
        assert_eq!(inactive(json!({"a": 0, "b": 1})), ["b", "c"]);
        assert_eq!(inactive(json!({"a": 1, "b": 0})), ["c"]);
        assert!(inactive(json!({"a": 1.0, "b": 1})).is_empty());
    }

    #[test]
    fn a_value_leads_back_to_itself() {
        let choice = Domain::Choice(vec![json!(1), json!(2.5), json!(null)]);
        for domain in [
            range(1.0, 9.0, true, true),
            range(1e-7, 1e3, true, false),
            range(-3.0, 3.0, false, true),
            choice,
        ] {
            for value in (0..=50).map(|step| domain.value_at(f64::from(step) / 50.0)) {
                assert_eq!(domain.value_at(domain.to_unit_interval(&value).unwrap()), value);
            }
            assert_eq!(domain.to_unit_interval(&json!(1e4)), None);
        }
    }
}
