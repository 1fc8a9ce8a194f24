//! The whole comparison of two runs.

use anyhow::{Result, ensure};

use super::pairing::Pairing;
use super::{Both, Group, MapEdit, Outcomes, SetupChange, SharedMetric, Side, Unpaired, setup};
use crate::results::Run;
use crate::results::live::State;

pub struct Diff<'a> {
    pub runs: Both<&'a Run>,
    pub metrics: Vec<SharedMetric<'a>>,
    pub setup: Vec<SetupChange>,
    pub map_edits: Vec<MapEdit>,
    pub unpaired: Vec<Unpaired>,
    pub groups: Vec<Group>,
    pub outcomes: Outcomes,
}

impl<'a> Diff<'a> {
    pub fn between(runs: Both<&'a Run>) -> Result<Self> {
        let [a, b] = runs.map(|run| &run.manifest.kind);
        ensure!(a == b, "A is a run of {a} and B of {b}; only runs of one kind can be compared");

        let pairing = Pairing::of(runs)?;
        let setup = setup::changes(&pairing)?;
        let map_edits = MapEdit::all(&pairing);
        let groups = Group::all(&pairing);
        let outcomes = Outcomes::compare(&pairing)?;

        let mut unpaired = pairing.unpaired;
        let trials = Side::BOTH.into_iter().zip(outcomes.unpaired_trials).filter(|(_, count)| *count > 0);
        unpaired.extend(trials.map(|(side, count)| Unpaired::Trials { side, count }));
        Ok(Self { runs, metrics: pairing.metrics, setup, map_edits, unpaired, groups, outcomes })
    }

    /// Whether the runs have the same trials with the same outcomes. Times do not count.
    pub fn is_same(&self) -> bool {
        self.outcomes.differing == 0 && self.unpaired.is_empty()
    }

    /// The runs that are not finished.
    pub fn unfinished(&self) -> Vec<Side> {
        Side::BOTH.into_iter().filter(|side| side.of(self.runs).state() != State::Finished).collect()
    }

    /// The hosts on which each run was timed, if both runs record them and they differ.
    pub fn different_hosts(&self) -> Option<Both<String>> {
        let [a, b] = self.runs.map(|run| setup::distinct_values(run, |writer| writer.host.clone()));
        (a != b && !a.is_empty() && !b.is_empty()).then_some([a, b])
    }
}
