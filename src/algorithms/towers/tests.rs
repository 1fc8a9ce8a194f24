use std::time::{Duration, Instant};

use super::Level::{Blue, Empty, Green, Red, Yellow};
use super::backward_search::BackwardSearch;
use super::*;
use crate::algorithms::evolve::{Budget, CountsByOperator, Hooks, Selection};
use crate::algorithms::params::{Real, Whole};
use crate::algorithms::random;

const LEVELS: [Level; 5] = [Empty, Blue, Red, Green, Yellow];

/// Checks that a solution's moves are legal and reach its claimed score, and returns that score.
fn checked_score(side: u32, solution: &Solution) -> u32 {
    let mut board = Board::empty(Side::of(side));
    assert_eq!(board.play(&solution.moves), solution.moves.len());
    assert_eq!(board.score(), solution.score);
    solution.score
}

/// Sets up the board whose levels are the digits of `code` in base 5.
fn decode(code: usize, board: &mut Board) {
    for cell in board.cells() {
        board.set(cell, LEVELS[code / 5_usize.pow(cell.into()) % 5]);
    }
}

/// For every board, by its code, whether some list of legal moves leads to it.
fn reachable(side: u32) -> Vec<bool> {
    let mut board = Board::empty(Side::of(side));
    let mut seen = vec![false; 5_usize.pow(side * side)];
    let mut open = vec![0];
    seen[0] = true;
    while let Some(code) = open.pop() {
        decode(code, &mut board);
        for cell in board.cells() {
            let unit = 5_usize.pow(cell.into());
            let cleared = code - board.level(cell) as usize * unit;
            for level in Level::TOWERS.into_iter().filter(|&level| board.allows(Move { cell, level })) {
                let next = cleared + level as usize * unit;
                if !seen[next] {
                    seen[next] = true;
                    open.push(next);
                }
            }
        }
    }
    seen
}

#[test]
fn a_tower_needs_every_lower_level_beside_it() {
    let mut board = Board::empty(Side::of(3));
    let allowed = |board: &Board| Level::TOWERS.map(|level| board.allows(Move { cell: 4, level }));
    board.set(0, Blue);
    assert_eq!(allowed(&board), [true, false, false, false], "a diagonal is no neighbour");
    board.set(1, Red);
    board.set(3, Green);
    assert_eq!(allowed(&board), [true, false, false, false]);
    board.set(5, Blue);
    assert_eq!(allowed(&board), [true; 4]);
    board.set(3, Yellow);
    assert_eq!(allowed(&board), [true, true, true, false]);
}

#[test]
fn rows_do_not_wrap_round() {
    let mut board = Board::empty(Side::of(3));
    assert_eq!(board.play(&[Move { cell: 2, level: Blue }, Move { cell: 3, level: Red }]), 1);
}

#[test]
fn a_tower_outlives_the_neighbour_that_it_needed() {
    let moves = [(0, Blue), (1, Red), (2, Blue), (0, Green)].map(|(cell, level)| Move { cell, level });
    let mut board = Board::empty(Side::of(2));
    assert_eq!((board.play(&moves), board.score()), (4, 6));
}

#[test]
fn backward_search_agrees_with_exhaustive_search_on_every_small_board() {
    for (side, optimum) in [(2, 9), (3, 27)] {
        let mut board = Board::empty(Side::of(side));
        let mut search = BackwardSearch::new(&board);
        let mut best = 0;
        for (code, is_reachable) in reachable(side).into_iter().enumerate() {
            decode(code, &mut board);
            assert_eq!(search.can_build(&board), is_reachable, "{board:?}");
            best = best.max(if is_reachable { board.score() } else { 0 });
        }
        assert_eq!(best, optimum);
    }
}

#[test]
fn the_moves_found_by_backward_search_lead_to_the_board() {
    let rng = &mut random::seeded(5);
    let mut built = 0;
    for side in (2..=6).cycle().take(1000) {
        let mut target = Board::empty(Side::of(side));
        for cell in target.cells() {
            target.set(cell, *random::pick(rng, &Level::TOWERS));
        }
        if let Some(moves) = BackwardSearch::new(&target).moves_to(&target) {
            let mut board = Board::empty(Side::of(side));
            assert_eq!((board.play(&moves), board), (moves.len(), target));
            built += 1;
        }
    }
    assert!(built > 100, "{built}");
}

#[test]
fn anneal_reaches_the_best_known_scores() {
    let score = |side, seed| {
        checked_score(
            side,
            &anneal::run(Side::of(side), &Default::default(), seed, Budget::OwnLimits, |_, _| {}),
        )
    };
    for seed in 0..3 {
        assert_eq!([2, 3, 4].map(|side| score(side, seed)), [9, 27, 49]);
    }

    let hits = (0..100).filter(|&seed| score(5, seed) == 81).count();
    assert!(hits >= 95, "{hits}");
}

#[test]
fn anneal_works_on_the_largest_board_and_at_any_temperature() {
    for temperature in [0.0, 1000.0].map(Real::of) {
        let params = anneal::Params {
            steps: Whole::of(300),
            start_temperature: temperature,
            end_temperature: temperature,
        };
        assert!(
            checked_score(16, &anneal::run(Side::of(16), &params, 1, Budget::OwnLimits, |_, _| {})) > 256
        );
    }
}

#[test]
fn the_ga_has_a_median_of_65_and_never_falls_under_55() {
    let score = |seed| checked_score(5, &ga::run(Side::of(5), &Default::default(), seed, Hooks::default()));
    let mut scores: Vec<_> = (0..22).map(score).collect();
    scores.sort_unstable();
    assert!(scores[0] >= 55 && scores[10] >= 65, "{scores:?}");
}

#[test]
fn a_run_that_a_deadline_stopped_is_repeated_from_its_evaluations() {
    let side = Side::of(5);
    let ga = ga::Params { generations: Whole::of(1), selection: Selection::Roulette, ..Default::default() };
    let anneal = anneal::Params { steps: Whole::of(20), ..Default::default() };
    let planners: [&dyn Fn(Budget) -> Solution; 3] = [
        &|budget| walk::run(side, &walk::Params::default(), 1, budget, |_, _| {}),
        &|budget| ga::run(side, &ga, 1, Hooks::within(budget)),
        &|budget| anneal::run(side, &anneal, 1, budget, |_, _| {}),
    ];
    for run in planners {
        for micros in [0, 100, 5000] {
            let deadline = Instant::now() + Duration::from_micros(micros);
            let timed = run(Budget::Until(deadline));
            assert!(Instant::now() >= deadline && checked_score(5, &timed) <= 81);
            assert_eq!(run(Budget::Evaluations(timed.evaluations)), timed);
        }

        let limited = run(Budget::OwnLimits);
        assert_eq!(run(Budget::AtMostUntil(Instant::now() + Duration::from_secs(3600))), limited);
        assert_eq!(run(Budget::Evaluations(limited.evaluations)), limited);
        assert!(run(Budget::Evaluations(2000)).score > limited.score);
    }
}

#[test]
fn observing_the_ga_changes_no_result() {
    let params = ga::Params { generations: Whole::of(30), ..Default::default() };
    let mut counts = CountsByOperator::new();
    let observed =
        ga::run(Side::of(5), &params, 1, Hooks { operator_counts: Some(&mut counts), ..Hooks::default() });
    assert_eq!(observed, ga::run(Side::of(5), &params, 1, Hooks::default()));
    assert_eq!(Vec::from_iter(counts.into_keys()), ["append", "crossover", "replace"]);
}

#[test]
fn more_random_walks_find_a_better_board() {
    let score = |walks| {
        let params = walk::Params { walks: Whole::of(walks), ..Default::default() };
        checked_score(5, &walk::run(Side::of(5), &params, 1, Budget::OwnLimits, |_, _| {}))
    };
    assert!(score(1) < score(200));
}
