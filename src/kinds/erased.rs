//! Type erasure for an [`Adapter`]: the object-safe traits [`Kind`], [`DynMap`] and [`Solver`].

use std::any::Any;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::Value;

use super::planner_entry::to_settings;
use super::{
    Adapter, Call, CaseFile, KindInfo, MeasureContext, Measures, Placeholders, PlannerEntry, PlannerInfo,
    SavedTrial,
};
use crate::algorithms::random::Rng;
use crate::input::{SettingError, Settings, typed};
use crate::maps::{LoadedMap, MapContext, MapFile};
use crate::model::locations::DIRECTORY;
use crate::model::metric::Metric;
use crate::model::scene::{Replay, Scene};
use crate::model::terms::Terms;
use crate::model::trial::{Outcome, Variant};
use crate::programs::Program;

/// A kind of experiment, with its table of planners.
pub trait Kind: Send + Sync {
    fn info(&self) -> KindInfo;
    fn terms(&self) -> Terms;
    /// See [`Adapter::HAS_BUILT_IN_PLANNERS`].
    fn has_built_in_planners(&self) -> bool;
    /// What the kind itself measures in an experiment. See [`Adapter::measures`].
    fn measures(
        &self,
        settings: &Settings,
        has_costs: bool,
        baseline: Option<&BuiltPlanner>,
    ) -> Result<Measures>;
    /// See [`Adapter::caution`].
    fn caution(
        &self,
        metric: &Metric,
        baseline: &str,
        baseline_mean: &dyn Fn(&str) -> Option<f64>,
    ) -> Option<String>;
    /// See [`Adapter::default_baseline_entry`].
    fn default_baseline_entry(&self, settings: &Settings) -> Result<Value, SettingError>;
    fn planners(&self) -> Vec<PlannerInfo>;
    fn settings_schema(&self, generator: &mut SchemaGenerator) -> Schema;
    fn entry_schema(&self, generator: &mut SchemaGenerator) -> Schema;
    /// Checks the kind's own top-level keys, and fills in their defaults.
    fn resolve_settings(&self, written: Settings) -> Result<Settings, SettingError>;
    /// Checks a planner's parameters, and fills in their defaults.
    fn resolve_params(&self, planner: &str, written: Settings, base: &Path)
    -> Result<Settings, SettingError>;
    fn build(&self, variant: &Variant) -> Result<BuiltPlanner>;
    /// Refuses a planner that cannot work under the experiment's rules.
    fn check_supported(&self, planner: &BuiltPlanner, settings: &Settings, has_costs: bool) -> Result<()>;
    fn read_maps(
        &self,
        entry: Settings,
        settings: &Settings,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError>;
    fn draw_cases(&self, map: &MapFile, settings: &Settings, count: usize, rng: Rng) -> Result<Vec<f64>>;
    /// Checks the cases that the user listed. Fails if one cannot be run, and returns a warning if any look wrong.
    fn check_listed_cases(&self, map: &MapFile, settings: &Settings, rows: &[f64]) -> Result<Option<String>>;
    fn open(&self, map: &MapFile, settings: &Settings) -> Result<Box<dyn DynMap>>;
}

/// A variant's planner, and what its kind declares about it.
pub struct BuiltPlanner {
    /// The label of the planner's variant.
    pub label: String,
    /// Whether the planner uses its seed.
    pub is_random: bool,
    /// Whether the planner can be traced.
    pub iterates: bool,
    /// The time after which the planner must return its best answer so far.
    pub time_limit: Option<Duration>,
    /// Whether the user wrote the planner, as a program or in Rust.
    pub is_users_own: bool,
    /// The user's own program, if the planner runs one.
    pub program: Option<Program>,
    /// See [`Adapter::placeholders`].
    pub placeholders: Option<Placeholders>,
    /// The cache key of the planner's precomputed data. Planners with the same key share that data.
    pub preparation: Option<String>,
    /// The extra metrics that the planner reports.
    pub metrics: Vec<Metric>,
    value: Box<dyn Any + Send + Sync>,
}

/// The type-erased data that was precomputed for one map.
pub struct DynPrepared {
    pub bytes: usize,
    value: Box<dyn Any + Send + Sync>,
}

/// A type-erased map, opened for trials.
pub trait DynMap: Send + Sync {
    /// Has solvers trace this metric for each planner that iterates. By default they trace nothing.
    fn set_traced_metric(&mut self, metric: Option<Metric>);
    /// See [`Adapter::set_upcoming_cases`].
    fn set_upcoming_cases(&mut self, cases: &mut dyn Iterator<Item = &[f64]>);
    /// See [`Adapter::case_file`].
    fn case_file(&self, case: &[f64]) -> Option<CaseFile<'_>>;
    fn prepare(&self, planner: &BuiltPlanner) -> Result<DynPrepared>;
    fn solver<'a>(&'a self) -> Box<dyn Solver<'a> + 'a>;
    fn scene(&self, case: &[f64], trials: &[SavedTrial]) -> Result<Scene>;
    /// See [`Adapter::replay`].
    fn replay(&self, planner: &BuiltPlanner, case: &[f64], call: Call) -> Result<Option<Replay>>;
}

/// Runs trials on one thread, in three steps so that the runner can time `solve` alone.
pub trait Solver<'a> {
    /// Sets up the next trial. Returns whether the planner had to load the map.
    fn set_up(
        &mut self,
        planner: &'a BuiltPlanner,
        prepared: &'a DynPrepared,
        case: &[f64],
        seed: u64,
    ) -> Result<bool>;
    fn solve(&mut self);
    fn judge(&mut self) -> Result<Outcome>;
    /// See [`Adapter::measure_repeats`].
    fn measure_repeats(&mut self, metric: &Metric, case: &[f64], details: &[String]) -> Result<Option<f64>>;
}

/// Erases the types of the adapter `A` and its planners.
pub fn kind<A: Adapter>(planners: Vec<PlannerEntry<A::Planner>>) -> Box<dyn Kind> {
    Box::new(ErasedKind::<A> { planners })
}

struct ErasedKind<A: Adapter> {
    planners: Vec<PlannerEntry<A::Planner>>,
}

impl<A: Adapter> ErasedKind<A> {
    fn entry(&self, planner: &str) -> Result<&PlannerEntry<A::Planner>> {
        let entry = self.planners.iter().find(|entry| entry.info.name == planner);
        entry.with_context(|| {
            format!("this exp has no planner `{planner}`; use the program that registers it")
        })
    }
}

/// Recovers the concrete type of an erased planner or of its precomputed data.
fn downcast<T: 'static>(value: &(dyn Any + Send + Sync)) -> Result<&T> {
    value.downcast_ref().context("the planner is for another kind of experiment")
}

fn typed_settings<A: Adapter>(settings: &Settings) -> Result<A::Settings, SettingError> {
    typed(&Value::Object(settings.clone()))
}

impl<A: Adapter> Kind for ErasedKind<A> {
    fn info(&self) -> KindInfo {
        A::INFO
    }

    fn terms(&self) -> Terms {
        A::TERMS
    }

    fn has_built_in_planners(&self) -> bool {
        A::HAS_BUILT_IN_PLANNERS
    }

    fn measures(
        &self,
        settings: &Settings,
        has_costs: bool,
        baseline: Option<&BuiltPlanner>,
    ) -> Result<Measures> {
        let settings = &typed_settings::<A>(settings)?;
        let baseline = baseline.map(|planner| downcast(&*planner.value)).transpose()?;
        A::measures(MeasureContext { settings, has_costs, baseline }).with_context(|| {
            format!("`kind: {}` cannot work with terrain costs; leave out the costs", A::INFO.name)
        })
    }

    fn caution(
        &self,
        metric: &Metric,
        baseline: &str,
        baseline_mean: &dyn Fn(&str) -> Option<f64>,
    ) -> Option<String> {
        A::caution(metric, baseline, baseline_mean)
    }

    fn default_baseline_entry(&self, settings: &Settings) -> Result<Value, SettingError> {
        Ok(A::default_baseline_entry(&typed_settings::<A>(settings)?))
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

    fn resolve_settings(&self, written: Settings) -> Result<Settings, SettingError> {
        to_settings(&typed_settings::<A>(&written)?)
    }

    fn resolve_params(
        &self,
        planner: &str,
        written: Settings,
        base: &Path,
    ) -> Result<Settings, SettingError> {
        let (_, filled_in) = self.entry(planner)?.build(written, base)?;
        Ok(filled_in)
    }

    fn build(&self, variant: &Variant) -> Result<BuiltPlanner> {
        let entry = self.entry(&variant.planner)?;
        let mut params = variant.params.clone();
        let (mut planner, _) = entry.build(params.clone(), Path::new(""))?;
        if let Some(directory) = variant.directory().filter(|_| A::program(&planner).is_some()) {
            params.insert(DIRECTORY.into(), variant.locations.resolve(directory).to_string_lossy().into());
            (planner, _) = entry.build(params, Path::new(""))?;
            A::set_experiment_folder(&mut planner, &variant.locations.base);
        }
        let program = A::program(&planner);
        let placeholders = A::placeholders(&planner);
        Ok(BuiltPlanner {
            label: variant.label.clone(),
            is_random: placeholders
                .as_ref()
                .map_or(entry.info.uses_seed(&variant.params), |placeholders| placeholders.has_seed),
            iterates: entry.info.iterates,
            time_limit: variant.time_limit().filter(|_| entry.info.takes_time_limit()),
            is_users_own: entry.info.is_users_own || program.is_some(),
            program,
            placeholders,
            preparation: A::preparation(&planner),
            metrics: A::own_metrics(&planner),
            value: Box::new(planner),
        })
    }

    fn check_supported(&self, planner: &BuiltPlanner, settings: &Settings, has_costs: bool) -> Result<()> {
        match A::unsupported(downcast(&*planner.value)?, &typed_settings::<A>(settings)?, has_costs) {
            Some(rule) => bail!("cannot work with {rule}; remove either the planner or that setting"),
            None => Ok(()),
        }
    }

    fn read_maps(
        &self,
        entry: Settings,
        settings: &Settings,
        sources: &mut MapContext,
    ) -> Result<Vec<LoadedMap>, SettingError> {
        A::read_maps(typed(&Value::Object(entry))?, &typed_settings::<A>(settings)?, sources)
    }

    fn draw_cases(&self, map: &MapFile, settings: &Settings, count: usize, rng: Rng) -> Result<Vec<f64>> {
        A::draw_cases(map, &typed_settings::<A>(settings)?, count, rng)
    }

    fn check_listed_cases(&self, map: &MapFile, settings: &Settings, rows: &[f64]) -> Result<Option<String>> {
        let map = A::open(map, typed_settings::<A>(settings)?)?;
        let rows: Vec<_> = rows.chunks(A::INFO.case_columns.len()).collect();
        for (number, row) in rows.iter().enumerate() {
            map.case(row).with_context(|| format!("{} {number}", A::TERMS.case()))?;
        }
        Ok(map.check_listed_cases(&rows))
    }

    fn open(&self, map: &MapFile, settings: &Settings) -> Result<Box<dyn DynMap>> {
        Ok(Box::new(ErasedMap { map: A::open(map, typed_settings::<A>(settings)?)?, traced: None }))
    }
}

struct ErasedMap<A> {
    map: A,
    traced: Option<Metric>,
}

impl<A: Adapter> DynMap for ErasedMap<A> {
    fn set_traced_metric(&mut self, metric: Option<Metric>) {
        self.map.set_traced_metric(metric.as_ref());
        self.traced = metric;
    }

    fn case_file(&self, case: &[f64]) -> Option<CaseFile<'_>> {
        self.map.case_file(&self.map.case(case).ok()?)
    }

    fn set_upcoming_cases(&mut self, cases: &mut dyn Iterator<Item = &[f64]>) {
        let cases = cases.flat_map(|row| self.map.case(row)).collect();
        self.map.set_upcoming_cases(cases);
    }

    fn prepare(&self, planner: &BuiltPlanner) -> Result<DynPrepared> {
        let prepared = self.map.prepare(downcast(&*planner.value)?)?;
        Ok(DynPrepared { bytes: A::bytes(&prepared), value: Box::new(prepared) })
    }

    fn solver<'a>(&'a self) -> Box<dyn Solver<'a> + 'a> {
        Box::new(ErasedSolver {
            map: &self.map,
            traced: self.traced.as_ref(),
            scratch: self.map.scratch(),
            trial: None,
            answer: None,
        })
    }

    fn scene(&self, case: &[f64], trials: &[SavedTrial]) -> Result<Scene> {
        Ok(self.map.scene(&self.map.case(case)?, trials))
    }

    fn replay(&self, planner: &BuiltPlanner, case: &[f64], call: Call) -> Result<Option<Replay>> {
        Ok(self.map.replay(downcast(&*planner.value)?, &self.map.case(case)?, call))
    }
}

struct ErasedSolver<'a, A: Adapter> {
    map: &'a A,
    traced: Option<&'a Metric>,
    scratch: A::Scratch<'a>,
    trial: Option<Trial<'a, A>>,
    answer: Option<Result<A::Answer>>,
}

struct Trial<'a, A: Adapter> {
    planner: &'a A::Planner,
    prepared: &'a A::Prepared,
    case: A::Case,
    call: Call,
    traced: Option<&'a Metric>,
}

impl<'a, A: Adapter> Solver<'a> for ErasedSolver<'a, A> {
    fn set_up(
        &mut self,
        planner: &'a BuiltPlanner,
        prepared: &'a DynPrepared,
        case: &[f64],
        seed: u64,
    ) -> Result<bool> {
        let traced = self.traced.filter(|_| planner.iterates);
        let call = Call { time_limit: planner.time_limit, ..Call::new(seed) };
        let planner = downcast(&*planner.value)?;
        let prepared = downcast(&*prepared.value)?;
        self.trial = Some(Trial { planner, prepared, case: self.map.case(case)?, call, traced });
        self.answer = None;
        self.map.before_trial(planner, call)
    }

    fn solve(&mut self) {
        if let Some(Trial { planner, prepared, case, call, .. }) = &self.trial {
            self.answer = Some(self.map.solve(planner, prepared, case, *call, &mut self.scratch));
        }
    }

    fn measure_repeats(&mut self, metric: &Metric, case: &[f64], details: &[String]) -> Result<Option<f64>> {
        Ok(self.map.measure_repeats(metric, &self.map.case(case)?, details, &mut self.scratch))
    }

    fn judge(&mut self) -> Result<Outcome> {
        let (trial, answer) = self.trial.take().zip(self.answer.take()).context("no trial was run")?;
        let mut outcome = self.map.judge(trial.planner, &trial.case, answer?)?;
        if let Some(metric) = trial.traced.filter(|_| outcome.trace.is_empty()) {
            let Trial { planner, prepared, case, call, .. } = trial;
            let recorded_evaluations = outcome.reading(&Metric::EVALUATIONS).map(|count| count as u64);
            let call = Call { recorded_evaluations, ..call };
            let trace = self.map.trace(planner, prepared, &case, call, metric, &mut self.scratch);
            outcome.trace = trace.context("the extra call for the trace failed")?;
        }
        Ok(outcome)
    }
}
