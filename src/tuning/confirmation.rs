//! What the fresh cases say of a tuning's winner, and of each change that it made.

use anyhow::{Context, Result};

use super::{Candidate, TuningRun};
use crate::analysis::{AnalysisSpec, LimitCheck, Sample, Scope, Scorer};
use crate::model::trial::BASELINE;
use crate::model::tuning::Tuning;
use crate::results::live::State;
use crate::results::{Cell, Column, Run, TableRow};
use crate::stats::{self, Comparison};

pub struct Confirmed<'a> {
    pub winner: &'a Candidate,
    /// Its place in `confirm/`.
    pub variant: usize,
    /// The winner against the baseline.
    pub score: Comparison,
    /// Its untuned settings against the baseline, and the winner against them. `None` if they won the race.
    pub untuned: Option<[Comparison; 2]>,
    /// The limit that the winner is furthest from keeping.
    pub breach: Option<LimitCheck>,
    pub untuned_breach: Option<LimitCheck>,
    /// The most useful first.
    pub changes: Vec<ParameterChange>,
}

pub struct ParameterChange {
    pub key: String,
    pub untuned: String,
    pub tuned: String,
    /// The winner against itself without this change. Empty if the planner refuses that, or it has yet to run.
    pub gain: Comparison,
    /// A limit that the winner breaks without this change.
    pub breach: Option<LimitCheck>,
}

impl TableRow for ParameterChange {
    const COLUMNS: &[Column<Self>] = &[
        ("parameter", |row, _| Cell::Text(&row.key)),
        ("untuned", |row, _| Cell::Text(&row.untuned)),
        ("tuned", |row, _| Cell::Text(&row.tuned)),
        ("cases", |row, _| Cell::Count(row.gain.cases)),
        ("diff_pct", |row, _| Cell::percent(row.gain.diff_pct())),
        ("joint_low", |row, _| Cell::percent(row.gain.joint_pct().map(|ends| ends.low))),
        ("joint_high", |row, _| Cell::percent(row.gain.joint_pct().map(|ends| ends.high))),
        ("verdict", |row, _| Cell::Text(row.gain.verdict().as_str())),
        ("undone_within_limits", |row, _| Cell::Flag(row.breach.is_none())),
    ];
}

/// Of the variant in `undone/` that lacks one change.
pub fn undone_label(key: &str) -> String {
    format!("{key} (undone)")
}

impl TuningRun {
    /// `None` until every trial of the confirmation is in.
    pub fn confirmed(&self) -> Result<Option<Confirmed<'_>>> {
        let Some((winner, run)) = self.race.winner.zip(finished(&self.confirm)) else { return Ok(None) };
        let winner = &self.race.candidates[winner];
        let label = &winner.untuned(&self.manifest).label;
        let [untuned_name, tuned_name] = Tuning::names_for(label);
        let untuned = place(run, &untuned_name).or(place(run, label));
        let untuned =
            untuned.with_context(|| format!("{} is of another tuning", run.folder.root().display()))?;
        let tuned = place(run, &tuned_name);

        let spec = AnalysisSpec::of(&run.manifest)?;
        let scorer = scorer(run, &spec);
        Ok(Some(Confirmed {
            winner,
            variant: tuned.unwrap_or(untuned),
            score: scorer.compare(BASELINE, tuned.unwrap_or(untuned)),
            untuned: tuned.map(|tuned| [scorer.compare(BASELINE, untuned), scorer.compare(untuned, tuned)]),
            breach: scorer.breach(tuned.unwrap_or(untuned)),
            untuned_breach: scorer.breach(untuned),
            changes: self.changes(winner, &tuned_name, &spec),
        }))
    }

    fn changes(&self, winner: &Candidate, tuned_name: &str, spec: &AnalysisSpec) -> Vec<ParameterChange> {
        let undone = finished(&self.undone).map(|run| (run, scorer(run, spec)));
        let measure = |key: &str| {
            let (run, scorer) = undone.as_ref()?;
            let without = place(run, &undone_label(key))?;
            Some((scorer.compare(without, place(run, tuned_name)?), scorer.breach(without)))
        };
        let change = |key: &String| {
            let (gain, breach) = measure(key).unwrap_or_default();
            let untuned = winner.untuned(&self.manifest).value_of(key).unwrap_or_default();
            ParameterChange {
                key: key.clone(),
                untuned,
                tuned: winner.shown(key, &self.manifest),
                gain,
                breach,
            }
        };

        let mut changes: Vec<_> = winner.changed_keys(&self.manifest).map(change).collect();
        stats::hold_jointly(&mut changes.iter_mut().map(|change| &mut change.gain).collect::<Vec<_>>());
        let gain = |change: &ParameterChange| change.gain.gain.unwrap_or(f64::MIN);
        changes.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        changes
    }
}

fn finished(run: &Option<Run>) -> Option<&Run> {
    run.as_ref().filter(|run| run.state() == State::Finished)
}

fn place(run: &Run, name: &str) -> Option<usize> {
    run.manifest.variants.iter().position(|variant| variant.name == name)
}

fn scorer<'a>(run: &'a Run, spec: &'a AnalysisSpec) -> Scorer<'a> {
    Sample { run, spec, scope: Scope::widest(&run.manifest) }.scorer()
}
