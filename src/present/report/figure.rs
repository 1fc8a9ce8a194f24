//! A figure with its data, and the labels and colours that several figures share.

use anyhow::Result;

use super::svg::{BASELINE, CONTENDER, Pen, Rgb, Svg};
use crate::model::metric::Metric;
use crate::model::precision;
use crate::results::{Manifest, TableRow};
use crate::stats::Verdict;

pub struct Figure {
    pub svg: Svg,
    pub data: FigureData,
    /// Whether the figure needs the caution on self-reported or reused times.
    pub shows_times: bool,
}

/// The data behind a figure. The first row is the header.
pub struct FigureData(Vec<Vec<String>>);

impl FigureData {
    pub fn new<'a>(
        header: impl IntoIterator<Item = &'a str>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self([header.into_iter().map(String::from).collect()].into_iter().chain(rows).collect())
    }

    /// Rows of one of the result folder's tables, with that table's columns.
    pub fn of<'a, R: TableRow>(rows: impl IntoIterator<Item = &'a R>, manifest: &Manifest) -> Self {
        Self::new(R::header(), rows.into_iter().map(|row| row.cells(manifest).collect()))
    }

    pub fn to_csv(&self) -> Result<String> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        for row in &self.0 {
            csv.write_record(row.iter().map(|cell| escape_formula(cell)))?;
        }
        Ok(String::from_utf8(csv.into_inner().map_err(csv::IntoInnerError::into_error)?)?)
    }
}

/// Keeps a spreadsheet from running a cell as a formula. Names cannot begin like a formula, but a swept value can.
fn escape_formula(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell.into() }
}

/// Formats a number as a cell of [`FigureData`]. Adding 0 turns -0 into 0.
pub fn number(value: impl Into<Option<f64>>) -> String {
    value.into().map(|value| (precision::round(value) + 0.0).to_string()).unwrap_or_default()
}

/// The name of a column of a metric's values.
pub fn column_name(metric: &Metric) -> String {
    if metric.is_time() { "time_ns".into() } else { metric.name.to_string() }
}

/// The name of an axis that shows `gains` on `reference`. Factors of time have no sign, so the name says which side
/// is faster.
pub fn gain_axis_name(
    metric: &Metric,
    reference: &str,
    mut gains: impl Iterator<Item = f64> + Clone,
) -> String {
    let [worse, better] = [false, true].map(|is_better| metric.word(is_better));
    let both_ways = format!("← {worse} than {reference} | {better} →");
    if !metric.is_time() {
        return both_ways;
    }

    match (gains.clone().any(|gain| gain < 0.0), gains.any(|gain| gain > 0.0)) {
        (true, false) => format!("times {worse} than {reference} (log scale)"),
        (false, true) => format!("times {better} than {reference} (log scale)"),
        _ => format!("{both_ways} (log scale)"),
    }
}

/// The colour of the side that is better.
pub fn verdict_colour(verdict: Verdict) -> Rgb {
    match verdict {
        Verdict::Better => CONTENDER,
        Verdict::Worse => BASELINE,
        Verdict::Equal | Verdict::Noise | Verdict::Unknown => Rgb([0xc4; 3]),
    }
}

/// The legend for [`verdict_colour`].
pub fn verdict_legend(metric: &Metric, opacity: f64) -> [(Pen, &'static str); 3] {
    [
        (Verdict::Worse, metric.word(false)),
        (Verdict::Better, metric.word(true)),
        (Verdict::Noise, "~ not significant"),
    ]
    .map(|(verdict, meaning)| (Pen::patch(verdict_colour(verdict)).faded(opacity), meaning))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text_in_a_spreadsheet_and_a_number_a_number() {
        let data = FigureData::new(["value", "diff_pct"], [vec!["=A1,\"".into(), number(-1.5)]]);
        assert_eq!(data.to_csv().unwrap(), "value,diff_pct\n\"'=A1,\"\"\",-1.5\n");
    }
}
