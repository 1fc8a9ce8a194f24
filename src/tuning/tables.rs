//! The files that a tuning writes when its race is over and when it is finished, and their checksums.

use anyhow::Result;

use super::{ParameterChange, TuningRun, follow_ups, race_table};
use crate::results::live::State;
use crate::results::{Cell, Checksums, CsvOut, TableRow, files, write_table};

impl TuningRun {
    /// Writes all of the race's files. `race.json` comes last, because its winner shows that the others are there.
    pub(super) fn write_race(&self) -> Result<()> {
        race_table::write(&self.folder, &self.manifest, self.trials.records())?;
        self.write_derived(files::CANDIDATES)?;
        self.write_derived(files::BEST)?;
        self.race.write(&self.folder)
    }

    /// Records the checksum of each file of the race that has none yet. The others keep theirs, so that an edit is
    /// still noticed after `exp resume`.
    pub(super) fn record_race_checksums(&self) -> Result<()> {
        let mut sums = Checksums::read(&self.folder);
        for &name in files::RACE_SOURCES.iter().chain(&[files::CANDIDATES]) {
            if !sums.has(name) {
                sums.record(&self.folder, name)?;
            }
        }
        sums.write(&self.folder)
    }

    /// Writes one of the files that follow from the race and the follow-up runs.
    pub(super) fn write_derived(&self, name: &'static str) -> Result<()> {
        match name {
            // Users edit this file to run the winner in other ways, so it has no checksum.
            files::BEST => return self.folder.write_text(name, &follow_ups::best_yaml(self)?),
            files::CANDIDATES => write_table(&self.folder, name, |csv| self.write_candidates(csv))?,
            _ => write_table(&self.folder, name, |csv| self.write_changes(csv))?,
        }
        let mut sums = Checksums::read(&self.folder);
        sums.record(&self.folder, name)?;
        sums.write(&self.folder)
    }

    fn write_candidates(&self, csv: &mut CsvOut) -> Result<()> {
        let mut keys = Vec::new();
        for parameter in &self.tuning.parameters {
            let key = parameter.key.as_str();
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        let columns = ["candidate", "contender", "trials", "failed", "score", "within_limits", "dropped_at"];
        csv.write_record(columns.iter().chain(&keys))?;

        for (index, candidate) in self.race.candidates.iter().enumerate() {
            let standing = &candidate.standing;
            let cells = [
                Cell::Count(index + 1),
                Cell::Text(&candidate.untuned(&self.manifest).label),
                Cell::Count(standing.trials),
                Cell::Count(standing.failed),
                Cell::percent(standing.score),
                Cell::Flag(standing.within_limits),
                self.race.dropped_at(index).map_or(Cell::Text(""), Cell::Count),
            ];
            let values = keys.iter().map(|key| candidate.shown(key, &self.manifest));
            csv.write_record(cells.iter().map(Cell::to_text).chain(values))?;
        }
        Ok(())
    }

    fn write_changes(&self, csv: &mut CsvOut) -> Result<()> {
        let changes = self.confirmed()?.map(|confirmed| confirmed.changes).unwrap_or_default();
        ParameterChange::write_csv(&changes, &self.manifest, csv)
    }

    /// Writes each derived file that is missing although the race is over, and returns the names of those written.
    pub fn restore_tables(&self) -> Result<Vec<&'static str>> {
        let mut missing = vec![files::CANDIDATES, files::BEST];
        if self.state() == State::Finished {
            missing.push(files::CHANGES);
        }
        missing.retain(|name| !self.folder.has(name));
        for name in &missing {
            self.write_derived(name)?;
        }
        Ok(missing)
    }
}
