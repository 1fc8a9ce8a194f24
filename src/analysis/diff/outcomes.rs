//! Which trials ended differently in two runs, timings aside.

use anyhow::Result;

use super::partners::{Both, MapPair, Partners, SharedMetric, Side};
use crate::model::metric::{Better, MetricId};
use crate::stats::Pair;

const MOST_CHANGED: usize = 100;

#[derive(Default)]
pub struct Outcomes {
    pub compared: usize,
    pub differing: usize,
    /// Trials on paired cases that only one run has done.
    pub(super) unmatched: Both,
    /// The cases whose quality changed most, the greatest change first.
    pub changed_most: Vec<ChangedCase>,
}

/// One variant on one case.
pub struct ChangedCase {
    pub map: Both,
    pub case: Both,
    pub variant: Both,
    /// In run A's terms.
    pub metric: MetricId,
    /// `None` where no repeat was solved.
    pub values: Both<Option<f64>>,
}

impl ChangedCase {
    /// In percent, and infinite where a percentage cannot say it.
    fn size(&self) -> f64 {
        let [Some(baseline), Some(contender)] = self.values else { return f64::INFINITY };
        Pair { baseline, contender }.percent(Better::Lower).map_or(f64::INFINITY, f64::abs)
    }
}

impl Outcomes {
    pub(super) fn compare(partners: &Partners) -> Result<Self> {
        let mut outcomes = Self::default();
        for map in &partners.maps {
            for &case in &map.cases {
                for &variant in &partners.variants {
                    outcomes.add(partners, map, case, variant)?;
                }
            }
        }
        Ok(outcomes)
    }

    fn add(&mut self, partners: &Partners, map: &MapPair, case: Both, variant: Both) -> Result<()> {
        let trials = partners.shared_trials(map, case, variant);
        let mut shared = 0;
        let mut differing = 0;
        for trial in trials.clone() {
            shared += 1;
            differing += usize::from(!is_alike(partners, trial)?);
        }
        self.compared += shared;
        self.differing += differing;

        for (side, numbers) in Side::BOTH.into_iter().zip(partners.repeats(map, case, variant)) {
            let done = numbers.filter_map(|number| side.of(partners.runs).trials.status(number)).count();
            self.unmatched[side as usize] += done - shared;
        }

        if differing > 0 {
            let map = map.maps;
            let change = |&metric: &SharedMetric| {
                let values @ [before, after] = partners.means(trials.clone(), metric);
                (before != after).then_some(ChangedCase {
                    map,
                    case,
                    variant,
                    metric: Side::A.of(metric.ids),
                    values,
                })
            };
            if let Some(change) =
                partners.metrics.iter().filter(|shared| shared.metric.headline).find_map(change)
            {
                let place = self.changed_most.partition_point(|other| other.size() >= change.size());
                self.changed_most.insert(place, change);
            }
            self.changed_most.truncate(MOST_CHANGED);
        }
        Ok(())
    }
}

fn is_alike(partners: &Partners, trial @ [in_a, in_b]: Both) -> Result<bool> {
    let [a, b] = partners.runs;
    let [before, after] = partners.statuses(trial);
    let agrees = |&SharedMetric { ids: [id_a, id_b], .. }: &SharedMetric| {
        id_a == MetricId::Time || a.trials.value(in_a, id_a) == b.trials.value(in_b, id_b)
    };
    let details = a.detail_checksum(in_a)?.zip(b.detail_checksum(in_b)?);
    Ok(before == after && partners.metrics.iter().all(agrees) && details.is_none_or(|(a, b)| a == b))
}
