//! The regression gate's result, in words.

use crate::analysis::diff::{Diff, GateResult, Group, Regression, Side};
use crate::present::wording::{self, counted, listed};

impl Diff<'_> {
    /// The line that comes before the [`regression_lines`](Self::regression_lines).
    pub fn gate_verdict(&self, gate: &GateResult) -> String {
        let unfinished: Vec<_> = self.unfinished().iter().map(|side| format!("{side:?}")).collect();
        let verb = if unfinished.len() == 1 { "is" } else { "are" };
        let no_verdict = format!("No verdict, because {} {verb} unfinished.", listed(&unfinished));
        match (unfinished.is_empty(), gate.regressions.is_empty()) {
            (true, true) => "No regression.".into(),
            (true, false) => "Regression:".into(),
            (false, true) => no_verdict,
            (false, false) => no_verdict + " Regressions so far:",
        }
    }

    /// A line for each regression that fails the gate.
    pub fn regression_lines(&self, gate: &GateResult) -> Vec<String> {
        gate.regressions.iter().map(|regression| self.describe(regression)).collect()
    }

    /// A line for each thing that the gate did not check, or that it let pass.
    pub fn gate_warnings(&self, gate: &GateResult) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.unpaired.is_empty() {
            lines.push(format!(
                "only the {} that both runs have were checked",
                counted(self.outcomes.compared, "trial")
            ));
        }
        for regression in &gate.inconclusive {
            let reason = match regression {
                Regression::Loss { comparison, .. } => {
                    format!(
                        " is past the threshold, but not significant on {}",
                        counted(comparison.cases, self.manifest().terms.case())
                    )
                }
                _ => ", but the change from A is not significant".into(),
            };
            lines.push(self.describe(regression) + &reason);
        }
        if let Some((&(group, breach), others)) = gate.old_breaches.split_first() {
            let mut line =
                self.describe(&Regression::BrokenLimit(group, breach)) + ", which it also broke in A";
            if !others.is_empty() {
                line += &format!("; both runs have {}", counted(others.len(), "more broken limit"));
            }
            lines.push(line);
        }
        lines
    }

    fn describe(&self, regression: &Regression) -> String {
        let name = |group: &Group| self.variant_name(Side::A.of(group.variant));
        let on_map =
            |group: &Group, what: String| format!("{} on {}: {what}", name(group), self.title(group.scope));
        let rise = |what, [before, after]: [usize; 2]| {
            format!("{what} {}, up from {before}", counted(after, "trial"))
        };
        match *regression {
            Regression::Loss { group, metric, comparison } => {
                let caution = self.manifest().terms.reword(&wording::caution(comparison));
                on_map(group, format!("{} {}{caution}", metric.name, wording::difference(comparison, metric)))
            }
            Regression::MoreFailures(group) => on_map(group, rise("fails", group.failed)),
            Regression::MoreErrors(group) => on_map(group, rise("ends in error in", group.errors)),
            Regression::BrokenLimit(group, breach) => {
                format!(
                    "{} {}",
                    name(group),
                    wording::breach_in_words(breach, &Side::B.of(self.runs).manifest)
                )
            }
        }
    }
}
