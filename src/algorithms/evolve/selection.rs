//! Parent selection. Each scheme is a probability distribution over ranks, which one random draw samples.

use serde::{Deserialize, Serialize};

use crate::algorithms::random::Rng;

/// How each parent is chosen from the population.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Selection {
    /// The best of several individuals, which are drawn with replacement.
    #[default]
    Tournament,
    /// With a probability in proportion to fitness. The fitness of a path is 1 / cost.
    Roulette,
    /// By linear ranking. Of n individuals, the best has the weight n, the next n - 1, and the worst 1.
    Rank,
}

/// A distribution over the ranks of a population, for inverse transform sampling.
pub struct RankDistribution {
    /// The cumulative distribution, scaled to 2^32: for each rank, the probability of that rank or a better
    /// one.
    cumulative: Vec<u64>,
    /// For each value of the top byte of a draw, the first rank that the draw can select.
    guide_table: [u32; 256],
}

impl RankDistribution {
    /// The rank of a tournament's winner, which is the minimum of `size` uniform draws. Sampling that minimum
    /// directly makes a large tournament as quick as a small one.
    pub fn tournament(population: usize, size: usize) -> Self {
        let all_worse =
            |rank: usize| libm::pow((population - 1 - rank) as f64 / population as f64, size as f64);
        Self::from_cumulative((0..population).map(|rank| 1.0 - all_worse(rank)))
    }

    pub fn linear(population: usize) -> Self {
        Self::weighted((1..=population).rev().map(|weight| weight as f64).collect())
    }

    /// Gives each rank a probability in proportion to its weight. The weights must be positive and finite.
    pub fn weighted(mut weights: Vec<f64>) -> Self {
        let mut total = 0.0;
        for weight in &mut weights {
            total += *weight;
            *weight = total;
        }
        Self::from_cumulative(weights.into_iter().map(|sum| sum / total))
    }

    /// The last of the cumulative `probabilities` must be exactly 1.
    fn from_cumulative(probabilities: impl Iterator<Item = f64>) -> Self {
        let cumulative: Vec<_> = probabilities.map(|sum| (sum * 4_294_967_296.0) as u64).collect();
        let mut rank = 0;
        let guide_table = std::array::from_fn(|byte| {
            while cumulative[rank] <= (byte as u64) << 24 {
                rank += 1;
            }
            rank as u32
        });
        Self { cumulative, guide_table }
    }

    /// A random rank; 0 is the best.
    #[inline]
    pub fn sample(&self, rng: &mut Rng) -> usize {
        let draw = rand::Rng::next_u64(rng) >> 32;
        let mut rank = self.guide_table[(draw >> 24) as usize] as usize;
        while self.cumulative[rank] <= draw {
            rank += 1;
        }
        rank
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::random;

    #[test]
    fn ranks_win_as_often_as_in_a_tournament_that_is_played_out() {
        let rng = &mut random::seeded(3);
        for (population, size) in [(40, 10), (5, 1), (8, 2), (1, 1)] {
            let tournament = RankDistribution::tournament(population, size);
            let mut surplus = vec![0_i32; population];
            for _ in 0..100_000 {
                surplus[tournament.sample(rng)] += 1;
                surplus[(0..size).map(|_| random::index(rng, population)).min().unwrap()] -= 1;
            }
            assert!(surplus.iter().all(|wins| wins.abs() < 700), "{surplus:?}");
        }
    }
}
