//! A table for one metric, with every statistic; and the tables of preparation and of how routes vary.

use crate::analysis::{Analysis, PreparationCost, Scope, SummaryRow, Variation, VariationRow};
use crate::model::metric::MetricId;
use crate::present::Document;
use crate::present::wording::{self, count};

impl Analysis<'_> {
    pub fn tabulate(&self, scope: Scope, metric: MetricId, variants: &[usize], document: &mut Document) {
        let rows: Vec<_> = variants.iter().filter_map(|&variant| self.row(scope, variant, metric)).collect();
        let about = self.run.manifest.metric(metric);
        let line = |SummaryRow { variant, tally, comparison, .. }: &SummaryRow| {
            vec![
                self.name(*variant).into(),
                wording::cases(comparison),
                count(tally.failed),
                // Rounded down, so that one failure in thousands is not 100%.
                tally
                    .success_pct()
                    .map_or(wording::NONE.into(), |share| format!("{}%", (share * 10.0).floor() / 10.0)),
                wording::quantity(comparison.baseline_mean, about),
                wording::quantity(comparison.mean, about),
                wording::difference(comparison, about),
                wording::interval(comparison, about),
                wording::ratio(comparison.typical.and_then(|case| case.geo_ratio)),
                wording::probability(comparison.typical.map(|case| case.p_holm)),
                wording::won_tied_lost(comparison),
            ]
        };
        document.heading(format!("{}: {}, {}", self.heading_of(scope), about.name, self.baseline_in(scope)));
        let header = [
            "variant",
            "cases",
            "failed",
            "success",
            "baseline",
            "mean",
            "difference",
            "95% interval",
            "geo ratio",
            "p (typical case)",
            "won:tied:lost",
        ];
        document.table(&header, 1, rows.iter().copied().map(line));
        rows.iter().for_each(|row| self.note_dissent(row, document));
        wording::self_reported(&self.run.manifest)
            .filter(|_| about.is_time())
            .into_iter()
            .for_each(|note| document.note(note));
    }

    /// Of the variants that are asked about.
    pub fn costs(&self, scopes: &[Scope]) -> Vec<PreparationCost> {
        let preparations = self.run.preparations();
        let all = scopes
            .iter()
            .flat_map(|&scope| PreparationCost::all(&preparations, &self.findings.summary, scope));
        all.filter(|cost| self.spec.variants.contains(&cost.variant)).collect()
    }

    pub fn tabulate_preparation(&self, scopes: &[Scope], most: usize, document: &mut Document) {
        let costs = self.costs(scopes);
        if costs.is_empty() {
            return;
        }

        let line = |cost: &PreparationCost| {
            let names = [self.title(cost.scope), self.name(cost.variant).into()];
            [&names[..], &[cost.time_in_words(), cost.memory_in_words(), cost.payoff_in_words()]].concat()
        };
        document
            .heading(format!("Preparing one map, and when that pays off against {}", self.baseline_name()));
        document.table(
            &["map", "variant", "time", "memory", "pays off"],
            2,
            costs.iter().take(most).map(line),
        );
        if costs.len() > most {
            document.note(format!("Left out: {} more; see `--metric time`.", count(costs.len() - most)));
        }
    }

    pub(super) fn note_dissent(&self, row: &SummaryRow, document: &mut Document) {
        let metric = self.run.manifest.metric(row.metric);
        if let Some(words) = wording::dissent(&row.comparison, metric) {
            document.note(format!("{}, {}: {words}.", self.name(row.variant), metric.name));
        }
    }

    pub fn tabulate_variation(&self, keep: impl Fn(&VariationRow) -> bool, document: &mut Document) {
        let kept: Vec<_> = self.findings.variation.iter().filter(|row| keep(row)).collect();
        for rows in kept.chunk_by(|a, b| a.map == b.map) {
            let line = |row: &VariationRow| {
                let variant = &self.run.manifest.variants[row.variant];
                let Variation { visible_routes, distinct_routes, mean_distance, turns, turn_degrees } =
                    row.variation;
                let figures = [visible_routes, distinct_routes, mean_distance, turns, turn_degrees]
                    .map(|figure| format!("{figure:.2}"));
                [variant.name.clone(), count(row.cases), variant.repeats.to_string()]
                    .into_iter()
                    .chain(figures)
                    .collect()
            };
            let map = self.run.manifest.maps[rows[0].map].title();
            document.heading(format!("{map}: how the routes on one case vary, as means over the cases"));
            let header = [
                "variant",
                "cases",
                "repeats",
                "visible_routes",
                "distinct_routes",
                "mean_distance",
                "turns",
                "turn_degrees",
            ];
            document.table(&header, 1, rows.iter().copied().map(line));
        }
    }
}
