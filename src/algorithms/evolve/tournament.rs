//! Tournament selection in one random draw.

use crate::algorithms::random::Rng;

/// Picks the best of `size` individuals drawn with replacement from a ranked population.
///
/// The winner's rank is the minimum of `size` uniform draws. The distribution of that minimum is known, so
/// the rank is sampled directly by inverse transform sampling. A large tournament therefore costs no more
/// than a small one.
pub struct Tournament {
    /// The cumulative distribution, scaled to 2^32: for each rank, the probability of that rank or a better
    /// one.
    cumulative: Vec<u64>,
    /// For each value of the top byte of a draw, the first rank that the draw can select.
    guide_table: [u32; 256],
}

impl Tournament {
    pub fn new(population: usize, size: usize) -> Self {
        let all_worse =
            |rank: usize| libm::pow((population - 1 - rank) as f64 / population as f64, size as f64);
        let cumulative: Vec<_> =
            (0..population).map(|rank| ((1.0 - all_worse(rank)) * 4_294_967_296.0) as u64).collect();
        let mut rank = 0;
        let guide_table = std::array::from_fn(|byte| {
            while cumulative[rank] <= (byte as u64) << 24 {
                rank += 1;
            }
            rank as u32
        });
        Self { cumulative, guide_table }
    }

    /// The rank of a winner; 0 is the best.
    #[inline]
    pub fn winner(&self, rng: &mut Rng) -> usize {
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
            let tournament = Tournament::new(population, size);
            let mut surplus = vec![0_i32; population];
            for _ in 0..100_000 {
                surplus[tournament.winner(rng)] += 1;
                surplus[(0..size).map(|_| random::index(rng, population)).min().unwrap()] -= 1;
            }
            assert!(surplus.iter().all(|wins| wins.abs() < 700), "{surplus:?}");
        }
    }
}
