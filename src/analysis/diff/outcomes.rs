//! Finds the trials that ended differently in two runs. Times do not count.

use anyhow::Result;

use super::pairing::{Both, MapPair, Pairing, SharedMetric, Side};
use crate::model::metric::{Better, MetricId};
use crate::stats::Pair;

const MAX_CHANGED_CASES: usize = 100;

#[derive(Default)]
pub struct Outcomes {
    /// How many trials both runs have done.
    pub compared: usize,
    /// How many of those differ in their status, a metric or their path.
    pub differing: usize,
    /// For each run, how many of its trials on paired cases the other run lacks.
    pub(super) unpaired_trials: Both,
    /// The cases whose quality changed most, with the greatest change first.
    pub changed_most: Vec<ChangedCase>,
}

/// A change in one variant's quality on one case.
pub struct ChangedCase {
    pub map: Both,
    pub case: Both,
    pub variant: Both,
    /// The metric's id in run A.
    pub metric: MetricId,
    /// `None` for a run that solved no repeat.
    pub values: Both<Option<f64>>,
}

impl ChangedCase {
    /// The size of the change in percent. It is infinite if one run failed, or if the value was 0 before.
    fn size(&self) -> f64 {
        let [Some(baseline), Some(contender)] = self.values else { return f64::INFINITY };
        Pair { baseline, contender }.percent(Better::Lower).map_or(f64::INFINITY, f64::abs)
    }
}

impl Outcomes {
    pub(super) fn compare(pairing: &Pairing) -> Result<Self> {
        let mut outcomes = Self::default();
        for map in &pairing.maps {
            for &case in &map.cases {
                for &variant in &pairing.variants {
                    outcomes.add(pairing, map, case, variant)?;
                }
            }
        }
        Ok(outcomes)
    }

    fn add(&mut self, pairing: &Pairing, map: &MapPair, case: Both, variant: Both) -> Result<()> {
        let trials = pairing.shared_trials(map, case, variant);
        let mut shared = 0;
        let mut differing = 0;
        for trial in trials.clone() {
            shared += 1;
            differing += usize::from(!has_same_outcome(pairing, trial)?);
        }
        self.compared += shared;
        self.differing += differing;

        for (side, numbers) in Side::BOTH.into_iter().zip(pairing.repeats(map, case, variant)) {
            let done = numbers.filter_map(|number| side.of(pairing.runs).trials.status(number)).count();
            self.unpaired_trials[side as usize] += done - shared;
        }
        if differing == 0 {
            return Ok(());
        }

        let change = |&shared: &SharedMetric| {
            let values @ [before, after] = pairing.means(trials.clone(), shared);
            let metric = Side::A.of(shared.ids);
            (before != after).then_some(ChangedCase { map: map.maps, case, variant, metric, values })
        };
        if let Some(change) = pairing.metrics.iter().filter(|shared| shared.is_quality()).find_map(change) {
            let index = self.changed_most.partition_point(|other| other.size() >= change.size());
            self.changed_most.insert(index, change);
            self.changed_most.truncate(MAX_CHANGED_CASES);
        }
        Ok(())
    }
}

fn has_same_outcome(pairing: &Pairing, trial @ [in_a, in_b]: Both) -> Result<bool> {
    let [a, b] = pairing.runs;
    let [before, after] = pairing.statuses(trial);
    let agrees = |&SharedMetric { ids: [id_a, id_b], .. }: &SharedMetric| {
        id_a.is_resource() || a.trials.value(in_a, id_a) == b.trials.value(in_b, id_b)
    };
    let details =
        if a.manifest.keeps_output() { None } else { a.detail_checksum(in_a)?.zip(b.detail_checksum(in_b)?) };
    Ok(before == after && pairing.metrics.iter().all(agrees) && details.is_none_or(|(a, b)| a == b))
}
