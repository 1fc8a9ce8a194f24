//! An axis: where a value lies on the canvas, and which round values get a tick.

use crate::algorithms::geometry::round6;
use crate::model::metric::Metric;
use crate::present::wording;

/// A linear axis is divided into at most this many steps.
const MAX_STEPS: u32 = 6;

/// A logarithmic axis has ticks for this many powers of ten on either side of 1.
const DECADES: u32 = 13;

/// What the numbers along an axis are.
#[derive(Clone, Copy, PartialEq)]
pub enum AxisKind {
    Plain,
    /// A difference in percent.
    Percent,
    /// Nanoseconds, on a logarithmic axis.
    Time,
    /// A count, on a logarithmic axis.
    Count,
    /// log10 of how many times faster a variant is.
    LogSpeedup,
}

impl AxisKind {
    pub fn of_values(metric: &Metric) -> Self {
        if metric.is_time() { Self::Time } else { Self::Plain }
    }

    /// The kind of axis for a [`Bar`](crate::present::views::bars::Bar).
    pub fn of_gains(metric: &Metric, is_relative: bool) -> Self {
        if metric.is_time() {
            Self::LogSpeedup
        } else if is_relative {
            Self::Percent
        } else {
            Self::Plain
        }
    }

    /// Converts a value to its coordinate along the axis, which is its logarithm on a logarithmic axis.
    fn transform(self, value: f64) -> f64 {
        if matches!(self, Self::Time | Self::Count) { value.max(1.0).log10() } else { value }
    }

    fn label(self, coordinate: f64) -> String {
        let power = round6(10_f64.powf(coordinate.abs()));
        match self {
            Self::Plain => (round6(coordinate) + 0.0).to_string(),
            Self::Percent if round6(coordinate) == 0.0 => "0".into(),
            Self::Percent => format!("{:+}%", round6(coordinate)),
            Self::Time => {
                wording::quantity(Some(power), &Metric::TIME).replace(".00", "").replace(".0 ", " ")
            }
            Self::Count if power.fract() == 0.0 => wording::count(power as usize),
            Self::Count => power.to_string(),
            Self::LogSpeedup => format!("{power}x"),
        }
    }
}

pub struct Axis {
    kind: AxisKind,
    low: f64,
    high: f64,
    /// Where `low` and `high` lie on the canvas.
    pub ends: [f64; 2],
}

impl Axis {
    /// An axis that spans `values`, with a little padding.
    pub fn over(values: impl Iterator<Item = f64>, kind: AxisKind, ends: [f64; 2]) -> Self {
        let (min, max) = extremes(values.map(|value| kind.transform(value))).unwrap_or((0.0, 1.0));
        let padding = if max - min > 1e-5 { (max - min) * 0.04 } else { (max.abs() * 0.02).max(0.1) };
        Self { kind, low: min - padding, high: max + padding, ends }
    }

    /// The position of `value` on the canvas.
    pub fn at(&self, value: f64) -> f64 {
        self.on_canvas(self.kind.transform(value))
    }

    fn on_canvas(&self, coordinate: f64) -> f64 {
        let [from, to] = self.ends;
        let fraction = (coordinate - self.low) / (self.high - self.low);
        from + (to - from) * fraction.clamp(0.0, 1.0)
    }

    pub(super) fn middle(&self) -> f64 {
        let [from, to] = self.ends;
        (from + to) / 2.0
    }

    /// The position on the canvas and the label of each tick, in ascending order.
    pub(super) fn ticks(&self) -> Vec<(f64, String)> {
        let coordinates = match self.kind {
            AxisKind::Plain | AxisKind::Percent => round_values(self.low, self.high),
            AxisKind::Time | AxisKind::Count | AxisKind::LogSpeedup => self.round_logarithms(),
        };
        let shown = coordinates.into_iter().filter(|coordinate| (self.low..=self.high).contains(coordinate));
        shown.map(|coordinate| (self.on_canvas(coordinate), self.kind.label(coordinate))).collect()
    }

    /// The logarithms of round numbers and, for speedups, of their reciprocals. An axis that spans fewer powers of
    /// ten gets more ticks in each.
    fn round_logarithms(&self) -> Vec<f64> {
        let in_each_decade = |factors: &[f64]| {
            let decade = |power| factors.iter().map(move |factor| factor * 10_f64.powf(f64::from(power)));
            (0..DECADES).flat_map(decade).collect()
        };
        let numbers: Vec<f64> = match self.high - self.low {
            ..0.9 => {
                let nearest = 0.0_f64.clamp(self.low, self.high).abs();
                let furthest = self.low.abs().max(self.high.abs());
                round_values(10_f64.powf(nearest), 10_f64.powf(furthest))
            }
            ..2.2 => in_each_decade(&[1.0, 2.0, 5.0]),
            _ => in_each_decade(&[1.0]),
        };

        let above: Vec<_> =
            numbers.into_iter().map(f64::log10).filter(|&coordinate| coordinate > 1e-9).collect();
        let mut ticks = Vec::new();
        if self.kind == AxisKind::LogSpeedup {
            ticks.extend(above.iter().rev().map(|coordinate| -coordinate));
        }
        ticks.push(0.0);
        ticks.extend(above);
        ticks
    }
}

/// Multiples of a step that is 1, 2 or 5 times a power of ten, from `low` to past `high`.
fn round_values(low: f64, high: f64) -> Vec<f64> {
    let span = high - low;
    let max_steps = f64::from(MAX_STEPS);
    let power = 10_f64.powf((span / max_steps).log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| span / (factor * power) <= max_steps);
    let step = factor.unwrap_or(10.0) * power;

    let first = (low / step).ceil();
    (0..=MAX_STEPS + 1).map(|count| (first + f64::from(count)) * step).collect()
}

/// The minimum and the maximum. `None` if there are no values.
fn extremes(values: impl Iterator<Item = f64>) -> Option<(f64, f64)> {
    let widen = |(min, max): (f64, f64), value| (min.min(value), max.max(value));
    let (min, max) = values.fold((f64::MAX, f64::MIN), widen);
    (min <= max).then_some((min, max))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: [f64; 2], kind: AxisKind) -> Vec<String> {
        Axis::over(values.into_iter(), kind, [0.0, 300.0]).ticks().into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn a_logarithmic_axis_has_ticks_even_between_two_powers_of_ten() {
        assert_eq!(labels([2e3, 8e3], AxisKind::Time), ["2 us", "4 us", "6 us", "8 us"]);
        assert_eq!(labels([1.0, 1e3], AxisKind::Count), ["1", "10", "100", "1,000"]);
        assert_eq!(labels([-0.7, 0.35], AxisKind::LogSpeedup), ["5x", "2x", "1x", "2x"]);
    }
}
