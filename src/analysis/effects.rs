//! Which of a contender's swept parameters matter, and how much.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Sample, Scope};
use crate::model::metric::MetricId;
use crate::model::trial::Variant;
use crate::results::{Cell, Column, TableRow};
use crate::stats::{Comparison, Design, Effect, Evidence};

/// With only 2 values, the best one is always at an end of the range, so that is not worth reporting.
const MIN_VALUES_FOR_AN_EDGE: usize = 3;

/// What one parameter, or the interaction of two, does to one metric.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ParameterEffect {
    pub scope: Scope,
    /// The contender's label.
    pub contender: String,
    pub metric: MetricId,
    /// The parameter's dotted key, or `a x b` for the interaction of `a` and `b`.
    pub parameter: String,
    /// The share of the variance among the contender's variants that this effect explains.
    pub share: Option<f64>,
    pub evidence: Evidence,
    /// Each of the parameter's values and its comparison with the baseline, in the order of the sweep. Empty
    /// for an interaction.
    pub values: Vec<(String, Comparison)>,
}

impl ParameterEffect {
    /// All effects on one metric, grouped by contender, with the largest share of variance first. If the
    /// metric is the objective's, failures are penalised as in the ranking.
    pub fn all(sample: Sample, metric: MetricId) -> Vec<Self> {
        let variants = &sample.run.manifest.variants;
        let contenders = sample.spec.variants.chunk_by(|&a, &b| variants[a].label == variants[b].label);
        contenders
            .filter(|swept| swept.len() > 1)
            .flat_map(|swept| Self::of_contender(sample, metric, swept))
            .collect()
    }

    fn of_contender(sample: Sample, metric: MetricId, swept: &[usize]) -> Vec<Self> {
        let run = sample.run;
        let variants: Vec<_> = swept.iter().map(|&variant| &run.manifest.variants[variant]).collect();
        let parameters = Parameter::all(&variants);
        let scorer = (metric == sample.spec.objective.metric).then(|| sample.scorer());
        let by_case = |&variant: &usize| -> Vec<_> {
            match &scorer {
                Some(scorer) => scorer.values(variant),
                None => sample
                    .solved_by_baseline(metric)
                    .map(|((map, case), _)| run.case_mean(map, case, variant, metric))
                    .collect(),
            }
        };
        let baseline: Vec<_> = by_case(&sample.spec.baseline).into_iter().flatten().collect();
        if baseline.is_empty() {
            return Vec::new();
        }

        let without_drift = |variant: &usize| {
            let drift = sample.drift(metric, &[sample.spec.baseline], &[*variant]);
            by_case(variant).into_iter().map(|value| Some(value? / drift.factor)).collect()
        };
        let values: Vec<_> = swept.iter().map(without_drift).collect();
        let levels: Vec<_> = parameters.iter().map(|parameter| parameter.levels.clone()).collect();
        let design = Design {
            levels: &levels,
            baseline: &baseline,
            values: &values,
            better: run.manifest.metric(metric).better,
        };

        let named = |Effect { parameters: which, share, evidence, levels }| Self {
            scope: sample.scope,
            contender: variants[0].label.clone(),
            metric,
            parameter: which
                .iter()
                .map(|&parameter| parameters[parameter].key)
                .collect::<Vec<_>>()
                .join(" x "),
            share,
            evidence,
            values: parameters[which[0]].values.iter().cloned().zip(levels).collect(),
        };
        let mut found = design.effects();
        if sample.mixes_runs(metric) {
            found.iter_mut().for_each(|effect| sample.allow_for_drift(effect, &design, swept));
        }
        let mut effects: Vec<_> = found.into_iter().map(named).collect();
        effects.sort_by(|a, b| b.share.unwrap_or(-1.0).total_cmp(&a.share.unwrap_or(-1.0)));
        effects
    }

    /// The value whose variants are best on average.
    pub fn best_value(&self) -> Option<&str> {
        let gain = |level: &Comparison| level.gain.unwrap_or(f64::MIN);
        self.values
            .iter()
            .rev()
            .max_by(|(_, a), (_, b)| gain(a).total_cmp(&gain(b)))
            .map(|(value, _)| value.as_str())
    }

    /// Whether the best value is the smallest or largest one tried, so that a better value may lie outside
    /// the swept range.
    pub fn best_is_at_edge(&self) -> bool {
        let numbers: Option<Vec<f64>> = self.values.iter().map(|(value, _)| value.parse().ok()).collect();
        let best = self.best_value().and_then(|value| value.parse::<f64>().ok()).filter(|&best| best != 0.0);
        let Some((numbers, best)) = numbers.zip(best) else { return false };
        self.evidence == Evidence::Real
            && numbers.len() >= MIN_VALUES_FOR_AN_EDGE
            && (numbers.iter().all(|&other| other <= best) || numbers.iter().all(|&other| other >= best))
    }

    /// The rows of `effects.csv`: one for each value, or a single row for an interaction.
    pub fn rows(&self) -> Vec<EffectRow> {
        let row = |(value, level): (String, Comparison)| EffectRow {
            effect: Self {
                values: Vec::new(),
                contender: self.contender.clone(),
                parameter: self.parameter.clone(),
                ..*self
            },
            value,
            level,
        };
        if self.values.is_empty() {
            vec![row(Default::default())]
        } else {
            self.values.iter().cloned().map(row).collect()
        }
    }
}

/// A row of `effects.csv`.
pub struct EffectRow {
    effect: ParameterEffect,
    value: String,
    level: Comparison,
}

impl TableRow for EffectRow {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(row.effect.scope.name(run))),
        ("contender", |row, _| Cell::Text(&row.effect.contender)),
        ("metric", |row, run| Cell::Text(&run.metric(row.effect.metric).name)),
        ("parameter", |row, _| Cell::Text(&row.effect.parameter)),
        ("value", |row, _| Cell::Text(&row.value)),
        ("diff_pct", |row, _| Cell::percent(row.level.diff_pct())),
        ("ci_low", |row, _| Cell::percent(row.level.interval_pct().map(|ends| ends.low))),
        ("ci_high", |row, _| Cell::percent(row.level.interval_pct().map(|ends| ends.high))),
        ("share_pct", |row, _| Cell::percent(row.effect.share.map(|share| share * 100.0))),
        ("evidence", |row, _| Cell::Text(row.effect.evidence.as_str())),
    ];
}

/// A parameter that has several values among a contender's variants.
struct Parameter<'a> {
    key: &'a str,
    values: Vec<String>,
    /// For each variant, the index of its value.
    levels: Vec<usize>,
}

impl<'a> Parameter<'a> {
    fn all(variants: &[&'a Variant]) -> Vec<Self> {
        let keys = Variant::swept_keys(variants.iter().copied());
        keys.into_iter()
            .map(|key| Self::of(key, variants))
            .filter(|parameter| parameter.values.len() > 1)
            .collect()
    }

    fn of(key: &'a str, variants: &[&Variant]) -> Self {
        let mut indices = HashMap::new();
        let mut parameter = Self { key, values: Vec::new(), levels: Vec::new() };
        for variant in variants {
            let value = variant.value_of(key).unwrap_or_else(|| "none".into());
            let level = *indices.entry(value).or_insert_with_key(|value| {
                parameter.values.push(value.clone());
                parameter.values.len() - 1
            });
            parameter.levels.push(level);
        }
        parameter
    }
}
