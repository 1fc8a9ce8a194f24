//! The order in which a race uses its cases. The race uses only the cases with even indices. The others are
//! held out for the confirmation.

use rand::seq::SliceRandom;

use crate::algorithms::random;
use crate::results::{Manifest, TrialId};

/// Each case as its map's index and its index on that map.
pub struct CaseOrder(Vec<(usize, usize)>);

impl CaseOrder {
    /// Shuffles the cases, stratified by map, so that even a few consecutive cases are a fair sample of the
    /// maps.
    pub fn of(manifest: &Manifest) -> Self {
        let rng = &mut random::seeded(manifest.seed);
        let mut keyed = Vec::new();
        for (map, info) in manifest.maps.iter().enumerate() {
            let mut cases: Vec<_> = (0..info.cases).step_by(2).collect();
            cases.shuffle(rng);
            let sort_key = |index: usize| (index as f64 + 0.5) / cases.len() as f64;
            keyed.extend(cases.iter().enumerate().map(|(index, &case)| (sort_key(index), (map, case))));
        }
        keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(keyed.into_iter().map(|(_, case)| case).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The trial of `variant` at position `step` in the order. After the last case the order starts again,
    /// and a planner that uses randomness gets a new repeat, and so a new seed.
    pub fn trial(&self, step: usize, variant: usize, is_random: bool) -> TrialId {
        let (map, case) = self.0[step % self.len()];
        TrialId { map, case, variant, repeat: if is_random { step / self.len() } else { 0 } }
    }
}
