//! A map that is opened on first use, with the data that planners have prepared on it. Both are freed when
//! the last worker moves on to another map.

use std::sync::{Arc, Once, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::{TrialContext, lock, panics};
use crate::kinds::{DynMap, DynPrepared};
use crate::maps::MapFile;
use crate::results::{Folder, Preparation, TrialId};

/// A value that is computed by the first worker that needs it, while any other workers wait.
struct Lazy<T>(OnceLock<Result<T, String>>);

impl<T> Lazy<T> {
    fn new() -> Self {
        Self(OnceLock::new())
    }

    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let made = self.0.get_or_init(|| make().map_err(|error| format!("{error:#}")));
        made.as_ref().map_err(|message| anyhow!("{message}"))
    }
}

pub struct LazyMap {
    pub map: usize,
    /// By trial number, whether the trial will be run. `None` if any trial may be run.
    wanted: Option<Arc<Vec<bool>>>,
    opened: Lazy<OpenMap>,
}

pub struct OpenMap {
    pub dyn_map: Box<dyn DynMap>,
    /// By variant: the prepared data, and how long preparing it took.
    preparations: Vec<Lazy<(DynPrepared, Duration)>>,
    /// By variant: ensures that the preparation is recorded in the diagnostics only once.
    recorded: Vec<Once>,
}

impl LazyMap {
    pub fn new(map: usize, wanted: Option<Arc<Vec<bool>>>) -> Self {
        Self { map, wanted, opened: Lazy::new() }
    }

    pub(super) fn open(&self, context: &TrialContext, folder: &Folder) -> Result<&OpenMap> {
        self.opened.get(|| context.count_as_preparation(|| self.load(context, folder)))
    }

    fn load(&self, context: &TrialContext, folder: &Folder) -> Result<OpenMap> {
        let will_run = |case| {
            let trials = context.layout.trials_of(self.map, case);
            self.wanted.as_ref().is_none_or(|wanted| wanted[trials].contains(&true))
        };
        OpenMap::new(context, self.map, &folder.read_map(&context.manifest.maps[self.map])?, will_run)
    }
}

impl OpenMap {
    /// Opens the map with the index `map` from its `file`. The cases that `will_run` accepts are announced to programs.
    pub(super) fn new(
        context: &TrialContext,
        map: usize,
        file: &MapFile,
        will_run: impl Fn(usize) -> bool,
    ) -> Result<Self> {
        let TrialContext { manifest, cases, planners, .. } = context;
        let info = &manifest.maps[map];
        let mut dyn_map = panics::catch("the map loader", || context.kind.open(file, &manifest.settings))
            .with_context(|| format!("cannot prepare {}", info.name))?;
        dyn_map.set_traced_metric(manifest.traced_metric().map(|id| manifest.metric(id).clone()));

        if (0..manifest.variants.len()).any(|variant| planners[variant].program.is_some()) {
            let upcoming = (0..info.cases).filter(|&case| will_run(case));
            dyn_map.set_upcoming_cases(&mut upcoming.map(|case| cases.row(map, case)));
        }

        let variants = || 0..planners.capacity();
        let preparations = variants().map(|_| Lazy::new()).collect();
        Ok(Self { dyn_map, preparations, recorded: variants().map(|_| Once::new()).collect() })
    }

    /// The prepared data for a trial's planner. It is computed on first use, and shared by variants that need
    /// the same preparation.
    pub fn prepared_for(
        &self,
        TrialId { map, variant, .. }: TrialId,
        context: &TrialContext,
    ) -> Result<&DynPrepared> {
        let planner = &context.planners[variant];
        let (prepared, duration) = self.preparations[context.planners.prepared_with(variant)].get(|| {
            let began = Instant::now();
            Ok((context.count_as_preparation(|| self.dyn_map.prepare(planner))?, began.elapsed()))
        })?;
        if planner.preparation.is_some() {
            let (wall_ns, bytes) = (duration.as_nanos() as u64, Some(prepared.bytes as u64));
            let record = || {
                lock(&context.diagnostics).record_preparation(Preparation { map, variant, wall_ns, bytes })
            };
            self.recorded[variant].call_once(record);
        }
        Ok(prepared)
    }
}
