//! The order in which trials run.
//!
//! Maps are run one at a time, so that few are in memory at once. Within a map, trials are taken in shuffled
//! blocks of a few variants on a few dozen cases. So all variants run a case at about the same moment, but no
//! variant always follows another or finds the processor's caches warm for its case.

use std::sync::Arc;

use rand::seq::SliceRandom;

use super::lazy_map::LazyMap;
use crate::algorithms::random::{self, Rng};
use crate::results::{Layout, TrialId};

const BLOCK_CASES: usize = 32;
/// A column is one repeat of one variant.
const BLOCK_COLUMNS: usize = 8;

pub struct Queue {
    layout: Layout,
    /// By trial number, whether the trial is to be run.
    wanted: Arc<Vec<bool>>,
    /// Where the next block begins: its map, its first case and its first column.
    next: (usize, usize, usize),
    block: Vec<usize>,
    lazy_map: Option<Arc<LazyMap>>,
    rng: Rng,
}

impl Queue {
    pub fn new(layout: Layout, wanted: Vec<bool>) -> Self {
        Self {
            layout,
            wanted: Arc::new(wanted),
            next: (0, 0, 0),
            block: Vec::new(),
            lazy_map: None,
            rng: random::seeded(0),
        }
    }

    fn refill(&mut self) {
        let (map, first_case, first_column) = self.next;
        let cases = self.layout.cases(map);
        let columns = self.layout.trials_per_case();
        let end_column = columns.min(first_column + BLOCK_COLUMNS);
        // A shard or a resumed run skips most cases, so only cases with wanted trials count towards the
        // block's size.
        let mut case = first_case;
        let mut taken = 0;
        while case < cases && taken < BLOCK_CASES {
            let first = self.layout.case_number(map, case) * columns;
            taken += usize::from(self.wanted[first..first + columns].contains(&true));
            self.block
                .extend((first + first_column..first + end_column).filter(|&number| self.wanted[number]));
            case += 1;
        }
        self.block.shuffle(&mut self.rng);
        self.next = if end_column < columns {
            (map, first_case, end_column)
        } else if case < cases {
            (map, case, 0)
        } else {
            (map + 1, 0, 0)
        };
    }
}

impl Iterator for Queue {
    type Item = (TrialId, Arc<LazyMap>);

    fn next(&mut self) -> Option<Self::Item> {
        while self.block.is_empty() && self.next.0 < self.layout.maps() {
            self.refill();
        }

        let lazy_map = self.lazy_map.take();
        let id = self.layout.id(self.block.pop()?);
        let lazy_map = lazy_map
            .filter(|lazy_map| lazy_map.map == id.map)
            .unwrap_or_else(|| Arc::new(LazyMap::new(id.map, Some(self.wanted.clone()))));
        Some((id, self.lazy_map.insert(lazy_map).clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drain(layout: &Layout, wanted: impl Fn(usize) -> bool) -> Vec<TrialId> {
        let queue = Queue::new(layout.clone(), (0..layout.total()).map(wanted).collect());
        queue.map(|(id, _)| id).collect()
    }

    #[test]
    fn every_wanted_trial_comes_once_and_map_by_map() {
        let layout = Layout::new([70, 1, 33].into_iter(), [1, 20, 3].into_iter());
        let ids = drain(&layout, |number| number % 7 != 0);
        assert!(ids.is_sorted_by_key(|id| id.map));
        let mut numbers: Vec<_> = ids.into_iter().filter_map(|id| layout.number(id)).collect();
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq((0..layout.total()).filter(|number| number % 7 != 0)));
    }

    #[test]
    fn each_variant_is_first_on_a_case_about_equally_often() {
        let ids = drain(&Layout::new([900].into_iter(), [1; 3].into_iter()), |_| true);
        let mut firsts = [0; 3];
        for case in 0..900 {
            firsts[ids.iter().find(|id| id.case == case).unwrap().variant] += 1;
        }
        assert!(firsts.iter().all(|count| (250..350).contains(count)), "{firsts:?}");
    }
}
