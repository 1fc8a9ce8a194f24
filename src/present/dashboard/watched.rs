//! A run as the dashboard knows it, with a cache of the views that the user's selection needs.

use std::collections::HashSet;
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::cached::Cached;
use super::keys::Tab;
use super::throughput::Throughput;
use super::ui_state::UiState;
use crate::analysis::{AnalysisSpec, DetailLevel, Effort, Findings, Scope};
use crate::model::metric::{MetricId, Stat};
use crate::model::scene::{Replay, Scene};
use crate::present::views::cases::{self, CaseGains, CaseRow};
use crate::present::views::curves::{self, CurveChart};
use crate::present::views::pareto::ParetoChart;
use crate::present::views::{ScopedAnalysis, ranking};
use crate::present::{Repeats, SceneLoader};
use crate::results::live::State;
use crate::results::{Run, TrialId};

const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

/// The picture of the latest case stays for at least this long, so that the user can take it in.
const PICTURE_INTERVAL: Duration = Duration::from_secs(1);

/// If the figures took 10 ms to compute, they are computed again after 60 times that long. The viewer of a huge run
/// therefore uses little processor time.
const RECOMPUTE_DELAY_FACTOR: u32 = 60;

type Loading = JoinHandle<Result<(Run, Result<SceneLoader>)>>;

/// The variants that have a curve, the selected metric, and the length metric if the x axis shows one.
type CurveSelection = (Vec<usize>, MetricId, Option<MetricId>);

pub struct WatchedRun {
    pub run: Run,
    pub spec: AnalysisSpec,
    pub throughput: Throughput,
    scene_loader: Result<SceneLoader>,
    /// The thread that reads the trials of a very large run. Until it ends, the run's cached findings are shown.
    loading: Option<Loading>,
    next_refresh: Instant,

    /// The revision that the figures show. It may lag behind the run.
    revision: Revision,
    next_revision: Instant,
    /// The revision from which the latest case was chosen. It lags further.
    picture_revision: Revision,
    next_picture: Instant,

    /// The findings for the selected scope and metrics only.
    findings: Cached<(Revision, Scope, MetricId), Findings>,
    /// The last case that both the baseline and the selected variant have run, as its map and its number.
    latest_case: Cached<(Revision, Scope, usize), Option<(usize, usize)>>,
    list: Cached<(Revision, Scope, Option<MetricId>, String), VariantList>,
    pareto: Cached<(Revision, Scope, MetricId), ParetoChart>,
    curves: Cached<(Revision, Scope, CurveSelection), Option<CurvesTab>>,
    /// The cache key is whether the trials have been read, because the sizes are not available before then.
    map_sizes: Cached<bool, Vec<(usize, f64)>>,
    case_gains: Cached<(Revision, Scope, usize), CaseGains>,
    cases: Cached<(Revision, Scope, usize, MetricId, bool), Vec<CaseRow>>,
    scene: Cached<(Revision, TrialId, Repeats), Result<Scene>>,
}

/// How far a run had come at one moment. A cached view is out of date when the revision changes.
#[derive(Clone, Copy, PartialEq)]
struct Revision {
    done: usize,
    is_finished: bool,
    are_trials_read: bool,
}

impl Revision {
    fn of(run: &Run) -> Self {
        Self {
            done: run.trials.done(),
            is_finished: run.state() == State::Finished,
            are_trials_read: run.trials.are_read(),
        }
    }
}

/// The variants that pass the filter, in the selected order.
#[derive(Default)]
struct VariantList {
    with_baseline: Vec<usize>,
    contenders: Vec<usize>,
}

/// The charts of the Curves tab.
pub struct CurvesTab {
    pub convergence: Vec<CurveChart>,
    pub solved_by_time: CurveChart,
    /// A metric against path length or against map size.
    pub by_task_size: CurveChart,
}

impl WatchedRun {
    pub fn new(run: Run, spec: AnalysisSpec) -> Self {
        let root = run.folder.root().to_owned();
        let loading = (!run.trials.are_read()).then(|| thread::spawn(move || load(&root)));
        let now = Instant::now();
        Self {
            spec,
            throughput: Throughput::default(),
            scene_loader: if loading.is_some() {
                Err(anyhow!("the trials are still being read"))
            } else {
                SceneLoader::open(&run)
            },
            loading,
            next_refresh: now,
            revision: Revision::of(&run),
            next_revision: now,
            picture_revision: Revision::of(&run),
            next_picture: now,
            findings: Cached::new(Findings::default()),
            latest_case: Cached::new(None),
            list: Cached::new(VariantList::default()),
            pareto: Cached::new(ParetoChart::default()),
            curves: Cached::new(None),
            map_sizes: Cached::new(Vec::new()),
            case_gains: Cached::new(CaseGains::default()),
            cases: Cached::new(Vec::new()),
            scene: Cached::new(Err(anyhow!("nothing is drawn yet"))),
            run,
        }
    }

    /// Reads what is new in the folder and updates the views that `ui` needs. Returns whether anything changed.
    pub fn update(&mut self, ui: &UiState) -> Result<bool> {
        if let Some(loaded) = self.loading.take_if(|loading| loading.is_finished()) {
            (self.run, self.scene_loader) =
                loaded.join().map_err(|_| anyhow!("cannot read the trials"))??;
        }
        let mut has_changed = Instant::now() >= self.next_refresh && self.refresh()?;

        let start = Instant::now();
        let may_recompute = start >= self.next_revision || self.run.activity.live_writers == 0;
        let is_new_revision = may_recompute && self.revision != Revision::of(&self.run);
        if is_new_revision {
            self.revision = Revision::of(&self.run);
        }

        has_changed |= self.update_findings(ui);
        has_changed |= self.update_views(ui);
        has_changed |= ui.tab == Tab::Curves && self.update_curves(ui);
        has_changed |= self.update_latest_case(ui);
        has_changed |= matches!(ui.tab, Tab::Overview | Tab::Map) && self.update_scene(ui);
        if is_new_revision {
            self.next_revision = start + start.elapsed() * RECOMPUTE_DELAY_FACTOR;
        }
        Ok(has_changed)
    }

    /// Reads the folder again, and returns whether the run's status changed.
    fn refresh(&mut self) -> Result<bool> {
        let status = |run: &Run| {
            (
                run.state(),
                run.activity.live_writers,
                run.trials.done(),
                run.trials.failed(),
                run.first_failures().len(),
            )
        };
        let before = status(&self.run);
        self.run.refresh()?;

        self.throughput.record(&self.run);
        self.next_refresh = Instant::now() + REFRESH_INTERVAL;
        Ok(status(&self.run) != before)
    }

    fn update_findings(&mut self, ui: &UiState) -> bool {
        self.findings.update((self.revision, ui.scope, ui.metric), || {
            if let Some(findings) = Findings::cached(&self.run, &self.spec) {
                return findings;
            }
            let metrics = self.run.manifest.headline_metrics_and([self.spec.objective.metric, ui.metric]);
            // The answer for all maps names any map that has another winner, so it needs each map's findings too.
            let scopes =
                if ui.scope == Scope::AllMaps { Scope::every(&self.run.manifest) } else { vec![ui.scope] };
            Findings::part(&self.run, &self.spec, &scopes, &metrics, DetailLevel::Verdicts)
        })
    }

    /// Updates the list of variants, and the views of the open tab that need only the findings and the trials.
    fn update_views(&mut self, ui: &UiState) -> bool {
        let (revision, scope) = (self.revision, ui.scope);
        let analysis = ScopedAnalysis::new(&self.run, &self.spec, &self.findings.value, scope);
        let has_new_list =
            self.list.update((revision, scope, ui.sort, ui.filter.clone()), || variant_list(analysis, ui));
        let has_new_view = match ui.tab {
            Tab::Overview => {
                self.case_gains.update((revision, scope, ui.variant), || CaseGains::of(analysis, ui.variant))
            }
            Tab::Cases | Tab::Map => self
                .cases
                .update((revision, scope, ui.variant, ui.metric, ui.worst_first), || case_list(analysis, ui)),
            Tab::Sweep => {
                let quality = if ui.metric == MetricId::Time { analysis.quality() } else { ui.metric };
                self.pareto.update((revision, scope, quality), || ParetoChart::of(analysis, quality))
            }
            Tab::Curves => false,
        };
        has_new_list || has_new_view
    }

    fn update_curves(&mut self, ui: &UiState) -> bool {
        // The x axis of the third chart alternates between path length and map size.
        let length = if ui.axes.is_multiple_of(2) { self.run.manifest.length_metric() } else { None };
        if length.is_none() {
            self.map_sizes.update(self.revision.are_trials_read, || {
                opened(&mut self.scene_loader)
                    .and_then(|loader| loader.map_sizes(&self.run))
                    .unwrap_or_default()
            });
        }

        let mut variants = vec![self.spec.baseline];
        for &variant in [&ui.variant].into_iter().chain(&ui.pinned) {
            if !variants.contains(&variant) {
                variants.push(variant);
            }
        }
        let analysis = ScopedAnalysis::new(&self.run, &self.spec, &self.findings.value, ui.scope);
        self.curves.update((self.revision, ui.scope, (variants.clone(), ui.metric, length)), || {
            let by_task_size = match length {
                // A length against itself would show nothing, so the chart shows time instead.
                Some(length) if length == ui.metric => {
                    curves::by_length(analysis, &variants, MetricId::Time, length)
                }
                Some(length) => curves::by_length(analysis, &variants, ui.metric, length),
                None => curves::by_map_size(analysis, &variants, ui.metric, &self.map_sizes.value),
            };
            Some(CurvesTab {
                convergence: [Effort::Evaluations, Effort::Time]
                    .into_iter()
                    .filter_map(|effort| curves::convergence(analysis, &variants, effort))
                    .collect(),
                solved_by_time: curves::solved_by_time(analysis, &variants),
                by_task_size,
            })
        })
    }

    fn update_latest_case(&mut self, ui: &UiState) -> bool {
        let may_advance = self.latest_case.value.is_none()
            || self.revision.is_finished
            || Instant::now() >= self.next_picture;
        if may_advance && self.picture_revision != self.revision {
            self.picture_revision = self.revision;
            self.next_picture = Instant::now() + PICTURE_INTERVAL;
        }
        self.latest_case.update((self.picture_revision, ui.scope, ui.variant), || {
            if !self.run.trials.are_read() {
                return None;
            }
            let variants = [self.spec.baseline, ui.variant];
            ui.scope.cases(&self.run.manifest).rfind(|&case| cases::have_both_run(&self.run, case, variants))
        })
    }

    fn update_scene(&mut self, ui: &UiState) -> bool {
        let trial = self.trial(ui);
        self.scene.update((self.revision, trial, ui.repeats), || {
            opened(&mut self.scene_loader)?.scene(&self.run, self.spec.baseline, trial, ui.repeats)
        })
    }

    /// The findings in the selected scope.
    pub fn analysis(&self, ui: &UiState) -> ScopedAnalysis<'_> {
        ScopedAnalysis::new(&self.run, &self.spec, &self.findings.value, ui.scope)
    }

    /// The rows of the ranking: the baseline and the [`contenders`](Self::contenders).
    pub fn listed_variants(&self) -> &[usize] {
        &self.list.value.with_baseline
    }

    /// The variants that the user can select: the contenders that pass the filter, in the selected order.
    pub fn contenders(&self) -> &[usize] {
        &self.list.value.contenders
    }

    /// Up to date only while the Overview tab is open.
    pub fn case_gains(&self) -> &CaseGains {
        &self.case_gains.value
    }

    /// Up to date only while the Cases or the Map tab is open.
    pub fn cases(&self) -> &[CaseRow] {
        &self.cases.value
    }

    /// Up to date only while the Sweep tab is open.
    pub fn pareto(&self) -> &ParetoChart {
        &self.pareto.value
    }

    /// Up to date only while the Curves tab is open.
    pub fn curves(&self) -> Option<&CurvesTab> {
        self.curves.value.as_ref()
    }

    pub fn scene(&self) -> Result<&Scene, &anyhow::Error> {
        self.scene.value.as_ref()
    }

    /// The trial that pictures show.
    pub fn trial(&self, ui: &UiState) -> TrialId {
        let manifest = &self.run.manifest;
        let (map, case) = ui.case.or(self.latest_case.value).unwrap_or((ui.scope.maps(manifest).start, 0));
        let repeat = ui.repeat % manifest.variants[ui.variant].repeats as usize;
        TrialId { map, case, variant: ui.variant, repeat }
    }

    /// Returns a function that computes a trial's replay.
    pub fn replay(&mut self, trial: TrialId) -> Result<impl FnOnce() -> Result<Replay> + Send + use<>> {
        opened(&mut self.scene_loader)?.replay(&self.run, trial)
    }
}

fn variant_list(analysis: ScopedAnalysis, ui: &UiState) -> VariantList {
    let matching =
        HashSet::<usize>::from_iter(analysis.manifest().variants_matching(&ui.filter).unwrap_or_default());
    let mut with_baseline = match ui.sort {
        Some(metric) => ranking::by_metric(analysis, metric, Stat::Mean),
        None => ranking::by_rank(analysis),
    };
    with_baseline.retain(|variant| *variant == analysis.baseline() || matching.contains(variant));
    let contenders =
        with_baseline.iter().copied().filter(|&variant| variant != analysis.baseline()).collect();
    VariantList { with_baseline, contenders }
}

/// The selected variant's cases, in the selected order.
pub fn case_list(analysis: ScopedAnalysis, ui: &UiState) -> Vec<CaseRow> {
    if ui.worst_first {
        cases::worst_first(analysis, ui.variant, ui.metric)
    } else {
        cases::in_order(analysis, ui.variant, ui.metric)
    }
}

fn load(root: &Path) -> Result<(Run, Result<SceneLoader>)> {
    let run = Run::open(root)?;
    run.index_details()?;
    let scene_loader = SceneLoader::open(&run);
    Ok((run, scene_loader))
}

/// The scene loader, or a copy of the error that kept it from opening.
pub fn opened(scene_loader: &mut Result<SceneLoader>) -> Result<&mut SceneLoader> {
    scene_loader.as_mut().map_err(|why| anyhow!("{why:#}"))
}
