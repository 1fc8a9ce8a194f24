//! The columns of `summary.csv` and `timing/summary.csv`.

use super::SummaryRow;
use crate::model::metric::Stat;
use crate::results::{Cell, Column, TableRow};

impl TableRow for SummaryRow {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(row.scope.name(run))),
        ("variant", |row, run| Cell::Text(&run.variants[row.variant].name)),
        ("metric", |row, run| Cell::Text(&run.metric(row.metric).name)),
        ("cases", |row, _| Cell::Count(row.comparison.cases)),
        ("failed", |row, _| Cell::Count(row.tally.failed)),
        ("baseline_mean", |row, _| Cell::Amount(row.comparison.baseline_mean)),
        ("mean", |row, _| Cell::Amount(row.comparison.mean)),
        ("diff_pct", |row, _| Cell::percent(row.comparison.diff_pct())),
        ("ci_low", |row, _| Cell::percent(row.comparison.interval_pct().map(|ends| ends.low))),
        ("ci_high", |row, _| Cell::percent(row.comparison.interval_pct().map(|ends| ends.high))),
        ("success_pct", |row, _| Cell::percent(row.tally.success_pct())),
        ("geo_ratio", |row, _| Cell::Amount(row.comparison.typical.and_then(|case| case.geo_ratio))),
        ("p_value", |row, _| Cell::Probability(row.comparison.typical.map(|case| case.p_value))),
        ("p_holm", |row, _| Cell::Probability(row.comparison.typical.map(|case| case.p_holm))),
        ("joint_low", |row, _| Cell::percent(row.comparison.joint_pct().map(|ends| ends.low))),
        ("joint_high", |row, _| Cell::percent(row.comparison.joint_pct().map(|ends| ends.high))),
        ("verdict", |row, _| Cell::Text(row.comparison.verdict().as_str())),
        ("won", |row, _| Cell::Count(row.comparison.won)),
        ("tied", |row, _| Cell::Count(row.comparison.tied)),
        ("lost", |row, _| Cell::Count(row.comparison.lost)),
        ("p50", |row, _| Cell::Amount(row.statistic(Stat::P50).map(|pair| pair.contender))),
        ("p95", |row, _| Cell::Amount(row.statistic(Stat::P95).map(|pair| pair.contender))),
        ("p99", |row, _| Cell::Amount(row.statistic(Stat::P99).map(|pair| pair.contender))),
        ("max", |row, _| Cell::Amount(row.statistic(Stat::Max).map(|pair| pair.contender))),
        ("baseline_p50", |row, _| Cell::Amount(row.statistic(Stat::P50).map(|pair| pair.baseline))),
        ("baseline_p95", |row, _| Cell::Amount(row.statistic(Stat::P95).map(|pair| pair.baseline))),
        ("baseline_p99", |row, _| Cell::Amount(row.statistic(Stat::P99).map(|pair| pair.baseline))),
        ("baseline_max", |row, _| Cell::Amount(row.statistic(Stat::Max).map(|pair| pair.baseline))),
        ("sd", |row, _| Cell::Amount(row.sd())),
        ("a12", |row, _| Cell::Amount(row.a12)),
        ("few_cases", |row, _| Cell::Flag(row.comparison.has_few_cases())),
        ("reused_times", |row, _| Cell::Flag(row.has_reused_times)),
    ];
}

impl SummaryRow {
    /// Inserts the cells of extra columns into a row or into the header, after the column `baseline_max`.
    pub fn with_extra<T>(cells: impl Iterator<Item = T>, extra: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut cells: Vec<_> = cells.collect();
        let at = Self::header().take_while(|&name| name != "sd").count();
        cells.splice(at..at, extra);
        cells
    }
}
