//! Pairs the maps, cases, variants and metrics of two runs, and lists what only one run has.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::ops::Range;

use anyhow::Result;

use crate::model::metric::{Metric, MetricId};
use crate::model::parallel::in_parallel;
use crate::model::trial::Status;
use crate::results::{Cases, Manifest, Run};

/// A value for run A and a value for run B. By default, each is an index into that run's own list.
pub type Both<T = usize> = [T; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    A,
    B,
}

impl Side {
    pub const BOTH: Both<Self> = [Self::A, Self::B];

    pub fn of<T: Copy>(self, both: Both<T>) -> T {
        both[self as usize]
    }
}

/// Something that only the run on `side` has. The indices are that run's.
pub enum Unpaired {
    Variant {
        side: Side,
        variant: usize,
    },
    Map {
        side: Side,
        map: usize,
    },
    Cases {
        side: Side,
        map: usize,
        cases: Vec<usize>,
    },
    /// Trials that the other run lacks, because it is unfinished or has fewer repeats.
    Trials {
        side: Side,
        count: usize,
    },
}

pub struct MapPair {
    pub maps: Both,
    pub cases: Vec<Both>,
    /// Whether the two maps have the same name but different content.
    pub is_edited: bool,
}

#[derive(Clone, Copy)]
pub struct SharedMetric<'a> {
    pub metric: &'a Metric,
    pub ids: Both<MetricId>,
    /// Whether either run ranks its variants by this metric.
    pub is_objective: bool,
}

impl SharedMetric<'_> {
    /// Whether the metric measures how good an answer is. Time never does, even if it is the objective.
    pub fn is_quality(self) -> bool {
        !self.metric.is_time() && (self.metric.headline || self.is_objective)
    }
}

pub struct Pairing<'a> {
    pub runs: Both<&'a Run>,
    pub maps: Vec<MapPair>,
    pub variants: Vec<Both>,
    pub metrics: Vec<SharedMetric<'a>>,
    pub unpaired: Vec<Unpaired>,
}

impl<'a> Pairing<'a> {
    pub fn of(runs: Both<&'a Run>) -> Result<Self> {
        let manifests = runs.map(|run| &run.manifest);
        let (variants, maps) = (match_variants(manifests), match_maps(manifests));
        let mut unpaired = Vec::new();
        for side in Side::BOTH {
            unpaired
                .extend(variants.left_on(side).iter().map(|&variant| Unpaired::Variant { side, variant }));
        }
        for side in Side::BOTH {
            unpaired.extend(maps.left_on(side).iter().map(|&map| Unpaired::Map { side, map }));
        }

        // Reading the cases is slow. It is needless if the manifests show that the cases are the same.
        let infos = |pair: Both| Side::BOTH.map(|side| &side.of(manifests).maps[side.of(pair)]);
        let has_same_cases = |&pair: &Both| {
            let [a, b] = infos(pair);
            (&a.cases_sha256, a.cases) == (&b.cases_sha256, b.cases)
        };
        let runs_to_read = if maps.pairs.iter().all(has_same_cases) { &[][..] } else { &runs };
        let all_cases = in_parallel(runs_to_read, |run| Cases::read(&run.folder, &run.manifest));
        let all_cases = all_cases.into_iter().collect::<Result<Vec<_>>>()?;

        let mut map_pairs = Vec::new();
        for pair in maps.pairs {
            let [before, after] = infos(pair);
            let cases = match &all_cases[..] {
                [a, b] if !has_same_cases(&pair) => match_cases(manifests, [a, b], pair),
                _ => Matching {
                    pairs: (0..before.cases).map(|case| [case; 2]).collect(),
                    ..Matching::default()
                },
            };
            for (side, cases) in Side::BOTH.into_iter().zip(cases.left).filter(|(_, left)| !left.is_empty()) {
                unpaired.push(Unpaired::Cases { side, map: side.of(pair), cases });
            }
            map_pairs.push(MapPair {
                maps: pair,
                cases: cases.pairs,
                is_edited: before.sha256 != after.sha256,
            });
        }
        Ok(Self {
            runs,
            maps: map_pairs,
            variants: variants.pairs,
            metrics: shared_metrics(manifests)?,
            unpaired,
        })
    }

    /// The numbers of one variant's trials on one case, in each run.
    pub fn repeats(&self, map: &MapPair, case: Both, variant: Both) -> Both<Range<usize>> {
        Side::BOTH
            .map(|side| side.of(self.runs).layout.repeats(side.of(map.maps), side.of(case), side.of(variant)))
    }

    /// Those of the [`repeats`](Self::repeats) that both runs have done.
    pub fn shared_trials(
        &self,
        map: &MapPair,
        case: Both,
        variant: Both,
    ) -> impl Iterator<Item = Both> + Clone {
        let [before, after] = self.repeats(map, case, variant);
        before.zip(after).map(Both::from).filter(|&trial| self.statuses(trial).iter().all(Option::is_some))
    }

    pub fn statuses(&self, trial: Both) -> Both<Option<Status>> {
        Side::BOTH.map(|side| side.of(self.runs).trials.status(side.of(trial)))
    }

    /// Each run's mean over those of `trials` that it solved. `None` for a run that solved none.
    pub fn means(
        &self,
        trials: impl Iterator<Item = Both> + Clone,
        metric: SharedMetric,
    ) -> Both<Option<f64>> {
        Side::BOTH.map(|side| {
            side.of(self.runs).trials.mean(trials.clone().map(|trial| side.of(trial)), side.of(metric.ids))
        })
    }
}

/// Variants pair by name. The remaining ones pair if they have the same planner and parameters.
fn match_variants(manifests: Both<&Manifest>) -> Matching {
    let variant = |side: Side, index: usize| &side.of(manifests).variants[index];
    Matching::new(manifests.map(|manifest| manifest.variants.len()))
        .by(|side, index| &variant(side, index).name)
        .by(|side, index| variant(side, index).canonical_key())
}

/// Maps pair by content, and by name as well if a run has the same content twice. The remaining ones pair by name
/// alone, which finds a map that was edited between the runs.
fn match_maps(manifests: Both<&Manifest>) -> Matching {
    let map = |side: Side, index: usize| &side.of(manifests).maps[index];
    Matching::new(manifests.map(|manifest| manifest.maps.len()))
        .by(|side, index| (&map(side, index).sha256, &map(side, index).name))
        .by(|side, index| &map(side, index).sha256)
        .by(|side, index| &map(side, index).name)
}

fn match_cases(manifests: Both<&Manifest>, cases: Both<&Cases>, map: Both) -> Matching {
    Matching::new(Side::BOTH.map(|side| side.of(manifests).maps[side.of(map)].cases))
        .by(|side, case| side.of(cases).identity(side.of(map), case).collect::<Vec<_>>())
}

fn shared_metrics([a, b]: Both<&Manifest>) -> Result<Vec<SharedMetric<'_>>> {
    let objectives = [a.objective()?.metric, b.objective()?.metric];
    let in_both = |id| {
        let ids = [id, b.metric_named(&a.metric(id).name).ok()?];
        let is_objective = Side::BOTH.iter().any(|side| side.of(ids) == side.of(objectives));
        Some(SharedMetric { metric: a.metric(id), ids, is_objective })
    };
    Ok(a.all_metrics().into_iter().filter_map(in_both).collect())
}

/// A matching between the indices of two lists.
#[derive(Default)]
struct Matching {
    /// In the order of the first list.
    pairs: Vec<Both>,
    /// The indices that are not in any pair, in order.
    left: Both<Vec<usize>>,
}

impl Matching {
    /// The empty matching of two lists with these lengths.
    fn new(lengths: Both) -> Self {
        Self { pairs: Vec::new(), left: lengths.map(|length| (0..length).collect()) }
    }

    /// Also pairs the remaining items that have equal keys, in the order in which they come.
    fn by<K: Hash + Eq>(mut self, key: impl Fn(Side, usize) -> K) -> Self {
        let mut waiting = HashMap::<K, VecDeque<usize>>::new();
        for &index in self.left_on(Side::B) {
            waiting.entry(key(Side::B, index)).or_default().push_back(index);
        }
        let mut left_in_a = Vec::new();
        for &index in &self.left[0] {
            match waiting.get_mut(&key(Side::A, index)).and_then(VecDeque::pop_front) {
                Some(partner) => self.pairs.push([index, partner]),
                None => left_in_a.push(index),
            }
        }
        let mut left_in_b: Vec<_> = waiting.into_values().flatten().collect();
        left_in_b.sort_unstable();
        self.pairs.sort_unstable();
        Self { pairs: self.pairs, left: [left_in_a, left_in_b] }
    }

    fn left_on(&self, side: Side) -> &[usize] {
        &self.left[side as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_pairs_once_and_a_second_key_pairs_only_what_is_left() {
        let letter = |side: Side, index: usize| side.of(["abac", "cAad"]).as_bytes()[index];
        let exact = Matching::new([4, 4]).by(letter);
        assert_eq!((&exact.pairs, &exact.left), (&vec![[0, 2], [3, 0]], &[vec![1, 2], vec![1, 3]]));

        let loose = exact.by(|side, index| letter(side, index).to_ascii_lowercase());
        assert_eq!((loose.pairs, loose.left), (vec![[0, 2], [2, 1], [3, 0]], [vec![1], vec![3]]));
    }
}
