//! Plans the reuse, rechecks a sample, and copies the trials into the new run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::plan::ReusePlan;
use super::recheck;
use super::source::SourceRun;
use crate::experiment::Experiment;
use crate::results::live;
use crate::results::{Cases, Folder, Run, TimingSession, Writer};
use crate::runner::freeze::manifest_and_cases;
use crate::runner::{Options, TrialContext, check_commands};

const MAX_SOURCES: usize = 1000;

/// Trials are copied in batches of this size, with a heartbeat after each batch.
const BATCH_SIZE: usize = 4096;

/// The runs to reuse trials from. If two runs have the same trial, it is taken from the first.
pub struct Reuse(Vec<SourceRun>);

/// The result of reusing trials.
pub struct Reused {
    pub trials: usize,
    /// Why other trials could not be reused.
    pub warnings: Vec<String>,
}

impl Reuse {
    /// Opens the runs. Fails if a path is not a result folder, or if a folder is damaged.
    pub fn open(roots: &[PathBuf]) -> Result<Self> {
        ensure!(roots.len() <= MAX_SOURCES, "at most 1,000 folders can be reused; merge some of them first");
        roots.iter().map(|root| SourceRun::open(root)).collect::<Result<_>>().map(Self)
    }

    /// What a run of `experiment` would reuse, if every variant passed its recheck. This runs no trials.
    pub fn preview(&self, mut experiment: Experiment) -> Result<Reused> {
        let (manifest, cases, _) = manifest_and_cases(&mut experiment)?;
        let target = TrialContext::new(experiment.kind, manifest, cases, 0)?;
        let plan = ReusePlan::new(&target, &self.0, |_| true);
        Ok(Reused { trials: plan.reused_trials().count(), warnings: plan.warnings })
    }

    /// Copies into the run at `root` the trials that it lacks. If `options` has a shard, only that shard's
    /// trials are copied.
    pub fn copy_into(&self, root: &Path, options: Options) -> Result<Reused> {
        let run = Run::open(root)?;
        let cases = Cases::read(&run.folder, &run.manifest)?;
        let target = TrialContext::new(run.manifest.kind()?, run.manifest.clone(), cases, 0)?;
        check_commands(target.kind, &run.manifest.variants, options.allow_commands)?;

        let is_wanted =
            |number: usize| run.trials.status(number).is_none() && options.includes(&run.layout, number);
        let mut plan = ReusePlan::new(&target, &self.0, is_wanted);
        for (variant, difference) in recheck::differences(&plan, &run.folder, options.jobs)? {
            plan.warnings
                .push(format!("`{}` is run again: {difference}", run.manifest.variants[variant].name));
            plan.exclude(variant);
        }

        let mut by_session = BTreeMap::<(usize, TimingSession), Vec<usize>>::new();
        for (number, reused) in plan.reused_trials() {
            let session = self.0[reused.source].run.trials.session(reused.number);
            by_session.entry((reused.source, session)).or_default().push(number);
        }
        for (&(source, session), numbers) in &by_session {
            let origin = self.0[source].origin(session, target.kind, &run.manifest);
            copy(
                &plan,
                numbers,
                &run.folder,
                Writer::for_this_process(options.jobs, options.shard).copying(origin),
            )?;
        }
        Ok(Reused { trials: plan.reused_trials().count(), warnings: plan.warnings })
    }
}

fn copy(plan: &ReusePlan, numbers: &[usize], folder: &Folder, writer: Writer) -> Result<()> {
    let (journal, mut writer) = live::claim(folder, writer)?;
    for batch in numbers.chunks(BATCH_SIZE) {
        journal.append(&batch.iter().map(|&number| plan.record(number)).collect::<Result<Vec<_>>>()?)?;
        writer.write_heartbeat(folder)?;
    }
    journal.sync()?;
    writer.write_final_heartbeat(folder, None)
}
