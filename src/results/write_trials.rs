//! Writes a complete run's trials, from its journals, into the folder's tables.

use anyhow::{Context, Result, ensure};

use super::trial_tables::{
    self, detail_columns, outcome_cells, resource_cells, time_columns, trace_columns, trial_columns,
};
use super::{Run, Times, Writer, files, write_atomically, write_trial_rows};
use crate::model::metric::MetricId;
use crate::model::trace::Trace;
use crate::model::trial::Status;

/// Writes each table atomically. An interruption loses nothing, because the journals still exist.
pub fn write_trial_tables(run: &Run) -> Result<()> {
    let Run { manifest, trials, .. } = run;
    let missing = trials.total() - trials.done();
    ensure!(missing == 0, "{missing} trials cannot be read back from the journals");

    write(run, files::TRIALS, &trial_columns(manifest), |number| {
        let status = trials.status(number).context("a trial is missing")?;
        let error = trials.errors().get(&number).map_or("", String::as_str);
        Ok(Some(outcome_cells(
            manifest,
            status,
            |index| trials.value(number, MetricId::Judged(index)),
            error,
        )))
    })?;

    let earlier = Writer::earlier_sessions(run.writers());
    write(run, files::TIMES, &time_columns(manifest), |number| {
        let times = trials.times(number).map(|Times { wall, cpu }| [wall.to_string(), cpu.to_string()]);
        let [wall, cpu] = times.unwrap_or_default();
        let resources = resource_cells(manifest, |index| trials.value(number, MetricId::Resource(index)));
        Ok(Some(
            [wall, cpu, trials.session(number).number(&earlier).to_string()].into_iter().chain(resources),
        ))
    })?;

    if trials.have_traces() && manifest.counts_evaluations() {
        write(run, files::TRACES, &trace_columns(), |number| {
            Ok(trials.trace(number).map(|trace| trace.without_times().to_cells()))
        })?;
    }
    let timed_trace = |number| trials.trace(number).filter(|trace| trace.has_times());
    if trials.have_traces() && (0..trials.total()).any(|number| timed_trace(number).is_some()) {
        write(run, files::TIMED_TRACES, &trace_columns(), |number| {
            Ok(timed_trace(number).map(Trace::to_cells))
        })?;
    }
    if run.has_all_details() {
        write(run, manifest.detail_file(), &detail_columns(manifest), |number| {
            let detail = run.detail(number)?;
            Ok((!detail.is_empty() || trials.status(number) == Some(Status::Ok)).then_some([detail]))
        })?;
    }
    Ok(())
}

/// Writes one table. `cells` gives the cells that follow a trial's key, or `None` if the trial has no row.
fn write<C: IntoIterator<Item = String>>(
    run: &Run,
    name: &str,
    columns: &[&str],
    cells: impl Fn(usize) -> Result<Option<C>>,
) -> Result<()> {
    let row = |number| {
        let id = run.layout.id(number);
        Ok(cells(number)?.map(|cells| (id, &run.manifest.variants[id.variant].name, cells)))
    };
    let rows = (0..run.layout.total()).map(row).filter_map(Result::transpose);
    write_trial_rows(&run.folder, &run.manifest, name, columns, rows)
}

/// Writes `variants.csv` again, from the manifest.
pub fn restore_variants(run: &Run) -> Result<()> {
    let csv = trial_tables::variants_csv(&run.manifest)?;
    write_atomically(&run.folder.path(files::VARIANTS), run.folder.root(), |file| Ok(file.write_all(&csv)?))
}
