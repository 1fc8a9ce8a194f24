//! What follows the race: `best.yaml`, and the two ordinary runs on the cases that the race never saw.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::confirmation::undone_label;
use super::follow_up_file::FollowUpExperiment;
use super::search_space::variant_of;
use super::{Candidate, TuningRun};
use crate::experiment::{Experiment, PlannedMap};
use crate::kinds;
use crate::model::trial::{BASELINE, Variant};
use crate::model::tuning::Tuning;
use crate::results::{Folder, Manifest, files};
use crate::runner::{self, Options, Reuse, Shared, Supervisor};

/// Undoing takes about as many trials as the race, but never fewer cases than this if there are so many.
const LEAST_CASES_UNDONE: usize = 100;

fn winner(run: &TuningRun) -> Result<&Candidate> {
    run.race.winner.map(|winner| &run.race.candidates[winner]).context("the race has no winner")
}

fn sequel(run: &TuningRun, contenders: &[Variant]) -> Result<FollowUpExperiment> {
    FollowUpExperiment::new(
        &run.folder.read_frozen(Folder::EXPERIMENT, &run.manifest.experiment_sha256)?,
        contenders,
    )
}

/// The text of `best.yaml`.
pub fn best(shared: &Shared, run: &TuningRun) -> Result<String> {
    let winner = winner(run)?;
    let variant =
        variant_of(winner, winner.untuned(&run.manifest).label.clone(), shared.context.kind, &run.manifest)?;
    Ok(sequel(run, &[variant])?.on_drawn_cases(run.manifest.case_seed.wrapping_add(1)))
}

pub fn run_both(supervisor: &mut Supervisor, run: &TuningRun, options: Options) -> Result<()> {
    let shared = &supervisor.shared.clone();
    let manifest = &run.manifest;
    let winner = winner(run)?;
    let labelled = |candidate: &Candidate, label| variant_of(candidate, label, shared.context.kind, manifest);

    let untuned = |(place, variant): (usize, &Variant)| match run.tuning.parameters_of(place).next() {
        Some(_) => {
            let [name, _] = Tuning::names_for(&variant.label);
            Variant { name: name.clone(), label: name, ..variant.clone() }
        }
        None => variant.clone(),
    };
    let mut contenders: Vec<_> = manifest.variants.iter().enumerate().skip(1).map(untuned).collect();
    let [_, name] = Tuning::names_for(&winner.untuned(manifest).label);
    let tuned = labelled(winner, name)?;
    let changed: Vec<_> = winner.changed_keys(manifest).collect();
    contenders.extend((!changed.is_empty()).then(|| tuned.clone()));
    let confirm = experiment(shared, run, contenders, usize::MAX)?;
    carry_on(supervisor, confirm, run.folder.subfolder(files::CONFIRM), run.reuse_sources(), options)?;
    if changed.is_empty() {
        return Ok(());
    }

    let without = |&key: &&String| {
        let mut candidate = winner.clone();
        candidate.values.shift_remove(key);
        labelled(&candidate, undone_label(key)).ok()
    };
    let cases = (run.tuning.budget / (changed.len() * tuned.repeats as usize)).max(LEAST_CASES_UNDONE);
    let undone = experiment(
        shared,
        run,
        [tuned].into_iter().chain(changed.iter().filter_map(without)).collect(),
        cases,
    )?;
    // Times are compared best within one run.
    let source = (!shared.needs_times).then(|| run.folder.subfolder(files::CONFIRM).root().to_owned());
    carry_on(supervisor, undone, run.folder.subfolder(files::UNDONE), source.into_iter().collect(), options)
}

/// On about `most` of the fresh cases, spread evenly over them all.
fn experiment(shared: &Shared, run: &TuningRun, contenders: Vec<Variant>, most: usize) -> Result<Experiment> {
    let manifest = &run.manifest;
    let all: usize = manifest.maps.iter().map(|map| map.cases / 2).sum();
    let mut maps = Vec::new();
    for (map, info) in manifest.maps.iter().enumerate() {
        let fresh = info.cases / 2;
        let case_count = (fresh * most.min(all)).div_ceil(all);
        let row = |place: usize| shared.context.cases.row(map, place * fresh / case_count * 2 + 1);
        maps.push(PlannedMap {
            name: info.name.clone(),
            file: run.folder.read_map(info)?,
            stands_in_for: info.stands_in_for.clone(),
            case_count,
            cases: (0..case_count).flat_map(row).copied().collect(),
        });
    }

    let frozen = sequel(run, &contenders)?.on_listed_cases(maps.iter().map(|map| map.case_count));
    let variants: Vec<_> = [manifest.variants[BASELINE].clone()].into_iter().chain(contenders).collect();
    let planners: Vec<_> =
        variants.iter().map(|variant| shared.context.kind.build(variant)).collect::<Result<_>>()?;
    Ok(Experiment {
        name: manifest.name.clone(),
        kind: shared.context.kind,
        seed: manifest.seed,
        timings: manifest.timings,
        trace: manifest.trace,
        settings: manifest.settings.clone(),
        case_seed: manifest.case_seed,
        metrics: kinds::measures_of(shared.context.kind, &manifest.settings, manifest.has_costs, &planners)?
            .metrics,
        has_costs: manifest.has_costs,
        objective: manifest.objective.clone(),
        maps,
        variants,
        tuning: None,
        frozen,
        warnings: Vec::new(),
    })
}

/// Makes the run's folder unless it is there, and sees the run to its end.
fn carry_on(
    supervisor: &mut Supervisor,
    experiment: Experiment,
    folder: Folder,
    sources: Vec<PathBuf>,
    options: Options,
) -> Result<()> {
    let options = Options { loading: Default::default(), ..options };
    let root = folder.root().to_owned();
    supervisor.aside(move || {
        if !folder.has(Manifest::FILE) {
            runner::freeze(experiment, folder.root(), false)?;
        }
        if !sources.is_empty() && !folder.is_finished() {
            Reuse::open(&sources)?.copy_into(folder.root(), options)?;
        }
        Ok(())
    })?;
    runner::start(&root, options)?.map_or(Ok(()), |running| supervisor.follow(&running))
}
