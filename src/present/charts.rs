//! What the charts show: lengths of bars, and heat maps.

use crate::algorithms::geometry::Point;
use crate::analysis::{ParameterEffect, ParetoPoint, SummaryRow};
use crate::model::metric::Metric;
use crate::model::trial::Variant;
use crate::results::Manifest;
use crate::stats::{Comparison, Interval};

/// How far a bar reaches from zero, with the ends of its joint interval. Positive is better for the contender.
/// It is in percent, or for time in powers of ten, or from a baseline of zero in the metric's own unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bar {
    pub low: f64,
    pub value: f64,
    pub high: f64,
}

impl Bar {
    pub fn of(comparison: &Comparison, metric: &Metric) -> Option<Self> {
        let gain = comparison.gain?;
        let Interval { low, high } = comparison.joint.unwrap_or(Interval { low: gain, high: gain });
        // A wide interval may pass +100%, which no time can.
        let tenth_of_the_time = 90.0 + gain / 10.0;
        let scaled =
            |end: f64| if metric.is_time() { speed_scale(end.min(tenth_of_the_time.max(0.0))) } else { end };
        Some(Self { low: scaled(low), value: scaled(gain), high: scaled(high) })
    }
}

/// Where a variant lies on a chart of time against quality, each as the value of its [`Bar`].
pub fn place_on_front(point: &ParetoPoint) -> Point {
    Point::new(speed_scale(point.speed), point.quality)
}

/// From a percentage difference in time to powers of ten of how many times faster.
fn speed_scale(diff_pct: f64) -> f64 {
    -(1.0 - diff_pct / 100.0).max(1e-9).log10()
}

/// The scale of upright bars: from zero, or for time by powers of ten.
pub struct BarScale {
    /// The foot of a logarithmic scale.
    floor: Option<f64>,
    top: f64,
}

impl BarScale {
    pub fn new(values: impl Iterator<Item = f64>, metric: &Metric) -> Self {
        let (least, top) =
            values.fold((f64::MAX, 0.0_f64), |(least, top), value| (least.min(value), top.max(value)));
        let top = if top > 0.0 { top } else { 1.0 };
        Self { floor: metric.is_time().then(|| least.min(top).max(1.0) / 2.0), top }
    }

    /// From 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        self.floor
            .map_or(value / self.top, |floor| (value.max(floor) / floor).log(self.top / floor))
            .clamp(0.0, 1.0)
    }

    pub fn value_at(&self, share: f64) -> f64 {
        self.floor.map_or(self.top * share, |floor| floor * (self.top / floor).powf(share))
    }
}

/// A contender's variants laid out by two swept parameters, with any others held still.
pub struct HeatMap {
    /// The parameter along the columns, and the one down the rows unless only one is swept.
    pub keys: Vec<String>,
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// The other parameters, as `key=value`.
    pub held: Vec<String>,
    /// Each variant, with its column and row.
    pub cells: Vec<(usize, [usize; 2])>,
}

impl HeatMap {
    /// The heat map that `variant` is in, if it was swept. `turn` counts through the pairs of parameters,
    /// which begin with those that come first in `effects`.
    pub fn around(
        manifest: &Manifest,
        variant: usize,
        turn: usize,
        effects: &[&ParameterEffect],
    ) -> Option<Self> {
        let centre = &manifest.variants[variant];
        let mut swept: Vec<_> = centre.swept.iter().map(|(key, _)| key.clone()).collect();
        let is_of = |effect: &&ParameterEffect, key: &String| {
            effect.contender == centre.label && effect.parameter == *key
        };
        swept.sort_by_key(|key| effects.iter().position(|effect| is_of(effect, key)).unwrap_or(usize::MAX));
        let pairs: Vec<_> = (0..swept.len()).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        let keys = match pairs.get(turn % pairs.len().max(1)) {
            Some(pair) => pair.map(|place| swept[place].clone()).to_vec(),
            None => vec![swept.first()?.clone()],
        };

        let held = || centre.swept.iter().filter(|(key, _)| !keys.contains(key));
        let belongs = |other: &Variant| {
            (&other.label, other.swept.len()) == (&centre.label, swept.len())
                && keys.iter().all(|key| other.swept_value(key).is_some())
                && held().all(|(key, value)| other.swept_value(key) == Some(value))
        };

        let mut axes = [Vec::new(), Vec::new()];
        let mut cells = Vec::new();
        for (index, other) in manifest.variants.iter().enumerate().filter(|(_, other)| belongs(other)) {
            let place = |axis: usize| {
                let value = keys.get(axis).and_then(|key| other.swept_value(key)).unwrap_or_default();
                axes[axis].iter().rposition(|known| known == value).unwrap_or_else(|| {
                    axes[axis].push(value.to_owned());
                    axes[axis].len() - 1
                })
            };
            cells.push((index, [0, 1].map(place)));
        }

        let [columns, rows] = axes;
        let held = held().map(|(key, value)| format!("{key}={value}")).collect();
        Some(Self { keys, columns, rows, held, cells })
    }

    /// Each cell that has figures, with how far they lie from zero, from 0 for the nearest to 1.
    pub fn strengths<'a>(
        &self,
        figures: impl Fn(usize) -> Option<&'a SummaryRow>,
        metric: &Metric,
    ) -> Vec<([usize; 2], &'a SummaryRow, f64)> {
        let size = |row: &SummaryRow| Bar::of(&row.comparison, metric).unwrap_or_default().value.abs();
        let known = self
            .cells
            .iter()
            .filter_map(|&(variant, place)| figures(variant).map(|row| (place, row, size(row))));
        let cells: Vec<_> = known.collect();
        let (least, most) = cells
            .iter()
            .fold((f64::MAX, 0.0_f64), |(least, most), cell| (least.min(cell.2), most.max(cell.2)));
        // Figures that are nearly alike must look alike, so the scale never spans less than half the largest.
        let least = least.min(most / 2.0);
        cells
            .into_iter()
            .map(|(place, row, size)| (place, row, (size - least) / (most - least).max(1e-12)))
            .collect()
    }
}
