//! Everything that is needed to run any trial of an experiment, whether or not the result is saved.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use anyhow::Result;

use super::diagnostics::PlannerDiagnostics;
use super::planners::Planners;
use super::timing::Stalls;
use crate::kinds::Kind;
use crate::results::{Cases, Layout, Manifest};

pub struct TrialContext {
    pub kind: &'static dyn Kind,
    pub manifest: Manifest,
    pub layout: Layout,
    pub cases: Cases,
    pub planners: Planners,
    pub(super) stalls: Mutex<Stalls>,
    pub(super) diagnostics: Mutex<PlannerDiagnostics>,
    /// The time spent on preparing maps and planners, summed over the threads.
    pub(super) preparation_ns: AtomicU64,
}

impl TrialContext {
    /// Builds each variant's planner, and leaves room for `spare_planners` more.
    pub fn new(
        kind: &'static dyn Kind,
        manifest: Manifest,
        cases: Cases,
        spare_planners: usize,
    ) -> Result<Self> {
        let planners = manifest.variants.iter().map(|variant| kind.build(variant)).collect::<Result<_>>()?;
        Ok(Self {
            kind,
            layout: Layout::of(&manifest),
            manifest,
            cases,
            planners: Planners::new(planners, spare_planners)?,
            stalls: Mutex::new(Stalls::since(Instant::now())),
            diagnostics: Mutex::default(),
            preparation_ns: AtomicU64::new(0),
        })
    }

    /// Whether a variant's trials have traces.
    pub(super) fn traces(&self, variant: usize) -> bool {
        self.manifest.trace && self.planners[variant].iterates
    }

    /// Shortens the paths in a message from a variant's program, so that they do not reveal where the user's files are.
    pub(super) fn without_private_paths(&self, variant: usize, text: &str) -> String {
        self.planners[variant]
            .program
            .as_ref()
            .map_or(text.into(), |program| program.without_private_paths(text))
    }

    /// Runs `work`, and counts its time as preparation.
    pub(super) fn count_as_preparation<T>(&self, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let result = work();
        self.preparation_ns.fetch_add(began.elapsed().as_nanos() as u64, Relaxed);
        result
    }
}
