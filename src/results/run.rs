//! A run as it stands in its folder: finished, live or cut off.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::details::Details;
use super::files;
use super::findings::Kept;
use super::folder::has_gone;
use super::integrity::Integrity;
use super::journal::Bookmark;
use super::place::Place;
use super::trials::Trials;
use super::{Findings, Folder, Layout, Manifest, Question, Sitting, Submission, Writer, finish, tables};
use crate::model::metric::MetricId;

/// Slurm's controller serves a whole cluster, and is not asked more often than this.
const QUEUE_REST: Duration = Duration::from_secs(10);

/// A reader that fails while the tables are being replaced starts again, at most this often.
const MOST_ATTEMPTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Nobody is writing, and Slurm has jobs that will.
    Queued,
    Running,
    Paused,
    /// Nobody is writing, and `exp resume` has work to do.
    Interrupted,
    Finished,
}

pub struct Run {
    pub folder: Folder,
    pub manifest: Manifest,
    pub layout: Layout,
    pub trials: Trials,
    pub state: State,
    /// Everyone who has written here, the earliest first.
    pub writers: Vec<Writer>,
    /// How many of them are at work.
    pub living: usize,
    /// The Slurm jobs that a queued run waits for.
    pub queued: Option<Submission>,

    pub(super) details: Details,
    pub(super) integrity: Integrity,
    /// Those of a very large run, if its folder has them and its tables have not been edited.
    pub(super) kept: Option<Findings>,
    /// Each journal's number among the details, and how far it has been read.
    pub(super) journals: BTreeMap<PathBuf, (u32, Bookmark)>,
    queue_asked: Option<Instant>,
}

impl Run {
    pub fn open(root: &Path) -> Result<Self> {
        Self::read(root, Need::Trials)
    }

    /// As [`open`](Self::open), but leaves the trials unread if the folder keeps its findings. That is enough for
    /// the run's own baseline, and for nothing that looks at single trials.
    pub fn skim(root: &Path) -> Result<Self> {
        Self::read(root, Need::Findings)
    }

    /// One that knows of no trials.
    pub(super) fn blank(folder: Folder, manifest: Manifest) -> Self {
        Self {
            trials: Trials::unread(0, 0),
            state: State::Interrupted,
            writers: Vec::new(),
            living: 0,
            queued: None,
            details: Details::default(),
            integrity: Integrity::default(),
            kept: None,
            journals: BTreeMap::new(),
            queue_asked: None,
            layout: Layout::of(&manifest),
            folder,
            manifest,
        }
    }

    fn read(root: &Path, need: Need) -> Result<Self> {
        let (folder, manifest) = Manifest::of_result(root)?;
        let mut run =
            Self { integrity: Integrity::of_frozen(&folder, &manifest), ..Self::blank(folder, manifest) };
        if run.folder.has_tables() {
            run.read_tables(need)?;
        } else {
            run.trials = Trials::new(run.layout.total(), run.manifest.metrics.len());
        }
        run.refresh()?;
        Ok(run)
    }

    /// Catches up with the folder.
    pub fn refresh(&mut self) -> Result<()> {
        self.details.close_journals();
        if !self.folder.is_finished() {
            if !self.trials.are_read() {
                self.read_tables(Need::Trials)?;
            }
            self.follow_writers()?;
        }
        // Asked again, as the journals may have gone while they were being read.
        if self.state != State::Finished && self.folder.is_finished() {
            self.read_tables(Need::Trials)?;
        }
        Ok(())
    }

    fn follow_writers(&mut self) -> Result<()> {
        // Writers first: if none is alive now, the journals read next are complete.
        self.living = self.folder.living_writers().len();
        self.read_journals()?;
        self.folder.hear_from(&mut self.writers);

        self.kept = None;
        self.look_for_jobs();
        self.state = match self.living {
            0 if self.queued.is_some() => State::Queued,
            0 => State::Interrupted,
            _ if self.folder.is_paused() => State::Paused,
            _ => State::Running,
        };
        Ok(())
    }

    fn look_for_jobs(&mut self) {
        let submissions = self.folder.submissions();
        if submissions.is_empty() || self.living > 0 {
            self.queued = None;
            self.queue_asked = None;
        } else if self.queue_asked.is_none_or(|then| then.elapsed() >= QUEUE_REST) {
            // Where Slurm cannot be asked, the jobs are taken to be waiting until the last of them has been here.
            let last_job_has_run = |submission: &Submission| {
                self.writers.iter().any(|writer| writer.shard.is_none() && writer.start > submission.time)
            };
            let is_waiting =
                |submission: &Submission| submission.is_in_queue().unwrap_or(!last_job_has_run(submission));
            self.queued = submissions.into_iter().rfind(is_waiting);
            self.queue_asked = Some(Instant::now());
        }
    }

    /// Forgets all else. A retry may be replacing the tables meanwhile, so they must stand still to count.
    fn read_tables(&mut self, need: Need) -> Result<()> {
        let mut attempts = 0;
        loop {
            let before = Integrity::stamp(&self.folder);
            let read = self.read_tables_once(need);
            attempts += 1;
            if attempts == MOST_ATTEMPTS || Integrity::stamp(&self.folder) == before {
                return read;
            }
        }
    }

    fn read_tables_once(&mut self, need: Need) -> Result<()> {
        let is_finished = self.folder.is_finished();
        self.trials = Trials::unread(0, 0);
        self.details = Details::default();
        self.journals.clear();
        self.integrity.check_tables(&self.folder, is_finished);

        self.writers = finish::read_writers(&self.folder)?;
        let kept =
            self.integrity.vouches_for_findings().then(|| Kept::read(&self.folder, &self.manifest)).flatten();
        self.trials = match &kept {
            Some(kept) if need == Need::Findings => Trials::unread(self.layout.total(), kept.failed),
            _ => tables::read(
                &self.folder,
                &self.manifest,
                &self.layout,
                &Writer::earlier_sittings(&self.writers),
            )?,
        };
        self.kept = kept.map(|kept| kept.findings);

        if is_finished {
            self.state = State::Finished;
            self.living = 0;
            self.queued = None;
        }
        Ok(())
    }

    fn read_journals(&mut self) -> Result<()> {
        for path in self.folder.live_files(Folder::JOURNAL) {
            let add = |path: &PathBuf| {
                (self.details.add_journal(path.clone(), self.layout.total()), Bookmark::default())
            };
            let (journal, bookmark) = self.journals.entry(path.clone()).or_insert_with_key(add);
            let sitting = Sitting::of_writer(&path.file_stem().unwrap_or_default().to_string_lossy());
            let read = bookmark.read_on(&path, |record, line| {
                let Some(number) = self.layout.number(record.id) else { return };
                if self.trials.enter(number, record.status, &record.readings, &record.error) {
                    self.trials.set_times(number, record.times, sitting);
                    self.trials.set_trace(number, record.trace);
                    self.details.set(number, *journal, Place::new(line, &record.detail));
                }
            });
            match read {
                Err(error) if has_gone(&error) => {}
                read => read.with_context(|| format!("cannot read {}", path.display()))?,
            }
        }
        Ok(())
    }

    /// False if `timing/` has been left out.
    pub fn has_times(&self) -> bool {
        self.state != State::Finished || self.folder.has(files::TIMES)
    }

    /// The answer to `question`, if that is the experiment's own and the run is so large that its folder keeps it.
    pub fn kept_findings(&self, question: &Question) -> Option<&Findings> {
        self.kept.as_ref().filter(|_| Question::of(&self.manifest).is_ok_and(|own| own == *question))
    }

    /// One variant's mean on one case, over the repeats that are `ok`.
    pub fn case_mean(&self, map: usize, case: usize, variant: usize, metric: MetricId) -> Option<f64> {
        self.trials.mean(self.layout.repeats(map, case, variant), metric)
    }

    /// As in `keep-80, case 3, ea`.
    pub fn describe(&self, number: usize) -> String {
        let id = self.layout.id(number);
        format!(
            "{}, case {}, {}",
            self.manifest.maps[id.map].title(),
            id.case,
            self.manifest.variants[id.variant].name
        )
    }

    /// Why the run broke off, if its last writer could say.
    pub fn failure(&self) -> Option<&str> {
        self.writers.last().filter(|_| self.state == State::Interrupted)?.failure.as_deref()
    }

    pub fn resume_command(&self) -> String {
        format!("exp resume {}", crate::input::shell_word(self.folder.root()))
    }
}

/// How much of a finished run is needed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Findings,
    Trials,
}
