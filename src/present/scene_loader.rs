//! Scenes and replays of a run's trials, made from what its folder holds.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::analysis::diff::{ChangedCase, Diff, MapEdit, Side};
use crate::kinds::{Call, DynMap, Kind, SavedTrial};
use crate::model::metric::Metric;
use crate::model::scene::{Ink, Replay, Scene, Shape};
use crate::model::trial::Role;
use crate::results::{Cases, Run, TrialId};

/// More routes than this would only hide one another.
const MAX_OVERLAID_REPEATS: usize = 100;

/// Measuring a map means opening it, which is slow, so only this many are measured.
const MAX_MEASURED_MAPS: usize = 32;

/// Whether a scene shows one repeat of a case, or all repeats on top of each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    One,
    All,
}

pub struct SceneLoader {
    kind: &'static dyn Kind,
    cases: Cases,
    /// The index of the map that was opened last, and that map.
    last_map: Option<(usize, Arc<dyn DynMap>)>,
}

impl SceneLoader {
    pub fn open(run: &Run) -> Result<Self> {
        let kind = run.manifest.kind()?;
        ensure!(
            kind.info().case_columns == run.manifest.case_columns,
            "this version of exp cannot draw this run's cases"
        );
        Ok(Self { kind, cases: Cases::read(&run.folder, &run.manifest)?, last_map: None })
    }

    fn dyn_map(&mut self, run: &Run, map: usize) -> Result<Arc<dyn DynMap>> {
        if let Some((index, opened)) = &self.last_map
            && *index == map
        {
            return Ok(opened.clone());
        }
        // The old map is dropped first, so that two large maps are never in memory together.
        self.last_map = None;
        let file = run.folder.read_map(&run.manifest.maps[map])?;
        let opened: Arc<dyn DynMap> = self.kind.open(&file, &run.manifest.settings)?.into();
        self.last_map = Some((map, opened.clone()));
        Ok(opened)
    }

    /// The scene of the trial `id`, or of all its repeats, together with the trial of `baseline` on that case.
    pub fn scene(&mut self, run: &Run, baseline: usize, id: TrialId, repeats: Repeats) -> Result<Scene> {
        let mut shown = Vec::new();
        let entrants = [(Role::Baseline, baseline), (Role::Contender, id.variant)];
        for &(role, variant) in &entrants[..if baseline == id.variant { 1 } else { 2 }] {
            let numbers = run.layout.repeats(id.map, id.case, variant);
            let (first, count) = match repeats {
                Repeats::One => (id.repeat.min(numbers.len() - 1), 1),
                Repeats::All => (0, MAX_OVERLAID_REPEATS),
            };
            for number in
                numbers.skip(first).take(count).filter(|&number| run.trials.status(number).is_some())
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

    /// The scene of a case that changed, on B's map. Run A is drawn as the baseline, and run B as the contender.
    /// This loader must have been opened on run B.
    pub fn changed_case(&mut self, diff: &Diff, changed: &ChangedCase) -> Result<Scene> {
        let mut shown = Vec::new();
        for (side, role) in Side::BOTH.into_iter().zip([Role::Baseline, Role::Contender]) {
            let run = side.of(diff.runs);
            let repeats =
                run.layout.repeats(side.of(changed.map), side.of(changed.case), side.of(changed.variant));
            for number in
                repeats.take(MAX_OVERLAID_REPEATS).filter(|&number| run.trials.status(number).is_some())
            {
                shown.push(SavedTrial { role, name: format!("{side:?}"), detail: run.detail(number)? });
            }
        }
        let map = Side::B.of(changed.map);
        let dyn_map = self.dyn_map(Side::B.of(diff.runs), map)?;
        let mut scene = dyn_map.scene(self.cases.row(map, Side::B.of(changed.case)), &shown)?;
        if let Some(edit) = diff.map_edits.iter().find(|edit| edit.maps == changed.map) {
            edit.draw(&mut scene);
        }
        Ok(scene)
    }

    /// The scene of an edited map with its changed cells, and no case. This loader must have been opened on run B.
    pub fn map_edit(&mut self, diff: &Diff, edit: &MapEdit) -> Result<Scene> {
        let map = Side::B.of(edit.maps);
        let mut scene = self.dyn_map(Side::B.of(diff.runs), map)?.scene(self.cases.row(map, 0), &[])?;
        scene.shapes.retain(|shape| matches!(shape, Shape::Cells(_) | Shape::Faces(_)));
        scene.legend.retain(|&(ink, _)| ink <= Ink::Wall);
        edit.draw(&mut scene);
        Ok(scene)
    }

    /// The indices of an evenly spaced sample of the maps, each with the square root of the map's area.
    pub fn map_sizes(&mut self, run: &Run) -> Result<Vec<(usize, f64)>> {
        if !run.manifest.terms.has_maps() {
            return Ok(Vec::new());
        }
        let maps = run.manifest.maps.len();
        let size = |map: usize| {
            let size = self.dyn_map(run, map)?.scene(self.cases.row(map, 0), &[])?.size();
            Ok((map, (size.x * size.y).sqrt()))
        };
        (0..maps).step_by(maps.div_ceil(MAX_MEASURED_MAPS)).map(size).collect()
    }

    /// Returns a function that runs a trial again to get its replay. That takes as long as the trial did, so the
    /// caller may want to run it on another thread.
    pub fn replay(
        &mut self,
        run: &Run,
        id: TrialId,
    ) -> Result<impl FnOnce() -> Result<Replay> + Send + use<>> {
        let number = run.layout.number(id).filter(|&number| run.trials.status(number).is_some());
        let number = number.context("this trial has not run yet")?;
        let saved = run.detail(number)?;
        let dyn_map = self.dyn_map(run, id.map)?;
        let case = self.cases.row(id.map, id.case).to_vec();
        let variant = &run.manifest.variants[id.variant];
        let planner = self.kind.build(variant)?;
        let name = variant.label.clone();
        let evaluations = run.manifest.metric_named(&Metric::EVALUATIONS.name).ok();
        let call = Call {
            seed: self.cases.seed(&run.manifest, id),
            time_limit: planner.time_limit,
            recorded_evaluations: evaluations
                .and_then(|metric| run.trials.value(number, metric))
                .map(|count| count as u64),
        };
        Ok(move || {
            let replay = dyn_map.replay(&planner, &case, call)?.filter(|replay| !replay.frames.is_empty());
            let replay = replay.with_context(|| format!("this trial of {name} has nothing to replay"))?;
            ensure!(
                replay.detail == saved,
                "the replay does not end as the saved trial did (another version of exp?)"
            );
            Ok(replay)
        })
    }
}
