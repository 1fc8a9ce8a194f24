//! A drawing with its data, and the words that several drawings share.

use anyhow::Result;

use super::svg::{BASELINE, CONTENDER, Pen, Rgb, Svg};
use crate::algorithms::geometry::round6;
use crate::model::metric::Metric;
use crate::results::{Manifest, TableRow};
use crate::stats::Verdict;

pub struct Figure {
    pub svg: Svg,
    pub data: FigureData,
    /// Whether the figure needs the caution on self-reported times.
    pub shows_times: bool,
}

/// A table, with its header as the first row.
pub struct FigureData(Vec<Vec<String>>);

impl FigureData {
    pub fn new<'a>(
        header: impl IntoIterator<Item = &'a str>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self([header.into_iter().map(String::from).collect()].into_iter().chain(rows).collect())
    }

    /// In the columns that the result folder has them in.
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

/// A name never begins as a spreadsheet's formula does, but a swept value may.
fn escape_formula(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell.into() }
}

/// A cell of [`FigureData`].
pub fn number(value: impl Into<Option<f64>>) -> String {
    value.into().map(|value| (round6(value) + 0.0).to_string()).unwrap_or_default()
}

/// The name of a column of a metric's values.
pub fn column_name(metric: &Metric) -> String {
    if metric.is_time() { "time_ns".into() } else { metric.name.to_string() }
}

/// The name of an axis of `gains` on `reference`. Multiples of a time have no sign, so it must say their side.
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

/// That of the side that is better.
pub fn verdict_colour(verdict: Verdict) -> Rgb {
    match verdict {
        Verdict::Better => CONTENDER,
        Verdict::Worse => BASELINE,
        Verdict::Equal | Verdict::Noise | Verdict::Unknown => Rgb([0xc4; 3]),
    }
}

/// What each [`colour`] means.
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
