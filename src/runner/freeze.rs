//! Freezes an experiment: copies it, with its maps and cases, into a new result folder. After that, the run
//! no longer reads the original files.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use crate::experiment::{Experiment, PlannedMap};
use crate::input::printable;
use crate::model::hash::sha256;
use crate::model::objective::Objective;
use crate::model::terms::Terms;
use crate::model::trial::BASELINE;
use crate::results::{Cases, FORMAT, Folder, Manifest, MapInfo, files};

/// Creates the result folder at `root`. With `may_join`, an existing folder of the same experiment is
/// accepted.
pub fn freeze(mut experiment: Experiment, root: &Path, may_join: bool) -> Result<()> {
    let (manifest, cases, listed_files) = manifest_and_cases(&mut experiment)?;
    let program = manifest.variants.iter().find(|variant| variant.directory().is_some());
    let locations = program.map(|variant| serde_json::to_string_pretty(&variant.locations)).transpose()?;
    let maps = manifest.maps.iter().zip(&experiment.maps).map(|(info, map)| (&*info.file, &*map.file.text));
    let mut texts: Vec<_> = maps.chain([(Folder::EXPERIMENT, &*experiment.frozen)]).collect();
    texts.extend(locations.as_deref().map(|text| (files::LOCATIONS, text)));

    let folder = Folder::at(root);
    folder.create(&manifest, &cases, &texts, may_join)?;
    for (variant, names) in manifest.variants.iter().zip(&listed_files).filter(|(_, names)| !names.is_empty())
    {
        folder.copy_program_files(&manifest, variant, names)?;
    }
    Ok(())
}

/// Builds the experiment's manifest and cases. The cases are moved out of `experiment`. Also returns the files that
/// each variant's program lists.
pub(super) fn manifest_and_cases(
    experiment: &mut Experiment,
) -> Result<(Manifest, Cases, Vec<BTreeSet<String>>)> {
    let listed_files = super::programs::record(experiment.kind, &mut experiment.variants)?;
    let kind = experiment.kind.info();
    let baseline = experiment.kind.build(&experiment.variants[BASELINE])?;
    let measures = experiment.kind.measures(&experiment.settings, experiment.has_costs, Some(&baseline))?;
    let objective = Objective::read(&experiment.objective, &experiment.metrics, &measures.default_objective)?;
    let traced = measures.traced_for(&objective.metric.among(&experiment.metrics).name);
    let (terms, file_names) = terms_and_file_names(experiment)?;
    let rows = experiment.maps.iter_mut().map(|map| std::mem::take(&mut map.cases)).collect();
    let cases = Cases::new(kind.case_columns, rows).with_file_names(file_names);
    let info = |(index, map): (usize, &PlannedMap)| MapInfo {
        name: map.name.clone(),
        file: map.saved_path(),
        sha256: sha256(&map.file.text),
        stand_in: map.stands_in_for.is_some(),
        stands_in_for: map.stands_in_for.clone(),
        cases: map.case_count,
        cases_sha256: cases.sha256(index),
        warnings: map.warnings.clone(),
    };

    let manifest = Manifest {
        format: FORMAT,
        name: experiment.name.clone(),
        description: experiment.description.clone(),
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
        traced,
        terms,
        timeout_ns: measures.timeout.map(|limit| limit.as_nanos() as u64),
        detail: kind.detail.column().into(),
        objective: experiment.objective.clone(),
        variants: experiment.variants.clone(),
        tuning: experiment.tuning.clone(),
        is_merged: false,
    };
    Ok((manifest, cases, listed_files))
}

/// What the experiment's cases are and, if they are files, their names by map.
fn terms_and_file_names(
    Experiment { kind, maps, settings, .. }: &Experiment,
) -> Result<(Terms, Vec<Vec<String>>)> {
    if kind.terms().has_maps() {
        return Ok((Terms::Maps, Vec::new()));
    }
    let names_in = |map: &PlannedMap| {
        let group = kind.open(&map.file, settings)?;
        let name = |row| group.case_file(row).map(|file| printable(file.name)).unwrap_or_default();
        Ok(map.cases.chunks(kind.info().case_columns.len()).map(name).collect())
    };
    let names: Vec<Vec<String>> = maps.iter().map(names_in).collect::<Result<_>>()?;
    Ok(if names.iter().flatten().all(String::is_empty) {
        (Terms::Seeds, Vec::new())
    } else {
        (Terms::Instances, names)
    })
}
