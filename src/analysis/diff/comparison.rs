//! The whole comparison of two runs.

use anyhow::{Result, ensure};

use super::partners::Partners;
use super::{Both, Group, Outcomes, SetupChange, SharedMetric, Side, Unpaired, setup};
use crate::results::Run;

pub struct Diff<'a> {
    pub runs: Both<&'a Run>,
    pub metrics: Vec<SharedMetric<'a>>,
    pub setup: Vec<SetupChange>,
    pub unpaired: Vec<Unpaired>,
    pub groups: Vec<Group>,
    pub outcomes: Outcomes,
}

impl<'a> Diff<'a> {
    pub fn between(runs: Both<&'a Run>) -> Result<Self> {
        let [a, b] = runs.map(|run| &run.manifest.kind);
        ensure!(a == b, "A is a run of {a} and B of {b}; only runs of one kind can be compared");

        let partners = Partners::of(runs)?;
        let setup = setup::changes(&partners);
        let groups = Group::all(&partners);
        let outcomes = Outcomes::compare(&partners)?;

        let mut unpaired = partners.unpaired;
        let lone_trials = Side::BOTH.into_iter().zip(outcomes.unmatched).filter(|(_, count)| *count > 0);
        unpaired.extend(lone_trials.map(|(side, count)| Unpaired::Trials { side, count }));
        Ok(Self { runs, metrics: partners.metrics, setup, unpaired, groups, outcomes })
    }

    /// Whether the outcomes are the same, timings aside.
    pub fn is_same(&self) -> bool {
        self.outcomes.differing == 0 && self.unpaired.is_empty()
    }

    /// Where each run was timed, if both say so and it is not the same.
    pub fn unlike_hosts(&self) -> Option<Both<String>> {
        let [a, b] = self.runs.map(|run| setup::writers_say(run, |writer| writer.host.clone()));
        (a != b && !a.is_empty() && !b.is_empty()).then_some([a, b])
    }
}
