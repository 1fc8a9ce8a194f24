//! The summary of an experiment that `exp check` prints.

use std::path::Path;

use anyhow::Result;

use super::draft::Draft;
use super::overrides::Overrides;
use super::planned_map::MapPreparer;
use crate::input::SettingError;
use crate::kinds::Kind;
use crate::maps::MapSummary;
use crate::maps::movingai::MapCache;
use crate::model::terms::Terms;
use crate::model::trial::Variant;
use crate::model::tuning::Tuning;

/// A checked experiment, with the number of cases on each map but not the cases themselves.
pub struct Outline {
    pub name: String,
    pub kind: &'static dyn Kind,
    pub terms: Terms,
    pub maps: Vec<MapOutline>,
    pub variants: Vec<Variant>,
    pub tuning: Option<Tuning>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

pub struct MapOutline {
    pub name: String,
    pub stands_in_for: Option<String>,
    pub case_count: usize,
    pub summary: Option<MapSummary>,
}

impl Outline {
    /// Reports the same errors as loading the whole experiment, except those that depend on the cells of a
    /// large generated map.
    pub fn load(file: &Path, overrides: &Overrides, store: MapCache) -> Result<Self> {
        Draft::load(file, overrides, store, Self::from_draft)
    }

    fn from_draft(draft: Draft) -> Result<Self, SettingError> {
        let Draft { name, kind, settings, maps: counted_maps, variants, tuning, mut sources, .. } = draft;
        let mut preparer = MapPreparer { kind, settings: &settings, sources: &mut sources };
        let mut maps = Vec::new();
        let has_seeds =
            !kind.terms().has_maps() && counted_maps.iter().all(|map| map.loaded.listed.is_none());
        let terms = if has_seeds { Terms::Seeds } else { kind.terms() };
        for map in counted_maps {
            maps.push(MapOutline {
                name: map.loaded.name.clone(),
                stands_in_for: map.loaded.stands_in_for.clone(),
                case_count: map.case_count,
                summary: preparer.check(map)?,
            });
        }
        Ok(Self {
            name,
            kind,
            terms,
            maps,
            variants,
            tuning,
            warnings: sources.warnings,
            notes: sources.notes,
        })
    }

    /// The number of trials in the whole run.
    pub fn trials(&self) -> usize {
        let per_case: usize = self.variants.iter().map(|variant| variant.repeats as usize).sum();
        self.maps.iter().map(|map| map.case_count * per_case).sum()
    }
}
