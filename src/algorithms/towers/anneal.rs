//! Simulated annealing over final boards. A backward search checks that each accepted board can be built, and
//! finds the moves for the best one at the end.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::backward_search::BackwardSearch;
use super::{Board, Level, Move, Side, Solution};
use crate::algorithms::evolve::Budget;
use crate::algorithms::params::{Real, Whole};
use crate::algorithms::random::{self, Rng, chance};

/// Simulated annealing over the final boards that legal moves can build.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The number of changes to propose.
    pub steps: Whole<0, 4_000_000_000>,
    /// The initial temperature. At temperature T, a change that loses d points is tried with probability
    /// e^(-d/T).
    pub start_temperature: Real<0, 1000>,
    /// The final temperature. The temperature changes linearly from the initial value to this one.
    pub end_temperature: Real<0, 1000>,
}

impl Default for Params {
    fn default() -> Self {
        Self { steps: Whole::of(10_000), start_temperature: Real::of(0.4), end_temperature: Real::of(0.15) }
    }
}

impl Params {
    fn temperature(&self, step: usize) -> f64 {
        let start = self.start_temperature.get();
        let end = self.end_temperature.get();
        start + (end - start) * step as f64 / self.steps.get() as f64
    }
}

/// Anneals a board. `on_improvement` receives the score and the evaluation count of each new best board.
///
/// If the budget lifts the limit on steps, the planner reheats: it repeats the cooling schedule every `steps`
/// steps, from the current board. The temperature never depends on the clock, so the run can be repeated.
pub fn run(
    side: Side,
    params: &Params,
    seed: u64,
    budget: Budget,
    mut on_improvement: impl FnMut(u32, u64),
) -> Solution {
    let rng = &mut random::seeded(seed);
    let mut board = Board::empty(side);
    for cell in board.cells() {
        board.set(cell, Level::Blue);
    }
    let mut best = board.clone();
    let mut proposed = board.clone();
    let mut search = BackwardSearch::new(&board);
    let mut evaluations = 0;
    on_improvement(best.score(), evaluations);
    let steps = params.steps.get();
    let total_steps = if budget.keeps_own_limits() { steps } else { usize::MAX };
    for step in (0..steps).cycle().take(total_steps) {
        proposed.copy_from(&board);
        if !propose_change(&mut proposed, rng) {
            continue;
        }

        // Apply the Metropolis criterion first, because it is much cheaper than the backward search.
        let gain = f64::from(proposed.score()) - f64::from(board.score());
        if gain < 0.0 && !chance(rng, libm::exp(gain / params.temperature(step))) {
            continue;
        }
        if budget.is_spent(evaluations, || true) {
            break;
        }
        evaluations += 1;
        if search.can_build(&proposed) {
            board.copy_from(&proposed);
            if board.score() > best.score() {
                best.copy_from(&board);
                on_improvement(best.score(), evaluations);
            }
        }
    }

    let moves = search.moves_to(&best).expect("only boards that can be built are kept");
    Solution { moves, score: best.score(), evaluations }
}

/// Gives a random cell a random level, or swaps two neighbours. Returns false if the board is unchanged.
fn propose_change(board: &mut Board, rng: &mut Rng) -> bool {
    let Move { cell, mut level } = board.random_move(rng);
    let old = board.level(cell);
    if chance(rng, 0.5) {
        let other = *random::pick(rng, board.neighbours(cell));
        level = board.level(other);
        board.set(other, old);
    }
    board.set(cell, level);
    level != old
}
