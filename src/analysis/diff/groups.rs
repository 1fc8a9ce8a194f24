//! Each variant's figures in run B against its own in run A.

use super::partners::{Both, MapPair, Partners, Side};
use crate::analysis::Scope;
use crate::analysis::drift::Conditions;
use crate::model::metric::Better;
use crate::model::trial::Status;
use crate::stats::{self, Comparison, Drift, Pair};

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

impl Group {
    /// By map, and then over all maps if there are several.
    pub(super) fn all(partners: &Partners) -> Vec<Self> {
        let each_map = partners.maps.chunks(1).map(|map| (Scope::Map(Side::A.of(map[0].maps)), map));
        let all_maps = (partners.maps.len() > 1).then_some((Scope::AllMaps, &partners.maps[..]));
        let mut groups = Vec::new();
        for (scope, maps) in each_map.chain(all_maps) {
            let drift = drift_on(partners, maps);
            let group = |&variant| Self::of(partners, scope, maps, variant, drift);
            groups.extend(partners.variants.iter().filter_map(group));
        }

        // The measures of quality are one family, since any of them can make a regression.
        let is_quality = |metric: usize| partners.metrics[metric].metric.headline;
        let all = groups.iter_mut().flat_map(|group| group.comparisons.iter_mut().enumerate());
        join(all.filter(|(metric, _)| is_quality(*metric)).map(|(_, comparison)| comparison));
        for metric in (0..partners.metrics.len()).filter(|&metric| !is_quality(metric)) {
            join(groups.iter_mut().map(|group| &mut group.comparisons[metric]));
        }
        join(groups.iter_mut().map(|group| &mut group.failures));
        groups
    }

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

        let comparisons = partners.metrics.iter().map(|&shared| {
            let pairs = pairs_on(shared);
            let allowed = if shared.metric.is_time() { drift } else { Drift::NONE };
            let corrected: Vec<_> = pairs.iter().map(|&pair| allowed.taken_out_of(pair)).collect();
            Comparison::across_runs(&pairs, shared.metric.better, allowed).with_typical_case(&corrected)
        });
        Some(Self {
            scope,
            variant,
            comparisons: comparisons.collect(),
            drift,
            failed: total(has_failed),
            errors: total(|status| status == Status::Error),
            failures: Comparison::of(&failures, Better::Lower),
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

/// What has not changed was never in question, and must not weaken the figures of what has.
fn join<'a>(family: impl Iterator<Item = &'a mut Comparison>) {
    let mut changed: Vec<_> = family.filter(|comparison| comparison.tied < comparison.cases).collect();
    stats::hold_jointly(&mut changed);
    stats::correct_by_holm(changed.into_iter().filter_map(|comparison| comparison.typical.as_mut()));
}
