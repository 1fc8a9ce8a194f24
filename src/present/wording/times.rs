//! The note on times that a program reports itself, instead of exp measuring them.

use super::numbers::listed;
use crate::results::Manifest;

pub const SELF_REPORTED: &str = "self-reported";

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
