//! A heat map: one metric over two swept parameters.

use super::ScopedAnalysis;
use super::bars::Bar;
use super::effects::EffectsChart;
use crate::analysis::SummaryRow;
use crate::model::metric::MetricId;
use crate::model::trial::Variant;
use crate::present::wording::metric_name;

/// A contender's variants in a grid by two swept parameters. Any other swept parameter is fixed at one value.
pub struct HeatMap<'a> {
    analysis: ScopedAnalysis<'a>,
    /// The contender's label.
    contender: &'a str,
    /// The parameter of the columns, and then that of the rows. The second is empty if only one is swept.
    pub keys: [&'a str; 2],
    pub columns: Vec<&'a str>,
    pub rows: Vec<&'a str>,
    /// The key and the value of each fixed parameter.
    fixed: Vec<(&'a str, &'a str)>,
    /// Each variant, with its column and row.
    pub positions: Vec<(usize, [usize; 2])>,
}

/// A cell that has figures.
pub struct HeatCell<'a> {
    /// The column and the row.
    pub position: [usize; 2],
    pub summary: &'a SummaryRow,
    /// The size of the difference among the cells of this heat map, from 0 to 1.
    pub intensity: f64,
}

impl<'a> HeatMap<'a> {
    /// The heat map that contains `variant`, or `None` if that variant is not swept.
    ///
    /// `pair_index` chooses the two parameters, and wraps around. Pair 0 has the largest effects on `metric`.
    pub fn containing(
        analysis: ScopedAnalysis<'a>,
        variant: usize,
        metric: MetricId,
        pair_index: usize,
    ) -> Option<Self> {
        let variants = &analysis.manifest().variants;
        let centre = &variants[variant];
        let swept: Vec<_> = centre.swept.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();

        let effects = EffectsChart::of(analysis, &centre.label, metric).effects;
        let mut by_effect: Vec<_> = swept.iter().map(|&(key, _)| key).collect();
        by_effect.sort_by_key(|key| {
            effects.iter().position(|effect| effect.parameter == *key).unwrap_or(usize::MAX)
        });
        let keys = match by_effect[..] {
            [] => return None,
            [only] => [only, ""],
            _ => {
                let pairs: Vec<_> = (0..by_effect.len()).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
                pairs[pair_index % pairs.len()].map(|index| by_effect[index])
            }
        };

        let belongs = |other: &Variant| {
            let matches = |&(key, value): &(&str, &str)| {
                other.swept_value(key).is_some_and(|other_value| keys.contains(&key) || other_value == value)
            };
            other.label == centre.label && other.swept.len() == swept.len() && swept.iter().all(matches)
        };
        let (mut columns, mut rows, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        let selected = analysis.spec.variants.iter().map(|&index| (index, &variants[index]));
        for (index, other) in selected.filter(|(_, other)| belongs(other)) {
            let [x, y] = keys.map(|key| other.swept_value(key).unwrap_or_default());
            positions.push((index, [find_or_push(&mut columns, x), find_or_push(&mut rows, y)]));
        }

        let fixed = swept.into_iter().filter(|(key, _)| !keys.contains(key)).collect();
        Some(Self { analysis, contender: &centre.label, keys, columns, rows, fixed, positions })
    }

    /// For example `line length of ea`.
    pub fn title(&self, metric: MetricId) -> String {
        format!("{} of {}", metric_name(self.analysis.metric(metric)), self.contender)
    }

    /// For example `with population=20`. `spell` gives the text for a key. `None` if no parameter is fixed.
    pub fn fixed_in_words(&self, spell: impl Fn(&str) -> String) -> Option<String> {
        let settings: Vec<_> =
            self.fixed.iter().map(|(key, value)| format!("{}={value}", spell(key))).collect();
        (!settings.is_empty()).then(|| format!("with {}", settings.join(" ")))
    }

    /// The column and the row of a variant.
    pub fn position_of(&self, variant: usize) -> Option<[usize; 2]> {
        self.positions.iter().find(|(other, _)| *other == variant).map(|&(_, position)| position)
    }

    pub fn cells(&self, id: MetricId) -> Vec<HeatCell<'a>> {
        let metric = self.analysis.metric(id);
        let size = |row: &SummaryRow| Bar::of(&row.comparison, metric).unwrap_or_default().value.abs();
        let summaries = || {
            self.positions
                .iter()
                .filter_map(|&(variant, position)| Some((position, self.analysis.row(variant, id)?)))
        };
        let max = summaries().map(|(_, row)| size(row)).fold(0.0, f64::max);
        // Nearly equal figures must look alike, so the scale always spans at least half of the largest.
        let min = summaries().map(|(_, row)| size(row)).fold(max / 2.0, f64::min);
        let cell = |(position, summary): (_, &'a SummaryRow)| HeatCell {
            position,
            summary,
            intensity: (size(summary) - min) / (max - min).max(1e-12),
        };
        summaries().map(cell).collect()
    }
}

/// The index of `value` in `values`, to which it is added if it is new.
fn find_or_push<'a>(values: &mut Vec<&'a str>, value: &'a str) -> usize {
    values.iter().rposition(|known| *known == value).unwrap_or_else(|| {
        values.push(value);
        values.len() - 1
    })
}
