//! A run as the dashboard knows it, with the figures and the scene that the view calls for.

use std::cmp::Ordering;
use std::path::Path;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::by_case::{CaseRow, Differences, both_have_run};
use super::cached::Cached;
use super::curves::{Against, Curves};
use super::keys::Tab;
use super::throughput::Throughput;
use super::view::View;
use crate::analysis::{AnalysisSpec, Depth, Findings, ParetoPoint, Sample, Scope, Summary, SummaryRow};
use crate::model::metric::MetricId;
use crate::model::scene::{Replay, Scene};
use crate::model::trial::BASELINE;
use crate::present::{Repeats, SceneLoader};
use crate::results::live::State;
use crate::results::{Run, TrialId};

const REFRESH: Duration = Duration::from_millis(250);

/// A picture that changes more often than this cannot be taken in.
const PICTURE_STAYS: Duration = Duration::from_secs(1);

/// Figures wait this many times as long as they took to work out, so a huge run keeps the viewer light.
const REST_FACTOR: u32 = 60;

type Loading = JoinHandle<Result<(Run, Result<SceneLoader>)>>;

/// The variants whose curves are drawn, and the two axes of the one that has a choice.
type CurvesWanted = (Vec<usize>, MetricId, Against);

pub struct Watched {
    pub run: Run,
    pub spec: AnalysisSpec,
    pub throughput: Throughput,
    scene_loader: Result<SceneLoader>,
    /// A very large run is shown from its findings while its trials are being read.
    loading: Option<Loading>,
    next_refresh: Instant,

    /// The progress that the figures stand for, which may lag behind the run's.
    edition: Edition,
    next_edition: Instant,
    /// Likewise for the choice of the latest case, which lags further.
    picture_edition: Edition,
    next_picture: Instant,

    /// Only as much as is shown.
    findings: Cached<(Edition, Scope, MetricId), Findings>,
    /// The last case that the chosen variant has run, as its map and its number.
    latest: Cached<(Edition, Scope, usize), Option<(usize, usize)>>,
    order: Cached<(Edition, Scope, Option<MetricId>, String), Vec<usize>>,
    front: Cached<(Edition, Scope, MetricId), Vec<ParetoPoint>>,
    curves: Cached<(Edition, Scope, CurvesWanted), Vec<Curves>>,
    map_sizes: Cached<bool, Vec<(usize, f64)>>,
    differences: Cached<(Edition, Scope, usize), Differences>,
    cases: Cached<(Edition, Scope, usize, MetricId, bool), Vec<CaseRow>>,
    scene: Cached<(Edition, TrialId, Repeats), Result<Scene>>,
}

#[derive(Clone, Copy, PartialEq)]
struct Edition {
    done: usize,
    is_finished: bool,
    is_read: bool,
}

impl Edition {
    fn of(run: &Run) -> Self {
        Self {
            done: run.trials.done(),
            is_finished: run.state() == State::Finished,
            is_read: run.trials.are_read(),
        }
    }
}

impl Watched {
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
            edition: Edition::of(&run),
            next_edition: now,
            picture_edition: Edition::of(&run),
            next_picture: now,
            findings: Cached::new(Findings::default()),
            latest: Cached::new(None),
            order: Cached::new(Vec::new()),
            front: Cached::new(Vec::new()),
            curves: Cached::new(Vec::new()),
            map_sizes: Cached::new(Vec::new()),
            differences: Cached::new(Differences::default()),
            cases: Cached::new(Vec::new()),

            scene: Cached::new(Err(anyhow!("nothing is drawn yet"))),
            run,
        }
    }

    /// Catches up with the folder and the view, and says whether anything has changed.
    pub fn catch_up(&mut self, view: &View) -> Result<bool> {
        if let Some(loaded) = self.loading.take_if(|loading| loading.is_finished()) {
            (self.run, self.scene_loader) =
                loaded.join().map_err(|_| anyhow!("cannot read the trials"))??;
        }
        let has_news = Instant::now() >= self.next_refresh && self.refresh()?;

        let began = Instant::now();
        let is_rested = began >= self.next_edition || self.run.activity.living == 0;
        let is_new_edition = is_rested && self.edition != Edition::of(&self.run);
        if is_new_edition {
            self.edition = Edition::of(&self.run);
        }

        let changes = [
            self.update_findings(view),
            self.update_order(view),
            self.update_front(view),
            self.update_curves(view),
            self.update_differences(view),
            self.update_latest(view),
            self.update_cases(view),
            self.update_scene(view),
        ];
        if is_new_edition {
            self.next_edition = began + began.elapsed() * REST_FACTOR;
        }
        Ok(has_news || changes.contains(&true))
    }

    /// Reads what is new in the folder, and says whether there was anything.
    fn refresh(&mut self) -> Result<bool> {
        let facts = |run: &Run| (run.state(), run.activity.living, run.trials.done(), run.trials.failed());
        let before = facts(&self.run);
        self.run.refresh()?;

        self.throughput.note(&self.run);
        self.next_refresh = Instant::now() + REFRESH;
        Ok(facts(&self.run) != before)
    }

    fn update_findings(&mut self, view: &View) -> bool {
        self.findings.update((self.edition, view.scope, view.metric), || {
            if let Some(findings) = Findings::cached(&self.run, &self.spec) {
                return findings;
            }
            let metrics = self.run.manifest.headline_metrics_and([self.spec.objective.metric, view.metric]);
            Findings::part(&self.run, &self.spec, &[view.scope], &metrics, Depth::Verdicts)
        })
    }

    fn update_order(&mut self, view: &View) -> bool {
        self.order.update((self.edition, view.scope, view.sort, view.filter.clone()), || {
            let findings = &self.findings.value;
            let mut order = self.run.manifest.variants_matching(&view.filter).unwrap_or_default();
            order.retain(|&variant| variant != BASELINE);

            let mut ranks = vec![usize::MAX; self.run.manifest.variants.len()];
            findings.ranking_in(view.scope).iter().for_each(|row| ranks[row.variant] = row.rank);
            order.sort_by_key(|&variant| ranks[variant]);

            let row = |&variant: &usize| findings.summary.get(view.scope, variant, view.sort?);
            order.sort_by(|a, b| row(a).zip(row(b)).map_or(Ordering::Equal, |(a, b)| a.best_first(b)));
            order
        })
    }

    fn update_front(&mut self, view: &View) -> bool {
        let quality = self.quality(view);
        view.tab == Tab::Sweep
            && self.front.update((self.edition, view.scope, quality), || {
                ParetoPoint::all(&self.run, &self.findings.value.summary, view.scope, quality)
            })
    }

    fn update_curves(&mut self, view: &View) -> bool {
        if view.tab != Tab::Curves {
            return false;
        }
        let against = self.against(view);
        if against == Against::MapSize {
            let sizes = || {
                scene_loader(&mut self.scene_loader)
                    .and_then(|scene_loader| scene_loader.map_sizes(&self.run))
                    .unwrap_or_default()
            };
            self.map_sizes.update(self.edition.is_read, sizes);
        }

        let mut variants = vec![BASELINE];
        for variant in [view.variant].into_iter().chain(view.pinned.iter().copied()) {
            variants.extend(Some(variant).filter(|variant| !variants.contains(variant)));
        }
        let sample = Sample { run: &self.run, spec: &self.spec, scope: view.scope };
        let metric = self.growing(view);
        self.curves.update((self.edition, view.scope, (variants.clone(), metric, against)), || {
            variants
                .iter()
                .map(|&variant| Curves::of(sample, variant, metric, against, &self.map_sizes.value))
                .collect()
        })
    }

    fn update_differences(&mut self, view: &View) -> bool {
        let sample = Sample { run: &self.run, spec: &self.spec, scope: view.scope };
        view.tab == Tab::Overview
            && self
                .differences
                .update((self.edition, view.scope, view.variant), || Differences::of(sample, view.variant))
    }

    fn update_latest(&mut self, view: &View) -> bool {
        let may_move_on = self.latest.value.is_none() || Instant::now() >= self.next_picture;
        if may_move_on && self.picture_edition != self.edition {
            self.picture_edition = self.edition;
            self.next_picture = Instant::now() + PICTURE_STAYS;
        }
        self.latest.update((self.picture_edition, view.scope, view.variant), || {
            let mut cases = view.scope.cases(&self.run.manifest);
            self.run
                .trials
                .are_read()
                .then(|| cases.rfind(|&case| both_have_run(&self.run, case, view.variant)))?
        })
    }

    fn update_cases(&mut self, view: &View) -> bool {
        let key = (self.edition, view.scope, view.variant, view.metric, view.worst_first);
        matches!(view.tab, Tab::Cases | Tab::Map) && self.cases.update(key, || CaseRow::list(&self.run, view))
    }

    fn update_scene(&mut self, view: &View) -> bool {
        let trial = self.trial(view);
        matches!(view.tab, Tab::Overview | Tab::Map)
            && self.scene.update((self.edition, trial, view.repeats), || {
                scene_loader(&mut self.scene_loader)?.scene(&self.run, BASELINE, trial, view.repeats)
            })
    }

    pub fn findings(&self) -> &Findings {
        &self.findings.value
    }

    pub fn front(&self) -> &[ParetoPoint] {
        &self.front.value
    }

    /// The baseline's, the chosen variant's, and then those of any that are pinned.
    pub fn curves(&self) -> &[Curves] {
        &self.curves.value
    }

    pub fn differences(&self) -> &Differences {
        &self.differences.value
    }

    /// The metric that time is set against.
    pub fn quality(&self, view: &View) -> MetricId {
        let choices = [view.metric, self.spec.objective.metric, self.run.manifest.first_quality()];
        choices.into_iter().find(|&metric| metric != MetricId::Time).unwrap_or(MetricId::Time)
    }

    pub fn against(&self, view: &View) -> Against {
        let length = self.run.manifest.length_metric().filter(|_| view.axes.is_multiple_of(2));
        length.map_or(Against::MapSize, Against::Length)
    }

    /// The metric that is drawn against length or size. A length against itself would say nothing.
    pub fn growing(&self, view: &View) -> MetricId {
        if self.against(view) == Against::Length(view.metric) { MetricId::Time } else { view.metric }
    }

    pub fn summary(&self) -> &Summary {
        &self.findings.value.summary
    }

    /// Kept up to date only while the Cases or the Map tab is open.
    pub fn cases(&self) -> &[CaseRow] {
        &self.cases.value
    }

    pub fn scene(&self) -> Result<&Scene, &anyhow::Error> {
        self.scene.value.as_ref()
    }

    /// The trial that pictures show.
    pub fn trial(&self, view: &View) -> TrialId {
        let manifest = &self.run.manifest;
        let (map, case) = view.case.or(self.latest.value).unwrap_or((view.scope.maps(manifest).start, 0));
        let repeat = view.repeat % manifest.variants[view.variant].repeats as usize;
        TrialId { map, case, variant: view.variant, repeat }
    }

    /// The contenders that pass the filter, in the chosen order.
    pub fn order(&self) -> &[usize] {
        &self.order.value
    }

    /// The chosen variant's figures on one metric.
    pub fn figures(&self, view: &View, metric: MetricId) -> Option<&SummaryRow> {
        self.summary().get(view.scope, view.variant, metric)
    }

    pub fn replay(&mut self, trial: TrialId) -> Result<impl FnOnce() -> Result<Replay> + Send + use<>> {
        scene_loader(&mut self.scene_loader)?.replay(&self.run, trial)
    }
}

fn load(root: &Path) -> Result<(Run, Result<SceneLoader>)> {
    let run = Run::open(root)?;
    run.index_details()?;
    let scene_loader = SceneLoader::open(&run);
    Ok((run, scene_loader))
}

fn scene_loader(opened: &mut Result<SceneLoader>) -> Result<&mut SceneLoader> {
    opened.as_mut().map_err(|why| anyhow!("{why:#}"))
}
