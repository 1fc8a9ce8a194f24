//! The random number generator that all algorithms use, and how independent streams are derived from a seed.

use rand::SeedableRng;

/// The generator. `rand` documents it as portable, so a seed gives the same numbers on every machine.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

/// Hashes `parts` into one seed. Lists that differ anywhere give unrelated seeds.
pub fn derive(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, |seed, part| rand::Rng::next_u64(&mut seeded(seed ^ part)))
}

/// A random index below `len`. The result does not depend on the machine's word size.
pub fn index(rng: &mut Rng, len: usize) -> usize {
    ((u128::from(rand::Rng::next_u64(rng)) * len as u128) >> 64) as usize
}

/// A random element of a slice that is not empty.
pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[index(rng, items.len())]
}

/// Returns true with the given probability.
pub fn chance(rng: &mut Rng, probability: f64) -> bool {
    rand::RngExt::random::<f64>(rng) < probability
}
