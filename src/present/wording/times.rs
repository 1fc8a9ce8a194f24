//! The marks and notes on times that are self-reported, reused or limited.

use super::numbers::listed;
use crate::analysis::{Summary, SummaryRow};
use crate::model::metric::MetricId;
use crate::model::trial::Variant;
use crate::results::Manifest;

const SELF_REPORTED: &str = "self-reported";

/// The words that say where a row's times come from: `self-reported`, `reused`, both or neither.
pub fn time_marks(row: &SummaryRow, manifest: &Manifest, baseline: usize) -> Vec<&'static str> {
    let is_self_timed = [row.variant, baseline].iter().any(|&variant| manifest.variants[variant].self_timed);
    let marks = [
        (row.metric == MetricId::Time && is_self_timed, SELF_REPORTED),
        (row.has_reused_times && !manifest.is_merged, "reused"),
    ];
    marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark).collect()
}

/// The notes on self-reported, limited and reused times, if a run has any.
pub fn time_origins(manifest: &Manifest, summary: &Summary) -> Option<String> {
    let reused = summary.rows().iter().any(|row| row.has_reused_times).then(|| {
        let origin = if manifest.is_merged {
            "The times come from different runs"
        } else {
            "Some times are reused from an earlier run"
        };
        format!("{origin}, and are corrected for the machine's speed at the time.")
    });
    [self_reported(manifest), time_limited(manifest), reused]
        .into_iter()
        .flatten()
        .reduce(|first, second| format!("{first} {second}"))
}

/// For example `Times are self-reported for a and b.`
pub fn self_reported(manifest: &Manifest) -> Option<String> {
    Some(format!("Times are {SELF_REPORTED} for {}.", names_of(manifest, |variant| variant.self_timed)?))
}

/// The note on results that depend on the clock, if a run has any.
pub fn time_limited(manifest: &Manifest) -> Option<String> {
    let names = names_of(manifest, |variant| variant.time_limit().is_some())?;
    Some(format!(
        "A time limit stops {names}, so the results depend on the machine and do not repeat exactly."
    ))
}

/// Lists the variants that `is_wanted` accepts. A contender's label stands for all of its variants.
fn names_of(manifest: &Manifest, is_wanted: impl Fn(&Variant) -> bool) -> Option<String> {
    let mut names = Vec::new();
    for contender in manifest.variants.chunk_by(|a, b| a.label == b.label) {
        let wanted: Vec<_> = contender.iter().filter(|variant| is_wanted(variant)).collect();
        if wanted.len() == contender.len() {
            names.push(contender[0].label.clone());
        } else {
            names.extend(wanted.iter().map(|variant| variant.name.clone()));
        }
    }
    (!names.is_empty()).then(|| listed(&names))
}
