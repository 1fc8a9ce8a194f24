//! An objective's limits in words.

use super::numbers::{listed, quantity};
use crate::analysis::LimitCheck;
use crate::model::metric::Better;
use crate::model::objective::{Bound, Limit, Objective};
use crate::results::Manifest;

/// For example `time 5x and failed 1%`.
pub fn limits_in_words(objective: &Objective, manifest: &Manifest) -> Option<String> {
    let in_words =
        |limit: &Limit| format!("{} {}", limit.key(&manifest.metrics), limit.bound(&manifest.metrics));
    let limits: Vec<_> = objective.limits.iter().map(in_words).collect();
    (!limits.is_empty()).then(|| listed(&limits))
}

/// For example `has time 7.2x, over the limit of 5x`.
pub fn breach_in_words(LimitCheck { limit, found, .. }: LimitCheck, manifest: &Manifest) -> String {
    let key = limit.key(&manifest.metrics);
    let (figure, better) = match (limit, found) {
        (_, None) => return format!("has no {key} to check against the limit"),
        (Limit::Failed(_), Some(share)) => {
            (format!("fails {:.1}% of its trials", share * 100.0), Better::Lower)
        }
        (Limit::On { metric, bound, .. }, Some(found)) => {
            let metric = manifest.metric(metric);
            let figure = if let Bound::Times(_) = bound {
                format!("{found:.2}x")
            } else {
                quantity(Some(found), metric)
            };
            (format!("has {key} {figure}"), metric.better)
        }
    };
    format!(
        "{figure}, {} the limit of {}",
        if better == Better::Lower { "over" } else { "under" },
        limit.bound(&manifest.metrics)
    )
}
