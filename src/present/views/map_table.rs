//! The table of variants by maps: each cell is a mean, a standard deviation and a mark for its verdict.

use std::collections::BTreeSet;

use super::ScopedAnalysis;
use crate::analysis::{MapCell, MapTable};
use crate::present::wording::{self, NONE, Notation, ValueColumn, count, counted};
use crate::present::{Block, Document, Table};
use crate::stats::{FEW_CASES, Friedman, Verdict};

pub fn document(analysis: ScopedAnalysis, table: &MapTable) -> Document {
    let metric = analysis.metric(table.metric);
    let cells = || table.cells.iter().flatten();
    let mut document = Document::default();
    document.heading(format!(
        "{} {}",
        metric.name,
        analysis.manifest().terms.reword("on each map: mean ± standard deviation over the cases")
    ));
    document.blocks.push(Block::Table(laid_out(analysis, table)));

    document.note(format!(
        "Bold, or * in plain text, marks the best on a {}. Against {}, (+) is significantly better, (-) is \
         significantly worse, (~) is not significantly different and (=) is the same.",
        analysis.manifest().terms.map(),
        analysis.baseline_name()
    ));
    if cells().any(|cell| cell.failed > 0) {
        document.note(analysis.manifest().terms.reword(
            "A number in square brackets counts failed trials. A mean leaves them out, so it may cover easier cases than \
             the other means do. Each verdict compares the same cases.",
        ));
    }
    if is_ranked_by_score(analysis, table) {
        document
            .note("The best and the ranks are by score, which includes failures, and not by these means.");
    }
    if cells().any(|cell| (1..FEW_CASES).contains(&cell.cases)) {
        document
            .note(analysis.manifest().terms.reword(&format!("? marks few cases: fewer than {FEW_CASES}.")));
    }
    document.notes(analysis.caution_about(table.metric));
    if let Some(test) = &table.friedman {
        document.note(format!(
            "Over {}: {}",
            counted(table.maps.len(), analysis.manifest().terms.map()),
            test_in_words(test)
        ));
    }
    document
}

/// Whether failures make the ranks differ from those of the means.
pub fn is_ranked_by_score(analysis: ScopedAnalysis, table: &MapTable) -> bool {
    table.metric == analysis.objective() && table.cells.iter().flatten().any(|cell| cell.failed > 0)
}

/// The result of Friedman's test and, if that is significant, Nemenyi's critical difference.
pub fn test_in_words(test: &Friedman) -> String {
    let result = format!(
        "Friedman's test gives chi-square {:.2} with {} of freedom, and p {}.",
        test.statistic,
        counted(test.mean_ranks.len() - 1, "degree"),
        wording::probability(Some(test.p_value))
    );
    if test.is_significant() {
        format!(
            "{result} By Nemenyi's test, mean ranks that are more than {:.2} apart differ significantly.",
            test.critical_difference
        )
    } else {
        format!("{result} The mean ranks do not differ significantly.")
    }
}

/// The variants are the rows, unless there are more maps than variants. A long table fits a page better than a wide one.
fn laid_out(analysis: ScopedAnalysis, table: &MapTable) -> Table {
    let metric = analysis.metric(table.metric);
    let values = ValueColumn::new(
        Notation::Numbers,
        metric,
        table.cells.iter().flatten().filter_map(|cell| cell.mean),
    );
    let variants: Vec<_> = table.variants.iter().map(|&variant| analysis.short_name(variant)).collect();

    // Each line is a map's title and its cells, or the mean ranks. A cell is its text and whether it is bold.
    let mut lines = Vec::new();
    for (&map, cells) in table.maps.iter().zip(&table.cells) {
        let cells: Vec<_> = cells.iter().map(|cell| (text(cell, &values), cell.is_best)).collect();
        lines.push((analysis.manifest().maps[map].title(), cells));
    }
    if let Some(Friedman { mean_ranks, .. }) = &table.friedman {
        let best = mean_ranks.iter().copied().fold(f64::MAX, f64::min);
        lines.push((
            "mean rank".into(),
            mean_ranks.iter().map(|&rank| (format!("{rank:.2}"), rank == best)).collect(),
        ));
    }

    let titles: Vec<_> = lines.iter().map(|(title, _)| title.clone()).collect();
    let are_maps_rows = table.maps.len() > variants.len();
    let (row_names, column_names) = if are_maps_rows { (titles, variants) } else { (variants, titles) };
    let mut columns = vec![(values.heading(&metric.name), row_names.clone())];
    let mut bold = BTreeSet::new();
    for (column, name) in column_names.into_iter().enumerate() {
        let cell = |row: usize| if are_maps_rows { &lines[row].1[column] } else { &lines[column].1[row] };
        columns.push((name, (0..row_names.len()).map(|row| cell(row).0.clone()).collect()));
        bold.extend((0..row_names.len()).filter(|&row| cell(row).1).map(|row| (row, column + 1)));
    }
    Table { bold, ..Table::from_columns(columns, 1) }
}

/// For example `71.20 ± 30.11 (-)`, or `71.20 ± 30.11 [3] (-)` with 3 failed trials.
fn text(cell: &MapCell, values: &ValueColumn) -> String {
    let mut text = match (cell.mean, cell.sd) {
        (None, _) => NONE.into(),
        (mean, None) => values.value(mean),
        (mean, sd) => format!("{} ± {}", values.value(mean), values.value(sd)),
    };
    if (1..FEW_CASES).contains(&cell.cases) {
        text += "?";
    }
    if cell.failed > 0 {
        text += &format!(" [{}]", count(cell.failed));
    }
    text + match cell.verdict {
        Some(Verdict::Better) => " (+)",
        Some(Verdict::Worse) => " (-)",
        Some(Verdict::Noise) => " (~)",
        Some(Verdict::Equal) => " (=)",
        Some(Verdict::Unknown) | None => "",
    }
}
