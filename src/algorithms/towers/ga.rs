//! A genetic algorithm whose genome is the list of moves.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Board, Move, Side, Solution};
use crate::algorithms::evolve::{EvolutionSettings, Hooks, Problem, Selection, evolve};
use crate::algorithms::params::{Ratio, Whole};
use crate::algorithms::random::{self, Rng, chance};

/// Limits the genome's length. Crossover keeps the longer tail, so genomes could otherwise grow without
/// bound.
const MAX_MOVES_PER_CELL: usize = 8;

/// A genetic algorithm over lists of moves.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Params {
    /// The number of move lists in each generation.
    pub population: Whole<1, 100_000>,
    /// The number of generations after the initial one, whose move lists are empty.
    pub generations: Whole<0, 1_000_000_000>,
    /// The number of best move lists that are copied unchanged to the next generation.
    pub elites: Whole<0, 100_000>,
    /// The tournament size: each parent is the best of this many randomly chosen move lists.
    pub tournament: Whole<1, 100_000>,
    /// The probability that a child is made by crossover, instead of being a copy of its first parent.
    pub crossover_rate: Ratio,
    /// The probability that a child gets one mutation.
    pub mutation_rate: Ratio,
    /// The fraction of mutations that append a move. The others replace a move.
    pub append_ratio: Ratio,
    /// Stop after this many evaluations. Use it to give equal budgets to different population sizes.
    pub max_evaluations: Option<Whole<1, 4_000_000_000>>,
    /// Stop after this many generations without improvement.
    pub patience: Option<Whole<1, 1_000_000_000>>,
    /// How each parent is chosen. For roulette, the fitness of a move list is its score + (100 - moves) / 100.
    pub selection: Selection,
}

impl Default for Params {
    fn default() -> Self {
        Self {
            population: Whole::of(100),
            generations: Whole::of(1000),
            elites: Whole::of(2),
            tournament: Whole::of(2),
            crossover_rate: Ratio::of(1.0),
            mutation_rate: Ratio::of(0.5),
            append_ratio: Ratio::of(0.5),
            max_evaluations: None,
            patience: None,
            selection: Selection::Tournament,
        }
    }
}

impl Params {
    fn settings(&self) -> EvolutionSettings {
        EvolutionSettings {
            population: self.population.get(),
            generations: self.generations.get(),
            elites: self.elites.get(),
            selection: self.selection,
            tournament_size: self.tournament.get(),
            crossover_rate: self.crossover_rate.get(),
            mutation_rate: self.mutation_rate.get(),
            max_evaluations: self.max_evaluations.map(Whole::get),
            patience: self.patience.map(Whole::get),
        }
    }
}

/// Evolves a list of moves. In what the observers receive, a cost is a negated fitness.
pub fn run(side: Side, params: &Params, seed: u64, hooks: Hooks<Move>) -> Solution {
    let mut lists = MoveLists { board: Board::empty(side), append_ratio: params.append_ratio.get() };
    let (moves, evaluations) = evolve(&mut lists, &params.settings(), &mut random::seeded(seed), hooks);
    lists.board.play(&moves);
    Solution { moves, score: lists.board.score(), evaluations }
}

struct MoveLists {
    board: Board,
    append_ratio: f64,
}

impl Problem for MoveLists {
    type Gene = Move;

    fn initial_genome(&mut self, _: &[Vec<Move>], _: &mut Rng) -> Vec<Move> {
        Vec::new()
    }

    fn cross(&mut self, first: &[Move], second: &[Move], child: &mut Vec<Move>, rng: &mut Rng) {
        let (longer, shorter) = if first.len() >= second.len() { (first, second) } else { (second, first) };
        longer.clone_into(child);
        for (own, other) in child.iter_mut().zip(shorter) {
            if own != other && chance(rng, 0.5) {
                *own = *other;
            }
        }
    }

    fn self_cross_is_copy(&self, _: &[Move]) -> bool {
        true
    }

    fn mutate(&mut self, genome: &mut Vec<Move>, rng: &mut Rng) -> Option<&'static str> {
        let action = self.board.random_move(rng);
        let has_room = genome.len() < MAX_MOVES_PER_CELL * self.board.cells().len();
        if genome.is_empty() || (has_room && chance(rng, self.append_ratio)) {
            genome.push(action);
            Some("append")
        } else {
            let index = random::index(rng, genome.len());
            genome[index] = action;
            Some("replace")
        }
    }

    /// Cuts the genome at its first illegal move, and returns the negated fitness. The fitness is the score
    /// plus a small term that favours shorter lists.
    fn cost(&mut self, genome: &mut Vec<Move>) -> f64 {
        genome.truncate(self.board.play(genome));
        -(f64::from(self.board.score()) + (100.0 - genome.len() as f64) / 100.0)
    }

    /// The fitness, but at least 0.01. A very long list with a low score has a negative fitness.
    fn roulette_weight(&self, cost: f64) -> f64 {
        (-cost).max(0.01)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::towers::Level::{self, Blue, Green, Red};

    fn lists() -> MoveLists {
        MoveLists { board: Board::empty(Side::of(3)), append_ratio: 0.5 }
    }

    fn row_of(levels: &[Level]) -> Vec<Move> {
        levels.iter().zip(0..).map(|(&level, cell)| Move { cell, level }).collect()
    }

    #[test]
    fn evaluation_cuts_a_genome_at_its_first_illegal_move() {
        let mut genome = row_of(&[Blue, Red, Green, Blue]);
        assert_eq!(lists().cost(&mut genome), -(3.0 + 0.98));
        assert_eq!(genome, row_of(&[Blue, Red]));
    }

    #[test]
    fn the_roulette_weight_is_the_fitness_and_is_positive() {
        let cost = lists().cost(&mut row_of(&[Blue, Red]));
        assert_eq!([cost, 2.0].map(|cost| lists().roulette_weight(cost)), [3.0 + 0.98, 0.01]);
    }

    #[test]
    fn a_child_mixes_its_parents_moves_and_keeps_the_longer_tail() {
        let short = row_of(&[Blue; 40]);
        let long = row_of(&[Red; 50]);
        let mut child = Vec::new();
        lists().cross(&short, &long, &mut child, &mut random::seeded(1));
        let from_short = child.iter().zip(&short).filter(|(own, parents)| own == parents).count();
        assert!((10..=30).contains(&from_short), "{from_short}");
        assert_eq!(child[40..], long[40..]);
    }

    #[test]
    fn appending_stops_at_the_longest_genome() {
        let mut lists = lists();
        let mut genome = Vec::new();
        let rng = &mut random::seeded(1);
        for _ in 0..1000 {
            lists.mutate(&mut genome, rng);
        }
        assert_eq!(genome.len(), 9 * MAX_MOVES_PER_CELL);
    }
}
