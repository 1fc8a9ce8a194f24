//! Which variant is best by the objective, and which others may be.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::{LimitCheck, Scope, Scorer};
use crate::results::{Cell, Column, TableRow};
use crate::stats::{self, Rival};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RankingRow {
    pub scope: Scope,
    pub variant: usize,
    /// From 1. Those within the limits come first, by score, and then the others, the nearest first.
    pub rank: usize,
    /// The gain on the objective's metric, over the cases that the baseline solved and with failures penalised.
    pub score: Option<f64>,
    /// The limit that it is furthest from keeping.
    pub breach: Option<LimitCheck>,
    /// How it stands to the first, if both are within the limits.
    pub rival: Option<Rival>,
}

impl TableRow for RankingRow {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, run| Cell::Text(row.scope.name(run))),
        ("variant", |row, run| Cell::Text(&run.variants[row.variant].name)),
        ("rank", |row, _| Cell::Count(row.rank)),
        ("score", |row, _| Cell::percent(row.score)),
        ("within_limits", |row, _| Cell::Flag(row.breach.is_none())),
        ("tied_with_best", |row, _| Cell::Flag(row.is_tied_with_best())),
    ];
}

impl RankingRow {
    /// Ranks `variants`, the best first. Empty until the baseline has solved a case.
    pub fn all(scorer: &Scorer, variants: &[usize], scope: Scope) -> Vec<Self> {
        if scorer.scored_cases() == 0 {
            return Vec::new();
        }
        let row = |&variant: &usize| Self {
            scope,
            variant,
            rank: 0,
            score: scorer.score(variant),
            breach: scorer.breach(variant),
            rival: None,
        };
        let mut rows: Vec<_> = variants.iter().map(row).collect();
        rows.sort_by(Self::best_first);
        for (row, rank) in rows.iter_mut().zip(1..) {
            row.rank = rank;
        }

        if let Some(leader) = rows.first().filter(|first| first.can_win()).map(|first| first.variant) {
            // The baseline stays the reference, so that a tie with it agrees with the leader's verdict.
            let compare = |row: &Self| {
                if row.variant == scorer.baseline {
                    scorer.compare(row.variant, leader)
                } else {
                    scorer.compare(leader, row.variant)
                }
            };
            let rivals = stats::rivals_of(rows.iter().map(compare).collect());
            for (row, rival) in rows.iter_mut().zip(rivals) {
                row.rival = row.can_win().then_some(rival);
            }
        }
        rows
    }

    pub fn can_win(&self) -> bool {
        self.breach.is_none() && self.score.is_some()
    }

    /// The best itself is.
    pub fn is_tied_with_best(&self) -> bool {
        self.rival.is_some_and(|rival| rival != Rival::Beaten)
    }

    fn best_first(&self, other: &Self) -> Ordering {
        let excess = |row: &Self| row.breach.map_or(0.0, |breach| breach.excess);
        // To the decimals that are saved, so that equal scores keep the order of their variants.
        let score = |row: &Self| row.score.map_or(f64::MIN, |score| (score * 1e4).round() + 0.0);
        excess(self).total_cmp(&excess(other)).then(score(other).total_cmp(&score(self)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::analysis::CaseResult;
    use crate::model::metric::Metric;
    use crate::model::objective::Objective;
    use crate::model::trial::Status;

    const METRICS: &[Metric] = &[Metric::real("length")];

    /// Each variant is its length on each case, or `None` where it failed. The first is the baseline.
    fn rank(objective: Value, variants: &[&[Option<f64>]]) -> Vec<RankingRow> {
        let objective = Objective::read(&objective, METRICS, "length").unwrap();
        let result = |&value: &Option<f64>| {
            CaseResult::of([(if value.is_some() { Status::Ok } else { Status::NoPath }, value)])
        };
        let results = |variant: usize, _| variants[variant].iter().map(result).collect();
        let scorer = Scorer::new(&objective, METRICS, 0, variants.len(), results);
        RankingRow::all(&scorer, &Vec::from_iter(0..variants.len()), Scope::AllMaps)
    }

    fn order(rows: &[RankingRow]) -> Vec<usize> {
        rows.iter().map(|row| row.variant).collect()
    }

    #[test]
    fn a_failure_counts_as_twice_the_baseline() {
        let rows = rank(Value::Null, &[&[Some(10.0); 4], &[Some(5.0), Some(5.0), Some(5.0), None]]);
        assert_eq!((order(&rows), rows[0].score), (vec![1, 0], Some(12.5)));
    }

    #[test]
    fn a_case_that_the_baseline_failed_is_not_scored_and_one_that_all_failed_breaks_no_limit() {
        let rows = rank(
            json!({"limits": {"failed": "0%"}}),
            &[&[Some(10.0), None, None], &[Some(11.0), Some(1.0), None]],
        );
        assert_eq!((order(&rows), rows[0].score, rows[0].can_win()), (vec![1, 0], Some(-10.0), true));
        assert_eq!(rows[1].breach.unwrap().found, Some(0.5));
        assert!(rank(Value::Null, &[&[None], &[Some(1.0)]]).is_empty());
    }

    #[test]
    fn variants_past_a_limit_come_last_and_the_nearest_of_them_first() {
        let variants: [&[_]; 4] =
            [&[Some(10.0); 2], &[Some(1.0), Some(14.0)], &[Some(1.0), Some(12.0)], &[Some(11.0); 2]];
        let rows = rank(json!({"limits": {"length.max": "1.1x"}}), &variants);
        assert_eq!(order(&rows), [0, 3, 2, 1]);
        assert_eq!(rows.iter().map(RankingRow::can_win).collect::<Vec<_>>(), [true, true, false, false]);
    }
}
