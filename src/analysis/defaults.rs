//! Finds the variants of a sweep that have their planner's default settings.

use std::path::Path;

use crate::input::Settings;
use crate::results::Manifest;

/// The swept variants whose parameters all have their default values.
pub fn default_variants(manifest: &Manifest) -> Vec<usize> {
    let Ok(kind) = manifest.kind() else { return Vec::new() };
    let variants: Vec<_> = manifest.variants.iter().enumerate().collect();
    let mut found = Vec::new();
    for sweep in variants.chunk_by(|(_, a), (_, b)| a.label == b.label).filter(|sweep| sweep.len() > 1) {
        // A planner with a required parameter, such as a program, has no default settings.
        if let Ok(defaults) = kind.resolve_params(&sweep[0].1.planner, Settings::new(), Path::new("")) {
            found.extend(
                sweep.iter().filter(|(_, variant)| variant.params == defaults).map(|&(index, _)| index),
            );
        }
    }
    found
}
