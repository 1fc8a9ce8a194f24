//! Compares each variant's figures in run B with its own figures in run A.

use super::drifts::Drifts;
use super::pairing::{Both, MapPair, Pairing, Side};
use crate::analysis::Scope;
use crate::model::metric::Better;
use crate::model::parallel::in_parallel;
use crate::model::trial::Status;
use crate::stats::{self, Comparison, Drift, Pair, PairedSample};

/// One variant on one map, or on all maps. Run A takes the baseline's part, so a positive gain means that B is better.
pub struct Group {
    /// A map has its index in run A.
    pub scope: Scope,
    pub variant: Both,
    /// In the order of [`Diff::metrics`](super::Diff::metrics).
    pub comparisons: Vec<Comparison>,
    /// The drift that the comparison of times allows for.
    pub drift: Drift,
    /// How many trials failed in each run.
    pub failed: Both,
    /// How many of the failed trials ended in `error`.
    pub errors: Both,
    /// The comparison of the numbers of failed repeats, case by case.
    pub failures: Comparison,
}

/// The values behind a [`Group`], before they are compared.
struct GroupSamples {
    group: Group,
    by_metric: Vec<PairedSample>,
    failures: PairedSample,
}

impl Group {
    /// The groups of each map, and then those of all maps if there are several.
    pub(super) fn all(pairing: &Pairing) -> Vec<Self> {
        let each_map = pairing.maps.chunks(1).map(|map| (Scope::Map(Side::A.of(map[0].maps)), map));
        let all_maps = (pairing.maps.len() > 1).then_some((Scope::AllMaps, &pairing.maps[..]));
        let mut keys = Vec::new();
        for (scope, maps) in each_map.chain(all_maps) {
            let drifts = Drifts::on(pairing, maps);
            keys.extend(pairing.variants.iter().map(|&variant| (scope, maps, variant, drifts.of(variant))));
        }
        let samples = in_parallel(&keys, |&(scope, maps, variant, drift)| {
            GroupSamples::of(pairing, scope, maps, variant, drift)
        });
        let samples: Vec<_> = samples.into_iter().flatten().collect();

        // Each metric's comparisons are a family. The quality metrics share one family, because a loss on any of
        // them fails the gate.
        let is_quality = |metric: usize| pairing.metrics[metric].is_quality();
        let metrics = 0..pairing.metrics.len();
        let in_same_family = |metric: usize| {
            metrics.clone().filter(move |&other| other == metric || (is_quality(metric) && is_quality(other)))
        };
        let family_size = |metric| {
            stats::family_size(
                in_same_family(metric).flat_map(|other| samples.iter().map(move |of| &of.by_metric[other])),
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
            let family = all.filter(|(other, _)| in_same_family(metric).any(|member| member == *other));
            let changed = family.map(|(_, comparison)| comparison).filter(|found| found.tied < found.cases);
            stats::correct_by_holm(changed.filter_map(|comparison| comparison.typical.as_mut()));
        }
        groups
    }
}

impl GroupSamples {
    /// `None` if the runs have no trial of this variant in common on `maps`.
    fn of(pairing: &Pairing, scope: Scope, maps: &[MapPair], variant: Both, drift: Drift) -> Option<Self> {
        let cases = || {
            let all = maps
                .iter()
                .flat_map(|map| map.cases.iter().map(|&case| pairing.shared_trials(map, case, variant)));
            all.filter(|trials| trials.clone().next().is_some())
        };
        let counts = |wanted: fn(Status) -> bool| {
            cases().map(move |trials| {
                Side::BOTH.map(|side| {
                    trials
                        .clone()
                        .filter(|&trial| side.of(pairing.statuses(trial)).is_some_and(wanted))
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
                let [before, after] = pairing.means(trials, shared);
                Some(Pair { baseline: before?, contender: after? })
            };
            cases().filter_map(pair).collect::<Vec<_>>()
        };
        // If all times are equal, they were reused or copied. They are then one measurement, which has no drift.
        let are_same =
            |&time: &_| cases().all(|trials| matches!(pairing.means(trials, time), [a, b] if a == b));
        let is_one_measurement =
            pairing.metrics.iter().filter(|shared| shared.metric.is_time()).all(are_same);
        let drift = if is_one_measurement { Drift::NONE } else { drift };

        let by_metric = pairing.metrics.iter().map(|&shared| PairedSample {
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
