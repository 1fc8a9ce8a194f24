//! Loading the experiment that a command names, and creating its result folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::args::ExperimentArgs;
use super::launch::this_launch;
use super::output::{log, note, warn};
use crate::experiment::{Experiment, Outline, Overrides};
use crate::input::shell_word;
use crate::maps::movingai::Network;
use crate::present::wording::counted;
use crate::results::Folder;
use crate::runner::{self, Options, Reuse, Reused};
use crate::tuning::{self, EarlierTuning};

impl ExperimentArgs {
    /// If the experiment file is inside a result folder, checks that folder, because the maps and cases are then
    /// read from it.
    fn check_folder(&self) -> Result<()> {
        Folder::of_experiment_file(&self.file).map_or(Ok(()), |folder| folder.check())
    }

    fn overrides(&self) -> Overrides {
        Overrides {
            description: self.description.clone(),
            seed: self.seed,
            cases: self.cases,
            budget: None,
            set: self.set.clone(),
        }
    }

    /// Loads an experiment that has nothing to tune.
    pub fn load(&self) -> Result<Experiment> {
        let experiment = self.load_with(self.overrides())?;
        let file = shell_word(&self.file);
        ensure!(experiment.tuning.is_none(), "{file} has settings to tune; use `exp tune {file}`");
        Ok(experiment)
    }

    /// Loads an experiment that has parameters to tune.
    pub fn load_to_tune(&self, budget: Option<usize>) -> Result<Experiment> {
        let experiment = self.load_with(Overrides { budget, ..self.overrides() })?;
        ensure!(
            experiment.tuning.is_some(),
            "{} has nothing to tune; give a contender ranges, as in `tune: {{population: {{from: 4, to: 200}}}}`, or use `exp run`",
            shell_word(&self.file)
        );
        Ok(experiment)
    }

    /// Loads an experiment, whether or not it has parameters to tune.
    pub fn load_any(&self) -> Result<Experiment> {
        self.load_with(self.overrides())
    }

    /// Loads only what `exp check` lists, without downloading any map.
    pub fn load_outline(&self) -> Result<Outline> {
        self.check_folder()?;
        Outline::load(&self.file, &self.overrides(), self.network.store(Network::Deferred))
    }

    fn load_with(&self, overrides: Overrides) -> Result<Experiment> {
        self.check_folder()?;
        let experiment = Experiment::load(&self.file, &overrides, self.network.store(Network::Allowed))?;
        warn(&experiment.warnings);
        note(&experiment.notes);
        Ok(experiment)
    }

    /// Creates the result folder, and copies the reusable trials into it. `shared` says that other shards may be
    /// creating the same folder.
    pub fn create_folder(
        &self,
        mut experiment: Experiment,
        root: &Path,
        shared: bool,
        options: Options,
    ) -> Result<()> {
        // These are opened first, so that a mistyped `--reuse` does not leave a new result folder behind.
        let earlier = EarlierTuning::carry_on(&self.reuse, &mut experiment)?;
        let reuse = Reuse::open(&self.reuse)?;
        let is_tuning = experiment.tuning.is_some();
        let launch = this_launch(&self.file);
        runner::freeze(experiment, root, shared)?;
        launch.save(&Folder::at(root))?;
        if !self.reuse.is_empty() && is_tuning {
            let folder = Folder::at(root);
            if let Some(earlier) = earlier {
                earlier.copy_into(&folder)?;
                log(format!("Carrying on the earlier race from its {}.", counted(earlier.spent(), "trial")));
            } else {
                log("--reuse names no tuning to carry on, so it applies only to the confirmation.");
            }
            tuning::save_reuse_sources(&folder, &self.reuse)?;
        } else if !self.reuse.is_empty() {
            log("Rechecking a sample of the trials to reuse.");
            let Reused { trials, warnings } = reuse.copy_into(root, options)?;
            warn(&warnings);
            log(format!("Reused {}.", counted(trials, "trial")));
        }
        Ok(())
    }

    /// How many trials a run would reuse.
    pub fn count_reused(&self) -> Result<usize> {
        let reuse = Reuse::open(&self.reuse)?;
        let experiment =
            Experiment::load(&self.file, &self.overrides(), self.network.store(Network::Deferred))?;
        let Reused { trials, warnings } = reuse.preview(experiment)?;
        warn(&warnings);
        Ok(trials)
    }
}

/// `results/NAME-YYYYMMDD-HHMMSS`, with a number appended if that folder exists.
pub fn default_folder(experiment: &Experiment) -> PathBuf {
    let stem = format!("{}-{}", experiment.name, chrono::Local::now().format("%Y%m%d-%H%M%S"));
    let mut folders = [stem.clone()]
        .into_iter()
        .chain((2..).map(|n| format!("{stem}-{n}")))
        .map(|name| Path::new("results").join(name));
    folders.find(|folder| !folder.exists()).expect("the numbers never run out")
}
