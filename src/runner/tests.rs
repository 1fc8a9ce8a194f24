//! Tests the runner with a minimal kind that exists only here.

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::start::start_as;
use super::*;
use crate::algorithms::geometry::Point;
use crate::algorithms::random::Rng;
use crate::experiment::{Experiment, PlannedMap};
use crate::input::{SettingError, Settings};
use crate::kinds::{
    self, Adapter, Call, Detail, KindInfo, MeasureContext, Measures, NoSettings, PlannerEntry, SavedTrial,
};
use crate::maps::{LoadedMap, MapContext, MapFile};
use crate::model::metric::{Metric, MetricId};
use crate::model::scene::Scene;
use crate::model::trial::{CaseColumn, Outcome, Role, Status, Variant};
use crate::results::{Folder, Manifest, Run};

const DOUBLE: Metric = Metric::count("double");

static PREPARATIONS: AtomicUsize = AtomicUsize::new(0);
static IS_FIXED: AtomicBool = AtomicBool::new(false);

/// Doubles a number. It sleeps on 13, and panics on 7 until `IS_FIXED` is set.
struct Doubling;

#[derive(Deserialize, schemars::JsonSchema)]
struct NoEntry {}

impl Adapter for Doubling {
    const INFO: KindInfo = KindInfo {
        name: "doubling",
        case_columns: &[CaseColumn::defining("number")],
        detail: Detail::Other("working"),
        example_map: "",
        default_baseline: "double",
        default_contenders: "{}",
    };
    type Settings = NoSettings;
    type Entry = NoEntry;
    type Planner = ();
    type Prepared = f64;
    type Case = f64;
    type Scratch<'a> = ();
    type Answer = f64;

    fn measures(_: MeasureContext<NoSettings, ()>) -> Option<Measures> {
        Some(Measures::new(&[DOUBLE], &DOUBLE))
    }

    fn planners() -> Vec<PlannerEntry<()>> {
        vec![PlannerEntry::new("double", |_: NoSettings| ())]
    }

    fn read_maps(_: NoEntry, _: &NoSettings, _: &mut MapContext) -> Result<Vec<LoadedMap>, SettingError> {
        Ok(Vec::new())
    }

    fn draw_cases(_: &MapFile, _: &NoSettings, count: usize, _: Rng) -> Result<Vec<f64>> {
        Ok((0..count).map(|number| number as f64).collect())
    }

    fn open(map: &MapFile, _: NoSettings) -> Result<Self> {
        assert!(map.text.is_empty(), "{}", map.text);
        Ok(Self)
    }

    fn case(&self, row: &[f64]) -> Result<f64> {
        Ok(row[0])
    }

    fn scratch(&self) {}

    fn preparation((): &()) -> Option<String> {
        Some("factor".into())
    }

    fn prepare(&self, (): &()) -> Result<f64> {
        PREPARATIONS.fetch_add(1, Relaxed);
        Ok(2.0)
    }

    fn bytes(factor: &f64) -> usize {
        size_of_val(factor)
    }

    fn solve(&self, (): &(), factor: &f64, number: &f64, _: Call, (): &mut ()) -> Result<f64> {
        assert!(*number != 7.0 || IS_FIXED.load(Relaxed), "unlucky\t{number}");
        if *number == 13.0 {
            std::thread::sleep(Duration::from_millis(25));
        }
        Ok(number * factor)
    }

    fn judge(&self, (): &(), _: &f64, double: f64) -> Result<Outcome> {
        Ok(Outcome::new(Status::Ok, format!("{double}")).with(&DOUBLE, double))
    }

    fn scene(&self, _: &f64, _: &[SavedTrial]) -> Scene {
        Scene::new(Point::default(), Point::new(1.0, 1.0))
    }
}

/// Freezes 20 cases on a map with this text. Returns a function that runs them, with or without retrying
/// errors.
fn frozen(root: &Path, map: &str) -> impl Fn(bool) -> Result<Run> {
    let kind = &*Box::leak(kinds::kind::<Doubling>(Doubling::planners()));

    let name = || String::from("double");
    let file = MapFile::new("txt", map.into());
    let cases =
        Doubling::draw_cases(&file, &NoSettings {}, 20, crate::algorithms::random::seeded(0)).unwrap();
    let maps = vec![PlannedMap {
        name: name(),
        file,
        stands_in_for: None,
        case_count: 20,
        cases,
        spare_cases: Vec::new(),
        region: None,
        warnings: Vec::new(),
    }];
    let role = Role::Baseline;
    let swept = Vec::new();
    let params = Settings::new();
    let variants = vec![Variant {
        name: name(),
        label: name(),
        role,
        planner: name(),
        repeats: 1,
        swept,
        params,
        files: Default::default(),
        self_timed: false,
        locations: Default::default(),
    }];
    let (settings, frozen, warnings) = Default::default();
    let experiment = Experiment {
        description: None,
        metrics: vec![DOUBLE],
        has_costs: false,
        trace: false,
        name: name(),
        kind,
        seed: 0,
        timings: 3,
        settings,
        case_seed: 0,
        objective: Default::default(),
        maps,
        variants,
        tuning: None,
        frozen,
        warnings,
        notes: Vec::new(),
    };
    freeze(experiment, root, false).unwrap();

    move |retry_errors| {
        let folder = Folder::at(root);
        let options = Options { jobs: 2, retry_errors, ..Options::default() };
        let running =
            start_as(kind, folder.clone(), Manifest::read(&folder).unwrap(), options).unwrap().unwrap();
        assert_eq!(running.wait(Duration::from_secs(60)).unwrap()?, RunEnd::Done);
        Run::open(root)
    }
}

#[test]
fn a_panic_while_a_map_is_opened_keeps_its_message() {
    let scratch = tempfile::tempdir().unwrap();
    let failure = frozen(scratch.path(), "no room")(false).err().unwrap();
    assert_eq!(failure.to_string(), "cannot prepare double: the map loader panicked: no room");
}

#[test]
fn a_panic_costs_one_trial_and_a_retry_runs_only_that_one() {
    let scratch = tempfile::tempdir().unwrap();
    let finish = frozen(scratch.path(), "");

    let first = finish(false).unwrap();
    assert_eq!(Vec::from_iter(first.trials.errors()), [(&7, &"the planner panicked: unlucky 7".to_owned())]);
    assert_eq!((first.trials.failed(), first.trials.value(8, MetricId::Judged(0))), (1, Some(16.0)));
    assert_eq!((PREPARATIONS.load(Relaxed), first.preparations()[0].bytes), (1, Some(8)), "for two workers");
    assert!(first.writers()[0].disturbed_trials > 0, "no retry helps a planner that sleeps");

    IS_FIXED.store(true, Relaxed);
    let second = finish(true).unwrap();
    assert_eq!(
        (second.trials.failed(), second.detail(7).unwrap(), second.detail(8).unwrap()),
        (0, "14".into(), "16".into())
    );
    assert_eq!(second.trials.times(8), first.trials.times(8), "trial 8 was timed again");
}
