//! What a tuning may change, and how many trials it has for that.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::setting;
use super::trial::Variant;
use crate::input;

pub const MAX_BUDGET: u32 = 1_000_000;

/// A range of real numbers is rounded to at least about this many steps. No race can tell finer steps apart.
const MIN_STEPS: f64 = 200.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    /// The most trials that the contenders get in the race.
    pub budget: usize,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    /// The variant that has its contender's untuned settings.
    pub contender: usize,
    pub key: String,
    pub domain: Domain,
}

/// The values that a parameter may take. The optimizer knows a value by its share: its position in the domain,
/// from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Domain {
    Range(Span),
    /// Numbers come in rising order.
    Choice(Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub from: f64,
    pub to: f64,
    pub is_log: bool,
    pub is_whole: bool,
}

impl Tuning {
    pub fn parameters_of(&self, contender: usize) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().filter(move |parameter| parameter.contender == contender)
    }

    /// Whether an experiment file with these variants could have declared this tuning.
    pub fn is_valid(&self, variants: &[Variant]) -> bool {
        let is_valid = |Parameter { contender, key, domain }: &Parameter| {
            let has_values = match domain {
                Domain::Range(span) => span.from < span.to && (!span.is_log || span.from > 0.0),
                Domain::Choice(values) => !values.is_empty(),
            };
            has_values && (1..variants.len()).contains(contender) && input::check_name(key).is_ok()
        };
        (1..=MAX_BUDGET as usize).contains(&self.budget)
            && !self.parameters.is_empty()
            && self.parameters.iter().all(is_valid)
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
    pub fn share_of(&self, value: &Value) -> Option<f64> {
        match self {
            Self::Range(span) => span.share_of(value.as_f64()?),
            Self::Choice(values) => {
                let index = values.iter().position(|known| setting::is_same(known, value))?;
                Some((index as f64 + 0.5) / values.len() as f64)
            }
        }
    }

    /// The two ends of a range, or every choice.
    pub fn landmarks(&self) -> Vec<Value> {
        match self {
            Self::Range(span) => vec![span.written(span.from), span.written(span.to)],
            Self::Choice(values) => values.clone(),
        }
    }

    /// Whether the values are numbers, and so have an order.
    pub fn is_ordered(&self) -> bool {
        self.landmarks().iter().all(Value::is_number)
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

impl Span {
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

    fn share_of(self, value: f64) -> Option<f64> {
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
        Domain::Range(Span { from, to, is_log, is_whole })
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
    fn a_value_leads_back_to_itself() {
        let choice = Domain::Choice(vec![json!(1), json!(2.5), json!(null)]);
        for domain in [
            range(1.0, 9.0, true, true),
            range(1e-7, 1e3, true, false),
            range(-3.0, 3.0, false, true),
            choice,
        ] {
            for value in (0..=50).map(|step| domain.value_at(f64::from(step) / 50.0)) {
                assert_eq!(domain.value_at(domain.share_of(&value).unwrap()), value);
            }
            assert_eq!(domain.share_of(&json!(1e4)), None);
        }
    }
}
