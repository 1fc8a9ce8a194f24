//! What follows the race: `best.yaml`, and the ordinary runs on the held-out cases.

use std::ops::Range;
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

/// The run in `undone/` has about as many trials as the race, but it uses at least this many cases if they
/// exist.
const MIN_UNDONE_CASES: usize = 100;

fn winner(run: &TuningRun) -> Result<&Candidate> {
    run.race.winner.map(|winner| &run.race.candidates[winner]).context("the race has no winner")
}

fn follow_up(run: &TuningRun, contenders: &[Variant]) -> Result<FollowUpExperiment> {
    FollowUpExperiment::new(
        &run.folder.read_frozen(Folder::EXPERIMENT, &run.manifest.experiment_sha256)?,
        contenders,
    )
}

/// The text of `best.yaml`.
pub fn best_yaml(run: &TuningRun) -> Result<String> {
    let winner = winner(run)?;
    let variant =
        variant_of(winner, winner.untuned(&run.manifest).label.clone(), run.manifest.kind()?, &run.manifest)?;
    Ok(follow_up(run, &[variant])?.on_drawn_cases(run.manifest.case_seed.wrapping_add(1)))
}

/// Runs `confirm/`, then `test/` if there are test maps, and then `undone/` if the winner changed any parameter.
pub fn run_all(supervisor: &mut Supervisor, run: &TuningRun, options: Options) -> Result<()> {
    let shared = &supervisor.shared.clone();
    let manifest = &run.manifest;
    let winner = winner(run)?;
    let labelled = |candidate: &Candidate, label| variant_of(candidate, label, shared.context.kind, manifest);

    let untuned = |(index, variant): (usize, &Variant)| {
        let is_tuned = run.tuning.parameters_of(index).next().is_some();
        if !is_tuned {
            return variant.clone();
        }
        let [name, _] = Tuning::names_for(&variant.label);
        Variant { name: name.clone(), label: name, ..variant.clone() }
    };
    let mut contenders: Vec<_> = manifest.variants.iter().enumerate().skip(1).map(untuned).collect();
    let [_, name] = Tuning::names_for(&winner.untuned(manifest).label);
    let tuned = labelled(winner, name)?;
    let changed: Vec<_> = winner.changed_keys(manifest).collect();
    if !changed.is_empty() {
        contenders.push(tuned.clone());
    }
    let [raced_maps, test_maps] = run.tuning.map_groups(manifest.maps.len());
    for (name, maps) in [(files::CONFIRM, raced_maps.clone()), (files::TEST, test_maps)] {
        if !maps.is_empty() {
            let experiment = held_out_experiment(shared, run, contenders.clone(), maps, usize::MAX)?;
            run_to_completion(
                supervisor,
                experiment,
                run.folder.subfolder(name),
                run.reuse_sources(),
                options,
            )?;
        }
    }
    if changed.is_empty() {
        return Ok(());
    }

    let without = |&key: &&String| {
        let mut candidate = winner.clone();
        candidate.values.shift_remove(key);
        labelled(&candidate, undone_label(key)).ok()
    };
    let cases = (run.tuning.budget / (changed.len() * tuned.repeats as usize)).max(MIN_UNDONE_CASES);
    let undone = held_out_experiment(
        shared,
        run,
        [tuned].into_iter().chain(changed.iter().filter_map(without)).collect(),
        raced_maps,
        cases,
    )?;
    // If the objective involves time, nothing is reused, because times are best compared within one run.
    let sources = if shared.needs_times { Vec::new() } else { vec![run.folder.path(files::CONFIRM)] };
    run_to_completion(supervisor, undone, run.folder.subfolder(files::UNDONE), sources, options)
}

/// An experiment with these contenders on about `max_cases` of the held-out cases of these maps, evenly spaced
/// among them.
fn held_out_experiment(
    shared: &Shared,
    run: &TuningRun,
    contenders: Vec<Variant>,
    map_indices: Range<usize>,
    max_cases: usize,
) -> Result<Experiment> {
    let manifest = &run.manifest;
    let splits = run.splits();
    let held_out_of = |map: usize| splits[map].held_out(manifest.maps[map].cases);
    let total_held_out = map_indices.clone().flat_map(held_out_of).count();
    let mut maps = Vec::new();
    for map in map_indices.clone() {
        let info = &manifest.maps[map];
        let held_out: Vec<_> = held_out_of(map).collect();
        let case_count = (held_out.len() * max_cases.min(total_held_out)).div_ceil(total_held_out);
        let row = |index: usize| shared.context.cases.row(map, held_out[index * held_out.len() / case_count]);
        maps.push(PlannedMap {
            name: info.name.clone(),
            file: run.folder.read_map(info)?,
            stands_in_for: info.stands_in_for.clone(),
            case_count,
            cases: (0..case_count).flat_map(row).copied().collect(),
            spare_cases: Vec::new(),
            region: None,
            warnings: info.warnings.clone(),
        });
    }

    let frozen =
        follow_up(run, &contenders)?.on_listed_cases(map_indices, maps.iter().map(|map| map.case_count));
    let variants: Vec<_> = [manifest.variants[BASELINE].clone()].into_iter().chain(contenders).collect();
    let planners: Vec<_> =
        variants.iter().map(|variant| shared.context.kind.build(variant)).collect::<Result<_>>()?;
    let mut metrics =
        kinds::measures_of(shared.context.kind, &manifest.settings, manifest.has_costs, &planners)?.metrics;
    metrics.extend(manifest.metrics_over_repeats().map(|(_, metric)| metric.clone()));
    Ok(Experiment {
        name: manifest.name.clone(),
        description: manifest.description.clone(),
        kind: shared.context.kind,
        seed: manifest.seed,
        timings: manifest.timings,
        trace: manifest.trace,
        settings: manifest.settings.clone(),
        case_seed: manifest.case_seed,
        metrics,
        has_costs: manifest.has_costs,
        objective: manifest.objective.clone(),
        maps,
        variants,
        tuning: None,
        frozen,
        warnings: Vec::new(),
        notes: Vec::new(),
    })
}

/// Creates the run's folder if it is missing, reuses trials from `sources`, and runs the remaining trials.
fn run_to_completion(
    supervisor: &mut Supervisor,
    experiment: Experiment,
    folder: Folder,
    sources: Vec<PathBuf>,
    options: Options,
) -> Result<()> {
    let options = Options { loading: Default::default(), ..options };
    let root = folder.root().to_owned();
    supervisor.run_in_background(move || {
        if !folder.has(Manifest::FILE) {
            runner::freeze(experiment, folder.root(), false)?;
        }
        if !sources.is_empty() && !folder.is_finished() {
            Reuse::open(&sources)?.copy_into(folder.root(), options)?;
        }
        Ok(())
    })?;
    if let Some(running) = runner::start(&root, options)? {
        supervisor.wait_for_run(&running)?;
    }
    Ok(())
}
