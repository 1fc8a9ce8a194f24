//! The main table: a line for each variant, with its rank, its swept values and its figures.

use crate::analysis::{Analysis, RankingRow, Scope};
use crate::model::metric::{MetricId, Stat};
use crate::model::trial::Variant;
use crate::present::Table;
use crate::present::wording::{self, NONE, count, fit};

pub const LEGEND: &str = "* ties with the best; ! is outside the limits.";

/// The widths that names are cut to in turn, until the table fits.
const NAME_WIDTHS: [usize; 5] = [usize::MAX, 24, 12, 8, 6];

/// What the table is to show.
pub struct Ranked<'a> {
    pub analysis: &'a Analysis<'a>,
    pub scope: Scope,
    pub variants: &'a [usize],
    pub metrics: &'a [MetricId],
    pub stat: Stat,
}

impl Ranked<'_> {
    /// The table in at most `width` columns if that can be done, and a note on what that took.
    pub fn table(&self, width: usize) -> (Table, Option<String>) {
        let keys = Variant::swept_keys(
            self.variants.iter().map(|&variant| &self.analysis.run.manifest.variants[variant]),
        );
        let fits = |table: &Table| table.width() <= width;
        for with_interval in [true, false] {
            if let Some(table) =
                NAME_WIDTHS.iter().map(|&names| self.laid_out(&keys, names, with_interval)).find(fits)
            {
                let note = (!with_interval)
                    .then(|| "There is no room for intervals; `--metric NAME` gives them.".into());
                return (table, note);
            }
        }

        // What tells the rows apart matters more than a metric that decides nothing.
        let objective = self.analysis.spec.objective.metric;
        if let Some(spare) =
            self.metrics.iter().rposition(|&metric| metric != objective).filter(|_| self.metrics.len() > 2)
        {
            let metrics = [&self.metrics[..spare], &self.metrics[spare + 1..]].concat();
            let (table, _) = Ranked { metrics: &metrics, ..*self }.table(width);
            let note = "There is no room for all the columns; `--metric NAME` gives them.";
            return (table, Some(note.into()));
        }

        let narrowest = |kept| self.laid_out(&keys[..kept], NAME_WIDTHS[NAME_WIDTHS.len() - 1], false);
        let kept = (0..keys.len()).rfind(|&kept| fits(&narrowest(kept))).unwrap_or_default();
        let left_out: Vec<_> = ["intervals"].iter().chain(&keys[kept..]).map(|&key| key.into()).collect();
        (
            narrowest(kept),
            Some(format!("There is no room for {}; `--metric NAME` gives them.", wording::listed(&left_out))),
        )
    }

    fn laid_out(&self, keys: &[&str], name_width: usize, with_interval: bool) -> Table {
        let manifest = &self.analysis.run.manifest;
        let ranking = self.analysis.findings.ranking_in(self.scope);
        let mut by_variant = vec![None; manifest.variants.len()];
        ranking.iter().for_each(|row| by_variant[row.variant] = Some(row));

        let mut header = vec!["rank".into(), "variant".into()];
        header.extend(wording::short_keys(keys, name_width));
        let words = header.len();
        header.extend(self.metrics.iter().flat_map(|&metric| self.headings(metric, with_interval)));
        let has_failures = self.has_failures();
        if has_failures {
            header.extend(["failed", "score"].map(String::from));
        }

        let line = |&variant: &usize| {
            let about = &manifest.variants[variant];
            let is_swept = |key: &&str| {
                manifest
                    .variants
                    .iter()
                    .any(|other| other.label == about.label && other.swept_value(key).is_some())
            };
            let value = |key: &&str| {
                about
                    .swept_value(key)
                    .map(String::from)
                    .or_else(|| about.value_of(key).filter(|_| is_swept(key)))
            };
            let mut cells = vec![rank_mark(by_variant[variant]), fit(&about.label, name_width.max(12))];
            cells.extend(keys.iter().map(|key| fit(&value(key).unwrap_or_default(), name_width.max(8))));
            cells
                .extend(self.metrics.iter().flat_map(|&metric| self.figures(variant, metric, with_interval)));
            if has_failures {
                let score = by_variant[variant].and_then(|row| row.score);
                cells.extend([
                    count(self.failed(variant)),
                    score.map_or(NONE.into(), |score| format!("{score:+.1}")),
                ]);
            }
            cells
        };
        Table { header, words, rows: self.variants.iter().map(line).collect() }
    }

    /// Only the objective's metric has room for its interval, and a percentile has none.
    fn has_interval(&self, metric: MetricId, with_interval: bool) -> bool {
        with_interval && self.stat == Stat::Mean && metric == self.analysis.spec.objective.metric
    }

    fn headings(&self, metric: MetricId, with_interval: bool) -> Vec<String> {
        let name = &self.analysis.run.manifest.metric(metric).name;
        match self.stat {
            Stat::Mean if self.has_interval(metric, with_interval) => {
                vec![name.to_string(), "95% interval".into()]
            }
            Stat::Mean => vec![name.to_string()],
            stat => vec![name.to_string(), stat.name().into()],
        }
    }

    fn figures(&self, variant: usize, metric: MetricId, with_interval: bool) -> Vec<String> {
        let about = self.analysis.run.manifest.metric(metric);
        let own = self.analysis.row(self.scope, variant, metric);
        let marked = |value: Option<f64>, cases: usize| {
            let is_unsupported = value.is_some() && cases < self.stat.least_cases();
            wording::quantity(value, about) + if is_unsupported { "?" } else { "" }
        };
        let baseline = || {
            let row = self.analysis.findings.summary.of_baseline(self.scope, metric);
            row.map_or(NONE.into(), |row| marked(Some(row.figures.get(self.stat)), row.cases))
        };

        let mut cells = match (own, self.stat) {
            (None, Stat::Mean) => vec![baseline(), String::new()],
            (None, _) => vec![String::new(), baseline()],
            (Some(row), Stat::Mean) => {
                vec![wording::difference(&row.comparison, about), wording::interval(&row.comparison, about)]
            }
            (Some(row), stat) => {
                let change = row.figures(stat).and_then(|pair| pair.percent(about.better));
                vec![
                    change.map_or(NONE.into(), |change| wording::change(change, about)),
                    marked(row.figures(stat).map(|pair| pair.contender), row.comparison.cases),
                ]
            }
        };
        if metric == MetricId::Time && self.analysis.run.manifest.variants[variant].self_timed {
            let last = usize::from(self.stat != Stat::Mean);
            cells[last] += &format!(" ({})", wording::SELF_REPORTED);
        }
        cells.truncate(self.headings(metric, with_interval).len());
        cells
    }

    /// Without any, the table has no column for them, nor for the score, which is then the plain difference.
    pub fn has_failures(&self) -> bool {
        self.variants.iter().any(|&variant| self.failed(variant) > 0)
    }

    fn failed(&self, variant: usize) -> usize {
        let row = self.analysis.row(self.scope, variant, MetricId::Time);
        row.map_or_else(|| self.analysis.baseline_failed(self.scope), |row| row.tally.failed)
    }
}

/// As in `2 *`; see [`LEGEND`].
pub fn rank_mark(row: Option<&RankingRow>) -> String {
    match row {
        None => NONE.into(),
        Some(row) if row.breach.is_some() => format!("{} !", row.rank),
        Some(row) if row.is_tied_with_best() => format!("{} *", row.rank),
        Some(row) => row.rank.to_string(),
    }
}
