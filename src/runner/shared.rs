//! The state that the threads of one writing process share.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use anyhow::{Result, ensure};

use super::programs::{VersionCheck, check_commands};
use super::{Options, TrialContext, lock};
use crate::kinds::{self, Kind};
use crate::results::live::{self, Journal};
use crate::results::{Calibrations, Cases, Folder, Manifest, Writer};

pub struct Shared {
    pub context: TrialContext,
    pub folder: Folder,
    /// If false, no planner is warmed up or timed twice.
    pub needs_times: bool,
    pub writer: Mutex<Writer>,
    pub(super) journal: Journal,
    pub(super) versions: VersionCheck,
    pub(super) stop: AtomicBool,
    pub(super) pause: AtomicBool,
    pub(super) done: AtomicUsize,
    pub(super) failed: AtomicUsize,
    pub(super) errors: AtomicUsize,
    pub(super) disturbed: AtomicUsize,
    pub(super) calibrations: Mutex<Calibrations>,
}

impl Shared {
    /// Checks that the folder's run can be continued, and makes this process its writer. `read` is called
    /// only after that, when no other process can be adding trials to this process's share.
    pub fn claim<T>(
        kind: &'static dyn Kind,
        folder: Folder,
        manifest: Manifest,
        spare_planners: usize,
        options: Options,
        read: impl FnOnce(&Path) -> Result<T>,
    ) -> Result<(Self, T)> {
        check_commands(kind, &manifest.variants, options.allow_commands)?;
        folder.read_frozen(Folder::EXPERIMENT, &manifest.experiment_sha256)?;
        for map in &manifest.maps {
            folder.read_map(map)?;
        }
        let cases = Cases::read(&folder, &manifest)?;
        let context = TrialContext::new(kind, manifest, cases, spare_planners)?;
        check_columns(&context)?;
        let versions = VersionCheck::new(&context, options.allow_changed_files);
        versions.refuse_changes()?;

        let (journal, writer) = live::claim(&folder, Writer::for_this_process(options.jobs, options.shard))?;
        let contents = read(folder.root()).inspect_err(|_| writer.withdraw(&folder, &journal))?;
        let shared = Self {
            context,
            needs_times: true,
            writer: Mutex::new(writer),
            journal,
            versions,
            stop: AtomicBool::new(false),
            pause: AtomicBool::new(folder.is_paused()),
            done: AtomicUsize::new(0),
            failed: AtomicUsize::new(0),
            errors: AtomicUsize::new(0),
            disturbed: AtomicUsize::new(0),
            calibrations: Mutex::default(),
            folder,
        };
        Ok((shared, contents))
    }

    /// Warnings for a process that continues a run which began with another version or on another host.
    pub fn differences_from(&self, writers: &[Writer], will_time_trials: bool) -> Vec<String> {
        let writer = lock(&self.writer);
        let earlier = || writers.iter().filter(|other| other.reused_from.is_none());
        let mut warnings = Vec::new();
        if let Some(other) = earlier().find(|other| other.exp_version != writer.exp_version) {
            warnings.push(format!(
                "this run began with exp version {} and this is {}, so earlier and later trials may not be comparable",
                other.exp_version, writer.exp_version
            ));
        }
        if will_time_trials && let Some(other) = earlier().find(|other| other.host != writer.host) {
            warnings.push(format!(
                "this run began on the host {} and this is {}, so earlier and later times may not be comparable",
                other.host, writer.host
            ));
        }
        warnings
    }
}

/// Refuses a folder whose columns are not those that this version would write.
fn check_columns(TrialContext { kind, manifest, planners, .. }: &TrialContext) -> Result<()> {
    let measures = kinds::measures_of(*kind, &manifest.settings, manifest.has_costs, planners.iter())?;
    let always_measured = manifest.metrics.iter().filter(|metric| !measures.over_repeats.contains(metric));
    ensure!(
        always_measured.eq(&measures.metrics) && manifest.case_columns == kind.info().case_columns,
        "this run's metrics or case columns differ from this version's; finish it with the version of exp that began it"
    );
    Ok(())
}
