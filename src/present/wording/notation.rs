//! The two ways to write a table's figures: with words for a screen, or as plain numbers for a paper.

use super::differences::{difference, gain_in_words, interval};
use super::numbers::{NONE, number, quantity};
use crate::model::metric::{Better, Metric};
use crate::stats::{self, Comparison, Verdict};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Notation {
    /// Each cell has its own unit and direction, as in `18x slower` or `2.50 ms`.
    #[default]
    Words,
    /// Each cell is a number. The column's heading gives the unit and the direction.
    Numbers,
}

/// Formats a column of differences from the baseline.
pub struct DifferenceColumn<'a> {
    pub notation: Notation,
    pub metric: &'a Metric,
    /// Whether the gains are percentages. Against a baseline of 0 they are in the metric's own unit.
    pub is_relative: bool,
}

impl DifferenceColumn<'_> {
    /// For example `time (ratio)` or `grid_length (% longer)`. In [`Notation::Words`], it is just `name`.
    pub fn heading(&self, name: &str) -> String {
        let greater = self.metric.word(self.metric.better == Better::Higher);
        match self.notation {
            Notation::Words => name.into(),
            Notation::Numbers if !self.is_relative => format!("{name} ({greater} by)"),
            Notation::Numbers if self.metric.is_time() => format!("{name} (ratio)"),
            Notation::Numbers => format!("{name} (% {greater})"),
        }
    }

    pub fn difference(&self, comparison: &Comparison) -> String {
        match (self.notation, comparison.gain) {
            (Notation::Numbers, Some(gain)) => {
                let mark = if comparison.verdict() == Verdict::Noise { "~ " } else { "" };
                format!("{mark}{}", self.as_number(gain))
            }
            _ => difference(comparison, self.metric),
        }
    }

    pub fn interval(&self, comparison: &Comparison) -> String {
        match (self.notation, comparison.joint) {
            (Notation::Numbers, Some(joint)) => {
                let mut ends = [joint.low, joint.high];
                if self.metric.better == Better::Lower {
                    ends.reverse();
                }
                format!("[{}, {}]", self.as_number(ends[0]), self.as_number(ends[1]))
            }
            _ => interval(comparison, self.metric),
        }
    }

    /// A gain that has no verdict of its own, such as a score.
    pub fn gain(&self, gain: Option<f64>) -> String {
        match (self.notation, gain) {
            (_, None) => NONE.into(),
            (Notation::Words, Some(gain)) => gain_in_words(gain, self.is_relative, self.metric),
            (Notation::Numbers, Some(gain)) => self.as_number(gain),
        }
    }

    /// The number that stands for a gain under [`heading`](Self::heading).
    fn as_number(&self, gain: f64) -> String {
        // Adding 0 turns -0 into 0.
        let increase = if self.metric.better == Better::Higher { gain } else { -gain } + 0.0;
        number(if self.is_relative && self.metric.is_time() { 1.0 + increase / 100.0 } else { increase })
    }
}

/// Formats a column of a metric's values.
pub struct ValueColumn<'a> {
    notation: Notation,
    metric: &'a Metric,
    /// The name and the size of the unit that all cells share. Only for times or memory in [`Notation::Numbers`].
    unit: Option<(&'static str, f64)>,
}

impl<'a> ValueColumn<'a> {
    /// The unit suits the median of `values`.
    pub fn new(notation: Notation, metric: &'a Metric, values: impl IntoIterator<Item = f64>) -> Self {
        let median = stats::percentile(&mut Vec::from_iter(values), 0.5).unwrap_or_default();
        let units = metric.unit.of_resource().filter(|_| notation == Notation::Numbers);
        Self { notation, metric, unit: units.map(|units| units.fitting(median)) }
    }

    /// For example `time (ms)`.
    pub fn heading(&self, name: &str) -> String {
        self.unit.map_or(name.into(), |(unit, _)| format!("{name} ({unit})"))
    }

    pub fn value(&self, value: Option<f64>) -> String {
        match (self.notation, value) {
            (Notation::Numbers, Some(value)) => number(value / self.unit.map_or(1.0, |(_, size)| size)),
            _ => quantity(value, self.metric),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::metric::Unit;
    use crate::stats::Interval;

    fn in_numbers(metric: &Metric, [low, gain, high]: [f64; 3]) -> [String; 3] {
        let column = DifferenceColumn { notation: Notation::Numbers, metric, is_relative: true };
        let comparison =
            Comparison { gain: Some(gain), joint: Some(Interval { low, high }), ..Comparison::default() };
        [column.heading(&metric.name), column.difference(&comparison), column.interval(&comparison)]
    }

    #[test]
    fn a_number_goes_the_way_that_its_heading_says() {
        let length = Metric::real("length").in_unit(Unit::MapUnits);
        assert_eq!(in_numbers(&length, [-6.0, -4.5, 1.0]), ["length (% longer)", "~ 4.50", "[-1.00, 6.00]"]);
        assert_eq!(
            in_numbers(&Metric::TIME, [-1900.0, -1700.0, -1500.0]),
            ["time (ratio)", "18.00", "[16.00, 20.00]"]
        );
        let reward = Metric::real("reward").higher_is_better();
        assert_eq!(in_numbers(&reward, [1.0, 2.0, 3.0]), ["reward (% higher)", "2.00", "[1.00, 3.00]"]);
    }

    #[test]
    fn a_column_of_times_has_one_unit() {
        let times = [4e5, 2.5e6, 3e9];
        let column = ValueColumn::new(Notation::Numbers, const { &Metric::TIME }, times);
        assert_eq!(column.heading("time"), "time (ms)");
        assert_eq!(times.map(|time| column.value(Some(time))), ["0.40", "2.50", "3000"]);
    }
}
