//! Writes a finished run's tables and their checksums, and restores tables that have been deleted.

use anyhow::Result;

use super::{AnalysisSpec, BriefAnswer, Findings, ParameterEffect, SummaryRow};
use crate::results::{self, Checksums, FindingsCache, Run, TableRow, files, write_table};

/// Findings are cached for a run with at least this many trials in all, and this many for each summary row.
const MIN_TRIALS_TO_CACHE: usize = 100_000;
const MIN_TRIALS_PER_CACHED_ROW: usize = 100;

/// Writes the tables of the trials, and all tables that are computed from them.
pub fn write_tables(run: &Run) -> Result<()> {
    run.folder.create_timing_dir()?;
    // After a retry, this reads the old `paths.csv` and holds it open while the new one is written.
    run.index_details()?;
    let (trials, derived) = std::thread::scope(|scope| {
        let trials = scope.spawn(|| results::write_trial_tables(run));
        let derived = write_derived(run, |_| true);
        (trials.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), derived)
    });
    trials?;

    let mut sums = Checksums::default();
    for name in files::SOURCES.iter().copied().chain(derived?) {
        sums.record(&run.folder, name)?;
    }
    sums.write(&run.folder)
}

/// Writes the computed tables that a finished run lacks, and returns their names.
pub fn restore_tables(run: &Run) -> Result<Vec<&'static str>> {
    let folder = &run.folder;
    let mut restored = write_derived(run, |name| !folder.has(name))?;
    if !folder.has(files::VARIANTS) {
        results::restore_variants(run)?;
        restored.push(files::VARIANTS);
    }

    // The other files keep their old checksums, so that an edit to one of them is still noticed.
    let mut sums = Checksums::read(folder);
    if !restored.is_empty() && sums.has(files::TRIALS) {
        for name in &restored {
            sums.record(folder, name)?;
        }
        sums.write(folder)?;
    }
    Ok(restored)
}

/// Writes the computed tables that `is_wanted` accepts, and returns their names.
fn write_derived(run: &Run, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<&'static str>> {
    let spec = AnalysisSpec::of(&run.manifest)?;
    let findings = Findings::of(run, &spec)?;
    let mut writer = TableWriter { run, is_wanted, written: Vec::new() };

    let (of_time, of_others): (Vec<&SummaryRow>, _) =
        findings.summary.rows().iter().partition(|row| row.metric.is_resource());
    writer.write(files::SUMMARY, of_others)?;
    if run.has_times() {
        writer.write(files::TIME_SUMMARY, of_time)?;
    }

    if !spec.objective.involves_time() {
        writer.write(files::RANKING, &findings.ranking)?;
    } else if run.has_times() {
        writer.write(files::TIME_RANKING, &findings.ranking)?;
    }

    for (name, of_time) in [(files::EFFECTS, false), (files::TIME_EFFECTS, true)] {
        let effects = findings.effects.iter().filter(|effect| effect.metric.is_resource() == of_time);
        writer.write_if_any(name, &effects.flat_map(ParameterEffect::rows).collect::<Vec<_>>())?;
    }

    // A version that did not calibrate the machine did not time preparations either.
    if run.has_times() && run.writers().iter().any(|writer| writer.reference.is_some()) {
        let mut preparations = run.preparations();
        preparations.sort_by_key(|row| row.map);
        writer.write(files::PREPARATION, &preparations)?;
    }
    writer.write_if_any(files::VARIATION, &findings.variation)?;
    writer.write_if_any(files::CURVES, &findings.curves)?;
    writer.write_if_any(files::TIME_CURVES, &findings.time_curves)?;
    writer.write_if_any(files::OPERATORS, &findings.operators)?;

    if run.has_times() && (writer.is_wanted)(files::ANSWER) {
        BriefAnswer::of(run, &spec, &findings).save(&run.folder)?;
        writer.written.push(files::ANSWER);
    }

    let min_trials = MIN_TRIALS_TO_CACHE.max(MIN_TRIALS_PER_CACHED_ROW * findings.summary.rows().len());
    let is_worth_caching =
        run.trials.total() >= min_trials && run.has_times() && run.trials.errors().is_empty();
    if is_worth_caching && (writer.is_wanted)(files::FINDINGS) {
        FindingsCache::new(run.trials.failed(), serde_json::to_value(&findings)?).write(&run.folder)?;
        writer.written.push(files::FINDINGS);
    }
    Ok(writer.written)
}

struct TableWriter<'a, F> {
    run: &'a Run,
    is_wanted: F,
    written: Vec<&'static str>,
}

impl<F: Fn(&str) -> bool> TableWriter<'_, F> {
    fn write<'r, R: TableRow>(
        &mut self,
        name: &'static str,
        rows: impl IntoIterator<Item = &'r R>,
    ) -> Result<()> {
        if (self.is_wanted)(name) {
            write_table(&self.run.folder, name, |csv| R::write_csv(rows, &self.run.manifest, csv))?;
            self.written.push(name);
        }
        Ok(())
    }

    fn write_if_any<R: TableRow>(&mut self, name: &'static str, rows: &[R]) -> Result<()> {
        if rows.is_empty() { Ok(()) } else { self.write(name, rows) }
    }
}
