//! Runs a sample of the reused trials again, to check that they still give the same results.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::thread;

use anyhow::{Context, Result, anyhow};
use rand::seq::IndexedRandom;

use super::plan::ReusePlan;
use crate::algorithms::random;
use crate::model::trial::Status;
use crate::results::{Folder, Manifest, Record, TrialId};
use crate::runner::executor::Executor;
use crate::runner::lazy_map::OpenMap;
use crate::runner::{LazyMap, lock, panics};

/// Of a variant's trials from one folder, 1 in 25 is run again, but at least 3 and at most 30.
const ONE_IN: usize = 25;
const MIN_SAMPLE: usize = 3;
const MAX_SAMPLE: usize = 30;

/// A trial's number in the new run, and the index of the run that it comes from.
type Sampled = (usize, usize);

/// The variants whose results have changed, each with a description of one trial that shows it.
pub fn differences(plan: &ReusePlan, folder: &Folder, jobs: usize) -> Result<BTreeMap<usize, String>> {
    let layout = &plan.target.layout;
    let sample = sample(plan);
    let mut is_sampled = vec![false; layout.total()];
    for &(number, _) in &sample {
        is_sampled[number] = true;
    }
    let is_sampled = Arc::new(is_sampled);

    let mut found = BTreeMap::new();
    for trials in sample.chunk_by(|a, b| layout.id(a.0).map == layout.id(b.0).map) {
        let map = LazyMap::new(layout.id(trials[0].0).map, Some(is_sampled.clone()));
        for (number, source) in differing(plan, map.open(plan.target, folder)?, trials, jobs)? {
            let TrialId { map, case, variant, .. } = layout.id(number);
            let map = plan.target.manifest.maps[map].title();
            let (source, noun) = (&plan.sources[source].name, plan.target.manifest.terms.case());
            found
                .entry(variant)
                .or_insert(format!("{noun} {case} of {map} now gives a different result than in {source}"));
        }
    }
    Ok(found)
}

/// Sorted by trial number.
fn sample(plan: &ReusePlan) -> Vec<Sampled> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (number, reused) in plan.reused_trials() {
        let variant = plan.target.layout.id(number).variant;
        groups.entry((variant, reused.source)).or_default().push((number, reused.source));
    }

    let rng = &mut random::seeded(plan.target.manifest.seed);
    let mut sample = Vec::new();
    for group in groups.values() {
        sample.extend(group.sample(rng, (group.len() / ONE_IN).clamp(MIN_SAMPLE, MAX_SAMPLE)).copied());
    }
    sample.sort_unstable();
    sample
}

/// Runs `trials` again, and returns those whose results differ from the saved ones.
fn differing(plan: &ReusePlan, map: &OpenMap, trials: &[Sampled], jobs: usize) -> Result<BTreeSet<Sampled>> {
    let manifest = &plan.target.manifest;
    let queue = Mutex::new(trials.iter().copied());
    let next = || lock(&queue).next();
    let work = || {
        let mut executor = Executor::new(plan.target, map);
        let mut differing = Vec::new();
        while let Some((number, source)) = next() {
            let saved = plan.record(number)?;
            let (outcome, _) = executor.attempt(saved.id);
            if !agree(Record::new(saved.id, outcome, saved.times, &manifest.metrics), saved, manifest) {
                differing.push((number, source));
            }
        }
        anyhow::Ok(differing)
    };

    // Users' programs belong to these threads, and end with them.
    panics::silence_panics_of_workers();
    thread::scope(|scope| {
        let start = |_| {
            let builder = thread::Builder::new().name(panics::WORKER_THREAD.into());
            builder.spawn_scoped(scope, work).context("cannot start a thread")
        };
        let threads: Vec<_> = (0..jobs.clamp(1, trials.len())).map(start).collect::<Result<_>>()?;
        let mut all = BTreeSet::new();
        for thread in threads {
            all.extend(thread.join().map_err(|_| anyhow!("a worker panicked"))??);
        }
        Ok(all)
    })
}

/// Whether two runs of one trial gave the same result. A trial near a limit may fall on either side of it.
fn agree(new: Record, saved: Record, manifest: &Manifest) -> bool {
    let hit_a_limit = |record: &Record| matches!(record.status, Status::Timeout | Status::OutOfMemory);
    if new.status != Status::Error && (hit_a_limit(&new) || hit_a_limit(&saved)) {
        return true;
    }
    new.without_machine_dependence(manifest).equals_when_saved(&saved.without_machine_dependence(manifest))
}
