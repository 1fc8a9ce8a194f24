//! A range of numbers, such as `{from: 1, to: 9, step: 2}`. A sweep lists its values, by `step` or by
//! `count`. A tuning may also search the whole interval.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::Deserialize;
use serde_json::Value;

use crate::algorithms::params::{Real, Whole};
use crate::input::SettingError;
use crate::model::tuning::NumericRange;

/// The same as the limit on variants.
const MAX_VALUES: u32 = 10_000;

type Number = Real<{ i32::MIN }, { i32::MAX }>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Range {
    from: Number,
    to: Number,
    step: Option<Number>,
    count: Option<Whole<2, MAX_VALUES>>,
    #[serde(default)]
    scale: Scale,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scale {
    #[default]
    Linear,
    Log,
}

impl Range {
    /// A mapping with any of these keys is a range, and not a group of parameters.
    pub const IDENTIFYING_KEYS: [&str; 3] = ["from", "to", "step"];

    /// Whether the range is a list of values, as opposed to an interval.
    pub fn is_discrete(&self) -> bool {
        self.step.is_some() || self.count.is_some()
    }

    /// The whole interval, for tuning.
    pub fn span(&self, is_whole: bool) -> Result<NumericRange, SettingError> {
        let (from, to) = self.ends()?;
        if from >= to {
            return Err(SettingError::new(format!(
                "`from` must be below `to`, and {from} is not below {to}"
            )));
        }
        if is_whole && (from.fract() != 0.0 || to.fract() != 0.0) {
            return Err(SettingError::new(
                "this parameter takes whole numbers, so `from` and `to` must be whole",
            ));
        }
        Ok(NumericRange { from, to, is_log: self.scale == Scale::Log, is_whole })
    }

    fn ends(&self) -> Result<(f64, f64), SettingError> {
        let (from, to) = (self.from.get(), self.to.get());
        if self.scale == Scale::Log && from.min(to) <= 0.0 {
            return Err(SettingError::new("on a log scale, `from` and `to` must be above 0"));
        }
        Ok((from, to))
    }

    /// Lists the values. `is_whole` says that the parameter takes only whole numbers.
    pub fn values(&self, is_whole: bool) -> Result<Vec<Value>, SettingError> {
        let numbers = match (self.step, self.count, self.scale) {
            (Some(_), Some(_), _) => {
                return Err(SettingError::new("give either `step` or `count`, not both"));
            }
            (_, None, Scale::Log) => {
                return Err(SettingError::new(
                    "`scale: log` goes with `count`, as in {from: 1, to: 1000, count: 4, scale: log}",
                ));
            }
            (_, None, Scale::Linear) => self.in_steps()?,
            (None, Some(count), _) => self.evenly_spaced(count.get(), is_whole)?,
        };
        numbers.iter().map(|number| number.parse().map_err(SettingError::new)).collect()
    }

    /// The values for `step`. The arithmetic is decimal, so that steps of 0.1 reach 0.3 and not
    /// 0.30000000000000004.
    fn in_steps(&self) -> Result<Vec<String>, SettingError> {
        let exact = |number: f64| number.to_string().parse::<Decimal>().map_err(SettingError::new);
        let (from, to) = (exact(self.from.get())?, exact(self.to.get())?);
        let step = match self.step {
            Some(step) => exact(step.get())?,
            None if from.is_integer() && to.is_integer() => Decimal::ONE,
            None => return Err(SettingError::new("`step` is missing; give it, or a `count` of values")),
        };
        if step.is_zero() || (from != to && (to > from) != step.is_sign_positive()) {
            return Err(SettingError::new(format!("steps of {step} never get from {from} to {to}")));
        }

        let steps =
            (to - from).checked_div(step).and_then(|steps| steps.floor().to_u64()).unwrap_or(u64::MAX);
        if steps >= MAX_VALUES.into() {
            return Err(too_many_variants(steps.saturating_add(1)));
        }
        Ok((0..=steps).map(|n| (from + step * Decimal::from(n)).normalize().to_string()).collect())
    }

    /// The values for `count`, evenly spaced on the range's scale.
    ///
    /// The ends stay as written. Each other value is rounded to the precision that gives its distance from
    /// the nearer neighbour 3 significant digits: 1 to 100 on a log scale gives 1, 4.64, 21.5 and 100.
    fn evenly_spaced(&self, count: usize, is_whole: bool) -> Result<Vec<String>, SettingError> {
        let (from, to) = self.ends()?;
        let exact = |index: usize| {
            let fraction = index as f64 / (count - 1) as f64;
            match self.scale {
                Scale::Linear => from + (to - from) * fraction,
                Scale::Log => libm::exp(libm::log(from) * (1.0 - fraction) + libm::log(to) * fraction),
            }
        };
        let rounded = |index: usize| {
            let value = exact(index);
            let gap = (value - exact(index - 1)).abs().min((value - exact(index + 1)).abs());
            let decimals = if is_whole { 0.0 } else { (2.0 - libm::log10(gap).floor()).clamp(0.0, 300.0) };
            format!("{value:.*}", decimals as usize).parse().unwrap_or(value)
        };
        let values: Vec<f64> = [from].into_iter().chain((1..count - 1).map(rounded)).chain([to]).collect();

        if let Some([duplicate, _]) = values.array_windows().find(|[a, b]| a == b) {
            let what = if is_whole { "whole numbers" } else { "values" };
            return Err(SettingError::new(format!(
                "{count} {what} from {from} to {to} would include {duplicate} twice; \
                 lower `count` or widen the range"
            )));
        }
        // Adding zero turns -0 into 0.
        Ok(values.into_iter().map(|value| (value + 0.0).to_string()).collect())
    }
}

pub fn too_many_variants(count: impl std::fmt::Display) -> SettingError {
    SettingError::new(format!("this makes {count} variants, over the limit of 10,000; sweep fewer values"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::input::typed;

    fn spread(from: f64, to: f64, count: usize, scale: &str, is_whole: bool) -> String {
        let range: Range = typed(&json!({"from": from, "to": to, "count": count, "scale": scale})).unwrap();
        json!(range.values(is_whole).unwrap()).to_string()
    }

    #[test]
    fn a_count_of_values_is_evenly_spaced_and_rounded() {
        assert_eq!(spread(1.0, 1000.0, 4, "log", false), "[1,10,100,1000]");
        assert_eq!(spread(1.0, 0.001, 4, "log", false), "[1,0.1,0.01,0.001]");
        assert_eq!(spread(1.0, 100.0, 4, "log", false), "[1,4.64,21.5,100]");
        assert_eq!(spread(1.0, 100.0, 4, "log", true), "[1,5,22,100]");
        assert_eq!(spread(1024.0, 8192.0, 4, "log", false), "[1024,2048,4096,8192]");
        assert_eq!(spread(0.0, 1.0, 4, "linear", false), "[0,0.333,0.667,1]");
        assert_eq!(spread(1000.0, 1001.0, 5, "linear", false), "[1000,1000.25,1000.5,1000.75,1001]");
        assert_eq!(spread(0.1, -0.2, 4, "linear", false), "[0.1,0,-0.1,-0.2]");
    }
}
