//! Finds the variants of a sweep that have their planner's default settings.

use std::path::Path;

use crate::input::Settings;
use crate::model::time_limit::TIME_LIMIT;
use crate::results::Manifest;

/// The swept variants whose parameters all have their default values, apart from a time limit that the whole sweep
/// shares.
pub fn default_variants(manifest: &Manifest) -> Vec<usize> {
    let Ok(kind) = manifest.kind() else { return Vec::new() };
    let variants: Vec<_> = manifest.variants.iter().enumerate().collect();
    let mut found = Vec::new();
    for sweep in variants.chunk_by(|(_, a), (_, b)| a.label == b.label).filter(|sweep| sweep.len() > 1) {
        let first = sweep[0].1;
        let shared_limit = first.params.get(TIME_LIMIT).filter(|_| first.swept_value(TIME_LIMIT).is_none());
        let written = Settings::from_iter(shared_limit.map(|limit| (TIME_LIMIT.into(), limit.clone())));
        // A planner with a required parameter, such as a program, has no default settings.
        if let Ok(defaults) = kind.resolve_params(&first.planner, written, Path::new("")) {
            found.extend(
                sweep.iter().filter(|(_, variant)| variant.params == defaults).map(|&(index, _)| index),
            );
        }
    }
    found
}
