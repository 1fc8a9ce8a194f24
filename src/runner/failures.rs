//! Keeps what a user needs to debug a planner: its standard error, and each variant's first failure.

use super::{Shared, TrialContext, lock};
use crate::model::trial::{Outcome, Status};
use crate::programs::Stderr;
use crate::results::{FirstFailure, TrialId};

/// How much of a trial's standard error is shown with its failure. The log has more.
const MAX_LINES: usize = 20;
const MAX_LINE_LENGTH: usize = 300;

/// The limit on the failures that one process keeps. They are written with every heartbeat.
const MAX_FAILURES: usize = 200;

/// Logs a trial's standard error. Also keeps each variant's first error and, for a user's own planner, its first
/// invalid answer.
pub fn record(shared: &Shared, id: TrialId, outcome: &Outcome, stderr: &Stderr) {
    let context = &shared.context;
    let text = |bytes: &[u8]| context.without_private_paths(id.variant, &String::from_utf8_lossy(bytes));
    for (bytes, prefix) in [(&stderr.preparation, "preparing for "), (&stderr.trial, "")] {
        if !bytes.is_empty() {
            let title = format!("{prefix}{}", trial_name(context, id));
            // The log is only an aid, so a failure to write it must not end the run.
            _ = shared.folder.log_stderr(&title, &text(bytes), outcome.status);
        }
    }

    // The invalid answers of built-in planners are ordinary results, and nobody needs to debug them.
    let is_error = outcome.status == Status::Error;
    let message = if is_error { &outcome.error } else { &outcome.reason };
    if message.is_empty() || !(is_error || context.planners[id.variant].is_users_own) {
        return;
    }
    let mut writer = lock(&shared.writer);
    let failures = &mut writer.first_failures;
    let is_known = failures.iter().any(|known| known.id.variant == id.variant && known.is_error == is_error);
    if is_known || failures.len() >= MAX_FAILURES {
        return;
    }

    let stderr = if is_error { last_lines(&text(&stderr.trial)) } else { Vec::new() };
    let mut failure =
        FirstFailure { id, trial: trial_name(context, id), is_error, message: message.clone(), stderr }
            .sanitized();
    if failures.iter().any(|known| known.stderr == failure.stderr) {
        failure.stderr.clear();
    }
    failures.push(failure);
}

fn last_lines(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = &lines[lines.len().saturating_sub(MAX_LINES)..];
    last.iter().map(|line| line.chars().take(MAX_LINE_LENGTH).collect()).collect()
}

/// For example `keep-80, case 3, mine`.
fn trial_name(TrialContext { manifest, .. }: &TrialContext, id: TrialId) -> String {
    // The variants that a tuning adds are not in the manifest.
    let variant = manifest.variants.get(id.variant).map_or("a candidate", |variant| &variant.name);
    format!("{}, {} {}, {variant}", manifest.maps[id.map].title(), manifest.terms.case(), id.case)
}
