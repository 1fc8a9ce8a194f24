//! Random genes, and the initial population.

use rand::RngExt;

use super::problem::PathProblem;
use crate::algorithms::grid::Cell;
use crate::algorithms::random::{self, Rng};

impl PathProblem<'_, '_> {
    pub(super) fn random_gene(&self, rng: &mut Rng) -> Cell {
        *random::pick(rng, self.region)
    }

    /// Creates random paths, and then fills the population with one-point crossovers of those paths.
    pub(super) fn initial_population(&self, rng: &mut Rng) -> Vec<Vec<Cell>> {
        let population = self.params.population.get();
        let random_count = self.params.random_init_ratio.fraction_of(population).max(1);
        let mut genomes: Vec<_> = (0..random_count).map(|_| self.random_genome(rng)).collect();
        while genomes.len() < population {
            let [head, tail] = [(); 2].map(|()| random::pick(rng, &genomes[..random_count]));
            let cut = 1 + random::index(rng, head.len().min(tail.len()) - 1);
            genomes.push([&head[..cut], &tail[cut..]].concat());
        }
        genomes
    }

    fn random_genome(&self, rng: &mut Rng) -> Vec<Cell> {
        let length = rng.random_range(self.params.genome_length.get());
        let between = (2..length).map(|_| self.random_gene(rng));
        [self.start].into_iter().chain(between).chain([self.goal]).collect()
    }
}
