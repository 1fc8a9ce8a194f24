//! The figures that show why an evolution converges: costs, diversity and the success of each operator.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// The state of an evolution after one generation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The number of evaluations so far.
    pub evaluations: u64,
    /// The lowest cost in this generation.
    pub best_cost: f64,
    /// The mean cost of this generation, including any penalties.
    pub mean_cost: f64,
    /// The mean pairwise Hamming distance: the number of positions at which 2 genomes differ, averaged over
    /// all pairs. A position that only the longer genome has counts as a difference.
    pub diversity: f64,
}

/// The counts for `crossover` and for each mutation, by name. An operator that was never applied is absent.
pub type CountsByOperator = BTreeMap<&'static str, OperatorCounts>;

/// How often an operator was applied, and how often it helped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct OperatorCounts {
    /// The number of applications, including those that changed nothing.
    pub applied: u64,
    /// The number of applications that lowered the cost. A crossover is compared with the better parent,
    /// before any mutation. A mutation is compared with the genome that it was applied to.
    pub improved: u64,
}

impl OperatorCounts {
    pub(super) fn record(&mut self, cost_before: f64, cost_after: f64) {
        // An extra waypoint on a straight line can change the last digits of a cost.
        const ROUNDING: f64 = 1e-12;
        self.applied += 1;
        self.improved += u64::from(cost_after < cost_before - ROUNDING * cost_before.abs());
    }
}

impl Statistics {
    /// Measures a generation, which is given as genomes with their costs, best first.
    pub(super) fn of<G: Eq + Hash>(ranked: &[(&[G], f64)], evaluations: u64) -> Self {
        Self {
            evaluations,
            best_cost: ranked[0].1,
            mean_cost: ranked.iter().map(|&(_, cost)| cost).sum::<f64>() / ranked.len() as f64,
            diversity: mean_hamming_distance(&ranked.iter().map(|&(genome, _)| genome).collect::<Vec<_>>()),
        }
    }
}

/// Counts the equal genes at each position, which takes linear time, and so never visits the pairs.
fn mean_hamming_distance<G: Eq + Hash>(genomes: &[&[G]]) -> f64 {
    let longest = genomes.iter().map(|genome| genome.len()).max().unwrap_or(0);
    let mut frequencies = FxHashMap::<Option<&G>, usize>::default();
    let mut differences = 0;
    for position in 0..longest {
        frequencies.clear();
        for (earlier_genomes, genome) in genomes.iter().enumerate() {
            let equal_genes = frequencies.entry(genome.get(position)).or_default();
            differences += (earlier_genomes - *equal_genes) as u64;
            *equal_genes += 1;
        }
    }
    let count = genomes.len() as f64;
    if genomes.len() < 2 { 0.0 } else { differences as f64 / (count * (count - 1.0) / 2.0) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn diversity_is_the_mean_number_of_positions_that_differ() {
        // The 3 pairs differ at 1, 2 and 3 positions.
        assert_eq!(mean_hamming_distance(&[b"abc", b"abd", b"xbcd"]), 2.0);
        assert_eq!(mean_hamming_distance(&[b"abc", b"abc"]), 0.0);
        assert_eq!(mean_hamming_distance(&[b"abc"]), 0.0);
    }
}
