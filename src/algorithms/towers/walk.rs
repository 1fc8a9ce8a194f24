//! The random-walk baseline: a sequence of random legal moves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Board, Side, Solution};
use crate::algorithms::evolve::Budget;
use crate::algorithms::params::Whole;
use crate::algorithms::random;

/// Makes random legal moves, and keeps the moves up to the highest score.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The number of moves in each walk.
    pub moves: Whole<1, 100_000>,
    /// The number of walks. Each starts from the empty board, and the best one is kept.
    pub walks: Whole<1, 1_000_000_000>,
}

impl Default for Params {
    fn default() -> Self {
        Self { moves: Whole::of(100), walks: Whole::of(1) }
    }
}

/// Makes the walks. Each walk is an evaluation, and there is at least 1.
/// `on_improvement` receives the score and the evaluation count of each new best walk.
pub fn run(
    side: Side,
    params: &Params,
    seed: u64,
    budget: Budget,
    mut on_improvement: impl FnMut(u32, u64),
) -> Solution {
    let rng = &mut random::seeded(seed);
    let mut board = Board::empty(side);
    let mut moves = Vec::new();
    let mut best = Solution::default();
    let walks = if budget.keeps_own_limits() { params.walks.get() as u64 } else { u64::MAX };
    for walk in 1..=walks {
        best.evaluations = walk;
        board.clear();
        moves.clear();
        let mut top_score = 0;
        let mut top_length = 0;
        // This loop ends, because some move always changes the board: a blue on any cell that is not blue, or
        // a red if all cells are blue.
        while moves.len() < params.moves.get() {
            let action = board.random_move(rng);
            if action.level != board.level(action.cell) && board.build(action) {
                moves.push(action);
                if board.score() > top_score {
                    top_score = board.score();
                    top_length = moves.len();
                }
            }
        }
        if top_score > best.score {
            best.score = top_score;
            best.moves = moves[..top_length].to_vec();
            on_improvement(best.score, walk);
        }
        if budget.is_spent(walk, || true) {
            break;
        }
    }
    best
}
