//! The tables of a tuning.

use anyhow::Result;

use super::{ParameterChange, TuningRun};
use crate::model::metric::MetricId;
use crate::results::{
    Cell, CsvOut, Record, TableRow, files, outcome_cells, outcome_columns, write_table, write_trial_rows,
};

/// The first columns of the race's tables. They identify a candidate by its number, because candidates have
/// no names.
const KEY: [&str; 4] = ["map", "case", "candidate", "repeat"];

impl TuningRun {
    /// Writes all of the race's files. `race.json` comes last, because its winner shows that the others are there.
    pub fn write_race(&self, best: &str) -> Result<()> {
        self.write_trials(files::RACE_TRIALS, &outcome_columns(&self.manifest), |record| {
            outcome_cells(
                &self.manifest,
                record.status,
                |index| record.value(MetricId::Judged(index)),
                &record.error,
            )
        })?;

        self.folder.create_timing_dir()?;
        if self.manifest.objective()?.involves_time() {
            self.write_trials(files::RACE_TIMES, &["wall_ns", "cpu_ns"], |Record { times, .. }| {
                vec![times.wall.to_string(), times.cpu.to_string()]
            })?;
        }
        write_table(&self.folder, files::CANDIDATES, |csv| self.write_candidates(csv))?;
        self.folder.write_text(files::BEST, best)?;
        self.race.write(&self.folder)
    }

    fn write_trials(
        &self,
        name: &str,
        columns: &[&str],
        cells: impl Fn(&Record) -> Vec<String>,
    ) -> Result<()> {
        let rows = self
            .trials
            .records
            .values()
            .map(|record| Ok((record.id, record.id.variant.to_string(), cells(record))));
        write_trial_rows(&self.folder, &self.manifest, name, &[&KEY, columns].concat(), rows)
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

    /// Writes `changes.csv`.
    pub fn write_changes(&self) -> Result<()> {
        self.folder.create_timing_dir()?;
        let changes = self.confirmed()?.map(|confirmed| confirmed.changes).unwrap_or_default();
        write_table(&self.folder, files::CHANGES, |csv| {
            ParameterChange::write_csv(&changes, &self.manifest, csv)
        })
    }

    /// Writes any derived table that a finished tuning lacks, and returns the names of those written.
    pub fn restore_tables(&self) -> Result<Vec<&'static str>> {
        let missing: Vec<_> =
            [files::CANDIDATES, files::CHANGES].into_iter().filter(|name| !self.folder.has(name)).collect();
        if missing.contains(&files::CANDIDATES) {
            write_table(&self.folder, files::CANDIDATES, |csv| self.write_candidates(csv))?;
        }
        if missing.contains(&files::CHANGES) {
            self.write_changes()?;
        }
        Ok(missing)
    }
}
