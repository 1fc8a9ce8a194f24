//! `exp diff`: a [`Diff`] as a document for people, or as CSV or JSON for programs.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::analysis::diff::{CellChange, ChangedCase, Diff, MapEdit, SharedMetric, Side};
use crate::input::shell_word;
use crate::model::precision;
use crate::present::Document;
use crate::present::views::diff::{CHANGED_CASES_HEADING, UNPAIRED_HEADING};
use crate::present::views::map_edit::MAP_EDITS_HEADING;
use crate::present::wording::Notation;
use crate::stats::Verdict;

const MAX_CHANGED_CASES: usize = 5;

/// A row of the CSV and JSON output.
#[derive(Default, Serialize)]
struct DiffRecord<'a> {
    map: &'a str,
    variant: &'a str,
    metric: &'a str,
    cases: usize,
    failed_before: usize,
    failed_after: usize,
    before: Option<f64>,
    after: Option<f64>,
    diff_pct: Option<f64>,
    ci_low: Option<f64>,
    ci_high: Option<f64>,
    p_holm: Option<f64>,
    verdict: Option<Verdict>,
    joint_low: Option<f64>,
    joint_high: Option<f64>,
    won: usize,
    tied: usize,
    lost: usize,
}

impl Diff<'_> {
    pub fn to_document(&self, notation: Notation) -> Document {
        let mut document = Document::default();
        let [a, b] = self.runs.map(|run| shell_word(run.folder.root()));
        document.heading(format!("Set-up: A is {a}, B is {b}"));
        document.append(self.setup_table());
        document.notes(self.timing_cautions());
        if !self.map_edits.is_empty() {
            document.heading(self.manifest().terms.reword(MAP_EDITS_HEADING));
            document.notes(self.map_edit_lines());
        }
        if !self.unpaired.is_empty() {
            document.heading(UNPAIRED_HEADING);
            document.notes(self.unpaired_lines());
        }

        for scope in self.scopes() {
            document.append(self.comparison_table(scope, notation));
        }
        document.notes(self.few_cases_caution());
        if !self.outcomes.changed_most.is_empty() {
            document.heading(self.manifest().terms.reword(CHANGED_CASES_HEADING));
            document.append(self.changed_cases_table(MAX_CHANGED_CASES));
        }
        document.heading(self.conclusion());
        document
    }

    fn records(&self) -> impl Iterator<Item = DiffRecord<'_>> {
        self.groups.iter().flat_map(move |group| {
            self.metrics.iter().zip(&group.comparisons).map(move |(SharedMetric { metric, .. }, figures)| {
                DiffRecord {
                    map: group.scope.name(self.manifest()),
                    variant: self.variant_name(Side::A.of(group.variant)),
                    metric: &metric.name,
                    cases: figures.cases,
                    failed_before: group.failed[0],
                    failed_after: group.failed[1],
                    before: figures.baseline_mean.map(precision::round),
                    after: figures.mean.map(precision::round),
                    diff_pct: figures.diff_pct().map(precision::round),
                    ci_low: figures.interval_pct().map(|ends| ends.low),
                    ci_high: figures.interval_pct().map(|ends| ends.high),
                    p_holm: figures.typical.map(|case| case.p_holm),
                    verdict: Some(figures.verdict()),
                    joint_low: figures.joint_pct().map(|ends| ends.low),
                    joint_high: figures.joint_pct().map(|ends| ends.high),
                    won: figures.won,
                    tied: figures.tied,
                    lost: figures.lost,
                }
            })
        })
    }

    pub fn to_csv(&self) -> Result<String> {
        // The header is written separately, because it must be there even when there are no rows.
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        csv.write_record(json!(DiffRecord::default()).as_object().into_iter().flat_map(|row| row.keys()))?;
        for record in self.records() {
            csv.serialize(record)?;
        }
        Ok(String::from_utf8(csv.into_inner().map_err(csv::IntoInnerError::into_error)?)?)
    }

    pub fn to_json(&self) -> Value {
        let changed = |changed: &ChangedCase| {
            json!({
                "map": self.manifest().maps[Side::A.of(changed.map)].name, "case": Side::A.of(changed.case),
                "variant": self.variant_name(Side::A.of(changed.variant)),
                "metric": self.manifest().metric(changed.metric).name,
                "before": changed.values[0], "after": changed.values[1],
            })
        };
        let edited = |edit: &MapEdit| {
            let count = |change| Some(edit.cells.as_ref()?.counts.get(&change).copied().unwrap_or(0));
            json!({
                "map": self.manifest().maps[Side::A.of(edit.maps)].name, "shared_cases": edit.shared_cases,
                "cells_blocked": count(CellChange::Blocked), "cells_opened": count(CellChange::Opened),
                "cells_with_new_cost": count(CellChange::Cost),
            })
        };
        json!({
            "same": self.is_same(), "trials_compared": self.outcomes.compared,
            "trials_differing": self.outcomes.differing,
            "setup": self.setup, "warnings": self.warnings(), "unpaired": self.unpaired_lines(),
            "self_reported": self.self_reported(),
            "rows": self.records().collect::<Vec<_>>(),
            "changed_most": self.outcomes.changed_most.iter().take(MAX_CHANGED_CASES).map(changed).collect::<Value>(),
            "edited_maps": self.map_edits.iter().map(edited).collect::<Value>(),
            "finished": self.unfinished().is_empty(),
        })
    }
}
