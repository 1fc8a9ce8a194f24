//! Any [`Adapter`], with its types hidden behind three plain traits.

use std::any::Any;
use std::path::Path;

use anyhow::{Context, Result, bail};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use super::table::written_out;
use super::{Adapter, KindInfo, MeasureContext, Measures, PlannerEntry, PlannerInfo, SavedTrial};
use crate::algorithms::random::Rng;
use crate::input::{Problem, Settings, typed};
use crate::maps::{LoadedMap, MapFile, Sources};
use crate::model::metric::Metric;
use crate::model::scene::{Replay, Scene};
use crate::model::trial::{Outcome, Variant};
use crate::programs::Program;

pub trait Kind: Send + Sync {
    fn info(&self) -> KindInfo;
    /// What the kind itself measures in an experiment. See [`Adapter::measures`].
    fn measures(
        &self,
        settings: &Settings,
        has_costs: bool,
        baseline: Option<&BuiltPlanner>,
    ) -> Result<Measures>;
    fn planners(&self) -> Vec<PlannerInfo>;
    fn settings_schema(&self, generator: &mut SchemaGenerator) -> Schema;
    fn entry_schema(&self, generator: &mut SchemaGenerator) -> Schema;
    /// Checks the kind's own top-level keys, and fills in their defaults.
    fn settle_settings(&self, written: Settings) -> Result<Settings, Problem>;
    /// Checks a planner's parameters, and fills in their defaults.
    fn settle_params(&self, planner: &str, written: Settings, base: &Path) -> Result<Settings, Problem>;
    fn build(&self, variant: &Variant) -> Result<BuiltPlanner>;
    /// Refuses a planner that cannot work under the experiment's rules.
    fn admit(&self, planner: &BuiltPlanner, settings: &Settings, has_costs: bool) -> Result<()>;
    fn read_maps(
        &self,
        entry: Settings,
        settings: &Settings,
        sources: &mut Sources,
    ) -> Result<Vec<LoadedMap>, Problem>;
    fn draw_cases(&self, map: &MapFile, settings: &Settings, count: usize, rng: Rng) -> Result<Vec<f64>>;
    /// Fails on listed cases that cannot be run, and warns of doubtful ones.
    fn review_cases(&self, map: &MapFile, settings: &Settings, rows: &[f64]) -> Result<Option<String>>;
    fn open(&self, map: &MapFile, settings: &Settings) -> Result<Box<dyn DynMap>>;
}

/// A variant's planner, and what its kind declares about it.
pub struct BuiltPlanner {
    /// That of its variant.
    pub label: String,
    /// Whether it uses its seed.
    pub is_random: bool,
    /// Whether it can be traced.
    pub iterates: bool,
    /// The user's own program, if it runs one.
    pub program: Option<Program>,
    /// Planners that name the same preparation share it.
    pub preparation: Option<String>,
    /// What it measures of itself.
    pub metrics: Vec<Metric>,
    value: Box<dyn Any + Send + Sync>,
}

/// What was worked out once for some planners on one map.
pub struct DynPrepared {
    pub bytes: usize,
    value: Box<dyn Any + Send + Sync>,
}

/// One opened map.
pub trait DynMap: Send + Sync {
    /// Whether solvers add a trace to each outcome of a planner that iterates. At first they do not.
    fn set_tracing(&mut self, is_tracing: bool);
    /// See [`Adapter::expect`].
    fn expect(&mut self, cases: &mut dyn Iterator<Item = &[f64]>);
    fn prepare(&self, planner: &BuiltPlanner) -> Result<DynPrepared>;
    fn solver<'a>(&'a self) -> Box<dyn Solver<'a> + 'a>;
    fn scene(&self, case: &[f64], trials: &[SavedTrial]) -> Result<Scene>;
    fn replay(&self, planner: &BuiltPlanner, case: &[f64], seed: u64) -> Result<Option<Replay>>;
}

/// Runs trials on one thread, in three steps so that the runner can put its clock round the middle one.
pub trait Solver<'a> {
    /// Says whether the planner had to take in the map.
    fn set_up(
        &mut self,
        planner: &'a BuiltPlanner,
        prepared: &'a DynPrepared,
        case: &[f64],
        seed: u64,
    ) -> Result<bool>;
    fn solve(&mut self);
    fn judge(&mut self) -> Result<Outcome>;
}

pub fn kind<A: Adapter>(planners: Vec<PlannerEntry<A::Planner>>) -> Box<dyn Kind> {
    Box::new(KindOf::<A> { planners })
}

struct KindOf<A: Adapter> {
    planners: Vec<PlannerEntry<A::Planner>>,
}

impl<A: Adapter> KindOf<A> {
    fn entry(&self, planner: &str) -> Result<&PlannerEntry<A::Planner>> {
        let entry = self.planners.iter().find(|entry| entry.info.name == planner);
        entry.with_context(|| {
            format!("this exp has no planner `{planner}`; use the program that registers it")
        })
    }
}

/// Gets back the type that was hidden.
fn unhidden<T: 'static>(value: &(dyn Any + Send + Sync)) -> Result<&T> {
    value.downcast_ref().context("the planner is for another kind of experiment")
}

fn settings_of<A: Adapter>(settings: &Settings) -> Result<A::Settings, Problem> {
    typed(&Value::Object(settings.clone()))
}

impl<A: Adapter> Kind for KindOf<A> {
    fn info(&self) -> KindInfo {
        A::INFO
    }

    fn measures(
        &self,
        settings: &Settings,
        has_costs: bool,
        baseline: Option<&BuiltPlanner>,
    ) -> Result<Measures> {
        let settings = &settings_of::<A>(settings)?;
        let baseline = baseline.map(|planner| unhidden(&*planner.value)).transpose()?;
        A::measures(MeasureContext { settings, has_costs, baseline }).with_context(|| {
            format!("`kind: {}` cannot work with terrain costs; leave out the costs", A::INFO.name)
        })
    }

    fn planners(&self) -> Vec<PlannerInfo> {
        self.planners.iter().map(|entry| entry.info).collect()
    }

    fn settings_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        A::Settings::json_schema(generator)
    }

    fn entry_schema(&self, generator: &mut SchemaGenerator) -> Schema {
        A::Entry::json_schema(generator)
    }

    fn settle_settings(&self, written: Settings) -> Result<Settings, Problem> {
        written_out(&settings_of::<A>(&written)?)
    }

    fn settle_params(&self, planner: &str, written: Settings, base: &Path) -> Result<Settings, Problem> {
        let (_, filled_in) = (self.entry(planner)?.build)(&Value::Object(written), base)?;
        Ok(filled_in)
    }

    fn build(&self, variant: &Variant) -> Result<BuiltPlanner> {
        let entry = self.entry(&variant.planner)?;
        let (planner, _) = (entry.build)(&Value::Object(variant.params.clone()), Path::new(""))?;
        Ok(BuiltPlanner {
            label: variant.label.clone(),
            is_random: entry.info.is_random,
            iterates: entry.info.iterates,
            program: A::program(&planner),
            preparation: A::preparation(&planner),
            metrics: A::own_metrics(&planner),
            value: Box::new(planner),
        })
    }

    fn admit(&self, planner: &BuiltPlanner, settings: &Settings, has_costs: bool) -> Result<()> {
        match A::unsupported(unhidden(&*planner.value)?, &settings_of::<A>(settings)?, has_costs) {
            Some(rule) => bail!("cannot work with {rule}; leave out one or the other"),
            None => Ok(()),
        }
    }

    fn read_maps(
        &self,
        entry: Settings,
        settings: &Settings,
        sources: &mut Sources,
    ) -> Result<Vec<LoadedMap>, Problem> {
        A::read_maps(typed(&Value::Object(entry))?, &settings_of::<A>(settings)?, sources)
    }

    fn draw_cases(&self, map: &MapFile, settings: &Settings, count: usize, rng: Rng) -> Result<Vec<f64>> {
        A::draw_cases(map, &settings_of::<A>(settings)?, count, rng)
    }

    fn review_cases(&self, map: &MapFile, settings: &Settings, rows: &[f64]) -> Result<Option<String>> {
        let map = A::open(map, settings_of::<A>(settings)?)?;
        let rows: Vec<_> = rows.chunks(A::INFO.case_columns.len()).collect();
        for (number, row) in rows.iter().enumerate() {
            map.case(row).with_context(|| format!("case {number}"))?;
        }
        Ok(map.review_cases(&rows))
    }

    fn open(&self, map: &MapFile, settings: &Settings) -> Result<Box<dyn DynMap>> {
        Ok(Box::new(DynMapOf { map: A::open(map, settings_of::<A>(settings)?)?, is_tracing: false }))
    }
}

struct DynMapOf<A> {
    map: A,
    is_tracing: bool,
}

impl<A: Adapter> DynMap for DynMapOf<A> {
    fn set_tracing(&mut self, is_tracing: bool) {
        self.is_tracing = is_tracing;
    }

    fn expect(&mut self, cases: &mut dyn Iterator<Item = &[f64]>) {
        let cases = cases.flat_map(|row| self.map.case(row)).collect();
        self.map.expect(cases);
    }

    fn prepare(&self, planner: &BuiltPlanner) -> Result<DynPrepared> {
        let prepared = self.map.prepare(unhidden(&*planner.value)?)?;
        Ok(DynPrepared { bytes: A::bytes(&prepared), value: Box::new(prepared) })
    }

    fn solver<'a>(&'a self) -> Box<dyn Solver<'a> + 'a> {
        Box::new(SolverOf {
            map: &self.map,
            is_tracing: self.is_tracing,
            scratch: self.map.scratch(),
            trial: None,
            answer: None,
        })
    }

    fn scene(&self, case: &[f64], trials: &[SavedTrial]) -> Result<Scene> {
        Ok(self.map.scene(&self.map.case(case)?, trials))
    }

    fn replay(&self, planner: &BuiltPlanner, case: &[f64], seed: u64) -> Result<Option<Replay>> {
        Ok(self.map.replay(unhidden(&*planner.value)?, &self.map.case(case)?, seed))
    }
}

struct SolverOf<'a, A: Adapter> {
    map: &'a A,
    is_tracing: bool,
    scratch: A::Scratch<'a>,
    trial: Option<Trial<'a, A>>,
    answer: Option<Result<A::Answer>>,
}

struct Trial<'a, A: Adapter> {
    planner: &'a A::Planner,
    prepared: &'a A::Prepared,
    case: A::Case,
    seed: u64,
    is_traced: bool,
}

impl<'a, A: Adapter> Solver<'a> for SolverOf<'a, A> {
    fn set_up(
        &mut self,
        planner: &'a BuiltPlanner,
        prepared: &'a DynPrepared,
        case: &[f64],
        seed: u64,
    ) -> Result<bool> {
        let is_traced = self.is_tracing && planner.iterates;
        let planner = unhidden(&*planner.value)?;
        let prepared = unhidden(&*prepared.value)?;
        self.trial = Some(Trial { planner, prepared, case: self.map.case(case)?, seed, is_traced });
        self.answer = None;
        self.map.get_ready(planner)
    }

    fn solve(&mut self) {
        if let Some(Trial { planner, prepared, case, seed, .. }) = &self.trial {
            self.answer = Some(self.map.solve(planner, prepared, case, *seed, &mut self.scratch));
        }
    }

    fn judge(&mut self) -> Result<Outcome> {
        let (trial, answer) = self.trial.take().zip(self.answer.take()).context("no trial was run")?;
        let mut outcome = self.map.judge(trial.planner, &trial.case, answer?)?;
        if trial.is_traced {
            outcome.trace = self.map.trace(trial.planner, &trial.case, trial.seed, &mut self.scratch);
        }
        Ok(outcome)
    }
}
