//! Scenes and replays of a run's trials, made from what its folder holds.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::analysis::diff::{Both, ChangedCase, Side};
use crate::kinds::{DynMap, Kind, SavedTrial};

use crate::model::scene::{Replay, Scene};
use crate::model::trial::Role;
use crate::results::{Cases, Run, TrialId};

/// More routes than this only hide one another.
const MAX_OVERLAID: usize = 100;

/// A map must be opened to be measured, which takes a while.
const MAX_MEASURED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    One,
    All,
}

pub struct SceneLoader {
    kind: &'static dyn Kind,
    cases: Cases,
    /// The map that was drawn last.
    prepared: Option<(usize, Arc<dyn DynMap>)>,
}

impl SceneLoader {
    pub fn open(run: &Run) -> Result<Self> {
        let kind = run.manifest.kind()?;
        ensure!(
            kind.info().case_columns == run.manifest.case_columns,
            "this exp cannot draw this run's cases"
        );
        Ok(Self { kind, cases: Cases::read(&run.folder, &run.manifest)?, prepared: None })
    }

    fn dyn_map(&mut self, run: &Run, map: usize) -> Result<Arc<dyn DynMap>> {
        let dyn_map = match self.prepared.take().filter(|(prepared, _)| *prepared == map) {
            Some((_, dyn_map)) => dyn_map,
            None => {
                let file = run.folder.read_map(&run.manifest.maps[map])?;
                self.kind.open(&file, &run.manifest.settings)?.into()
            }
        };
        Ok(self.prepared.insert((map, dyn_map)).1.clone())
    }

    /// The trial `id`, or all its repeats, beside the trial of `baseline` on that case.
    pub fn scene(&mut self, run: &Run, baseline: usize, id: TrialId, repeats: Repeats) -> Result<Scene> {
        let mut shown = Vec::new();
        let entrants = [(Role::Baseline, baseline), (Role::Contender, id.variant)];
        for &(role, variant) in &entrants[..if baseline == id.variant { 1 } else { 2 }] {
            let numbers = run.layout.repeats(id.map, id.case, variant);
            let (first, most) = match repeats {
                Repeats::One => (id.repeat.min(numbers.len() - 1), 1),
                Repeats::All => (0, MAX_OVERLAID),
            };
            for number in numbers.skip(first).take(most).filter(|&number| run.trials.status(number).is_some())
            {
                shown.push(SavedTrial {
                    role,
                    name: run.manifest.variants[variant].label.clone(),
                    detail: run.detail(number)?,
                });
            }
        }
        self.dyn_map(run, id.map)?.scene(self.cases.row(id.map, id.case), &shown)
    }

    /// A case that changed, with run A's trial as the baseline's and run B's as the contender's. This must be the
    /// gallery of run A.
    pub fn changed_case(&mut self, runs: Both<&Run>, changed: &ChangedCase) -> Result<Scene> {
        let mut shown = Vec::new();
        for (side, role) in Side::BOTH.into_iter().zip([Role::Baseline, Role::Contender]) {
            let run = side.of(runs);
            let repeats =
                run.layout.repeats(side.of(changed.map), side.of(changed.case), side.of(changed.variant));
            for number in repeats.take(MAX_OVERLAID).filter(|&number| run.trials.status(number).is_some()) {
                shown.push(SavedTrial { role, name: format!("{side:?}"), detail: run.detail(number)? });
            }
        }
        let map = Side::A.of(changed.map);
        self.dyn_map(Side::A.of(runs), map)?.scene(self.cases.row(map, Side::A.of(changed.case)), &shown)
    }

    /// The places of some maps, evenly spread, each with the side of a square of its area.
    pub fn map_sizes(&mut self, run: &Run) -> Result<Vec<(usize, f64)>> {
        let maps = run.manifest.maps.len();
        let size = |map: usize| {
            let size = self.dyn_map(run, map)?.scene(self.cases.row(map, 0), &[])?.size();
            Ok((map, (size.x * size.y).sqrt()))
        };
        (0..maps).step_by(maps.div_ceil(MAX_MEASURED)).map(size).collect()
    }

    /// The work of playing a trial again. It takes as long as the trial did, so it may want its own thread.
    pub fn replay(
        &mut self,
        run: &Run,
        id: TrialId,
    ) -> Result<impl FnOnce() -> Result<Replay> + Send + use<>> {
        let number = run.layout.number(id).filter(|&number| run.trials.status(number).is_some());
        let saved = run.detail(number.context("this trial has not run yet")?)?;
        let dyn_map = self.dyn_map(run, id.map)?;
        let case = self.cases.row(id.map, id.case).to_vec();
        let seed = self.cases.seed(&run.manifest, id);
        let variant = &run.manifest.variants[id.variant];
        let planner = self.kind.build(variant)?;
        let name = variant.planner.clone();
        Ok(move || {
            let replay = dyn_map.replay(&planner, &case, seed)?.filter(|replay| !replay.frames.is_empty());
            let replay = replay.with_context(|| format!("this trial of {name} has nothing to replay"))?;
            ensure!(
                replay.detail == saved,
                "the replay does not end as the saved trial did (another version of exp?)"
            );
            Ok(replay)
        })
    }
}
