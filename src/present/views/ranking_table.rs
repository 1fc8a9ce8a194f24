//! The ranking as a table of text: a line for each variant, with its rank, its swept values and its figures.

use super::ranking::{self, LIMIT_LEGEND, TIE_LEGEND};
use super::{ScopedAnalysis, notes};
use crate::analysis::SummaryRow;
use crate::model::metric::{MetricId, Stat};
use crate::model::trial::Variant;
use crate::present::Table;
use crate::present::wording::{self, NONE, Notation, count, counted, elide};

/// Names are shortened to each of these widths in turn, until the table fits.
const NAME_WIDTHS: [usize; 5] = [usize::MAX, 24, 12, 8, 6];

/// Where a table gives the failures, if there are any.
#[derive(Clone, Copy, PartialEq)]
enum Failures {
    /// In the columns `failed` and `score`.
    InColumns,
    /// After a variant's label, as in `ea (3 failed)`, which takes less room.
    InLabels,
}

#[derive(Clone, Copy)]
pub struct RankingTable<'a> {
    pub analysis: ScopedAnalysis<'a>,
    pub variants: &'a [usize],
    pub metrics: &'a [MetricId],
    pub stat: Stat,
}

/// Explains the table's marks and columns.
pub fn legend(analysis: ScopedAnalysis, stat: Stat) -> String {
    let columns = match stat {
        Stat::Mean => {
            let score = if analysis.run.trials.failed() > 0 { "The score includes failures. " } else { "" };
            match analysis.notation {
                Notation::Words => format!("{score}The baseline's line gives its own means."),
                Notation::Numbers => format!("{score}Each figure is relative to the baseline's mean."),
            }
        }
        stat => format!(
            "Each difference compares the {} values over the {} that both variants solved, and has no verdict. \
             ? marks a value from fewer than {}, which is too few for this statistic.",
            stat.name(),
            analysis.manifest().terms.cases(),
            counted(stat.least_cases(), analysis.manifest().terms.case())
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
            facts.push(format!(
                "{},",
                self.analysis.manifest().terms.reword(&wording::counted_cases(&row.comparison))
            ));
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
            notes::skew_note(
                analysis.name(row.variant),
                &row.comparison,
                analysis.metric(row.metric),
                analysis.manifest().terms,
            )
        })
    }

    /// The table with every column, and no name shortened.
    pub fn in_full(&self) -> Table {
        self.build(&self.swept_keys(), usize::MAX, Failures::InColumns)
    }

    /// The table in at most `width` columns, if that is possible. The interval always stays, and the note says what had to be
    /// left out.
    pub fn fitted_to(&self, width: usize) -> (Table, Option<String>) {
        let no_room = |what: &str| Some(format!("There is no room for {what}; `--metric NAME` shows them."));
        let keys = self.swept_keys();
        let fits = |table: &Table| table.width() <= width;
        let fitted = |failures| {
            NAME_WIDTHS.iter().map(|&name_width| self.build(&keys, name_width, failures)).find(fits)
        };
        if let Some(table) = fitted(Failures::InColumns) {
            return (table, None);
        }
        if let Some(table) = fitted(Failures::InLabels) {
            return (table, Some("There is no room for the scores; `--format markdown` shows them.".into()));
        }

        // Metrics other than the objective's are dropped before parameters, which tell the rows apart.
        if self.metrics.len() > 1
            && let Some(dropped) =
                self.metrics.iter().rposition(|&metric| metric != self.analysis.objective())
        {
            let metrics = [&self.metrics[..dropped], &self.metrics[dropped + 1..]].concat();
            let (table, _) = RankingTable { metrics: &metrics, ..*self }.fitted_to(width);
            return (table, no_room("all the columns"));
        }

        let narrowest =
            |kept| self.build(&keys[..kept], NAME_WIDTHS[NAME_WIDTHS.len() - 1], Failures::InColumns);
        let kept = (0..keys.len()).rfind(|&kept| fits(&narrowest(kept))).unwrap_or_default();
        let left_out: Vec<_> = keys[kept..].iter().map(|&key| key.into()).collect();
        (narrowest(kept), no_room(&wording::listed(&left_out)).filter(|_| !left_out.is_empty()))
    }

    fn swept_keys(&self) -> Vec<&str> {
        Variant::swept_keys(self.variants.iter().map(|&variant| &self.analysis.manifest().variants[variant]))
    }

    fn build(&self, keys: &[&str], name_width: usize, failures: Failures) -> Table {
        let (analysis, manifest) = (self.analysis, self.analysis.manifest());
        let lines = ranking::lines(analysis, self.variants);
        let variants = || self.variants.iter().map(|&variant| &manifest.variants[variant]);
        let label = |&variant: &usize| {
            let (label, failed) = (self.label(variant, name_width.max(12)), analysis.failed(variant));
            if failures == Failures::InLabels && failed > 0 {
                format!("{label} ({} failed)", count(failed))
            } else {
                label
            }
        };
        let mut columns = vec![
            ("rank".into(), lines.iter().map(|line| line.marked_rank(" ")).collect()),
            ("variant".into(), self.variants.iter().map(label).collect()),
        ];
        for (key, heading) in keys.iter().zip(wording::short_keys(keys, name_width)) {
            let cell = |variant| elide(&ranking::parameter_cell(manifest, variant, key), name_width.max(10));
            columns.push((heading, variants().map(cell).collect()));
        }

        let text_columns = columns.len();
        for &metric in self.metrics {
            columns.extend(if self.stat == Stat::Mean {
                self.mean_columns(metric)
            } else {
                self.tail_columns(metric)
            });
        }
        // Without failures, the score is the plain difference and needs no column.
        if self.has_failures() && failures == Failures::InColumns {
            let scores = analysis.differences_in(analysis.objective());
            columns.push(("failed".into(), lines.iter().map(|line| count(line.failed)).collect()));
            columns.push((
                scores.heading("score"),
                lines.iter().map(|line| scores.gain(line.score())).collect(),
            ));
        }
        Table::from_columns(columns, text_columns)
    }

    /// A variant's label. In numbers, the marks on its time are added here, because the time's own cell takes no words.
    fn label(&self, variant: usize, width: usize) -> String {
        let label = elide(&self.analysis.label(variant), width);
        match self.analysis.notation {
            Notation::Numbers if self.metrics.contains(&MetricId::Time) => {
                label + &self.time_marks(variant, MetricId::Time)
            }
            _ => label,
        }
    }

    /// For example ` (reused)`. Empty if the variant's figure in `metric` needs no mark.
    fn time_marks(&self, variant: usize, metric: MetricId) -> String {
        let marks =
            |row| wording::time_marks(row, self.analysis.manifest(), self.analysis.baseline()).join(", ");
        let marks = self.analysis.row(variant, metric).map(marks).filter(|marks| !marks.is_empty());
        marks.map(|marks| format!(" ({marks})")).unwrap_or_default()
    }

    /// A column with a cell for each contender's row on `metric`. The baseline has no row, and gets `for_baseline`.
    fn column(
        &self,
        metric: MetricId,
        for_baseline: &str,
        cell: impl Fn(&SummaryRow) -> String,
    ) -> Vec<String> {
        let cell = |&variant: &usize| self.analysis.row(variant, metric).map_or(for_baseline.into(), &cell);
        self.variants.iter().map(cell).collect()
    }

    /// The marks that go beside a figure in words.
    fn marks_in_cell(&self, row: &SummaryRow) -> String {
        if self.analysis.notation == Notation::Words {
            self.time_marks(row.variant, row.metric)
        } else {
            String::new()
        }
    }

    /// The difference in the mean of one metric. Only the objective's metric also gets an interval.
    fn mean_columns(&self, metric: MetricId) -> Vec<(String, Vec<String>)> {
        let analysis = self.analysis;
        let (name, differences) = (&analysis.metric(metric).name, analysis.differences_in(metric));
        let own_mean = analysis
            .findings
            .summary
            .of_baseline(analysis.scope, metric)
            .map(|row| row.figures.get(Stat::Mean));
        let for_baseline = match analysis.notation {
            Notation::Words => wording::quantity(own_mean, analysis.metric(metric)),
            Notation::Numbers => differences.gain(own_mean.map(|_| 0.0)),
        };
        let difference =
            |row: &SummaryRow| differences.difference(&row.comparison) + &self.marks_in_cell(row);
        let mut columns = vec![(differences.heading(name), self.column(metric, &for_baseline, difference))];
        if metric == analysis.objective() {
            columns.push((
                "95% interval".into(),
                self.column(metric, "", |row| differences.interval(&row.comparison)),
            ));
        }
        columns
    }

    /// The difference in a percentile of one metric, and the percentile itself.
    fn tail_columns(&self, id: MetricId) -> Vec<(String, Vec<String>)> {
        let Self { analysis, stat, .. } = *self;
        let (metric, differences, values) =
            (analysis.metric(id), analysis.differences_in(id), analysis.values_of(id));
        let value = |value: Option<f64>, cases: usize| {
            let has_too_few_cases = value.is_some() && cases < stat.least_cases();
            values.value(value) + if has_too_few_cases { "?" } else { "" }
        };
        let own = analysis.findings.summary.of_baseline(analysis.scope, id);
        let for_baseline = own.map_or(NONE.into(), |row| value(Some(row.figures.get(stat)), row.cases));

        let difference = |row: &SummaryRow| {
            differences.gain(row.statistic(stat).and_then(|pair| pair.percent(metric.better)))
        };
        let percentile = |row: &SummaryRow| {
            value(row.statistic(stat).map(|pair| pair.contender), row.comparison.cases)
                + &self.marks_in_cell(row)
        };
        vec![
            (differences.heading(&metric.name), self.column(id, "", difference)),
            (values.heading(stat.name()), self.column(id, &for_baseline, percentile)),
        ]
    }

    fn has_failures(&self) -> bool {
        self.variants.iter().any(|&variant| self.analysis.failed(variant) > 0)
    }
}
