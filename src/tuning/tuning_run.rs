//! Reads a tuning's folder, whether the tuning is finished, in progress or interrupted.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Race;
use super::race_trials::RaceTrials;
use crate::model::tuning::{CaseSplit, Tuning};
use crate::results::live::{Activity, State};
use crate::results::{Checksums, Flaw, Folder, Manifest, Run, files, read_writers};

/// The list of the runs from which `confirm/` may reuse trials.
const REUSE_SOURCES: &str = "live/lenders.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Racing,
    Confirming,
    Testing,
    Undoing,
}

/// A tuning as it stands in its folder.
pub struct TuningRun {
    pub folder: Folder,
    pub manifest: Manifest,
    pub tuning: Tuning,
    pub race: Race,
    /// The race's trials. They are no longer read once the race has a winner.
    pub trials: RaceTrials,
    pub confirm: Option<Run>,
    pub test: Option<Run>,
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
            test: None,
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

        self.race = Race::read(&self.folder, &self.manifest, &self.tuning)?;
        if self.race.winner.is_none() {
            self.trials.refresh(&self.folder, &self.manifest)?;
        }
        let follow_ups = [&mut self.confirm, &mut self.test, &mut self.undone];
        for (run, name) in follow_ups.into_iter().zip([files::CONFIRM, files::TEST, files::UNDONE]) {
            let folder = self.folder.subfolder(name);
            match run {
                _ if !folder.has(Manifest::FILE) => *run = None,
                Some(run) => run.refresh()?,
                None => *run = Some(Run::open(folder.root())?),
            }
        }

        Ok(())
    }

    /// The tuning's state. It counts as paused if one of its follow-up runs is paused, and as interrupted if one has
    /// been deleted.
    pub fn state(&self) -> State {
        if self.deleted_follow_up().is_some() {
            return State::Interrupted;
        }
        let has_paused_follow_up = self.follow_ups().any(|run| run.state() == State::Paused);
        if self.activity.is_live() && has_paused_follow_up { State::Paused } else { self.activity.state }
    }

    /// The follow-up runs that have begun.
    pub fn follow_ups(&self) -> impl Iterator<Item = &Run> {
        self.confirm.iter().chain(&self.test).chain(&self.undone)
    }

    /// The follow-up run that leads the result: the one on the test maps, if there are any.
    pub fn result(&self) -> Option<&Run> {
        if self.tuning.test_maps > 0 { self.test.as_ref() } else { self.confirm.as_ref() }
    }

    /// The name of a follow-up run that the tuning lacks, although it was finished.
    pub fn deleted_follow_up(&self) -> Option<&'static str> {
        let winner =
            &self.race.candidates[self.race.winner.filter(|_| self.activity.state == State::Finished)?];
        let follow_ups = [
            (files::CONFIRM, &self.confirm, true),
            (files::TEST, &self.test, self.tuning.test_maps > 0),
            (files::UNDONE, &self.undone, winner.changed_keys(&self.manifest).next().is_some()),
        ];
        follow_ups.into_iter().find(|(_, run, is_needed)| *is_needed && run.is_none()).map(|(name, ..)| name)
    }

    /// How each map's cases are used.
    pub fn splits(&self) -> Vec<CaseSplit> {
        let counts = self.manifest.case_counts();
        (0..counts.len()).map(|map| self.tuning.split(map, &counts)).collect()
    }

    /// Whether any trial of the race or of a follow-up run ended in `error`.
    pub(super) fn has_errors(&mut self) -> Result<bool> {
        self.trials.refresh(&self.folder, &self.manifest)?;
        Ok(self.trials.have_errors() || self.follow_ups().any(|run| !run.trials.errors().is_empty()))
    }

    /// The tuning's own files that have been edited since its race ended. The follow-up runs have their own flaws.
    pub fn flaws(&self) -> Vec<Flaw> {
        let flaw = |name| {
            if files::RACE_SOURCES.contains(&name) {
                Flaw::SourceEdited(name)
            } else {
                Flaw::DerivedEdited(name)
            }
        };
        let edited = Checksums::read(&self.folder).edited(&self.folder).into_iter().map(flaw);
        edited.chain(self.folder.changed_files().into_iter().map(Flaw::ProgramChanged)).collect()
    }

    /// Fails if the record of the race has been edited, so that nothing more may be built on it.
    pub(super) fn check_race_is_intact(&self) -> Result<()> {
        for flaw in self.flaws() {
            if let Flaw::SourceEdited(name) = flaw {
                bail!("{} has been edited; restore the original file", self.folder.path(name).display());
            }
        }
        Ok(())
    }

    /// The current phase, the number of its trials that are done, and its total number of trials.
    pub fn progress(&self) -> (Phase, usize, usize) {
        let of = |phase, run: &Run| (phase, run.trials.done(), run.trials.total());
        match (&self.confirm, &self.test, &self.undone) {
            (_, _, Some(undone)) => of(Phase::Undoing, undone),
            (_, Some(test), _) => of(Phase::Testing, test),
            (Some(confirm), ..) => of(Phase::Confirming, confirm),
            _ => (Phase::Racing, self.trials.spent().max(self.race.spent()), self.tuning.budget),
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
