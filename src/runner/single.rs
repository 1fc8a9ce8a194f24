//! Runs single trials on the calling thread, with no result folder.

use anyhow::Result;

use super::TrialContext;
use super::executor::Executor;
use super::freeze::manifest_and_cases;
use super::lazy_map::OpenMap;
use crate::experiment::Experiment;
use crate::kinds::SavedTrial;
use crate::maps::MapFile;
use crate::model::scene::Scene;
use crate::model::trial::Outcome;
use crate::results::{Times, TrialId};

/// An experiment of which any trial can be run alone.
pub struct UnsavedRun {
    pub context: TrialContext,
    maps: Vec<MapFile>,
}

/// One map of an [`UnsavedRun`].
pub struct UnsavedMap<'a> {
    context: &'a TrialContext,
    map: OpenMap,
}

impl UnsavedRun {
    pub fn new(mut experiment: Experiment) -> Result<Self> {
        let (manifest, cases, _) = manifest_and_cases(&mut experiment)?;
        let context = TrialContext::new(experiment.kind, manifest, cases, 0)?;
        Ok(Self { context, maps: experiment.maps.into_iter().map(|map| map.file).collect() })
    }

    /// Opens a map without announcing any cases, so that a program is given only the trial that is asked for.
    pub fn open(&self, map: usize) -> Result<UnsavedMap<'_>> {
        let context = &self.context;
        Ok(UnsavedMap { context, map: OpenMap::new(context, map, &self.maps[map], |_| false)? })
    }
}

impl UnsavedMap<'_> {
    /// Runs a trial once, with no warm-up.
    pub fn run(&self, id: TrialId) -> (Outcome, Times) {
        let (outcome, timing) = Executor::new(self.context, &self.map).attempt(id);
        (outcome, timing.times)
    }

    /// Draws the case of the trial `id`, with the answers of `trials`.
    pub fn scene(&self, id: TrialId, trials: &[SavedTrial]) -> Result<Scene> {
        self.map.dyn_map.scene(self.context.cases.row(id.map, id.case), trials)
    }
}
