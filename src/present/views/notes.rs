//! The notes and cautions that go with a run's tables and charts.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::{ScopedAnalysis, curves, ranking};
use crate::analysis::Scope;
use crate::input::shell_word;
use crate::model::metric::{Metric, MetricId};
use crate::model::terms::Terms;
use crate::model::trial::{Status, Variant};
use crate::present::Document;
use crate::present::wording::{self, count, counted};
use crate::results::live::State;
use crate::results::{Flaw, Run, Writer, files};
use crate::stats::{self, Comparison, FEW_CASES};

const MAX_ERRORS: usize = 5;
const MAX_NAMES: usize = 5;
const MAX_STAND_INS: usize = 3;

/// A variant whose mean time is over this multiple of its time limit gets a caution.
const MAX_OVERRUN: f64 = 1.25;

/// The heading of a run's results, and what a reader must know before reading them.
pub fn introduction(analysis: ScopedAnalysis) -> Document {
    let (run, manifest) = (analysis.run, analysis.manifest());
    let mut document = Document::default();
    let trials = counted(run.trials.done(), "trial");
    document.heading(format!("{}: {trials}, against {}", manifest.name, analysis.baseline_name()));
    document.notes(&manifest.description);
    document.note("Each difference is from the baseline; ~ marks one that is not significant.");
    document.notes(few_cases_caution(
        analysis.findings.summary.rows().iter().map(|row| &row.comparison),
        analysis.manifest().terms,
    ));
    document.notes(wording::time_origins(manifest, &analysis.findings.summary));
    document.notes(overrun_caution(run));
    document.notes(disturbance_caution(run));
    document.notes(mixed_programs(run.changed_files(), run.folder.root()));
    document.notes(missing_curves(analysis));

    let stand_ins: Vec<_> =
        manifest.maps.iter().filter_map(|map| Some((&map.name, map.stands_in_for.as_ref()?))).collect();
    for (name, real) in stand_ins.iter().take(MAX_STAND_INS) {
        document.note(format!("{name} is a stand-in for {real}."));
    }
    if stand_ins.len() > MAX_STAND_INS {
        document.note(format!("{} more maps are stand-ins.", count(stand_ins.len() - MAX_STAND_INS)));
    }
    document.notes(wording::map_warnings(manifest).iter().map(|warning| format!("Warning: {warning}.")));
    if let Some(state) = state_note(run) {
        document.note(format!("This run is {state}."));
    }
    document
}

/// A warning for each file of a program that changed during the run in the folder at `root`.
pub fn mixed_programs(changed_files: BTreeSet<String>, root: &Path) -> impl Iterator<Item = String> {
    changed_files
        .into_iter()
        .map(|name| format!("Warning: {}.", wording::flaw(&Flaw::ProgramChanged(name), root)))
}

/// Names the contenders of a traced run that have results but no convergence curve.
pub fn missing_curves(analysis: ScopedAnalysis) -> Option<String> {
    analysis.manifest().traced_metric()?;
    let mut variants = ranking::contenders(analysis);
    variants.retain(|&variant| !curves::is_traced(analysis, variant));
    let mut names: Vec<_> =
        variants.iter().take(MAX_NAMES).map(|&variant| analysis.name(variant).to_owned()).collect();
    if variants.len() > MAX_NAMES {
        names.push(format!("{} more", count(variants.len() - MAX_NAMES)));
    }
    (!names.is_empty())
        .then(|| format!("These variants have no convergence curve: {}.", wording::listed(&names)))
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
    [wording::self_reported(&run.manifest), wording::time_limited(&run.manifest), disturbance_caution(run)]
        .into_iter()
        .flatten()
}

/// Names the variant that most exceeds its time limit, if that makes the comparison unfair. exp cannot interrupt an
/// evaluation or a user's planner.
fn overrun_caution(run: &Run) -> Option<String> {
    let overrun = |(index, variant): (usize, &Variant)| {
        let limit = variant.time_limit()?.as_nanos() as f64;
        let trials =
            Scope::AllMaps.cases(&run.manifest).flat_map(|(map, case)| run.layout.repeats(map, case, index));
        let answered =
            trials.filter(|&number| run.trials.status(number).is_some_and(|status| status != Status::Error));
        Some((
            index,
            stats::mean(answered.filter_map(|number| run.trials.value(number, MetricId::Time)))? / limit,
        ))
    };
    let overruns = run.manifest.variants.iter().enumerate().filter_map(overrun);
    let (variant, ratio) =
        overruns.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, ratio)| ratio > MAX_OVERRUN)?;
    Some(format!(
        "Caution: {} took {ratio:.1} times its time limit on average, so the variants did not get equal time.",
        run.manifest.variants[variant].name
    ))
}

/// A caution for a run in which over 1% of the trials lost the processor while they were timed.
pub fn disturbance_caution(run: &Run) -> Option<String> {
    let disturbed = Writer::disturbed_among(run.writers());
    (disturbed > run.trials.done() / 100).then(|| {
        let fewer_jobs =
            if run.writers().iter().any(|writer| writer.jobs > 1) { "fewer --jobs or " } else { "" };
        format!(
            "{} lost the processor, so times are too long; use {fewer_jobs}a quieter machine.",
            counted(disturbed, "trial")
        )
    })
}

/// Explains the mark `(few cases)`, if any of `comparisons` has it.
pub fn few_cases_caution<'a>(
    mut comparisons: impl Iterator<Item = &'a Comparison>,
    terms: Terms,
) -> Option<String> {
    comparisons.any(Comparison::has_few_cases).then(|| {
        terms.reword(&format!("Caution, few cases: a sample of fewer than {FEW_CASES} solved cases may miss the rare cases that \
             decide a mean, so its verdict may point the wrong way."))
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
    analysis.manifest().terms.reword(&format!("Based on {}{caution}.", counted(cases, "case")))
}

/// A note for a variant whose mean and most of whose cases point in opposite directions.
pub fn skew_note(variant: &str, comparison: &Comparison, metric: &Metric, terms: Terms) -> Option<String> {
    Some(format!("{variant}, {}: {}.", metric.name, terms.reword(&wording::skew(comparison, metric)?)))
}

/// Why the user's own planners first gave an invalid answer, and the first few different errors with how to retry them.
pub fn errors(run: &Run) -> Document {
    let mut document = Document::default();
    let mut invalid: Vec<_> = run.first_failures().into_iter().filter(|failure| !failure.is_error).collect();
    invalid.sort_by_key(|failure| failure.id.variant);
    if !invalid.is_empty() {
        document.heading("Why an answer was not valid");
        document.notes(
            invalid.iter().take(MAX_ERRORS).map(|failure| format!("{}: {}.", failure.trial, failure.message)),
        );
    }

    let errors = run.trials.errors();
    if errors.is_empty() {
        return document;
    }

    document.heading(format!("{} ended in error", counted(errors.len(), "trial")));
    let mut seen = HashSet::new();
    for (&trial, message) in errors.iter().filter(|(_, message)| seen.insert(*message)).take(MAX_ERRORS) {
        document.note(format!("{}: {message}", wording::trial_name(run, trial)));
    }
    if run.folder.has(files::STDERR_LOG) {
        let log = shell_word(&run.folder.path(files::STDERR_LOG));
        document.note(format!(
            "Standard error is in {log}. To debug one trial, use `exp try` with --variant, --map and --case."
        ));
    }
    document.note(retry_advice(run));
    document
}

pub fn retry_advice(run: &Run) -> String {
    let retry = format!("{} --retry-errors", wording::resume_command(run.folder.root()));
    if run.manifest.variants.iter().all(|variant| variant.files.is_empty()) {
        return format!("Try again with `{retry}`.");
    }
    format!(
        "After you fix the program, run your experiment again with `--reuse {}`. Or retry only these trials with \
         `{retry} --allow-changed-files`, which marks the folder as mixing two versions if a file has changed.",
        shell_word(run.folder.root())
    )
}

/// How the figures were measured and computed, for a reader who cites them.
pub fn method(run: &Run) -> String {
    let origin = run.writers().first().map(|writer| {
        let day = writer.start.format("%Y-%m-%d");
        let jobs = counted(writer.jobs, "job");
        format!("Run on {day} with exp {} ({}, {jobs}). ", writer.exp_version, writer.cpu)
    });
    let (map, cases) = (run.manifest.terms.map(), run.manifest.terms.cases());
    format!(
        "{}The seed was {} and case_seed was {}. Means are over the {cases} that both variants solved, with repeats \
         averaged first. A difference is significant when its joint 95% interval excludes zero. Intervals are by \
         empirical likelihood, with Bonferroni's correction for all the variants on a {map}. The p-values come from \
         Holm-corrected Wilcoxon tests, and do not affect any verdict.",
        origin.unwrap_or_default(),
        run.manifest.seed,
        run.manifest.case_seed
    )
}
