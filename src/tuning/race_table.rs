//! `race.csv` and `timing/race.csv`, which hold the trials of a race.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};

use crate::input::printable;
use crate::model::metric::MetricId;
use crate::model::table::{self, Row};
use crate::results::{
    Folder, Manifest, Record, Times, TrialId, files, outcome_cells, outcome_columns, write_trial_rows,
};

/// The first columns of both tables. They identify a candidate by its number, because candidates have no names.
const KEY: [&str; 4] = ["map", "case", "candidate", "repeat"];
const TIME_COLUMNS: [&str; 2] = ["wall_ns", "cpu_ns"];

/// Writes the trials. Their times are saved only if the objective needs them.
pub fn write(folder: &Folder, manifest: &Manifest, records: &BTreeMap<TrialId, Record>) -> Result<()> {
    let write_one = |name, columns: &[&str], cells: &dyn Fn(&Record) -> Vec<String>| {
        let rows =
            records.values().map(|record| Ok((record.id, record.id.variant.to_string(), cells(record))));
        write_trial_rows(folder, manifest, name, &[&KEY, columns].concat(), rows)
    };
    folder.create_timing_dir()?;
    if manifest.objective()?.involves_time() {
        write_one(files::RACE_TIMES, &TIME_COLUMNS, &|Record { times, .. }| {
            vec![times.wall.to_string(), times.cpu.to_string()]
        })?;
    }
    write_one(files::RACE_TRIALS, &outcome_columns(manifest), &|record| {
        outcome_cells(manifest, record.status, |index| record.value(MetricId::Judged(index)), &record.error)
    })
}

/// Reads the trials. If the objective needs times, a trial that has none is left out, so that it runs again.
pub fn read(folder: &Folder, manifest: &Manifest) -> Result<Vec<Record>> {
    let maps: HashMap<_, _> = manifest.maps.iter().map(|map| map.name.as_str()).zip(0..).collect();
    let read_one = |name, columns: &[&str], each: &mut dyn FnMut(TrialId, &Row) -> Result<()>| {
        if !folder.has(name) {
            return Ok(());
        }
        table::read(&folder.open(name)?, &folder.path(name), &[&KEY, columns].concat(), |row| {
            let map = *maps.get(row.text(0)).with_context(|| row.wrong(0))?;
            each(TrialId { map, case: row.parse(1)?, variant: row.parse(2)?, repeat: row.parse(3)? }, &row)
        })
    };

    let mut all_times = BTreeMap::new();
    read_one(files::RACE_TIMES, &TIME_COLUMNS, &mut |id, row| {
        all_times.insert(id, Times { wall: row.parse(KEY.len())?, cpu: row.parse(KEY.len() + 1)? });
        Ok(())
    })?;

    let needs_times = manifest.objective()?.involves_time();
    let (status, error) = (KEY.len(), KEY.len() + 1 + manifest.metrics.len());
    let mut records = Vec::new();
    read_one(files::RACE_TRIALS, &outcome_columns(manifest), &mut |id, row| {
        let times = all_times.get(&id).copied();
        if times.is_some() || !needs_times {
            records.push(Record {
                id,
                status: row.parse(status)?,
                readings: (status + 1..error).map(|column| row.number(column)).collect::<Result<_>>()?,
                detail: String::new(),
                error: printable(row.text(error)),
                trace: Default::default(),
                times: times.unwrap_or_default(),
            });
        }
        Ok(())
    })?;
    Ok(records)
}
