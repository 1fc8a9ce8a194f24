//! Reads a tuning's folder, whether the tuning is finished, in progress or interrupted.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Race;
use super::race_trials::RaceTrials;
use crate::model::tuning::Tuning;
use crate::results::live::{Activity, State};
use crate::results::{Folder, Manifest, Run, files, read_writers};

/// The list of the runs from which `confirm/` may reuse trials.
const REUSE_SOURCES: &str = "live/lenders.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Racing,
    Confirming,
    Undoing,
}

/// A tuning as it stands in its folder.
pub struct TuningRun {
    pub folder: Folder,
    pub manifest: Manifest,
    pub tuning: Tuning,
    pub race: Race,
    /// The race's trials, read from the journals. They are no longer read once the race has a winner.
    pub trials: RaceTrials,
    pub confirm: Option<Run>,
    pub undone: Option<Run>,
    pub activity: Activity,
}

impl TuningRun {
    /// Opens the tuning at `root`. `None` if the folder holds an ordinary run.
    pub fn find(root: &Path) -> Result<Option<Self>> {
        let folder = Folder::at(root);
        let manifest = Manifest::read(&folder)?;
        let Some(tuning) = manifest.tuning.clone() else { return Ok(None) };
        let mut run = Self {
            race: Race::default(),
            trials: RaceTrials::default(),
            confirm: None,
            undone: None,
            activity: Activity::default(),
            folder,
            manifest,
            tuning,
        };
        run.activity.writers = read_writers(&run.folder)?;
        run.refresh()?;
        Ok(Some(run))
    }

    pub fn open(root: &Path) -> Result<Self> {
        Self::find(root)?.with_context(|| format!("{} holds no tuning", root.display()))
    }

    /// Reads whatever has been written to the folder since the last call.
    pub fn refresh(&mut self) -> Result<()> {
        // The state is read first, so that the data read below is at least as recent as the state.
        self.activity.refresh(&self.folder);
        if self.folder.is_finished() {
            self.activity.finish();
        }

        if self.race.winner.is_none() {
            self.race = Race::read(&self.folder, &self.manifest, &self.tuning)?;
        }
        if self.race.winner.is_none() {
            self.trials.refresh(&self.folder)?;
        }
        for (run, name) in [(&mut self.confirm, files::CONFIRM), (&mut self.undone, files::UNDONE)] {
            let folder = self.folder.subfolder(name);
            match run {
                Some(run) => run.refresh()?,
                None if folder.has(Manifest::FILE) => *run = Some(Run::open(folder.root())?),
                None => {}
            }
        }

        Ok(())
    }

    /// The tuning's state. It counts as paused if one of its follow-up runs is paused.
    pub fn state(&self) -> State {
        let has_paused_follow_up = self.follow_ups().any(|run| run.state() == State::Paused);
        if self.activity.is_live() && has_paused_follow_up { State::Paused } else { self.activity.state }
    }

    /// The follow-up runs that have begun.
    pub fn follow_ups(&self) -> impl Iterator<Item = &Run> {
        self.confirm.iter().chain(&self.undone)
    }

    /// The current phase, the number of its trials that are done, and its total number of trials.
    pub fn progress(&self) -> (Phase, usize, usize) {
        let of = |phase, run: &Run| (phase, run.trials.done(), run.trials.total());
        match (&self.confirm, &self.undone) {
            (_, Some(undone)) => of(Phase::Undoing, undone),
            (Some(confirm), None) => of(Phase::Confirming, confirm),
            (None, None) => (Phase::Racing, self.trials.spent().max(self.race.spent()), self.tuning.budget),
        }
    }

    pub fn set_paused(&self, paused: bool) -> Result<()> {
        let follow_ups = self.follow_ups().map(|run| &run.folder);
        for folder in follow_ups.chain([&self.folder]) {
            folder.set_paused(paused)?;
        }
        Ok(())
    }

    pub fn best_file(&self) -> PathBuf {
        self.folder.path(files::BEST)
    }

    /// The folders that were given with `--reuse` and still exist.
    pub(super) fn reuse_sources(&self) -> Vec<PathBuf> {
        let text = self.folder.read_text(REUSE_SOURCES).unwrap_or_default();
        let roots: Vec<PathBuf> = serde_json::from_str(&text).unwrap_or_default();
        roots.into_iter().filter(|root| root.exists()).collect()
    }
}

/// Saves the list of runs to reuse. It is needed only after the race, and perhaps by another process.
pub fn save_reuse_sources(folder: &Folder, roots: &[PathBuf]) -> Result<()> {
    let roots: Vec<_> = roots.iter().map(std::path::absolute).collect::<Result<_, _>>()?;
    std::fs::create_dir_all(folder.live())?;
    folder.write_text(REUSE_SOURCES, &serde_json::to_string(&roots)?)
}
