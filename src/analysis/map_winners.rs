//! The maps on which the overall leader is not the best.

use serde::{Deserialize, Serialize};

use super::{RankingRow, Sample, Scope};

/// On `map`, `variant` is significantly better than the leader over all maps, or that leader cannot win there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapWinner {
    pub map: usize,
    pub variant: usize,
}

impl MapWinner {
    /// Finds the exception, if any, on the map that `sample` covers. `ranking` is that map's ranking. The
    /// test corrects for multiple comparisons over all variants and all maps. Otherwise, with many maps, some
    /// map would have an exception by chance.
    pub fn on_map(sample: Sample, ranking: &[RankingRow], overall_leader: usize) -> Option<Self> {
        let Scope::Map(map) = sample.scope else { return None };
        let best = ranking.first().filter(|best| best.can_win())?;
        let leader = ranking.iter().find(|row| row.variant == overall_leader)?;
        if leader.is_tied_with_best() || leader.score.is_none() {
            return None;
        }

        let family = sample.run.manifest.maps.len() * (ranking.len() - 1);
        let is_exception =
            !leader.can_win() || sample.scorer().paired(leader.variant, best.variant).is_significant(family);
        is_exception.then_some(Self { map, variant: best.variant })
    }
}
