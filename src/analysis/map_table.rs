//! The table of variants by maps that papers on evolutionary computation use: means, standard deviations and ranks.

use super::{Analysis, Scope};
use crate::model::metric::{MetricId, Stat};
use crate::model::precision;
use crate::results::{Cell, Column, TableRow};
use crate::stats::{self, FEW_CASES, Friedman, Verdict};

/// With fewer maps, Friedman's statistic is too far from its chi-square distribution.
const MIN_MAPS_FOR_RANKS: usize = 5;

pub struct MapTable {
    pub metric: MetricId,
    pub variants: Vec<usize>,
    /// The maps on which the baseline has a value.
    pub maps: Vec<usize>,
    /// By map and then by variant, in the order of those two lists.
    pub cells: Vec<Vec<MapCell>>,
    /// `None` if there are too few maps.
    pub friedman: Option<Friedman>,
}

/// One variant on one map.
pub struct MapCell {
    map: usize,
    variant: usize,
    metric: MetricId,
    pub cases: usize,
    pub failed: usize,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    /// Against the baseline. `None` for the baseline itself.
    pub verdict: Option<Verdict>,
    /// Among the table's variants on this map.
    rank: f64,
    pub is_best: bool,
    mean_rank: Option<f64>,
    has_reused_times: bool,
}

impl TableRow for MapCell {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(&run.maps[row.map].name)),
        ("variant", |row, run| Cell::Text(&run.variants[row.variant].name)),
        ("metric", |row, run| Cell::Text(&run.metric(row.metric).name)),
        ("cases", |row, _| Cell::Count(row.cases)),
        ("failed", |row, _| Cell::Count(row.failed)),
        ("mean", |row, _| Cell::Amount(row.mean)),
        ("sd", |row, _| Cell::Amount(row.sd)),
        ("verdict", |row, _| Cell::Text(row.verdict.map_or("baseline", Verdict::as_str))),
        ("best", |row, _| Cell::Flag(row.is_best)),
        ("rank", |row, _| Cell::Amount(Some(row.rank))),
        ("mean_rank", |row, _| Cell::Amount(row.mean_rank)),
        ("few_cases", |row, _| Cell::Flag((1..FEW_CASES).contains(&row.cases))),
        ("reused_times", |row, _| Cell::Flag(row.has_reused_times)),
    ];
}

impl MapTable {
    pub fn of(analysis: &Analysis, metric: MetricId, variants: &[usize], maps: &[usize]) -> Self {
        let has_values =
            |&map: &usize| analysis.findings.summary.of_baseline(Scope::Map(map), metric).is_some();
        let maps: Vec<_> = maps.iter().copied().filter(has_values).collect();
        let ranks_on = |&map: &usize| {
            let losses: Vec<_> =
                variants.iter().map(|&variant| loss(analysis, map, variant, metric)).collect();
            stats::ranks(&losses)
        };
        let ranks: Vec<_> = maps.iter().map(ranks_on).collect();
        let friedman = if maps.len() >= MIN_MAPS_FOR_RANKS { Friedman::of(&ranks) } else { None };

        let cells_on = |(&map, ranks): (&usize, &Vec<f64>)| {
            let best = ranks.iter().copied().fold(f64::MAX, f64::min);
            let cell = |(index, &variant): (usize, &usize)| {
                let cell = MapCell::unranked(analysis, map, variant, metric);
                MapCell {
                    rank: ranks[index],
                    is_best: ranks[index] == best && cell.mean.is_some(),
                    mean_rank: friedman.as_ref().map(|test| test.mean_ranks[index]),
                    ..cell
                }
            };
            variants.iter().enumerate().map(cell).collect()
        };
        let cells = maps.iter().zip(&ranks).map(cells_on).collect();
        Self { metric, variants: variants.into(), maps, cells, friedman }
    }
}

impl MapCell {
    fn unranked(analysis: &Analysis, map: usize, variant: usize, metric: MetricId) -> Self {
        let scope = Scope::Map(map);
        let row = analysis.row(scope, variant, metric);
        let (cases, failed, mean, sd) = match (row, analysis.findings.summary.of_baseline(scope, metric)) {
            (Some(row), _) => (row.comparison.cases, row.tally.failed, row.comparison.mean, row.sd()),
            (None, Some(own)) => (own.cases, own.failed, Some(own.figures.get(Stat::Mean)), own.figures.sd),
            (None, None) => (0, 0, None, None),
        };
        Self {
            map,
            variant,
            metric,
            cases,
            failed,
            mean,
            sd,
            verdict: row.map(|row| row.comparison.verdict()),
            rank: 0.0,
            is_best: false,
            mean_rank: None,
            has_reused_times: row.is_some_and(|row| row.has_reused_times),
        }
    }
}

/// The key that variants are ranked by on a map. The lowest is the best.
///
/// On the objective's metric it is the score, which includes failures. On another metric, a variant that often fails
/// comes last, because its mean covers only the easy cases.
fn loss(analysis: &Analysis, map: usize, variant: usize, metric: MetricId) -> (f64, f64) {
    let as_loss = |gain: Option<f64>| gain.map_or(f64::MAX, |gain| -precision::round(gain));
    let scope = Scope::Map(map);
    if metric == analysis.spec.objective.metric {
        let row = analysis.findings.ranking_in(scope).iter().find(|row| row.variant == variant);
        return (0.0, as_loss(row.and_then(|row| row.score)));
    }
    analysis
        .row(scope, variant, metric)
        .map_or((0.0, 0.0), |row| (row.failed_share_if_high(), as_loss(row.comparison.gain)))
}
