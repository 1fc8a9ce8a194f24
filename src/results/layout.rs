//! Numbers every trial of a run, in the order of the tables' rows.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Manifest;

/// Identifies a trial by the indices of its map, case, variant and repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TrialId {
    pub map: usize,
    pub case: usize,
    pub variant: usize,
    pub repeat: usize,
}

/// Converts between a [`TrialId`] and a trial number. Trials are ordered by map, case, variant and repeat.
#[derive(Clone)]
pub struct Layout {
    /// For each map, the number of cases on earlier maps. The last entry is the total.
    case_offsets: Vec<usize>,
    /// For each variant, the number of trials that earlier variants have on one case. The last entry is the
    /// total.
    variant_offsets: Vec<usize>,
}

fn prefix_sums(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut sums = vec![0];
    for count in counts {
        sums.push(sums[sums.len() - 1] + count);
    }
    sums
}

impl Layout {
    pub fn of(manifest: &Manifest) -> Self {
        Self::new(
            manifest.maps.iter().map(|map| map.cases),
            manifest.variants.iter().map(|v| v.repeats as usize),
        )
    }

    /// `cases` gives the number of cases of each map, and `repeats` the number of repeats of each variant.
    pub fn new(cases: impl Iterator<Item = usize>, repeats: impl Iterator<Item = usize>) -> Self {
        Self { case_offsets: prefix_sums(cases), variant_offsets: prefix_sums(repeats) }
    }

    pub fn maps(&self) -> usize {
        self.case_offsets.len() - 1
    }

    pub fn cases(&self, map: usize) -> usize {
        self.case_offsets[map + 1] - self.case_offsets[map]
    }

    pub fn trials_per_case(&self) -> usize {
        self.variant_offsets[self.variant_offsets.len() - 1]
    }

    pub fn total(&self) -> usize {
        self.case_offsets[self.maps()] * self.trials_per_case()
    }

    /// A case's number, counted over all maps.
    pub fn case_number(&self, map: usize, case: usize) -> usize {
        self.case_offsets[map] + case
    }

    /// The numbers of every trial on one map.
    pub fn trials_on(&self, map: usize) -> Range<usize> {
        self.case_offsets[map] * self.trials_per_case()..self.case_offsets[map + 1] * self.trials_per_case()
    }

    /// The numbers of every trial on one case.
    pub fn trials_of(&self, map: usize, case: usize) -> Range<usize> {
        let first = self.case_number(map, case) * self.trials_per_case();
        first..first + self.trials_per_case()
    }

    /// The numbers of one variant's trials on one case.
    pub fn repeats(&self, map: usize, case: usize, variant: usize) -> Range<usize> {
        let first = self.case_number(map, case) * self.trials_per_case();
        first + self.variant_offsets[variant]..first + self.variant_offsets[variant + 1]
    }

    /// A trial's number. `None` if the run has no such trial.
    pub fn number(&self, id: TrialId) -> Option<usize> {
        let exists = id.map < self.maps()
            && id.case < self.cases(id.map)
            && id.variant + 1 < self.variant_offsets.len();
        if exists { self.repeats(id.map, id.case, id.variant).nth(id.repeat) } else { None }
    }

    pub fn id(&self, number: usize) -> TrialId {
        let case = number / self.trials_per_case();
        let column = number % self.trials_per_case();
        let map = self.case_offsets.partition_point(|&offset| offset <= case) - 1;
        let variant = self.variant_offsets.partition_point(|&offset| offset <= column) - 1;
        TrialId {
            map,
            case: case - self.case_offsets[map],
            variant,
            repeat: column - self.variant_offsets[variant],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_ids_are_one_to_one() {
        let layout = Layout::new([3, 1, 2].into_iter(), [1, 4, 2].into_iter());
        assert_eq!(layout.total(), 42);
        assert!((0..42).all(|number| layout.number(layout.id(number)) == Some(number)));
        assert_eq!(layout.id(23), TrialId { map: 1, case: 0, variant: 1, repeat: 1 });
        assert_eq!(layout.number(TrialId { repeat: 1, ..TrialId::default() }), None);
    }
}
