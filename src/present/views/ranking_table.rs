//! The ranking as a table of text: a line for each variant, with its rank, its swept values and its figures.

use super::ranking::{self, LIMIT_LEGEND, RankedVariant, TIE_LEGEND};
use super::{ScopedAnalysis, notes};
use crate::model::metric::{MetricId, Stat};
use crate::model::trial::Variant;
use crate::present::Table;
use crate::present::wording::{self, NONE, count, counted, fit};
use crate::results::Run;

/// Names are shortened to each of these widths in turn, until the table fits.
const NAME_WIDTHS: [usize; 5] = [usize::MAX, 24, 12, 8, 6];

#[derive(Clone, Copy)]
pub struct RankingTable<'a> {
    pub analysis: ScopedAnalysis<'a>,
    pub variants: &'a [usize],
    pub metrics: &'a [MetricId],
    pub stat: Stat,
}

/// Explains the table's marks and columns.
pub fn legend(run: &Run, stat: Stat) -> String {
    let columns = match stat {
        Stat::Mean if run.trials.failed() > 0 => {
            "The score includes failures. The baseline's line gives its own means.".into()
        }
        Stat::Mean => "The baseline's line gives its own means.".into(),
        stat => format!(
            "Each difference compares the {} values over the cases that both variants solved, and has no verdict. \
             ? marks a value from fewer than {}, which is too few for this statistic.",
            stat.name(),
            counted(stat.least_cases(), "case")
        ),
    };
    format!("{TIE_LEGEND}; {LIMIT_LEGEND}. {columns}")
}

impl RankingTable<'_> {
    /// For example `all maps: 200 cases, none failed, against astar`.
    pub fn heading(&self) -> String {
        let mut facts = Vec::new();
        if let Some(row) =
            self.analysis.rows(self.analysis.objective()).max_by_key(|row| row.comparison.cases)
        {
            facts.push(format!("{},", wording::counted_cases(&row.comparison)));
        }
        if !self.has_failures() {
            facts.push("none failed,".into());
        }
        self.analysis.title_against_baseline(&facts.join(" "))
    }

    /// A note for each variant whose mean on the objective's metric goes against most of its cases.
    pub fn skew_notes(&self) -> impl Iterator<Item = String> {
        let analysis = self.analysis;
        let rows =
            self.variants.iter().filter_map(move |&variant| analysis.row(variant, analysis.objective()));
        rows.filter_map(move |row| {
            notes::skew_note(analysis.name(row.variant), &row.comparison, analysis.metric(row.metric))
        })
    }

    /// The table with every column, and no name shortened.
    pub fn in_full(&self) -> Table {
        self.build(&self.swept_keys(), usize::MAX)
    }

    /// The table in at most `width` columns, if that is possible. The interval always stays, and the note says what had to be
    /// left out.
    pub fn fitted_to(&self, width: usize) -> (Table, Option<String>) {
        let no_room = |what: &str| Some(format!("There is no room for {what}; `--metric NAME` shows them."));
        let keys = self.swept_keys();
        let fits = |table: &Table| table.width() <= width;
        if let Some(table) = NAME_WIDTHS.iter().map(|&name_width| self.build(&keys, name_width)).find(fits) {
            return (table, None);
        }

        // Metrics other than the objective's are dropped before parameters, which tell the rows apart.
        if self.metrics.len() > 2
            && let Some(dropped) =
                self.metrics.iter().rposition(|&metric| metric != self.analysis.objective())
        {
            let metrics = [&self.metrics[..dropped], &self.metrics[dropped + 1..]].concat();
            let (table, _) = RankingTable { metrics: &metrics, ..*self }.fitted_to(width);
            return (table, no_room("all the columns"));
        }

        let narrowest = |kept| self.build(&keys[..kept], NAME_WIDTHS[NAME_WIDTHS.len() - 1]);
        let kept = (0..keys.len()).rfind(|&kept| fits(&narrowest(kept))).unwrap_or_default();
        let left_out: Vec<_> = keys[kept..].iter().map(|&key| key.into()).collect();
        (narrowest(kept), no_room(&wording::listed(&left_out)).filter(|_| !left_out.is_empty()))
    }

    fn swept_keys(&self) -> Vec<&str> {
        Variant::swept_keys(self.variants.iter().map(|&variant| &self.analysis.manifest().variants[variant]))
    }

    fn build(&self, keys: &[&str], name_width: usize) -> Table {
        let manifest = self.analysis.manifest();
        let mut header = vec!["rank".into(), "variant".into()];
        header.extend(wording::short_keys(keys, name_width));
        let text_columns = header.len();
        header.extend(self.metrics.iter().flat_map(|&metric| self.headings(metric)));
        // Without failures, the score is the plain difference and needs no column.
        let has_failures = self.has_failures();
        if has_failures {
            header.extend(["failed", "score"].map(String::from));
        }

        let objective = self.analysis.metric(self.analysis.objective());
        let cells = |line: &RankedVariant| {
            let variant = &manifest.variants[line.variant];
            let mut cells =
                vec![line.marked_rank(" "), fit(&self.analysis.label(line.variant), name_width.max(12))];
            for key in keys {
                cells.push(fit(&ranking::parameter_cell(manifest, variant, key), name_width.max(8)));
            }
            for &metric in self.metrics {
                cells.extend(self.figures(line.variant, metric));
            }
            if has_failures {
                cells.push(count(line.failed));
                cells.push(
                    line.ranking.and_then(|row| Some((row.score?, &row.against_baseline))).map_or(
                        NONE.into(),
                        |(score, against_baseline)| {
                            wording::gain_in_words(score, against_baseline, objective)
                        },
                    ),
                );
            }
            cells
        };
        Table {
            header,
            text_columns,
            rows: ranking::lines(self.analysis, self.variants).iter().map(cells).collect(),
        }
    }

    /// The headings of one metric's columns. Only the mean of the objective's metric gets an interval.
    fn headings(&self, metric: MetricId) -> Vec<String> {
        let name = self.analysis.metric(metric).name.to_string();
        match self.stat {
            Stat::Mean if metric == self.analysis.objective() => {
                vec![name, "95% interval".into()]
            }
            Stat::Mean => vec![name],
            stat => vec![name, stat.name().into()],
        }
    }

    /// One variant's cells under [`headings`](Self::headings).
    fn figures(&self, variant: usize, id: MetricId) -> Vec<String> {
        let Self { analysis, stat, .. } = *self;
        let metric = analysis.metric(id);
        let value_cell = |value: Option<f64>, cases: usize| {
            let has_too_few_cases = value.is_some() && cases < stat.least_cases();
            wording::quantity(value, metric) + if has_too_few_cases { "?" } else { "" }
        };
        let baseline_cell = || match analysis.findings.summary.of_baseline(analysis.scope, id) {
            Some(row) => value_cell(Some(row.figures.get(stat)), row.cases),
            None => NONE.into(),
        };

        let mut cells = match (analysis.row(variant, id), stat) {
            (None, Stat::Mean) => vec![baseline_cell(), String::new()],
            (None, _) => vec![String::new(), baseline_cell()],
            (Some(row), Stat::Mean) => {
                vec![wording::difference(&row.comparison, metric), wording::interval(&row.comparison, metric)]
            }
            (Some(row), _) => {
                let change = row.figures(stat).and_then(|pair| pair.percent(metric.better));
                vec![
                    change.map_or(NONE.into(), |change| wording::change(change, metric)),
                    value_cell(row.figures(stat).map(|pair| pair.contender), row.comparison.cases),
                ]
            }
        };
        let marks = analysis
            .row(variant, id)
            .map(|row| wording::time_marks(row, analysis.manifest(), analysis.baseline()));
        if let Some(marks) = marks.filter(|marks| !marks.is_empty()) {
            let marked = if stat == Stat::Mean { 0 } else { 1 };
            cells[marked] += &format!(" ({})", marks.join(", "));
        }
        cells.truncate(self.headings(id).len());
        cells
    }

    fn has_failures(&self) -> bool {
        self.variants.iter().any(|&variant| self.analysis.failed(variant) > 0)
    }
}
