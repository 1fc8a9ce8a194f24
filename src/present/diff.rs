//! A [`Diff`] as tables for people, and as CSV or JSON for programs.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::{disturbance_note, state_note};
use crate::algorithms::geometry::round6;
use crate::analysis::Scope;
use crate::analysis::diff::{ChangedCase, Diff, GateResult, Group, Regression, SharedMetric, Side, Unpaired};
use crate::input::shell_word;
use crate::model::metric::Metric;
use crate::present::Document;
use crate::present::wording::{self, count, counted};
use crate::results::Manifest;
use crate::stats::{Comparison, Drift, Verdict};

const CHANGED_CASES_NAMED: usize = 5;

#[derive(Default, Serialize)]
struct Row<'a> {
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

/// Why the change in time is not simply that from `before` to `after`.
fn drift_note(Drift { factor, error }: Drift) -> String {
    let allowed = format!("Times allow for {:.0}% of noise between runs", error * 100.0);
    if factor == 1.0 {
        allowed + "."
    } else {
        format!("{allowed}, and for fixed work taking {factor:.2}x as long in B.")
    }
}

impl Diff<'_> {
    pub fn warnings(&self) -> Vec<String> {
        let unfinished = |side: Side| Some(format!("{side:?} is {}", state_note(side.of(self.runs))?));
        let hosts = self.unlike_hosts().map(|[a, b]| {
            format!(
                "the times come from different hosts ({a} and {b}), so they say little about the planners"
            )
        });
        let flaws = self.runs.iter().flat_map(|run| wording::flaws(run));
        flaws.chain(Side::BOTH.into_iter().filter_map(unfinished)).chain(hosts).collect()
    }

    /// Whose times are their own word, in either run.
    pub fn self_reported(&self) -> Option<String> {
        match self.runs.map(|run| wording::self_reported(&run.manifest)) {
            [a, b] if a == b => a,
            [a, b] => {
                let notes = [a.map(|note| format!("A: {note}")), b.map(|note| format!("B: {note}"))];
                Some(notes.into_iter().flatten().collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// A line on each thing that only one of the runs has.
    pub fn unpaired_lines(&self) -> Vec<String> {
        let manifest = |side: &Side| &side.of(self.runs).manifest;
        let line = |unpaired: &Unpaired| match unpaired {
            Unpaired::Variant { side, variant } => {
                format!("only in {side:?}: the variant {}", manifest(side).variants[*variant].name)
            }
            Unpaired::Map { side, map } => {
                let map = &manifest(side).maps[*map];
                format!("only in {side:?}: the map {}, with {}", map.title(), counted(map.cases, "case"))
            }
            Unpaired::Cases { side, map, cases } => {
                let numbers: Vec<_> = cases.iter().take(5).map(usize::to_string).collect();
                let numbers = numbers.join(", ") + if cases.len() > 5 { ", ..." } else { "" };
                let map = manifest(side).maps[*map].title();
                format!("only in {side:?}: {} on {map} ({numbers})", counted(cases.len(), "case"))
            }
            Unpaired::Trials { side, count } => {
                format!("only in {side:?}: {} that the other has not run", counted(*count, "trial"))
            }
        };
        self.unpaired.iter().map(line).collect()
    }

    pub fn regression_lines(&self, findings: &GateResult) -> Vec<String> {
        findings.regressions.iter().map(|finding| self.describe(finding)).collect()
    }

    /// What keeps a pass from being the whole story.
    pub fn doubt_lines(&self, findings: &GateResult) -> Vec<String> {
        let checked = counted(self.outcomes.compared, "trial");
        let partial = (!self.unpaired.is_empty())
            .then(|| format!("only the {checked} that both runs have were checked"));
        let line = |finding| match finding {
            &Regression::Loss { comparison, .. } => format!(
                "{} is past the threshold, but not significant on {}",
                self.describe(finding),
                counted(comparison.cases, "case")
            ),
            _ => self.describe(finding),
        };
        partial.into_iter().chain(findings.doubts.iter().map(line)).collect()
    }

    fn describe(&self, finding: &Regression) -> String {
        let rise = |what, [before, after]: [usize; 2]| {
            format!("{what} {}, up from {before}", counted(after, "trial"))
        };
        let (group, what) = match finding {
            Regression::Loss { group, metric, comparison } => {
                let caution = wording::caution(comparison);
                (group, format!("{} {}{caution}", metric.name, wording::difference(comparison, metric)))
            }
            Regression::MoreFailures(group) => (group, rise("fails", group.failed)),
            Regression::MoreErrors(group) => (group, rise("ends in error in", group.errors)),
        };
        format!("{} on {}: {what}", self.variant_name(Side::A.of(group.variant)), self.title(group.scope))
    }

    /// Maps, variants and metrics go by run A's names.
    pub fn manifest(&self) -> &Manifest {
        &Side::A.of(self.runs).manifest
    }

    /// Only maps that both runs have trials on are pooled.
    pub fn title(&self, scope: Scope) -> String {
        let pooled = self
            .groups
            .chunk_by(|a, b| a.scope == b.scope)
            .filter(|groups| groups[0].scope != Scope::AllMaps)
            .count();
        let maps = self.runs.map(|run| run.manifest.maps.len()).into_iter().max().unwrap_or_default();
        let title = scope.title(self.manifest());
        if scope == Scope::AllMaps && pooled < maps {
            title.replacen("all", &format!("only {pooled} of {maps}"), 1)
        } else {
            title
        }
    }

    fn note_dissent(&self, group: &Group, document: &mut Document) {
        for (SharedMetric { metric, .. }, comparison) in self.metrics.iter().zip(&group.comparisons) {
            if let Some(words) = wording::dissent(comparison, metric).filter(|_| metric.headline) {
                document.note(format!(
                    "{}, {}: {words}.",
                    self.variant_name(Side::A.of(group.variant)),
                    metric.name
                ));
            }
        }
    }

    pub fn variant_name(&self, variant: usize) -> &str {
        &self.manifest().variants[variant].name
    }

    pub fn to_document(&self) -> Document {
        let mut document = Document::default();

        let [a, b] = self.runs.map(|run| shell_word(run.folder.root()));
        document.heading(format!("Set-up: A is {a}, B is {b}"));
        if self.setup.is_empty() {
            document.note("Nothing that both have was changed.");
        } else {
            let rows = self
                .setup
                .iter()
                .map(|change| [&change.what, &change.before, &change.after].map(String::clone).into());
            document.table(&["changed", "before (A)", "after (B)"], 3, rows);
        }
        for side in Side::BOTH {
            disturbance_note(side.of(self.runs))
                .into_iter()
                .for_each(|note| document.note(format!("In {side:?}, {note}")));
        }
        self.self_reported().into_iter().for_each(|note| document.note(note));
        if !self.unpaired.is_empty() {
            document.heading("Without a partner, and in no figure");
            self.unpaired_lines().into_iter().for_each(|line| document.note(line));
        }

        for groups in self.groups.chunk_by(|a, b| a.scope == b.scope) {
            document.heading(format!(
                "{}: positive means that B is better; ~ is not significant",
                self.title(groups[0].scope)
            ));
            let header = [
                "variant",
                "metric",
                "cases",
                "before",
                "after",
                "change",
                "95% interval",
                "p (typical case)",
                "won:tied:lost",
            ];
            document.table(&header, 2, groups.iter().flat_map(|group| self.lines(group)));
            let drift = groups.iter().map(|group| group.drift).find(|&drift| drift != Drift::NONE);
            drift.into_iter().for_each(|drift| document.note(drift_note(drift)));
            groups.iter().for_each(|group| self.note_dissent(group, &mut document));
        }
        if self.groups.iter().flat_map(|group| &group.comparisons).any(Comparison::has_few_cases) {
            document.note(wording::few_cases_note());
        }
        if !self.outcomes.changed_most.is_empty() {
            document.heading("The cases that changed most");
            document.table(
                &["map", "variant", "metric", "case", "before", "after"],
                3,
                self.outcomes
                    .changed_most
                    .iter()
                    .take(CHANGED_CASES_NAMED)
                    .map(|changed| self.changed_line(changed).into()),
            );
        }
        document.heading(self.conclusion());
        document
    }

    pub fn conclusion(&self) -> String {
        match (self.outcomes.differing, self.is_same()) {
            (_, true) => format!(
                "The outcomes of all {} are the same, timings aside.",
                counted(self.outcomes.compared, "trial")
            ),
            (0, _) => format!(
                "The {} that both have are the same, timings aside; the rest has no partner.",
                counted(self.outcomes.compared, "trial")
            ),
            (differing, _) => {
                format!(
                    "The outcomes differ in {} of {}.",
                    count(differing),
                    counted(self.outcomes.compared, "trial")
                )
            }
        }
    }

    /// Time and quality always have a line, and the other metrics when they have changed.
    fn lines(&self, group: &Group) -> Vec<Vec<String>> {
        let name = self.variant_name(Side::A.of(group.variant));
        let is_news = |(metric, figures): &(&Metric, &Comparison)| {
            metric.is_time() || metric.headline || figures.baseline_mean != figures.mean
        };

        let line = |(metric, figures): (&Metric, &Comparison)| {
            let [before, after] =
                [figures.baseline_mean, figures.mean].map(|mean| wording::quantity(mean, metric));
            let change = wording::difference(figures, metric);
            let p = wording::probability(figures.typical.map(|case| case.p_holm));
            vec![
                name.into(),
                metric.name.to_string(),
                wording::cases(figures),
                before,
                after,
                change,
                wording::interval(figures, metric),
                p,
                wording::won_tied_lost(figures),
            ]
        };

        let mut lines: Vec<_> = self
            .metrics
            .iter()
            .map(|shared| shared.metric)
            .zip(&group.comparisons)
            .filter(is_news)
            .map(line)
            .collect();
        for (what, trials) in [("failed", group.failed), ("errors", group.errors)]
            .into_iter()
            .filter(|(_, trials)| *trials != [0, 0])
        {
            let counts = [group.failures.cases, trials[0], trials[1]].map(count);
            lines.push(
                [name, what]
                    .map(String::from)
                    .into_iter()
                    .chain(counts)
                    .chain([wording::NONE; 4].map(String::from))
                    .collect(),
            );
        }
        lines
    }

    /// The map, the variant, the metric, the case, and the values before and after.
    pub fn changed_line(&self, changed: &ChangedCase) -> [String; 6] {
        let metric = self.manifest().metric(changed.metric);
        let [before, after] =
            changed.values.map(|value| value.map_or("failed".into(), |_| wording::quantity(value, metric)));
        let map = self.manifest().maps[Side::A.of(changed.map)].title();
        let variant = self.variant_name(Side::A.of(changed.variant));
        [map, variant.into(), metric.name.to_string(), Side::A.of(changed.case).to_string(), before, after]
    }

    fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.groups.iter().flat_map(move |group| {
            self.metrics.iter().zip(&group.comparisons).map(move |(SharedMetric { metric, .. }, figures)| {
                Row {
                    map: group.scope.name(self.manifest()),
                    variant: self.variant_name(Side::A.of(group.variant)),
                    metric: &metric.name,
                    cases: figures.cases,
                    failed_before: group.failed[0],
                    failed_after: group.failed[1],
                    before: figures.baseline_mean.map(round6),
                    after: figures.mean.map(round6),
                    diff_pct: figures.diff_pct().map(round6),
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
        // The header is written by hand, as it must be there even with no rows.
        let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
        csv.write_record(json!(Row::default()).as_object().into_iter().flat_map(|row| row.keys()))?;
        self.rows().try_for_each(|row| csv.serialize(row))?;
        Ok(String::from_utf8(csv.into_inner().map_err(csv::IntoInnerError::into_error)?)?)
    }

    pub fn to_json(&self) -> Value {
        let changed = |changed: &ChangedCase| {
            json!({
                "map": self.manifest().maps[Side::A.of(changed.map)].name, "case": Side::A.of(changed.case),
                "variant": self.variant_name(Side::A.of(changed.variant)), "metric": self.manifest().metric(changed.metric).name,
                "before": changed.values[0], "after": changed.values[1],
            })
        };
        json!({
            "same": self.is_same(), "trials_compared": self.outcomes.compared, "trials_differing": self.outcomes.differing,
            "setup": self.setup, "warnings": self.warnings(), "unpaired": self.unpaired_lines(),
            "self_reported": self.self_reported(),
            "rows": self.rows().collect::<Vec<_>>(),
            "changed_most": self.outcomes.changed_most.iter().take(CHANGED_CASES_NAMED).map(changed).collect::<Value>(),
        })
    }
}
