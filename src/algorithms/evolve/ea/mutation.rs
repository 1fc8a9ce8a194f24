//! The five mutation operators. None of them changes the first or the last gene.

use super::params::Mutation;
use super::problem::PathProblem;
use crate::algorithms::grid::Cell;
use crate::algorithms::random::{self, Rng};

impl PathProblem<'_, '_> {
    pub(super) fn apply(&mut self, mutation: Mutation, genome: &mut Vec<Cell>, rng: &mut Rng) {
        let inner_genes = genome.len() - 2;
        match mutation {
            Mutation::Add => genome.insert(1 + random::index(rng, inner_genes + 1), self.random_gene(rng)),
            Mutation::Delete if inner_genes > 0 => {
                genome.remove(1 + random::index(rng, inner_genes));
            }
            Mutation::Change if inner_genes > 0 => {
                genome[1 + random::index(rng, inner_genes)] = self.random_gene(rng)
            }
            Mutation::Shorten => self.shorten(genome),
            Mutation::Correct => self.correct(genome),
            Mutation::Delete | Mutation::Change => {}
        }
    }

    /// From each gene in turn, skips to the farthest later gene in line of sight, unless that raises the
    /// cost.
    fn shorten(&mut self, genome: &mut Vec<Cell>) {
        // A converged population shortens the same genome many times, so the last result is cached.
        if *genome == self.last_shortened.0 {
            genome.clone_from(&self.last_shortened.1);
            return;
        }
        self.last_shortened.0.clone_from(genome);
        let mut from = 0;
        while from + 2 < genome.len() {
            let mut later = (from + 2..genome.len()).rev();
            if let Some(farthest) = later.find(|&to| self.is_shortcut(genome, from, to)) {
                genome.drain(from + 1..farthest);
            }
            from += 1;
        }
        self.last_shortened.1.clone_from(genome);
    }

    /// Whether the straight line between the genes at 2 positions is clear, and does not raise the cost.
    fn is_shortcut(&mut self, genome: &[Cell], from: usize, to: usize) -> bool {
        let (a, b) = (genome[from], genome[to]);
        if !self.segments.is_clear(a, b) {
            return false;
        }
        let grid = self.searcher.grid();
        let turning_saved = if grid.prices_turns() {
            self.turning_cost(genome) - self.turning_cost(&[&genome[..=from], &genome[to..]].concat())
        } else if grid.has_costs() {
            0.0
        } else {
            return true;
        };
        self.segments.base_cost(a, b)
            <= self.segments.cost(&genome[from..=to], self.penalty) + turning_saved + 1e-9
    }

    /// Replaces each segment that is not clear with the turning points of an A* path.
    fn correct(&mut self, genome: &mut Vec<Cell>) {
        for to in (1..genome.len()).rev() {
            if self.segments.is_clear(genome[to - 1], genome[to]) {
                continue;
            }
            let found = self.searcher.astar(genome[to - 1], genome[to], self.params.repair_heuristic);
            self.has_new_repair = true;
            self.repairs += 1;
            self.expansions += found.expansions;
            genome.splice(to - 1..=to, found.path.expect("all genes are in one region"));
        }
    }
}
