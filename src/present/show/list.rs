//! `exp list`: the runs in a folder, as text for people or as CSV or JSON for programs.

use std::path::Path;

use anyhow::Result;
use chrono::SecondsFormat;
use serde_json::{Value, json};

use crate::analysis::ListedRun;
use crate::input::shell_word;
use crate::present::Document;
use crate::present::views::run_list::{CAUTION_MARK, RunLines, settings_as_json, settings_in_full};
use crate::present::wording::wrapped;

const COLUMNS: [&str; 17] = [
    "folder",
    "date",
    "state",
    "name",
    "kind",
    "description",
    "settings",
    "answer",
    "conclusion",
    "variant",
    "metric",
    "diff_pct",
    "caution",
    "command",
    "git_commit",
    "git_has_changes",
    "problem",
];

/// The runs in the folder `parent`.
pub struct List<'a> {
    pub parent: &'a Path,
    pub runs: &'a [ListedRun],
}

impl List<'_> {
    /// A line for each run, and the hints that explain the lines.
    pub fn to_lines(&self, width: usize) -> (String, Vec<String>) {
        let RunLines { header, lines, abbreviation, is_cut } = RunLines::new(self.runs, width);
        let mut hints = Vec::new();
        if let Some(pattern) = abbreviation {
            hints.push(format!(
                "A shell expands the *, as in `exp show {}/{pattern}`.",
                shell_word(self.parent)
            ));
        }
        if self.runs.iter().any(|run| run.answer().is_some_and(|answer| answer.caution.is_some())) {
            hints.push(format!("{CAUTION_MARK}marks an answer that needs a caution, which --long gives."));
        }
        if is_cut {
            hints.push("--long shows the texts in full.".into());
        }
        if self.runs.len() > 1 {
            hints.push("To compare runs, give `exp show` several folders.".into());
        }
        let text = [header].into_iter().chain(lines).map(|line| line + "\n").collect();
        (text, hints.iter().flat_map(|hint| wrapped(hint, width)).collect())
    }

    /// A paragraph for each run.
    pub fn to_paragraphs(&self, width: usize) -> String {
        self.runs.iter().map(|run| run.fact_lines(width).join("\n") + "\n").collect::<Vec<_>>().join("\n")
    }

    /// One table, in which nothing is shortened.
    pub fn to_document(&self) -> Document {
        let row = |run: &ListedRun| {
            let date = run.date.with_timezone(&chrono::Local).format("%Y-%m-%d %H:%M").to_string();
            let settings = settings_in_full(run.settings());
            vec![
                run.folder.clone(),
                date,
                run.state_word().into(),
                run.description().into(),
                settings,
                run.phrase(),
            ]
        };
        let mut document = Document::default();
        document.table(
            &["folder", "date", "state", "description", "settings", "answer"],
            6,
            self.runs.iter().map(row),
        );
        document
    }

    pub fn to_json(&self) -> Value {
        let record =
            |run| COLUMNS.into_iter().zip(values(run, settings_as_json(run.settings()))).collect::<Value>();
        self.runs.iter().map(record).collect()
    }

    pub fn to_csv(&self) -> Result<String> {
        let cell = |value: Value| match value {
            Value::Null => String::new(),
            // A spreadsheet would run such a text as a formula.
            Value::String(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
            Value::String(text) => text,
            other => other.to_string(),
        };
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(COLUMNS)?;
        for run in self.runs {
            csv.write_record(values(run, settings_in_full(run.settings()).into()).map(cell))?;
        }
        Ok(String::from_utf8(csv.into_inner().map_err(csv::IntoInnerError::into_error)?)?)
    }
}

/// A run's value for each of the [`COLUMNS`].
fn values(run: &ListedRun, settings: Value) -> [Value; COLUMNS.len()] {
    let (details, answer, git) = (run.details.as_ref().ok(), run.answer(), run.launch.git.as_ref());
    let diff_pct = answer.and_then(|answer| answer.comparison.as_ref()?.diff_pct());
    [
        json!(run.root.to_string_lossy()),
        json!(run.date.to_rfc3339_opts(SecondsFormat::Secs, true)),
        json!(run.state_word()),
        json!(details.map(|details| &details.name)),
        json!(details.map(|details| &details.kind)),
        json!(details.and_then(|details| details.description.as_ref())),
        settings,
        json!(details.map(|_| run.phrase())),
        json!(answer.and_then(|answer| answer.conclusion)),
        json!(answer.and_then(|answer| answer.variant.as_ref())),
        json!(answer.map(|answer| &answer.metric.name)),
        json!(diff_pct.map(|percent| (percent * 1e4).round() / 1e4)),
        json!(answer.and_then(|answer| answer.caution.as_ref())),
        json!(run.launch.command),
        json!(git.map(|git| &git.commit)),
        json!(git.map(|git| git.has_changes)),
        json!(run.details.as_ref().err()),
    ]
}
