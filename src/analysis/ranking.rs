//! Ranks the variants by the objective, and finds those that are tied with the best.

use serde::{Deserialize, Serialize};

use super::{LimitCheck, Scope, Scorer, Tally};
use crate::model::precision;
use crate::results::{Cell, Column, TableRow};
use crate::stats::{self, Comparison, Verdict, VersusLeader};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RankingRow {
    pub scope: Scope,
    pub variant: usize,
    /// Counted from 1. Variants within the limits come first, by score. The others follow, starting with the
    /// one that exceeds a limit by the least.
    pub rank: usize,
    /// The gain on the objective's metric, over the cases that the baseline solved and with a penalty for
    /// each failure.
    pub score: Option<f64>,
    /// The comparison with the baseline, whose gain is `score`. Its joint interval is corrected for multiple
    /// comparisons over all contenders.
    pub against_baseline: Comparison,
    /// The counts of trials and failures, on the cases that at least one variant solved.
    pub tally: Tally,
    /// The limit that the variant breaks by the most.
    pub breach: Option<LimitCheck>,
    /// How the variant compares with the leader. `None` unless both can win.
    pub rival: Option<VersusLeader>,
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
        let samples: Vec<_> =
            variants.iter().map(|&variant| scorer.paired(scorer.baseline, variant)).collect();
        let row = |(&variant, against_baseline): (&usize, Comparison)| Self {
            scope,
            variant,
            rank: 0,
            score: against_baseline.gain,
            against_baseline,
            tally: scorer.tally(variant),
            breach: scorer.breach(variant),
            rival: None,
        };
        let mut rows =
            sorted(variants.iter().zip(stats::compare_jointly(&samples)).map(row).collect(), scorer);
        drop(samples);
        for (row, rank) in rows.iter_mut().zip(1..) {
            row.rank = rank;
        }
        if rows.first().is_some_and(Self::can_win) {
            find_rivals(&mut rows, scorer);
        }
        rows
    }

    /// Whether the variant is within the limits and has solved at least one case.
    pub fn can_win(&self) -> bool {
        self.breach.is_none() && self.score.is_some() && !self.solves_nothing()
    }

    /// Whether the variant is the leader, or is not significantly worse than the leader.
    pub fn is_tied_with_best(&self) -> bool {
        self.rival.is_some_and(|rival| rival != VersusLeader::Beaten)
    }

    pub fn beats_baseline(&self) -> bool {
        self.against_baseline.verdict() == Verdict::Better
    }

    fn solves_nothing(&self) -> bool {
        self.tally.failed == self.tally.trials
    }
}

/// Sorts the rows by rank. Variants with equal scores and failure rates keep their order.
fn sorted(rows: Vec<RankingRow>, scorer: &Scorer) -> Vec<RankingRow> {
    let score = |row: &RankingRow| row.score.map_or(f64::MIN, |score| precision::round(score) + 0.0);
    // A very bad solution can score worse than a failure. So if A fails on some cases that B solves, and the
    // two are otherwise equal, A's score is capped at B's. A variant can then never get ahead by failing.
    let capped_score = |row: &RankingRow| {
        if row.tally.failed == 0 {
            return score(row);
        }
        let is_outdone_by = |other: &&RankingRow| {
            other.tally.failed < row.tally.failed && scorer.solves_subset_of(row.variant, other.variant)
        };
        rows.iter().filter(is_outdone_by).map(score).fold(score(row), f64::min)
    };
    let scores: Vec<_> = rows.iter().map(capped_score).collect();

    let excess = |row: &RankingRow| row.breach.map_or(0.0, |breach| breach.excess);
    let mut rows: Vec<_> = rows.into_iter().zip(scores).collect();
    rows.sort_by(|(a, a_score), (b, b_score)| {
        (a.solves_nothing().cmp(&b.solves_nothing()))
            .then(excess(a).total_cmp(&excess(b)))
            .then(b_score.total_cmp(a_score))
            .then(a.tally.failed_share().total_cmp(&b.tally.failed_share()))
    });
    rows.into_iter().map(|(row, _)| row).collect()
}

/// Compares each variant that can win with the leader, which is the first of `rows`.
fn find_rivals(rows: &mut [RankingRow], scorer: &Scorer) {
    let (leader, leader_against_baseline) = (rows[0].variant, rows[0].against_baseline.clone());
    let samples: Vec<_> = rows.iter().map(|row| scorer.paired(leader, row.variant)).collect();
    let family = stats::family_size(&samples);
    for (row, sample) in rows.iter_mut().zip(&samples).filter(|(row, _)| row.can_win()) {
        // If either variant is the baseline, reuse the comparison with the baseline, so that the tie and the
        // verdict never contradict each other.
        row.rival = Some(if leader == scorer.baseline {
            VersusLeader::of(&row.against_baseline)
        } else if row.variant == scorer.baseline {
            VersusLeader::of(&leader_against_baseline)
        } else if sample.is_significant(family) {
            VersusLeader::Beaten
        } else {
            VersusLeader::of(&sample.compare(family))
        });
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use serde_json::{Value, json};

    use super::*;
    use crate::algorithms::random;
    use crate::analysis::CaseResult;
    use crate::model::metric::Metric;
    use crate::model::objective::Objective;
    use crate::model::trial::Status;

    const METRICS: &[Metric] = &[Metric::real("length"), Metric::real("reward").higher_is_better()];

    /// Each variant is given as its length on each case, or `None` where it failed. The first is the
    /// baseline.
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
    fn a_failure_counts_as_twice_the_worse_of_the_baseline_and_the_usual_value() {
        let rows = rank(Value::Null, &[&[Some(10.0); 4], &[Some(5.0), Some(5.0), Some(5.0), None]]);
        assert_eq!((order(&rows), rows[0].score), (vec![1, 0], Some(12.5)));
        let rows = rank(Value::Null, &[&[Some(10.0); 4], &[Some(50.0), Some(50.0), Some(50.0), None]]);
        assert_eq!(rows[1].score, Some(-525.0));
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

    /// Values of every sort: positive, mostly 0, all 0, negative, of both signs, tiny, and with huge outliers.
    fn any_values(rng: &mut random::Rng, cases: usize) -> Vec<Option<f64>> {
        let (sort, size) = (rng.random_range(0..6), 10_f64.powi(rng.random_range(-9..4)));
        let mut value = |_| {
            let uniform = rng.random_range(0.5..2.0);
            let is_rare = random::chance(rng, 0.15);
            Some(
                size * match sort {
                    0 => uniform,
                    1 if is_rare => uniform,
                    1 | 2 => 0.0,
                    3 => -uniform,
                    4 => uniform - 1.2,
                    _ => {
                        if is_rare {
                            500.0 * uniform
                        } else {
                            uniform
                        }
                    }
                },
            )
        };
        (0..cases).map(&mut value).collect()
    }

    #[test]
    fn failing_more_ranks_lower_and_solving_nothing_ranks_last_for_any_metric_and_baseline() {
        for seed in 0..3000 {
            let rng = &mut random::seeded(seed);
            let cases = rng.random_range(4..30);
            let baseline = any_values(rng, cases);
            let mut sound = any_values(rng, cases);
            sound[cases - rng.random_range(0..cases - 2)..].fill(None);
            let mut quitter = sound.clone();
            quitter[rng.random_range(0..2)] = None;

            let objective = json!({
                "metric": *random::pick(rng, &["length", "reward"]),
                "penalty": *random::pick(rng, &[1.0, 2.0, 10.0]),
                "limits": {"failed": *random::pick(rng, &["0%", "50%", "100%"])},
            });
            let order = order(&rank(objective, &[&baseline, &vec![None; cases], &quitter, &sound]));
            let position = |variant| order.iter().position(|&other| other == variant);
            assert!(position(3) < position(2) && position(1) == Some(3), "seed {seed}: {order:?}");
        }
    }

    #[test]
    fn a_failure_lowers_the_score_even_where_the_baseline_is_zero_or_far_ahead() {
        for (metric, baseline, value) in [
            ("length", 0.0, 0.0),
            ("length", 0.0, 7.0),
            ("length", 1.0, 500.0),
            ("length", -3.0, -9.0),
            ("reward", 0.0, 0.0),
            ("reward", 500.0, 1.0),
            ("reward", -1.0, -500.0),
        ] {
            let failing = [Some(value), Some(value), None];
            let rows = rank(json!(metric), &[&[Some(baseline); 3], &[Some(value); 3], &failing, &[None; 3]]);
            let score = |variant| rows.iter().find(|row| row.variant == variant).unwrap().score;
            assert!(score(1) > score(2) && score(2) > score(3), "{metric}, {baseline}, {value}");
        }
    }
}
