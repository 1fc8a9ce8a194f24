//! The formats of the tables that have a row for each variant or each trial.

use std::fs::File;
use std::io::Seek;

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;

use super::byte_range::ByteRange;
use super::csv_table::{amount, fixed, write_table};
use super::files::{TIMED_TRACES, TIMES, TRACES, TRIALS};
use super::trials::Trials;
use super::{Folder, Layout, Manifest, Times, TimingSession, TrialId};
use crate::model::metric::Metric;
use crate::model::parallel::in_parallel;
use crate::model::table::{self, Row};
use crate::model::trace::Trace;
use crate::model::trial::Status;

const KEY: [&str; 4] = ["map", "case", "variant", "repeat"];

/// The column of `timing/trials.csv` that follows the times. Folders from exp 0.1 may lack it.
const REUSED: &str = "reused";

/// The last column of the tables of traces. Formats 1 and 2 lack it.
const OPERATORS: &str = "operators";

const CPU: &str = "cpu_ns";

pub fn variants_csv(manifest: &Manifest) -> Result<Vec<u8>> {
    let keys = manifest.swept_keys();
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["variant", "role", "planner"].iter().chain(&keys))?;
    for variant in &manifest.variants {
        let values = keys.iter().map(|key| variant.swept_value(key).unwrap_or_default());
        csv.write_record([&variant.name, variant.role.as_str(), &variant.planner].into_iter().chain(values))?;
    }
    csv.into_inner().ok().context("cannot format the variants as CSV")
}

pub fn trial_columns(manifest: &Manifest) -> Vec<&str> {
    [&KEY[..], &outcome_columns(manifest)].concat()
}

pub fn time_columns(manifest: &Manifest) -> Vec<&str> {
    [&KEY[..], &["wall_ns", CPU, REUSED], &resource_columns(manifest)].concat()
}

/// The columns of the resources that a table of times has after its own. CPU time is one of its own.
pub fn resource_columns(manifest: &Manifest) -> Vec<&str> {
    manifest.resources().map(|(_, metric)| column_of_resource(metric)).filter(|&name| name != CPU).collect()
}

/// The cells under [`resource_columns`]. `reading` gives the trial's value of the metric at an index.
pub fn resource_cells(manifest: &Manifest, reading: impl Fn(usize) -> Option<f64>) -> Vec<String> {
    let resources = manifest.resources().filter(|(_, metric)| column_of_resource(metric) != CPU);
    resources.map(|(index, _)| fixed(reading(index), 0)).collect()
}

/// The column that holds a resource in a table of times.
pub fn column_of_resource(metric: &Metric) -> &str {
    if *metric == Metric::CPU_TIME { CPU } else { &metric.name }
}

/// The metrics that have a column in `trials.csv`, each with its index among all the metrics.
fn judged(manifest: &Manifest) -> impl Iterator<Item = (usize, &Metric)> {
    manifest.metrics.iter().enumerate().filter(|(_, metric)| !metric.is_resource())
}

pub fn trace_columns() -> Vec<&'static str> {
    [&KEY[..], &["trace", OPERATORS]].concat()
}

pub fn detail_columns(manifest: &Manifest) -> Vec<&str> {
    [&KEY[..], &[&manifest.detail]].concat()
}

/// The columns that follow a trial's key in `trials.csv`.
pub fn outcome_columns(manifest: &Manifest) -> Vec<&str> {
    let metrics = judged(manifest).map(|(_, metric)| &*metric.name);
    ["status"].into_iter().chain(metrics).chain(["error"]).collect()
}

/// The cells under [`outcome_columns`]. `reading` gives the trial's value of the metric at an index.
pub fn outcome_cells(
    manifest: &Manifest,
    status: Status,
    reading: impl Fn(usize) -> Option<f64>,
    error: &str,
) -> Vec<String> {
    let values = judged(manifest).map(|(index, metric)| match metric.decimals {
        0 => fixed(reading(index), 0),
        _ => amount(reading(index)),
    });
    [status.to_string()].into_iter().chain(values).chain([error.into()]).collect()
}

/// Writes a table with a row for each trial. A row is the trial, the text that names its variant, and the cells
/// that follow its key.
pub fn write_trial_rows<V: AsRef<str>, C: IntoIterator<Item = String>>(
    folder: &Folder,
    manifest: &Manifest,
    name: &str,
    columns: &[&str],
    rows: impl Iterator<Item = Result<(TrialId, V, C)>>,
) -> Result<()> {
    write_table(folder, name, |csv| {
        csv.write_record(columns)?;
        for row in rows {
            let (id, variant, cells) = row?;
            let map = manifest.maps.get(id.map).context("a trial is on a map that the run does not have")?;
            for field in [&*map.name, &id.case.to_string(), variant.as_ref(), &id.repeat.to_string()] {
                csv.write_field(field)?;
            }
            csv.write_record(cells)?;
        }
        Ok(())
    })
}

/// Finds maps and variants by the names in a table's rows.
struct NameIndex<'a> {
    maps: FxHashMap<&'a str, usize>,
    variants: FxHashMap<&'a str, usize>,
}

impl<'a> NameIndex<'a> {
    fn of(manifest: &'a Manifest) -> Self {
        Self {
            maps: manifest.maps.iter().map(|map| map.name.as_str()).zip(0..).collect(),
            variants: manifest.variants.iter().map(|variant| variant.name.as_str()).zip(0..).collect(),
        }
    }

    /// The number of the trial that a row's key names.
    fn trial(&self, layout: &Layout, row: &Row) -> Result<usize> {
        let map = *self.maps.get(row.text(0)).ok_or_else(|| row.wrong(0))?;
        let variant = *self.variants.get(row.text(2)).ok_or_else(|| row.wrong(2))?;
        let id = TrialId { map, case: row.parse(1)?, variant, repeat: row.parse(3)? };
        layout.number(id).context("the run has no such trial")
    }
}

/// Reads the outcomes, and the times and traces if they are there.
pub fn read(
    folder: &Folder,
    manifest: &Manifest,
    layout: &Layout,
    earlier: &[TimingSession],
) -> Result<Trials> {
    let readers: [&(dyn Fn() -> Result<Trials> + Sync); 2] =
        [&|| read_outcomes(folder, manifest, layout), &|| read_times(folder, manifest, layout, earlier)];
    let mut parts = in_parallel(&readers, |read| read()).into_iter();
    let (outcomes, times) = parts.next().zip(parts.next()).expect("there are two readers");
    let resources: Vec<_> = manifest.resources().map(|(index, _)| index).collect();
    let mut trials = outcomes?.with_times_of(times?, &resources);
    read_traces(folder, manifest, layout, &mut trials)?;
    Ok(trials)
}

/// A trace in `timing/` replaces the same trial's trace without times.
fn read_traces(folder: &Folder, manifest: &Manifest, layout: &Layout, trials: &mut Trials) -> Result<()> {
    let names = NameIndex::of(manifest);
    for name in [TRACES, TIMED_TRACES] {
        let Some(file) = folder.open_optional(name)? else { continue };
        let has_operators = has_column(&file, OPERATORS)?;
        let mut columns = trace_columns();
        columns.retain(|&name| has_operators || name != OPERATORS);
        table::read(&file, &folder.path(name), &columns, |row| {
            let mut trace: Trace = row.parse(KEY.len())?;
            if has_operators {
                trace.operators = row.parse::<Trace>(KEY.len() + 1)?.operators;
            }
            trials.set_trace(names.trial(layout, &row)?, trace);
            Ok(())
        })?;
    }
    Ok(())
}

fn has_column(mut file: &File, name: &str) -> Result<bool> {
    let found = csv::Reader::from_reader(file)
        .headers()
        .is_ok_and(|header| header.iter().any(|column| column == name));
    file.rewind()?;
    Ok(found)
}

fn read_outcomes(folder: &Folder, manifest: &Manifest, layout: &Layout) -> Result<Trials> {
    let names = NameIndex::of(manifest);
    let status = KEY.len();
    let indices: Vec<_> = judged(manifest).map(|(index, _)| index).collect();
    let error = status + 1 + indices.len();
    let mut trials = Trials::new(layout.total(), manifest.metrics.len());
    let mut readings = vec![None; manifest.metrics.len()];
    table::read(&folder.open(TRIALS)?, &folder.path(TRIALS), &trial_columns(manifest), |row| {
        let number = names.trial(layout, &row)?;
        ensure!(trials.status(number).is_none(), "this trial already has a row");
        for (column, &index) in (status + 1..).zip(&indices) {
            readings[index] = row.number(column)?;
        }
        trials.set_outcome(number, row.parse(status)?, &readings, row.text(error));
        Ok(())
    })?;
    require_all(folder, TRIALS, layout.total() - trials.done())?;
    Ok(trials)
}

fn read_times(
    folder: &Folder,
    manifest: &Manifest,
    layout: &Layout,
    earlier: &[TimingSession],
) -> Result<Trials> {
    let Some(file) = folder.open_optional(TIMES)? else { return Ok(Trials::unread(layout.total(), 0)) };
    let resources: Vec<_> = manifest.resources().map(|(_, metric)| column_of_resource(metric)).collect();
    let mut trials = Trials::new(layout.total(), resources.len());
    let names = NameIndex::of(manifest);
    let mut has_row = vec![false; layout.total()];
    let has_reused_column = has_column(&file, REUSED)?;
    let mut columns = time_columns(manifest);
    columns.retain(|&name| has_reused_column || name != REUSED);
    let resource_indices = columns.len()..columns.len() + resources.len();
    columns.extend(resources);

    table::read(&file, &folder.path(TIMES), &columns, |row| {
        let number = names.trial(layout, &row)?;
        has_row[number] = true;
        trials.set_readings(
            number,
            &resource_indices.clone().map(|column| row.number(column)).collect::<Result<Vec<_>>>()?,
        );
        if let Some(wall) = row.number(KEY.len())? {
            let cpu = row.number(KEY.len() + 1)?.unwrap_or_default();
            let session = if has_reused_column { row.parse(KEY.len() + 2)? } else { 0 };
            trials.set_times(
                number,
                Times { wall: wall as u64, cpu: cpu as u64 },
                TimingSession::from_number(session, earlier),
            );
        }
        Ok(())
    })?;
    require_all(folder, TIMES, has_row.iter().filter(|has_row| !**has_row).count())?;
    Ok(trials)
}

/// The byte range of each trial's row in `paths.csv`, by trial number.
pub fn index_details(
    file: &File,
    folder: &Folder,
    manifest: &Manifest,
    layout: &Layout,
) -> Result<Vec<ByteRange>> {
    let names = NameIndex::of(manifest);
    let mut ranges = vec![ByteRange::default(); layout.total()];
    table::read(file, &folder.path(manifest.detail_file()), &detail_columns(manifest), |row| {
        ranges[names.trial(layout, &row)?] = ByteRange::new(row.bytes.clone(), row.text(KEY.len()));
        Ok(())
    })?;
    Ok(ranges)
}

/// Fails if the table `name` lacks the rows of any trials. `missing` is how many it lacks.
pub fn require_all(folder: &Folder, name: &str, missing: usize) -> Result<()> {
    ensure!(
        missing == 0,
        "{} is damaged: it lacks the rows of {missing} trials",
        folder.path(name).display()
    );
    Ok(())
}
