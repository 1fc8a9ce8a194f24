//! Numbers that carry their allowed range in their type.
//!
//! A planner declares its parameters once, as a struct with fields of these types. exp derives validation,
//! sweeps, the JSON Schema and the defaults that it saves in a result folder from that struct.

#[cfg(feature = "cli")]
mod schema;

use std::fmt;

use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Whole<const MIN: u32, const MAX: u32>(u32);

/// A number from `MIN` to `MAX`, never NaN.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Real<const MIN: i32, const MAX: i32>(f64);

/// A fraction or a probability.
pub type Ratio = Real<0, 1>;

impl<const MIN: u32, const MAX: u32> Whole<MIN, MAX> {
    /// Wraps `value`. Returns `None` when it is out of range.
    pub fn new(value: u32) -> Option<Self> {
        (MIN..=MAX).contains(&value).then_some(Self(value))
    }

    /// Like [`new`](Self::new), but panics if `value` is out of range. Use it only for defaults.
    pub(crate) fn of(value: u32) -> Self {
        Self::new(value).expect("a default is within its range")
    }

    /// The plain number.
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

impl<const MIN: i32, const MAX: i32> Real<MIN, MAX> {
    /// Wraps `value`. Returns `None` when it is out of range or NaN.
    pub fn new(value: f64) -> Option<Self> {
        // Adding zero turns -0.0 into 0.0, so that variant names and saved files never show `-0`.
        (f64::from(MIN)..=f64::from(MAX)).contains(&value).then_some(Self(value + 0.0))
    }

    /// Like [`new`](Self::new), but panics if `value` is out of range. Use it only for defaults.
    pub(crate) fn of(value: f64) -> Self {
        Self::new(value).expect("a default is within its range")
    }

    /// The plain number.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl Ratio {
    /// This fraction of `total`, rounded to the nearest whole number.
    pub(crate) fn fraction_of(self, total: usize) -> usize {
        // In binary, a product such as 0.29 * 50 is slightly below 14.5, but it must still round up.
        (self.0 * total as f64 + 1e-9).round() as usize
    }
}

/// An inclusive range of whole numbers, written `[low, high]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Whole<MIN, MAX>>", into = "[u32; 2]")]
pub struct Span<const MIN: u32, const MAX: u32>(u32, u32);

impl<const MIN: u32, const MAX: u32> Span<MIN, MAX> {
    /// The range from `low` to `high`. Returns `None` unless `MIN <= low <= high <= MAX`.
    pub fn new(low: u32, high: u32) -> Option<Self> {
        (MIN <= low && low <= high && high <= MAX).then_some(Self(low, high))
    }

    /// The plain range.
    pub fn get(self) -> std::ops::RangeInclusive<u32> {
        self.0..=self.1
    }
}

impl<const MIN: u32, const MAX: u32> TryFrom<Vec<Whole<MIN, MAX>>> for Span<MIN, MAX> {
    type Error = String;

    fn try_from(ends: Vec<Whole<MIN, MAX>>) -> Result<Self, String> {
        match ends[..] {
            [Whole(only)] => Ok(Self(only, only)),
            [Whole(low), Whole(high)] if low <= high => Ok(Self(low, high)),
            [Whole(high), Whole(low)] => Err(format!("the range is backwards; write [{low}, {high}]")),
            _ => Err("a range is two numbers, as in [2, 5]".into()),
        }
    }
}

impl<const MIN: u32, const MAX: u32> From<Span<MIN, MAX>> for [u32; 2] {
    fn from(span: Span<MIN, MAX>) -> Self {
        [span.0, span.1]
    }
}

/// A serde visitor for a number in `min..=max`. It accepts any notation, so `1e3` counts as a whole number.
struct RangeVisitor {
    min: f64,
    max: f64,
    whole: bool,
}

impl RangeVisitor {
    fn check<E: de::Error>(self, value: f64, written: Unexpected) -> Result<f64, E> {
        let fits = (self.min..=self.max).contains(&value) && (!self.whole || value.fract() == 0.0);
        if fits { Ok(value) } else { Err(E::invalid_value(written, &self)) }
    }
}

impl Visitor<'_> for RangeVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a {}number from {} to {}", if self.whole { "whole " } else { "" }, self.min, self.max)
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<f64, E> {
        self.check(value, Unexpected::Float(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<f64, E> {
        self.check(value as f64, Unexpected::Signed(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<f64, E> {
        self.check(value as f64, Unexpected::Unsigned(value))
    }
}

impl<'de, const MIN: u32, const MAX: u32> Deserialize<'de> for Whole<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_f64(RangeVisitor { min: MIN.into(), max: MAX.into(), whole: true })
            .map(|n| Self(n as u32))
    }
}

impl<'de, const MIN: i32, const MAX: i32> Deserialize<'de> for Real<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer
            .deserialize_f64(RangeVisitor { min: MIN.into(), max: MAX.into(), whole: false })
            .map(Self::of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_rounded_to_the_nearest_whole_number() {
        let shares = [(0.25, 40), (0.1, 14), (0.1, 15), (0.35, 10), (0.29, 50), (0.0, 9)];
        assert_eq!(shares.map(|(ratio, total)| Ratio::of(ratio).fraction_of(total)), [10, 1, 2, 4, 15, 0]);
    }

    #[test]
    fn nan_is_in_no_range() {
        assert_eq!(Ratio::new(f64::NAN), None);
    }
}
