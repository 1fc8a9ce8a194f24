//! Plans the reuse, rechecks a sample, and copies the trials into the new run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::plan::Plan;
use super::recheck;
use super::source::SourceRun;
use crate::experiment::Experiment;
use crate::results::live;
use crate::results::{Cases, Folder, Run, TimingSession, Writer};
use crate::runner::freeze::describe;
use crate::runner::{Options, TrialContext, check_commands};

const MOST_FOLDERS: usize = 1000;

/// Trials are copied so many at a time, with a heartbeat between.
const BATCH: usize = 4096;

/// The runs to take trials from. Of two that have the same trial, the first gives it.
pub struct Reuse(Vec<SourceRun>);

pub struct Reused {
    pub trials: usize,
    /// Why trials that might be expected among them are not.
    pub warnings: Vec<String>,
}

impl Reuse {
    /// Fails on what is no result folder, or a damaged one.
    pub fn open(roots: &[PathBuf]) -> Result<Self> {
        ensure!(roots.len() <= MOST_FOLDERS, "at most 1,000 folders can be reused; merge some of them first");
        roots.iter().map(|root| SourceRun::open(root)).collect::<Result<_>>().map(Self)
    }

    /// What a run of `experiment` would be given, if every variant passed its recheck. This runs nothing.
    pub fn foresee(&self, mut experiment: Experiment) -> Result<Reused> {
        let (manifest, cases) = describe(&mut experiment)?;
        let target = TrialContext::new(experiment.kind, manifest, cases, 0)?;
        let plan = Plan::new(&target, &self.0, |_| true);
        Ok(Reused { trials: plan.reused_trials().count(), warnings: plan.warnings })
    }

    /// Gives the run at `root` what it lacks, within the shard of `options` if there is one.
    pub fn copy_into(&self, root: &Path, options: Options) -> Result<Reused> {
        let run = Run::open(root)?;
        let cases = Cases::read(&run.folder, &run.manifest)?;
        let target = TrialContext::new(run.manifest.kind()?, run.manifest.clone(), cases, 0)?;
        check_commands(target.kind, &run.manifest.variants, options.allow_commands)?;

        let is_wanted =
            |number: usize| run.trials.status(number).is_none() && options.includes(&run.layout, number);
        let mut plan = Plan::new(&target, &self.0, is_wanted);
        for (variant, difference) in recheck::differences(&plan, &run.folder, options.jobs)? {
            plan.warnings
                .push(format!("`{}` is run afresh: {difference}", run.manifest.variants[variant].name));
            plan.forget(variant);
        }

        let mut by_session = BTreeMap::<(usize, TimingSession), Vec<usize>>::new();
        for (number, reused) in plan.reused_trials() {
            let session = self.0[reused.source].run.trials.session(reused.number);
            by_session.entry((reused.source, session)).or_default().push(number);
        }
        for (&(source, session), numbers) in &by_session {
            let origin = self.0[source].origin(session, target.kind, &run.manifest);
            copy(&plan, numbers, &run.folder, Writer::here(options.jobs, options.shard).copying(origin))?;
        }
        Ok(Reused { trials: plan.reused_trials().count(), warnings: plan.warnings })
    }
}

fn copy(plan: &Plan, numbers: &[usize], folder: &Folder, writer: Writer) -> Result<()> {
    let (journal, mut writer) = live::claim(folder, writer)?;
    for batch in numbers.chunks(BATCH) {
        journal.append(&batch.iter().map(|&number| plan.record(number)).collect::<Result<Vec<_>>>()?)?;
        writer.beat(folder)?;
    }
    journal.sync()?;
    writer.leave(folder, None)
}
