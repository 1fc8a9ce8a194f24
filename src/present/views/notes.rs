//! The notes and cautions that go with a run's tables and charts.

use std::collections::HashSet;

use super::ScopedAnalysis;
use crate::model::metric::Metric;
use crate::present::Document;
use crate::present::wording::{self, count, counted};
use crate::results::live::State;
use crate::results::{Run, Writer};
use crate::stats::{Comparison, FEW_CASES};

const MAX_ERRORS: usize = 5;
const MAX_STAND_INS: usize = 3;

/// The heading of a run's results, and what a reader must know before reading them.
pub fn introduction(analysis: ScopedAnalysis) -> Document {
    let (run, manifest) = (analysis.run, analysis.manifest());
    let mut document = Document::default();
    let trials = counted(run.trials.done(), "trial");
    document.heading(format!("{}: {trials}, against {}", manifest.name, analysis.baseline_name()));
    document.note("Each difference is from the baseline; ~ marks one that is not significant.");
    document.notes(few_cases_caution(analysis.findings.summary.rows().iter().map(|row| &row.comparison)));
    document.notes(wording::time_origins(manifest, &analysis.findings.summary));
    document.notes(disturbance_caution(run));

    let stand_ins: Vec<_> =
        manifest.maps.iter().filter_map(|map| Some((&map.name, map.stands_in_for.as_ref()?))).collect();
    for (name, real) in stand_ins.iter().take(MAX_STAND_INS) {
        document.note(format!("{name} is a stand-in for {real}."));
    }
    if stand_ins.len() > MAX_STAND_INS {
        document.note(format!("{} more maps are stand-ins.", count(stand_ins.len() - MAX_STAND_INS)));
    }
    if let Some(state) = state_note(run) {
        document.note(format!("This run is {state}."));
    }
    document
}

/// How far an unfinished run has come, in words that can follow "this run is". `None` for a finished run.
pub fn state_note(run: &Run) -> Option<String> {
    let progress = format!("{} of {}", count(run.trials.done()), counted(run.trials.total(), "trial"));
    match run.state() {
        State::Finished => None,
        State::Queued => {
            let jobs = run
                .activity
                .queued
                .as_ref()
                .map(|submission| submission.numbers(" and "))
                .unwrap_or_default();
            Some(format!("unfinished: queued in Slurm as the jobs {jobs}, at {progress}"))
        }
        State::Running => Some(format!("unfinished: still running, at {progress}")),
        State::Paused => Some(format!("unfinished: paused at {progress}")),
        State::Interrupted => {
            let cause = run.activity.failure().map(|failure| format!(" ({failure})")).unwrap_or_default();
            Some(format!(
                "unfinished: interrupted at {progress}{cause}; continue with `{}`",
                wording::resume_command(run.folder.root())
            ))
        }
    }
}

/// The reasons to doubt a run's times.
pub fn timing_cautions(run: &Run) -> impl Iterator<Item = String> {
    [wording::self_reported(&run.manifest), disturbance_caution(run)].into_iter().flatten()
}

/// A caution for a run in which over 1% of the trials lost the processor while they were timed.
pub fn disturbance_caution(run: &Run) -> Option<String> {
    let disturbed = Writer::disturbed_among(run.writers());
    (disturbed > run.trials.done() / 100).then(|| {
        format!(
            "{} lost the processor, so times are too long; use fewer --jobs or a quieter machine.",
            counted(disturbed, "trial")
        )
    })
}

/// Explains the mark `(few cases)`, if any of `comparisons` has it.
pub fn few_cases_caution<'a>(mut comparisons: impl Iterator<Item = &'a Comparison>) -> Option<String> {
    comparisons.any(Comparison::has_few_cases).then(|| {
        format!(
            "Caution, few cases: a sample of fewer than {FEW_CASES} solved cases may miss the rare cases that \
             decide a mean, so its verdict may point the wrong way."
        )
    })
}

/// Says how many cases a chart of `variants` rests on, with a caution if they are few.
pub fn case_count(analysis: ScopedAnalysis, variants: &[usize]) -> String {
    let mut rows = variants.iter().filter_map(|&variant| analysis.row(variant, analysis.quality()));
    let cases = analysis.sample().cases().count();
    let caution = if cases < FEW_CASES {
        " (few cases)"
    } else if rows.any(|row| row.comparison.has_few_cases()) {
        ", of which some variants solved few cases"
    } else {
        ""
    };
    format!("Based on {}{caution}.", counted(cases, "case"))
}

/// A note for a variant whose mean and most of whose cases point in opposite directions.
pub fn skew_note(variant: &str, comparison: &Comparison, metric: &Metric) -> Option<String> {
    Some(format!("{variant}, {}: {}.", metric.name, wording::skew(comparison, metric)?))
}

/// The first few different errors, and how to retry their trials. Empty if no trial ended in error.
pub fn errors(run: &Run) -> Document {
    let mut document = Document::default();
    let errors = run.trials.errors();
    if errors.is_empty() {
        return document;
    }

    document.heading(format!("{} ended in error", counted(errors.len(), "trial")));
    let mut seen = HashSet::new();
    for (&trial, message) in errors.iter().filter(|(_, message)| seen.insert(*message)).take(MAX_ERRORS) {
        document.note(format!("{}: {message}", wording::trial_name(run, trial)));
    }
    document.note(retry_advice(run));
    document
}

pub fn retry_advice(run: &Run) -> String {
    format!("Try again with `{} --retry-errors`.", wording::resume_command(run.folder.root()))
}

/// How the figures were measured and computed, for a reader who cites them.
pub fn method(run: &Run) -> String {
    let origin = run.writers().first().map(|writer| {
        let day = writer.start.format("%Y-%m-%d");
        let jobs = counted(writer.jobs, "job");
        format!("Run on {day} with exp {} on {} ({}, {jobs}). ", writer.exp_version, writer.host, writer.cpu)
    });
    format!(
        "{}Seed {}, case seed {}. Means are over the cases that both variants solved, with repeats averaged first. \
         A difference is significant when its joint 95% interval excludes zero. Intervals are by empirical \
         likelihood, with Bonferroni's correction for all the variants on a map. The p-values come from Holm-corrected Wilcoxon tests of the typical case, and \
         do not affect any verdict.",
        origin.unwrap_or_default(),
        run.manifest.seed,
        run.manifest.case_seed
    )
}
