//! The order in which a race meets its cases. It has those with even numbers; the others are kept fresh.

use rand::seq::SliceRandom;

use crate::algorithms::random;
use crate::results::{Manifest, TrialId};

/// Each as its map and its number there.
pub struct CaseOrder(Vec<(usize, usize)>);

impl CaseOrder {
    /// Shuffled, with each map's cases spread evenly, so that even a short stretch is a fair sample.
    pub fn of(manifest: &Manifest) -> Self {
        let rng = &mut random::seeded(manifest.seed);
        let mut placed = Vec::new();
        for (map, info) in manifest.maps.iter().enumerate() {
            let mut cases: Vec<_> = (0..info.cases).step_by(2).collect();
            cases.shuffle(rng);
            let share = |place: usize| (place as f64 + 0.5) / cases.len() as f64;
            placed.extend(cases.iter().enumerate().map(|(place, &case)| (share(place), (map, case))));
        }
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(placed.into_iter().map(|(_, case)| case).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// After its last case the course starts again, and a planner that uses randomness gets new seeds.
    pub fn trial(&self, step: usize, variant: usize, is_random: bool) -> TrialId {
        let (map, case) = self.0[step % self.len()];
        TrialId { map, case, variant, repeat: if is_random { step / self.len() } else { 0 } }
    }
}
