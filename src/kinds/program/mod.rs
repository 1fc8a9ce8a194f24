//! `kind: program`: any unmodified program, started once for each instance. Its metrics are read from its output.

mod best_known;
mod command;
mod group;
mod judge;
mod pattern;
mod scanner;
mod settings;
mod template;
mod transcript;
mod trial;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result};

use self::command::Command;
use self::group::{Group, GroupEntry};
use self::settings::{GAP, ProgramSettings};
use self::trial::{Finished, Trial};
use super::{
    Adapter, Call, CaseFile, Detail, KindInfo, MeasureContext, Measures, Placeholders, PlannerEntry,
    SavedTrial,
};
use crate::algorithms::random::Rng;
use crate::input::{SettingError, printable};
use crate::maps::{self, LoadedMap, MapContext, MapFile};
use crate::model::metric::Metric;
use crate::model::scene::{Ink, Scene, TextPanel};
use crate::model::terms::Terms;
use crate::model::trial::{CaseColumn, Outcome, Role};
use crate::programs::{Launcher, Program};

/// One group of instances, opened for trials.
pub struct AnyProgram {
    settings: ProgramSettings,
    group: Group,
    /// The index of each instance, by the bits of its id.
    by_id: HashMap<[u64; 2], usize>,
    traced: Option<Metric>,
}

impl AnyProgram {
    fn trial<'a>(&'a self, command: &'a Command, instance: Option<usize>) -> Trial<'a> {
        let instance = instance.map(|index| &self.group.instances[index]);
        let best_known =
            self.group.best_known_metric.as_deref().zip(instance.and_then(|instance| instance.best_known));
        let instance = instance.map(|instance| instance.name.as_str());
        Trial { settings: &self.settings, command, instance, best_known, traced: self.traced.as_ref() }
    }
}

impl Adapter for AnyProgram {
    const INFO: KindInfo = KindInfo {
        name: "program",
        // An id has two halves, because a spreadsheet would round one long number.
        case_columns: &[CaseColumn::defining("id_high"), CaseColumn::defining("id_low")],
        detail: Detail::Output,
        example_map: "cnf/*.cnf",
        default_baseline: "command",
        default_contenders: "{}",
    };
    const TERMS: Terms = Terms::Instances;
    const HAS_BUILT_IN_PLANNERS: bool = false;
    type Settings = ProgramSettings;
    type Entry = GroupEntry;
    type Planner = Command;
    type Prepared = ();
    /// The index of the instance, or `None` if the case is a seed.
    type Case = Option<usize>;
    /// The worker's launcher, which is `None` until the worker's first trial starts it.
    type Scratch<'a> = Option<Launcher>;
    type Answer = Finished;

    fn measures(
        MeasureContext { settings, has_costs, .. }: MeasureContext<ProgramSettings, Command>,
    ) -> Option<Measures> {
        let gap = settings.best_known.is_some().then_some(GAP);
        let from_output: Vec<_> = settings.declared_metrics().into_iter().chain(gap).collect();
        let all = [&from_output[..], &[Metric::CPU_TIME, Metric::PEAK_MEMORY]].concat();
        let measures = Measures::new(&all, &Metric::TIME).with_traceable(&from_output);
        (!has_costs).then_some(Measures { timeout: Some(settings.timeout.0), ..measures })
    }

    fn planners() -> Vec<PlannerEntry<Command>> {
        vec![PlannerEntry::checked("command", |command| command, Command::validate).random().iterating()]
    }

    fn program(command: &Command) -> Option<Program> {
        Some(command.program())
    }

    fn placeholders(command: &Command) -> Option<Placeholders> {
        Some(command.placeholders())
    }

    fn set_experiment_folder(command: &mut Command, folder: &Path) {
        command.base = folder.into();
    }

    fn read_maps(
        entry: GroupEntry,
        settings: &ProgramSettings,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        Ok(vec![Group::load(entry, settings, sources)?])
    }

    /// Cases are drawn only if there are no instances. Each case is then just a number, from which its seeds derive.
    fn draw_cases(_: &MapFile, _: &ProgramSettings, count: usize, _: Rng) -> Result<Vec<f64>> {
        Ok((0..count).flat_map(|number| [0.0, number as f64]).collect())
    }

    fn open(map: &MapFile, settings: ProgramSettings) -> Result<Self> {
        let group: Group = maps::json::parse(&map.text)?;
        let by_id = group.ids().into_iter().map(|id| id.map(f64::to_bits)).zip(0..).collect();
        Ok(Self { settings, group, by_id, traced: None })
    }

    fn set_traced_metric(&mut self, metric: Option<&Metric>) {
        self.traced = metric.cloned();
    }

    fn case(&self, row: &[f64]) -> Result<Option<usize>> {
        if self.group.instances.is_empty() {
            return Ok(None);
        }
        let index = self.by_id.get(&[row[0], row[1]].map(f64::to_bits));
        Ok(Some(*index.context("the group has no such instance; its file may have changed")?))
    }

    fn case_file(&self, case: &Option<usize>) -> Option<CaseFile<'_>> {
        let instance = &self.group.instances[(*case)?];
        Some(CaseFile { name: &instance.name, sha256: &instance.sha256 })
    }

    fn scratch(&self) -> Option<Launcher> {
        None
    }

    fn solve(
        &self,
        command: &Command,
        (): &(),
        case: &Option<usize>,
        Call { seed, .. }: Call,
        launcher: &mut Option<Launcher>,
    ) -> Result<Finished> {
        let mut running = launcher.take().map_or_else(Launcher::start, Ok)?;
        let finished = self.trial(command, *case).run(seed, &mut running);
        *launcher = running.is_alive().then_some(running);
        finished
    }

    fn judge(&self, command: &Command, case: &Option<usize>, finished: Finished) -> Result<Outcome> {
        Ok(judge::outcome(&self.trial(command, *case), finished))
    }

    fn scene(&self, case: &Option<usize>, trials: &[SavedTrial]) -> Scene {
        // The outputs of several repeats cannot be laid over each other, so each side shows its first.
        let has_one_name = trials.iter().all(|trial| trial.name == trials[0].name);
        let panel = |repeats: &[SavedTrial]| TextPanel {
            heading: match (&repeats[0].name, repeats[0].role) {
                (name, Role::Baseline) if has_one_name && repeats.len() < trials.len() => {
                    format!("{name} (baseline)")
                }
                (name, _) => name.clone(),
            },
            ink: Ink::of(repeats[0].role),
            lines: transcript::lines_of_detail(&repeats[0].detail),
        };
        let mut scene = Scene::of_text(trials.chunk_by(|a, b| a.role == b.role).map(panel).collect());
        scene.caption = self.case_file(case).map(|file| printable(file.name)).unwrap_or_default();
        scene
    }
}
