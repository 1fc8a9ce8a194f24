//! Freezing an experiment into a new result folder. From then on the originals do not matter.

use std::path::Path;

use anyhow::Result;

use crate::experiment::{Experiment, PlannedMap};
use crate::model::hash::sha256;
use crate::model::trial::BASELINE;
use crate::results::{Cases, FORMAT, Folder, Manifest, MapInfo};

/// With `shared`, a folder that holds this very experiment is accepted as it is.
pub fn freeze(mut experiment: Experiment, root: &Path, shared: bool) -> Result<()> {
    let (manifest, cases) = describe(&mut experiment)?;
    let maps = manifest.maps.iter().zip(&experiment.maps).map(|(info, map)| (&*info.file, &*map.file.text));
    let files: Vec<_> = maps.chain([(Folder::EXPERIMENT, &*experiment.frozen)]).collect();
    Folder::at(root).create(&manifest, &cases, &files, shared)
}

/// What the folder would hold. The cases are taken out of `experiment`.
pub(super) fn describe(experiment: &mut Experiment) -> Result<(Manifest, Cases)> {
    super::programs::record(experiment.kind, &mut experiment.variants)?;
    let kind = experiment.kind.info();
    let baseline = experiment.kind.build(&experiment.variants[BASELINE])?;
    let measures = experiment.kind.measures(&experiment.settings, experiment.has_costs, Some(&baseline))?;
    let rows = experiment.maps.iter_mut().map(|map| std::mem::take(&mut map.cases)).collect();
    let cases = Cases::new(kind.case_columns, rows);
    let info = |(index, map): (usize, &PlannedMap)| MapInfo {
        name: map.name.clone(),
        file: map.frozen_path(),
        sha256: sha256(&map.file.text),
        stand_in: map.stands_in_for.is_some(),
        stands_in_for: map.stands_in_for.clone(),
        cases: map.case_count,
        cases_sha256: cases.sha256(index),
    };

    let manifest = Manifest {
        format: FORMAT,
        name: experiment.name.clone(),
        kind: kind.name.into(),
        seed: experiment.seed,
        case_seed: experiment.case_seed,
        timings: experiment.timings,
        trace: experiment.trace,
        settings: experiment.settings.clone(),
        experiment_sha256: sha256(&experiment.frozen),
        maps: experiment.maps.iter().enumerate().map(info).collect(),
        case_columns: kind.case_columns.into(),
        metrics: experiment.metrics.clone(),
        has_costs: experiment.has_costs,
        length: measures.length,
        traced: measures.traced,
        detail: kind.detail.column().into(),
        objective: experiment.objective.clone(),
        variants: experiment.variants.clone(),
        tuning: experiment.tuning.clone(),
    };
    Ok((manifest, cases))
}
