//! Each variant's figures in run B against its own in run A.

use super::partners::{Both, MapPair, Partners, Side};
use crate::analysis::Scope;
use crate::analysis::drift::Conditions;
use crate::model::metric::Better;
use crate::model::parallel::in_parallel;
use crate::model::trial::Status;
use crate::stats::{self, Comparison, Drift, Pair, PairedSample};

/// One variant on one map, or on all. Run A stands as the baseline, so positive means that B is better.
pub struct Group {
    /// In run A's terms.
    pub scope: Scope,
    pub variant: Both,
    /// In the order of [`Diff::metrics`](super::Diff::metrics).
    pub comparisons: Vec<Comparison>,
    /// What the comparison of times allows for.
    pub drift: Drift,
    pub failed: Both,
    pub errors: Both,
    /// Of each case's count of failures.
    pub failures: Comparison,
}

/// The values behind a [`Group`], before they are compared.
struct GroupSamples {
    group: Group,
    by_metric: Vec<PairedSample>,
    failures: PairedSample,
}

impl Group {
    /// By map, and then over all maps if there are several.
    pub(super) fn all(partners: &Partners) -> Vec<Self> {
        let each_map = partners.maps.chunks(1).map(|map| (Scope::Map(Side::A.of(map[0].maps)), map));
        let all_maps = (partners.maps.len() > 1).then_some((Scope::AllMaps, &partners.maps[..]));
        let mut keys = Vec::new();
        for (scope, maps) in each_map.chain(all_maps) {
            let drift = drift_on(partners, maps);
            keys.extend(partners.variants.iter().map(|&variant| (scope, maps, variant, drift)));
        }
        let samples = in_parallel(&keys, |&(scope, maps, variant, drift)| {
            GroupSamples::of(partners, scope, maps, variant, drift)
        });
        let samples: Vec<_> = samples.into_iter().flatten().collect();

        // Each metric is a family, but the measures of quality are one together, since any can be a regression.
        let is_quality = |metric: usize| partners.metrics[metric].metric.headline;
        let metrics = 0..partners.metrics.len();
        let relatives = |metric: usize| {
            metrics.clone().filter(move |&other| other == metric || (is_quality(metric) && is_quality(other)))
        };
        let family_size = |metric| {
            stats::family_size(
                relatives(metric).flat_map(|other| samples.iter().map(move |of| &of.by_metric[other])),
            )
        };
        let families: Vec<_> = metrics.clone().map(family_size).collect();
        let failure_family = stats::family_size(samples.iter().map(|of| &of.failures));

        let mut groups = in_parallel(&samples, |GroupSamples { group, by_metric, failures }| {
            let compare = |(sample, &family): (&PairedSample, &usize)| Comparison {
                typical: sample.typical_case(),
                ..sample.compare(family)
            };
            let comparisons = by_metric.iter().zip(&families).map(compare).collect();
            Self { comparisons, failures: failures.compare(failure_family), ..*group }
        });
        for metric in metrics.clone() {
            let all = groups.iter_mut().flat_map(|group| group.comparisons.iter_mut().enumerate());
            let family = all.filter(|(other, _)| relatives(metric).any(|relative| relative == *other));
            let changed = family.map(|(_, comparison)| comparison).filter(|found| found.tied < found.cases);
            stats::correct_by_holm(changed.filter_map(|comparison| comparison.typical.as_mut()));
        }
        groups
    }
}

impl GroupSamples {
    /// `None` if the runs have no trial of this variant in common there.
    fn of(partners: &Partners, scope: Scope, maps: &[MapPair], variant: Both, drift: Drift) -> Option<Self> {
        let cases = || {
            let all = maps
                .iter()
                .flat_map(|map| map.cases.iter().map(|&case| partners.shared_trials(map, case, variant)));
            all.filter(|trials| trials.clone().next().is_some())
        };
        let counts = |wanted: fn(Status) -> bool| {
            cases().map(move |trials| {
                Side::BOTH.map(|side| {
                    trials
                        .clone()
                        .filter(|&trial| side.of(partners.statuses(trial)).is_some_and(wanted))
                        .count()
                })
            })
        };
        let total = |wanted| counts(wanted).fold([0, 0], |[a, b], [more_a, more_b]| [a + more_a, b + more_b]);
        let has_failed = |status| status != Status::Ok;

        let failures: Vec<_> =
            counts(has_failed).map(|[a, b]| Pair { baseline: a as f64, contender: b as f64 }).collect();
        if failures.is_empty() {
            return None;
        }

        let pairs_on = |shared| {
            let pair = |trials| {
                let [before, after] = partners.means(trials, shared);
                Some(Pair { baseline: before?, contender: after? })
            };
            cases().filter_map(pair).collect::<Vec<_>>()
        };
        // Times that are all the same were reused or copied, and one measurement does not drift from itself.
        let are_same =
            |&time: &_| cases().all(|trials| matches!(partners.means(trials, time), [a, b] if a == b));
        let is_one_measurement =
            partners.metrics.iter().filter(|shared| shared.metric.is_time()).all(are_same);
        let drift = if is_one_measurement { Drift::NONE } else { drift };

        let by_metric = partners.metrics.iter().map(|&shared| PairedSample {
            pairs: pairs_on(shared),
            better: shared.metric.better,
            drift: if shared.metric.is_time() { drift } else { Drift::NONE },
        });
        let group = Group {
            scope,
            variant,
            comparisons: Vec::new(),
            drift,
            failed: total(has_failed),
            errors: total(|status| status == Status::Error),
            failures: Comparison::default(),
        };
        Some(Self {
            group,
            by_metric: by_metric.collect(),
            failures: PairedSample::new(failures, Better::Lower),
        })
    }
}

fn drift_on(partners: &Partners, maps: &[MapPair]) -> Drift {
    let [a, b] = Side::BOTH.map(|side| {
        let own_maps: Vec<_> = maps.iter().map(|map| side.of(map.maps)).collect();
        Conditions::of(side.of(partners.runs).writers(), &own_maps)
    });
    a.drift_to(&b)
}
