//! Which maps, cases, variants and metrics of two runs are the same, and what is left without a partner.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use anyhow::Result;

use crate::model::metric::{Metric, MetricId};
use crate::model::parallel::in_parallel;
use crate::model::trial::Status;
use crate::results::{Cases, Manifest, Run};

/// Something in run A and in run B; by default, its place in each.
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

    fn other(self) -> Self {
        if self == Self::A { Self::B } else { Self::A }
    }
}

/// Something that only one run has, in that run's terms.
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
    /// Trials that the other run has yet to do, or has fewer repeats of.
    Trials {
        side: Side,
        count: usize,
    },
}

pub struct MapPair {
    pub maps: Both,
    pub cases: Vec<Both>,
}

#[derive(Clone, Copy)]
pub struct SharedMetric<'a> {
    pub metric: &'a Metric,
    pub ids: Both<MetricId>,
}

pub struct Partners<'a> {
    pub runs: Both<&'a Run>,
    pub maps: Vec<MapPair>,
    pub variants: Vec<Both>,
    pub metrics: Vec<SharedMetric<'a>>,
    pub unpaired: Vec<Unpaired>,
}

impl<'a> Partners<'a> {
    pub fn of(runs: Both<&'a Run>) -> Result<Self> {
        let manifests = runs.map(|run| &run.manifest);
        let (variants, lone_variants) = pair_variants(manifests);
        let mut unpaired: Vec<_> =
            lone_variants.into_iter().map(|(side, variant)| Unpaired::Variant { side, variant }).collect();

        let (same_maps, lone_maps) =
            pair_up(Side::BOTH.map(|side| map_keys(side.of(manifests), side.other().of(manifests))));
        unpaired.extend(lone_maps.into_iter().map(|(side, map)| Unpaired::Map { side, map }));

        // Reading the cases is slow, and needless where the manifests say that they are the same.
        let has_same_cases = |&[a, b]: &Both| {
            manifests[0].maps[a].cases_sha256 == manifests[1].maps[b].cases_sha256
                && manifests[0].maps[a].cases == manifests[1].maps[b].cases
        };
        let unlike_runs = if same_maps.iter().all(has_same_cases) { &[][..] } else { &runs };
        let all_cases = in_parallel(unlike_runs, |run| Cases::read(&run.folder, &run.manifest));
        let all_cases = all_cases.into_iter().collect::<Result<Vec<_>>>()?;

        let mut maps = Vec::new();
        for pair in same_maps {
            let (cases, lone_cases) = match &all_cases[..] {
                [a, b] if !has_same_cases(&pair) => pair_cases(manifests, [a, b], pair),
                _ => (
                    (0..Side::A.of(manifests).maps[Side::A.of(pair)].cases).map(|case| [case; 2]).collect(),
                    Vec::new(),
                ),
            };
            for lone in lone_cases.chunk_by(|a, b| a.0 == b.0) {
                let (side, _) = lone[0];
                let cases = lone.iter().map(|&(_, case)| case).collect();
                unpaired.push(Unpaired::Cases { side, map: side.of(pair), cases });
            }
            maps.push(MapPair { maps: pair, cases });
        }
        Ok(Self { runs, maps, variants, metrics: shared_metrics(manifests), unpaired })
    }

    /// One variant's trials on one case, in A and in B.
    pub fn repeats(&self, map: &MapPair, case: Both, variant: Both) -> Both<Range<usize>> {
        Side::BOTH
            .map(|side| side.of(self.runs).layout.repeats(side.of(map.maps), side.of(case), side.of(variant)))
    }

    /// Those of them that both runs have done.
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

    /// `None` where none of the trials was solved.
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

/// Variants pair by name. Those that are left pair if they have the same planner and parameters.
fn pair_variants(manifests: Both<&Manifest>) -> (Vec<Both>, Vec<(Side, usize)>) {
    let (mut pairs, lone) =
        pair_up(manifests.map(|run| run.variants.iter().map(|variant| &variant.name).collect()));
    let left = Side::BOTH.map(|side| {
        lone.iter().filter(|(own, _)| *own == side).map(|&(_, variant)| variant).collect::<Vec<_>>()
    });
    let left = left.each_ref();

    let setting = |side: Side, variant: usize| side.of(manifests).variants[variant].setting();
    let (renamed, lone) =
        pair_up(Side::BOTH.map(|side| side.of(left).iter().map(|&variant| setting(side, variant)).collect()));
    pairs.extend(renamed.into_iter().map(|places| Side::BOTH.map(|side| side.of(left)[side.of(places)])));
    pairs.sort_unstable();
    (pairs, lone.into_iter().map(|(side, place)| (side, side.of(left)[place])).collect())
}

/// Maps are known by their content. One may be there twice, so a name that both runs give it tells which is which.
fn map_keys<'a>(own: &'a Manifest, other: &Manifest) -> Vec<(&'a String, Option<&'a String>)> {
    let has_twin = |sha256, name| other.maps.iter().any(|map| (&map.sha256, &map.name) == (sha256, name));
    own.maps.iter().map(|map| (&map.sha256, has_twin(&map.sha256, &map.name).then_some(&map.name))).collect()
}

fn pair_cases(manifests: Both<&Manifest>, cases: Both<&Cases>, map: Both) -> (Vec<Both>, Vec<(Side, usize)>) {
    pair_up(Side::BOTH.map(|side| {
        let identity = |case| side.of(cases).identity(side.of(map), case).collect::<Vec<_>>();
        (0..side.of(manifests).maps[side.of(map)].cases).map(identity).collect()
    }))
}

fn shared_metrics([a, b]: Both<&Manifest>) -> Vec<SharedMetric<'_>> {
    let in_both =
        |id| Some(SharedMetric { metric: a.metric(id), ids: [id, b.metric_named(&a.metric(id).name).ok()?] });
    a.all_metrics().into_iter().filter_map(in_both).collect()
}

/// Pairs equal keys in the order that they come. Also gives the rest, each as its side and its place.
fn pair_up<K: std::hash::Hash + Eq>([before, after]: [Vec<K>; 2]) -> (Vec<Both>, Vec<(Side, usize)>) {
    let mut waiting = HashMap::<K, VecDeque<usize>>::new();
    after.into_iter().enumerate().for_each(|(place, key)| waiting.entry(key).or_default().push_back(place));
    let mut pairs = Vec::new();
    let mut left = Vec::new();
    for (place, key) in before.into_iter().enumerate() {
        match waiting.get_mut(&key).and_then(VecDeque::pop_front) {
            Some(partner) => pairs.push([place, partner]),
            None => left.push((Side::A, place)),
        }
    }
    left.extend(waiting.into_values().flatten().map(|place| (Side::B, place)));
    left.sort_unstable();
    (pairs, left)
}

#[cfg(test)]
mod tests {
    use super::Side::{A, B};

    #[test]
    fn a_key_that_comes_twice_needs_two_partners() {
        let (pairs, left) = super::pair_up([vec!['a', 'b', 'a', 'c'], vec!['c', 'a', 'd']]);
        assert_eq!((pairs, left), (vec![[0, 1], [3, 0]], vec![(A, 1), (A, 2), (B, 2)]));
    }
}
