//! `race.csv` and `timing/race.csv`, which hold the trials of a race.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};

use crate::input::printable;
use crate::model::metric::MetricId;
use crate::model::table::{self, Row};
use crate::results::{
    Folder, Manifest, Record, Times, TrialId, column_of_resource, files, outcome_cells, outcome_columns,
    resource_cells, resource_columns, write_trial_rows,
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
        write_one(
            files::RACE_TIMES,
            &[&TIME_COLUMNS[..], &resource_columns(manifest)].concat(),
            &|record| {
                let resources = resource_cells(manifest, |index| record.value(MetricId::Resource(index)));
                [vec![record.times.wall.to_string(), record.times.cpu.to_string()], resources].concat()
            },
        )?;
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
    let resources: Vec<_> = manifest.resources().map(|(_, metric)| column_of_resource(metric)).collect();
    read_one(files::RACE_TIMES, &[&TIME_COLUMNS[..], &resources].concat(), &mut |id, row| {
        let mut readings = vec![None; manifest.metrics.len()];
        for (column, (index, _)) in (KEY.len() + TIME_COLUMNS.len()..).zip(manifest.resources()) {
            readings[index] = row.number(column)?;
        }
        all_times
            .insert(id, (Times { wall: row.parse(KEY.len())?, cpu: row.parse(KEY.len() + 1)? }, readings));
        Ok(())
    })?;

    let needs_times = manifest.objective()?.involves_time();
    let judged: Vec<_> =
        (0..manifest.metrics.len()).filter(|&index| !manifest.metrics[index].is_resource()).collect();
    let (status, error) = (KEY.len(), KEY.len() + 1 + judged.len());
    let mut records = Vec::new();
    read_one(files::RACE_TRIALS, &outcome_columns(manifest), &mut |id, row| {
        let timed = all_times.remove(&id);
        if timed.is_some() || !needs_times {
            let (times, mut readings) =
                timed.unwrap_or_else(|| (Times::default(), vec![None; manifest.metrics.len()]));
            for (column, &index) in (status + 1..).zip(&judged) {
                readings[index] = row.number(column)?;
            }
            records.push(Record {
                id,
                status: row.parse(status)?,
                readings,
                detail: String::new(),
                error: printable(row.text(error)),
                trace: Default::default(),
                times,
            });
        }
        Ok(())
    })?;
    Ok(records)
}
