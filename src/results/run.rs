//! A run as it stands in its folder: finished, in progress or interrupted.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::byte_range::ByteRange;
use super::details::{DetailTable, Details};
use super::integrity::Integrity;
use super::live::{Activity, JournalReader, State};
use super::trials::Trials;
use super::{
    FindingsCache, FirstFailure, Flaw, Folder, GroupReading, Layout, Manifest, Preparation, RepeatGroup,
    RepeatMeasurer, TrialId, Writer, files, read_writers, trial_tables,
};
use crate::model::metric::MetricId;
use crate::model::trial::Status;

/// If the tables are replaced while they are being read, reading starts again, up to this many times.
const MAX_READ_ATTEMPTS: usize = 5;

pub struct Run {
    pub folder: Folder,
    pub manifest: Manifest,
    pub layout: Layout,
    pub trials: Trials,
    pub activity: Activity,
    /// Only a very large run has a cache, and only while its tables have not been edited.
    pub cache: Option<FindingsCache>,
    /// The folder that was opened. It differs from `folder` if this run is the confirmation of a tuning.
    opened: Folder,
    details: Details,
    integrity: Integrity,
    journals: JournalReader,
    measurer: RepeatMeasurer,
}

/// How much of a finished run has to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Need {
    Findings,
    Trials,
}

impl Run {
    pub fn open(root: &Path) -> Result<Self> {
        Self::read(root, Need::Trials)
    }

    /// Like [`open`](Self::open), but leaves the trials unread if the folder has cached findings.
    pub fn open_cached(root: &Path) -> Result<Self> {
        Self::read(root, Need::Findings)
    }

    /// A run of which only the manifest has been read.
    fn unread(opened: Folder, folder: Folder, manifest: Manifest) -> Self {
        Self {
            trials: Trials::unread(0, 0),
            activity: Activity::default(),
            cache: None,
            opened,
            details: Details::default(),
            integrity: Integrity::of_frozen(&folder, &manifest),
            journals: JournalReader::default(),
            measurer: RepeatMeasurer::default(),
            layout: Layout::of(&manifest),
            folder,
            manifest,
        }
    }

    fn read(root: &Path, need: Need) -> Result<Self> {
        let (folder, manifest) = Manifest::of_result(root)?;
        let mut run = Self::unread(Folder::at(root), folder, manifest);
        if run.folder.has_tables() {
            run.read_tables(need)?;
        } else {
            run.trials = Trials::new(run.layout.total(), run.manifest.metrics.len());
        }
        run.refresh()?;
        Ok(run)
    }

    /// A finished run that is not saved anywhere. Its paths must not be asked for, because `folder` is another run's.
    pub(super) fn in_memory(
        folder: Folder,
        manifest: Manifest,
        trials: Trials,
        writers: Vec<Writer>,
    ) -> Self {
        let mut run = Self::unread(folder.clone(), folder, manifest);
        run.trials = trials;
        run.activity.writers = writers;
        run.activity.finish();
        run
    }

    /// Reads whatever has been written to the folder since the last call.
    pub fn refresh(&mut self) -> Result<()> {
        self.details.close_journals();
        if !self.folder.is_finished() {
            if !self.trials.are_read() {
                self.read_tables(Need::Trials)?;
            }
            self.cache = None;
            // Writers come first: if none is alive now, the journals that are read next are complete.
            self.activity.refresh(&self.folder);
            self.read_journals()?;
        }
        // Checked again, because the run may have finished while its journals were being read.
        if self.state() != State::Finished && self.folder.is_finished() {
            self.read_tables(Need::Trials)?;
        }
        Ok(())
    }

    /// Reads the tables, and replaces everything that was read before. Another process may be rewriting the
    /// tables after a retry, so reading is repeated if they change meanwhile.
    fn read_tables(&mut self, need: Need) -> Result<()> {
        let mut attempts = 0;
        loop {
            let before = Integrity::stamp(&self.folder);
            let result = self.read_tables_once(need);
            attempts += 1;
            if attempts == MAX_READ_ATTEMPTS || Integrity::stamp(&self.folder) == before {
                return result;
            }
        }
    }

    fn read_tables_once(&mut self, need: Need) -> Result<()> {
        let is_finished = self.folder.is_finished();
        self.trials = Trials::unread(0, 0);
        self.details = Details::default();
        self.journals = JournalReader::default();
        self.integrity.check_tables(&self.folder, is_finished);

        self.activity.writers = read_writers(&self.folder)?;
        self.cache = if self.integrity.has_valid_cache() { FindingsCache::read(&self.folder) } else { None };
        self.trials = match &self.cache {
            Some(cache) if need == Need::Findings => Trials::unread(self.layout.total(), cache.failed),
            _ => {
                let sessions = Writer::earlier_sessions(self.writers());
                trial_tables::read(&self.folder, &self.manifest, &self.layout, &sessions)?
            }
        };
        if is_finished {
            self.activity.finish();
        }
        Ok(())
    }

    fn read_journals(&mut self) -> Result<()> {
        let has_metrics_over_repeats = self.manifest.has_metrics_over_repeats();
        let mut changed_groups = BTreeSet::new();
        self.journals.read_new(&self.folder, |record, line| {
            let Some(number) = self.layout.number(record.id) else { return };
            if self.trials.set_outcome(number, record.status, &record.readings, &record.error) {
                self.trials.set_times(number, record.times, line.session);
                self.trials.set_trace(number, record.trace);
                let range = ByteRange::new(line.bytes, &record.detail);
                self.details.set(number, self.layout.total(), line.journal, range);
                if has_metrics_over_repeats {
                    changed_groups.insert(TrialId { repeat: 0, ..record.id });
                }
            }
        })?;
        self.measure_over_repeats(changed_groups)
    }

    /// Measures the metrics over repeats on each group whose repeats have all run. A group is given as its first trial.
    fn measure_over_repeats(&mut self, groups: BTreeSet<TrialId>) -> Result<()> {
        let repeats = |run: &Self, id: TrialId| run.layout.repeats(id.map, id.case, id.variant);
        let is_complete =
            |&id: &TrialId| repeats(self, id).all(|number| self.trials.status(number).is_some());
        let groups: Vec<_> = groups.into_iter().filter(is_complete).collect();
        let mut measurer = std::mem::take(&mut self.measurer);
        for on_map in groups.chunk_by(|a, b| a.map == b.map) {
            let with_details = |&id: &TrialId| {
                let solved: Vec<_> = repeats(self, id)
                    .filter(|&number| self.trials.status(number) == Some(Status::Ok))
                    .collect();
                let details = solved.iter().map(|&number| self.detail(number)).collect::<Result<_>>()?;
                Ok(RepeatGroup { key: solved, case: id.case, details })
            };
            let readings = measurer.measure(
                &self.folder,
                &self.manifest,
                on_map[0].map,
                on_map.iter().map(with_details),
            )?;
            for GroupReading { key: solved, metric, value } in readings {
                for number in solved {
                    self.trials.set_reading(number, metric, value);
                }
            }
        }
        self.measurer = measurer;
        Ok(())
    }

    pub fn state(&self) -> State {
        self.activity.state
    }

    /// Every process that has written to the folder, the earliest first.
    pub fn writers(&self) -> &[Writer] {
        &self.activity.writers
    }

    /// False if `timing/` has been left out of a finished run.
    pub fn has_times(&self) -> bool {
        self.state() != State::Finished || self.folder.has(files::TIMES)
    }

    /// One variant's mean on one case, over the repeats that are `ok`.
    pub fn case_mean(&self, map: usize, case: usize, variant: usize, metric: MetricId) -> Option<f64> {
        self.trials.mean(self.layout.repeats(map, case, variant), metric)
    }

    /// Sorted by variant and then by map. If several writers prepared the same map, the shortest time counts.
    pub fn preparations(&self) -> Vec<Preparation> {
        let exists = |row: &Preparation| {
            row.map < self.manifest.maps.len() && row.variant < self.manifest.variants.len()
        };
        let timing_writers = self.writers().iter().flat_map(Writer::timing_writers);
        let mut rows: Vec<_> =
            timing_writers.flat_map(|writer| writer.preparations.iter().copied()).filter(exists).collect();
        rows.sort_by_key(|row| (row.variant, row.map, row.wall_ns));
        rows.dedup_by_key(|row| (row.variant, row.map));
        rows
    }

    /// Every reason to doubt the folder's results.
    pub fn flaws(&self) -> Vec<Flaw> {
        let mut flaws = self.integrity.flaws(&self.folder);
        let no_details = if self.manifest.keeps_output() { Flaw::OutputMissing } else { Flaw::PathsMissing };
        for (name, flaw) in [(files::TIMES, Flaw::TimesMissing), (self.manifest.detail_file(), no_details)] {
            if self.state() == State::Finished && !self.folder.has(name) {
                flaws.push(flaw);
            }
        }
        flaws.extend(self.changed_files().into_iter().map(Flaw::ProgramChanged));
        let warnings: BTreeSet<_> = self.writers().iter().flat_map(|writer| &writer.warnings).collect();
        flaws.extend(warnings.into_iter().cloned().map(Flaw::Warning));
        flaws.extend(
            self.journals.damaged().map(|(path, lines)| Flaw::DamagedJournal { path: path.into(), lines }),
        );
        flaws
    }

    /// The files of users' programs that changed during the run, with the user's permission.
    pub fn changed_files(&self) -> BTreeSet<String> {
        if self.manifest.format < 3 {
            // These formats saved absolute paths, and only with the writers.
            let paths = self.writers().iter().flat_map(|writer| &writer.changed_files);
            return paths.filter_map(|path| path.rsplit('/').next()).map(String::from).collect();
        }
        [&self.folder, &self.opened].into_iter().flat_map(Folder::changed_files).collect()
    }

    /// Each variant's first error, and the first invalid answer of each of the user's own planners. A failure is left
    /// out once its trial has been retried with success.
    pub fn first_failures(&self) -> Vec<&FirstFailure> {
        let still_stands = |failure: &&FirstFailure| {
            let number = self.layout.number(failure.id);
            !failure.is_error || number.is_some_and(|number| self.trials.errors().contains_key(&number))
        };
        // After a retry, the latest writer has the error that the trial now has.
        let all = self.writers().iter().rev().flat_map(|writer| &writer.first_failures);
        let mut seen = BTreeSet::new();
        all.filter(still_stands)
            .filter(|failure| seen.insert((failure.id.variant, failure.is_error)))
            .collect()
    }

    /// The first of the tables of times and of paths that was written and has since been deleted.
    pub fn deleted_source(&self) -> Option<&'static str> {
        [files::TIMES, self.manifest.detail_file()]
            .into_iter()
            .find(|name| self.folder.has_tables() && !self.folder.has(name))
    }

    /// What a trial did, such as its waypoints. Empty if it did nothing, or if `paths.csv` is missing.
    pub fn detail(&self, number: usize) -> Result<String> {
        if self.trials.status(number).is_none() {
            return Ok(String::new());
        }
        if let Some(detail) = self.details.read_from_journal(number, self.journals.paths())? {
            return Ok(detail);
        }
        let Some(DetailTable { file, ranges }) = self.detail_table()? else { return Ok(String::new()) };
        ranges[number].read(file).with_context(|| {
            format!("cannot read {}", self.folder.path(self.manifest.detail_file()).display())
        })
    }

    /// `None` if `paths.csv` is missing.
    pub fn detail_checksum(&self, number: usize) -> Result<Option<u32>> {
        Ok(match self.details.in_journal(number) {
            Some((_, range)) => Some(range.checksum),
            None => self.detail_table()?.map(|table| table.ranges[number].checksum),
        })
    }

    /// Indexes `paths.csv` now and not at its first use, so that a damaged table is reported at once.
    pub fn index_details(&self) -> Result<()> {
        if self.folder.has_tables() { self.detail_table().map(drop) } else { Ok(()) }
    }

    /// False if `paths.csv` has been deleted and the journals do not hold every detail.
    pub(super) fn has_all_details(&self) -> bool {
        self.folder.has(self.manifest.detail_file())
            || (0..self.trials.total()).all(|number| self.details.in_journal(number).is_some())
    }

    fn detail_table(&self) -> Result<Option<&DetailTable>> {
        self.details.table(|| {
            let Some(file) = self.folder.open_optional(self.manifest.detail_file())? else { return Ok(None) };
            let ranges = trial_tables::index_details(&file, &self.folder, &self.manifest, &self.layout)?;
            // While a retry is rewriting the tables, its journal holds the paths that this table lacks.
            if self.state() == State::Finished {
                let is_missing = |&number: &usize| {
                    self.trials.status(number) == Some(Status::Ok) && !ranges[number].is_known()
                };
                trial_tables::require_all(
                    &self.folder,
                    self.manifest.detail_file(),
                    (0..ranges.len()).filter(is_missing).count(),
                )?;
            }
            Ok(Some(DetailTable { file, ranges }))
        })
    }
}
