//! The results of a tuning's winner, and of each parameter change in it, on the held-out cases.

use anyhow::{Context, Result};

use super::{Candidate, TuningRun};
use crate::analysis::{AnalysisSpec, LimitCheck, Sample, Scope, Scorer, Tally};
use crate::model::trial::BASELINE;
use crate::model::tuning::Tuning;
use crate::results::live::State;
use crate::results::{Cell, Column, Run, TableRow};
use crate::stats::{self, Comparison, PairedSample};

/// The winner's results on the held-out cases.
pub struct Confirmed<'a> {
    pub winner: &'a Candidate,
    /// The figures that lead the result. They are from the test maps, if there are any.
    pub result: Performance,
    /// If there are test maps, the figures from the fresh cases of the other maps.
    pub on_raced_maps: Option<Performance>,
    /// The winner's changes, with the largest gain first. They are measured on the maps of the race.
    pub changes: Vec<ParameterChange>,
}

/// How the winner did in one follow-up run.
pub struct Performance {
    /// The winner's variant index in that run.
    pub variant: usize,
    /// The winner against the baseline.
    pub score: Comparison,
    /// `None` if the untuned settings won the race.
    pub improvement: Option<Improvement>,
    /// The limit that the winner exceeds by the most, if it exceeds any.
    pub breach: Option<LimitCheck>,
    pub untuned_breach: Option<LimitCheck>,
}

/// How the winner compares with the untuned settings that it came from.
pub struct Improvement {
    /// The untuned settings against the baseline.
    pub untuned_score: Comparison,
    /// The winner against the untuned settings.
    pub gain: Comparison,
    /// The part of that gain which comes from the cases that either failed. The rest comes from better answers.
    pub gain_from_failures: Option<f64>,
    pub untuned_tally: Tally,
    pub tuned_tally: Tally,
}

/// One parameter in which the winner differs from the untuned settings.
pub struct ParameterChange {
    pub key: String,
    pub untuned: String,
    pub tuned: String,
    /// The winner against the same settings with this change undone. Empty if those settings are invalid or
    /// have not run yet.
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

/// The label of the variant in `undone/` that has the change to `key` undone.
pub fn undone_label(key: &str) -> String {
    format!("{key} (undone)")
}

impl TuningRun {
    /// The winner's results. `None` until the runs in `confirm/` and `test/` have finished.
    pub fn confirmed(&self) -> Result<Option<Confirmed<'_>>> {
        let (Some(winner), Some(confirm), Some(result)) =
            (self.race.winner, finished(self.confirm.as_ref()), finished(self.result()))
        else {
            return Ok(None);
        };
        let winner = &self.race.candidates[winner];
        let label = &winner.untuned(&self.manifest).label;
        let [_, tuned_name] = Tuning::names_for(label);
        Ok(Some(Confirmed {
            winner,
            result: performance(result, label)?,
            on_raced_maps: (self.tuning.test_maps > 0).then(|| performance(confirm, label)).transpose()?,
            changes: self.changes(winner, &tuned_name, &AnalysisSpec::of(&confirm.manifest)?),
        }))
    }

    fn changes(&self, winner: &Candidate, tuned_name: &str, spec: &AnalysisSpec) -> Vec<ParameterChange> {
        let undone = finished(self.undone.as_ref()).map(|run| (run, scorer(run, spec)));
        let measure = |key: &str| {
            let (run, scorer) = undone.as_ref()?;
            let without = variant_index(run, &undone_label(key))?;
            Some((scorer.paired(without, variant_index(run, tuned_name)?), scorer.breach(without)))
        };
        let measured: Vec<_> = winner.changed_keys(&self.manifest).map(|key| (key, measure(key))).collect();
        let family = stats::family_size(measured.iter().filter_map(|(_, found)| Some(&found.as_ref()?.0)));
        let change = |(key, found): (&String, Option<(PairedSample, _)>)| {
            let (gain, breach) =
                found.map(|(sample, breach)| (sample.compare(family), breach)).unwrap_or_default();
            let untuned = winner.untuned(&self.manifest).value_of(key).unwrap_or_default();
            ParameterChange {
                key: key.clone(),
                untuned,
                tuned: winner.shown(key, &self.manifest),
                gain,
                breach,
            }
        };

        let mut changes: Vec<_> = measured.into_iter().map(change).collect();
        let gain = |change: &ParameterChange| change.gain.gain.unwrap_or(f64::MIN);
        changes.sort_by(|a, b| gain(b).total_cmp(&gain(a)));
        changes
    }
}

/// How the winner, whose contender has this label, did in `run`.
fn performance(run: &Run, label: &str) -> Result<Performance> {
    let [untuned_name, tuned_name] = Tuning::names_for(label);
    let untuned = variant_index(run, &untuned_name).or(variant_index(run, label));
    let untuned =
        untuned.with_context(|| format!("{} belongs to a different tuning", run.folder.root().display()))?;
    let tuned = variant_index(run, &tuned_name);

    let spec = AnalysisSpec::of(&run.manifest)?;
    let scorer = scorer(run, &spec);
    let compare = |reference, variant| scorer.paired(reference, variant).compare(1);
    let improvement = |tuned| Improvement {
        untuned_score: compare(BASELINE, untuned),
        gain: compare(untuned, tuned),
        gain_from_failures: scorer.gain_from_failures(untuned, tuned),
        untuned_tally: scorer.tally(untuned),
        tuned_tally: scorer.tally(tuned),
    };
    Ok(Performance {
        variant: tuned.unwrap_or(untuned),
        score: compare(BASELINE, tuned.unwrap_or(untuned)),
        improvement: tuned.map(improvement),
        breach: scorer.breach(tuned.unwrap_or(untuned)),
        untuned_breach: scorer.breach(untuned),
    })
}

fn finished(run: Option<&Run>) -> Option<&Run> {
    run.filter(|run| run.state() == State::Finished)
}

fn variant_index(run: &Run, name: &str) -> Option<usize> {
    run.manifest.variants.iter().position(|variant| variant.name == name)
}

fn scorer<'a>(run: &'a Run, spec: &'a AnalysisSpec) -> Scorer<'a> {
    Sample { run, spec, scope: Scope::widest(&run.manifest) }.scorer()
}
