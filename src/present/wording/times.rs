//! The marks and notes on times that this run did not measure: those that a program reports, and those that are reused.

use super::numbers::listed;
use crate::analysis::{Summary, SummaryRow};
use crate::model::metric::MetricId;
use crate::results::Manifest;

const SELF_REPORTED: &str = "self-reported";

/// The words that say where a row's times come from: `self-reported`, `reused`, both or neither.
pub fn time_marks(row: &SummaryRow, manifest: &Manifest, baseline: usize) -> Vec<&'static str> {
    let is_self_timed = [row.variant, baseline].iter().any(|&variant| manifest.variants[variant].self_timed);
    let marks =
        [(row.metric == MetricId::Time && is_self_timed, SELF_REPORTED), (row.has_reused_times, "reused")];
    marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark).collect()
}

/// The notes on self-reported and reused times, if a run has any.
pub fn time_origins(manifest: &Manifest, summary: &Summary) -> Option<String> {
    let reused = summary.rows().iter().any(|row| row.has_reused_times).then(|| {
        "Some times are reused from an earlier run, and are corrected for the machine's speed at the time.".into()
    });
    [self_reported(manifest), reused]
        .into_iter()
        .flatten()
        .reduce(|first, second| format!("{first} {second}"))
}

/// For example `Times are self-reported for a and b.` A contender's label stands for all of its variants.
pub fn self_reported(manifest: &Manifest) -> Option<String> {
    let mut names = Vec::new();
    for contender in manifest.variants.chunk_by(|a, b| a.label == b.label) {
        let self_timed: Vec<_> = contender.iter().filter(|variant| variant.self_timed).collect();
        if self_timed.len() == contender.len() {
            names.push(contender[0].label.clone());
        } else {
            names.extend(self_timed.iter().map(|variant| variant.name.clone()));
        }
    }
    (!names.is_empty()).then(|| format!("Times are {SELF_REPORTED} for {}.", listed(&names)))
}
