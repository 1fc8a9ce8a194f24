//! An experiment that is ready to run.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::draft::Draft;
use super::held_out::{self, TEST_MAPS};
use super::map_keys::write_experiment;
use super::overrides::Overrides;
use super::planned_map::{MapPreparer, PlannedMap};
use crate::input::{SettingError, Settings};
use crate::kinds::Kind;
use crate::maps::movingai::MapCache;
use crate::model::metric::Metric;
use crate::model::trial::Variant;
use crate::model::tuning::Tuning;

/// A fully checked experiment, with its maps read, its cases drawn and its sweeps expanded.
pub struct Experiment {
    pub name: String,
    pub description: Option<String>,
    pub kind: &'static dyn Kind,
    pub seed: u64,
    pub timings: usize,
    pub trace: bool,
    /// The kind's own top-level keys.
    pub settings: Settings,
    pub case_seed: u64,
    pub metrics: Vec<Metric>,
    /// Whether any map has terrain costs.
    pub has_costs: bool,
    /// The `objective` setting, with every default written out.
    pub objective: Value,
    pub maps: Vec<PlannedMap>,
    /// The baseline comes first.
    pub variants: Vec<Variant>,
    /// What to tune, if anything. In a tuning, the contenders in `variants` have their untuned settings, and
    /// some cases are held out to confirm the winner.
    pub tuning: Option<Tuning>,
    /// The text of the `experiment.yaml` that a result folder saves, with every default written out.
    pub frozen: String,
    pub warnings: Vec<String>,
    /// Assumptions about the maps that are nearly always right.
    pub notes: Vec<String>,
}

impl Experiment {
    /// Loads the experiment in `file`. The only side effect is to download maps, if `store` allows that.
    pub fn load(file: &Path, overrides: &Overrides, store: MapCache) -> Result<Self> {
        Draft::load(file, overrides, store, Self::from_draft)
    }

    fn from_draft(mut draft: Draft) -> Result<Self, SettingError> {
        let kind = draft.kind;
        let mut preparer = MapPreparer { kind, settings: &draft.settings, sources: &mut draft.sources };
        let mut maps: Vec<_> =
            draft.maps.into_iter().map(|map| preparer.prepare(map)).collect::<Result<_, _>>()?;
        if let Some(tuning) = &draft.tuning {
            held_out::separate(tuning, &mut maps, kind.info().case_columns, kind.terms())?;
        }

        let mut entries: Vec<_> = maps.iter().map(PlannedMap::frozen_entry).collect();
        if let Some(tuning) = draft.tuning.as_ref().filter(|tuning| tuning.test_maps > 0) {
            draft.frozen[TEST_MAPS] = entries.split_off(maps.len() - tuning.test_maps).into();
        }
        draft.frozen["maps"] = entries.into();
        Ok(Self {
            name: draft.name,
            description: draft.description,
            kind,
            seed: draft.seed,
            timings: draft.timings,
            trace: draft.trace,
            settings: draft.settings,
            case_seed: draft.sources.case_seed,
            metrics: draft.metrics,
            has_costs: draft.sources.has_costs,
            objective: draft.objective,
            maps,
            variants: draft.variants,
            tuning: draft.tuning,
            frozen: write_experiment(draft.frozen),
            warnings: draft.sources.warnings,
            notes: draft.sources.notes,
        })
    }
}
