//! The comparison of two runs: its tables and sentences.

use super::notes;
use crate::analysis::Scope;
use crate::analysis::diff::{ChangedCase, Diff, Group, SharedMetric, Side, Unpaired};
use crate::model::metric::{Metric, Unit};
use crate::present::Document;
use crate::present::wording::{self, DifferenceColumn, Notation, ShortNames, ValueColumn, count, counted};
use crate::results::Manifest;
use crate::stats::{Comparison, Drift};

pub const SETUP_HEADING: &str = "What changed in the set-up";
pub const SAME_SETUP: &str = "No setting that both runs have was changed.";
pub const UNPAIRED_HEADING: &str = "In only one run, and so left out of every figure";
pub const CHANGED_CASES_HEADING: &str = "The cases that changed most";
pub const NO_CHANGED_CASES: &str = "No case changed in quality.";

/// One variant on one case whose quality changed, as text.
pub struct ChangedCaseText {
    pub map: String,
    pub variant: String,
    pub metric: String,
    pub case: String,
    pub before: String,
    pub after: String,
}

/// Explains why a change in time is not simply the ratio of `before` to `after`. `controlled` is the contenders'
/// drift, if that differs from the baseline's.
fn drift_note(Drift { factor, error }: Drift, controlled: Option<Drift>) -> String {
    let mut note = format!("Times allow for {:.0}% of noise between runs", error * 100.0);
    if factor != 1.0 {
        note += &format!(", and for the machine's speed: fixed work took {factor:.2}x as long in B");
    }
    if let Some(Drift { factor, error }) = controlled {
        let noise = error * 100.0;
        note += &format!(
            ". With the unchanged baseline as a control, the contenders' figures are {noise:.0}% and {factor:.2}x"
        );
    }
    note + "."
}

/// A change and its interval. In numbers, all rows share one column, so every change is a percentage, even of time.
fn change_cells(comparison: &Comparison, metric: &Metric, notation: Notation) -> [String; 2] {
    let unitless = Metric { unit: Unit::None, ..metric.clone() };
    let metric = match notation {
        Notation::Words => metric,
        Notation::Numbers if comparison.is_relative() => &unitless,
        Notation::Numbers => return [wording::NONE; 2].map(String::from),
    };
    let column = DifferenceColumn { notation, metric, is_relative: comparison.is_relative() };
    [column.difference(comparison), column.interval(comparison)]
}

impl Diff<'_> {
    /// The reasons to doubt the whole comparison.
    pub fn warnings(&self) -> Vec<String> {
        let unfinished = |side: Side| Some(format!("{side:?} is {}", notes::state_note(side.of(self.runs))?));
        let hosts = self.different_hosts().map(|[a, b]| {
            format!(
                "the times come from different hosts ({a} and {b}), so they say little about the planners"
            )
        });
        let flaws = self.runs.iter().flat_map(|run| wording::flaws(run));
        flaws.chain(Side::BOTH.into_iter().filter_map(unfinished)).chain(hosts).collect()
    }

    /// The note on self-reported times in either run.
    pub fn self_reported(&self) -> Option<String> {
        match self.runs.map(|run| wording::self_reported(&run.manifest)) {
            [a, b] if a == b => a,
            [a, b] => {
                let notes = [a.map(|note| format!("A: {note}")), b.map(|note| format!("B: {note}"))];
                Some(notes.into_iter().flatten().collect::<Vec<_>>().join(" "))
            }
        }
    }

    /// The reasons to doubt either run's times.
    pub fn timing_cautions(&self) -> Vec<String> {
        let disturbance =
            |side: Side| Some(format!("In {side:?}, {}", notes::disturbance_caution(side.of(self.runs))?));
        let time_limited = self.runs.iter().find_map(|run| wording::time_limited(&run.manifest));
        Side::BOTH
            .into_iter()
            .filter_map(disturbance)
            .chain(self.self_reported())
            .chain(time_limited)
            .collect()
    }

    pub fn few_cases_caution(&self) -> Option<String> {
        notes::few_cases_caution(
            self.groups.iter().flat_map(|group| &group.comparisons),
            self.manifest().terms,
        )
    }

    /// A line for each variant, map, case or trial that only one of the runs has.
    pub fn unpaired_lines(&self) -> Vec<String> {
        let manifest = |side: &Side| &side.of(self.runs).manifest;
        let line = |unpaired: &Unpaired| match unpaired {
            Unpaired::Variant { side, variant } => {
                format!("only in {side:?}: the variant {}", manifest(side).variants[*variant].name)
            }
            Unpaired::Map { side, map } => {
                let map = &manifest(side).maps[*map];
                format!(
                    "only in {side:?}: the {} {}, with {}",
                    self.manifest().terms.map(),
                    map.title(),
                    counted(map.cases, self.manifest().terms.case())
                )
            }
            Unpaired::Cases { side, map, cases } => {
                let numbers: Vec<_> = cases.iter().take(5).map(usize::to_string).collect();
                let numbers = numbers.join(", ") + if cases.len() > 5 { ", ..." } else { "" };
                let map = manifest(side).maps[*map].title();
                format!(
                    "only in {side:?}: {} on {map} ({numbers})",
                    counted(cases.len(), self.manifest().terms.case())
                )
            }
            Unpaired::Trials { side, count } => {
                format!("only in {side:?}: {} that the other has not run", counted(*count, "trial"))
            }
        };
        self.unpaired.iter().map(line).collect()
    }

    /// Run A's manifest. A diff uses run A's names for maps, variants and metrics.
    pub fn manifest(&self) -> &Manifest {
        &Side::A.of(self.runs).manifest
    }

    /// The name of a scope. It says so if the pooled figures lack maps, as they include only maps that both runs
    /// have.
    pub fn title(&self, scope: Scope) -> String {
        let pooled = self.scopes().into_iter().filter(|&scope| scope != Scope::AllMaps).count();
        let maps = self.runs.map(|run| run.manifest.maps.len()).into_iter().max().unwrap_or_default();
        let title = scope.title(self.manifest());
        if scope == Scope::AllMaps && pooled < maps {
            title.replacen("all", &format!("only {pooled} of {maps}"), 1)
        } else {
            title
        }
    }

    /// The name of a variant of run A.
    pub fn variant_name(&self, variant: usize) -> &str {
        &self.manifest().variants[variant].name
    }

    /// The same name, with shortened keys.
    pub fn short_variant_name(&self, variant: usize) -> String {
        ShortNames::of(self.manifest()).variant(&self.manifest().variants[variant])
    }

    /// Each map that both runs have, and then all maps if there are several.
    pub fn scopes(&self) -> Vec<Scope> {
        let mut scopes: Vec<_> = self.groups.iter().map(|group| group.scope).collect();
        scopes.dedup();
        scopes
    }

    /// The figures of each variant in one scope.
    pub fn groups_in(&self, scope: Scope) -> Vec<&Group> {
        self.groups.iter().filter(|group| group.scope == scope).collect()
    }

    /// The metrics that are drawn as bars, each with its index among a group's comparisons.
    pub fn main_metrics(&self) -> impl Iterator<Item = (usize, &Metric)> {
        self.metrics
            .iter()
            .enumerate()
            .filter(|(_, shared)| is_main(shared))
            .map(|(index, shared)| (index, shared.metric))
    }

    /// The settings that differ between the runs, or a note that none does.
    pub fn setup_table(&self) -> Document {
        let mut document = Document::default();
        if self.setup.is_empty() {
            document.note(SAME_SETUP);
        } else {
            let rows = self
                .setup
                .iter()
                .map(|change| vec![change.what.clone(), change.before.clone(), change.after.clone()]);
            document.table(&["changed", "before (A)", "after (B)"], 3, rows);
        }
        document
    }

    /// Each variant's figures in B against its figures in A, with the notes on them.
    pub fn comparison_table(&self, scope: Scope, notation: Notation) -> Document {
        let groups = self.groups_in(scope);
        let header = [
            "variant",
            "metric",
            self.manifest().terms.cases(),
            "before",
            "after",
            if notation == Notation::Numbers { "increase (%)" } else { "change" },
            "95% interval",
            &self.manifest().terms.reword("p (typical case)"),
            "won:tied:lost",
        ];
        let mut document = Document::default();
        document
            .heading(format!("{}: B against A; ~ marks a change that is not significant", self.title(scope)));
        document.table(&header, 2, groups.iter().flat_map(|group| self.comparison_rows(group, notation)));
        let mut drifts = groups.iter().map(|group| group.drift).filter(|&drift| drift != Drift::NONE);
        if let Some(first) = drifts.next() {
            document.note(drift_note(first, drifts.find(|&other| other != first)));
        }
        for group in groups {
            let name = self.variant_name(Side::A.of(group.variant));
            for (index, metric) in self.main_metrics().filter(|(_, metric)| !metric.is_time()) {
                document.notes(notes::skew_note(
                    name,
                    &group.comparisons[index],
                    metric,
                    self.manifest().terms,
                ));
            }
        }
        document
    }

    /// Time and the quality metrics always have a row. Any other metric has a row if its mean changed.
    fn comparison_rows(&self, group: &Group, notation: Notation) -> Vec<Vec<String>> {
        let name = self.variant_name(Side::A.of(group.variant));
        let mut rows = Vec::new();
        for (shared @ SharedMetric { metric, .. }, comparison) in self.metrics.iter().zip(&group.comparisons)
        {
            if is_main(shared) || comparison.baseline_mean != comparison.mean {
                let values = ValueColumn::new(notation, metric, comparison.baseline_mean);
                let [change, interval] = change_cells(comparison, metric, notation);
                rows.push(vec![
                    name.into(),
                    values.heading(&metric.name),
                    match notation {
                        Notation::Words => self.manifest().terms.reword(&wording::cases(comparison)),
                        Notation::Numbers => count(comparison.cases),
                    },
                    values.value(comparison.baseline_mean),
                    values.value(comparison.mean),
                    change,
                    interval,
                    wording::probability(comparison.typical.map(|case| case.p_holm)),
                    wording::won_tied_lost(comparison),
                ]);
            }
        }
        for (what, [before, after]) in [("failed", group.failed), ("errors", group.errors)] {
            if before > 0 || after > 0 {
                let mut row = vec![name.into(), what.into()];
                row.extend([group.failures.cases, before, after].map(count));
                row.extend([wording::NONE; 4].map(String::from));
                rows.push(row);
            }
        }
        rows
    }

    /// The first `max_rows` of the cases that changed most.
    pub fn changed_cases_table(&self, max_rows: usize) -> Document {
        let row = |changed| {
            let ChangedCaseText { map, variant, metric, case, before, after } =
                self.changed_case_text(changed);
            vec![map, variant, metric, case, before, after]
        };
        let mut document = Document::default();
        let header = [
            self.manifest().terms.map(),
            "variant",
            "metric",
            self.manifest().terms.case(),
            "before",
            "after",
        ];
        document.table(&header, 3, self.outcomes.changed_most.iter().take(max_rows).map(row));
        document
    }

    pub fn changed_case_text(&self, changed: &ChangedCase) -> ChangedCaseText {
        let metric = self.manifest().metric(changed.metric);
        let [before, after] = changed.values.map(|value| wording::quantity_or_failed(value, metric));
        ChangedCaseText {
            map: self.manifest().maps[Side::A.of(changed.map)].title(),
            variant: self.variant_name(Side::A.of(changed.variant)).into(),
            metric: metric.name.to_string(),
            case: Side::A.of(changed.case).to_string(),
            before,
            after,
        }
    }

    /// One sentence on whether the two runs have the same outcomes.
    pub fn conclusion(&self) -> String {
        let compared = counted(self.outcomes.compared, "trial");
        if self.outcomes.compared == 0 {
            "The runs have no trial in common, so nothing was compared.".into()
        } else if self.is_same() {
            format!("The outcomes of all {compared} are the same, apart from their times.")
        } else if self.outcomes.differing == 0 {
            format!(
                "The {compared} that both have are the same, apart from their times. The rest is in only one run."
            )
        } else {
            format!("The outcomes differ in {} of {compared}.", count(self.outcomes.differing))
        }
    }
}

fn is_main(shared: &SharedMetric) -> bool {
    shared.metric.is_time() || shared.is_quality()
}
