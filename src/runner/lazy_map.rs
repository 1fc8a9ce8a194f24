//! A map in use, and what has been prepared on it. It is freed when the last worker has moved on.

use std::sync::{Arc, Once, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::{TrialContext, lock, panics};
use crate::kinds::{DynMap, DynPrepared};
use crate::results::{Folder, Preparation, TrialId};

/// Something that the first worker to need it makes, while any others wait.
struct Lazy<T>(OnceLock<Result<T, String>>);

impl<T> Lazy<T> {
    fn new() -> Self {
        Self(OnceLock::new())
    }

    fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let made = self.0.get_or_init(|| make().map_err(|error| format!("{error:#}")));
        made.as_ref().map_err(|why| anyhow!("{why}"))
    }
}

pub struct LazyMap {
    pub map: usize,
    /// By number, whether each trial of the run is to come. `None` if any may.
    wanted: Option<Arc<Vec<bool>>>,
    opened: Lazy<OpenMap>,
}

pub struct OpenMap {
    pub dyn_map: Box<dyn DynMap>,
    /// By variant, with the time that each took.
    preparations: Vec<Lazy<(DynPrepared, Duration)>>,
    /// By variant, the noting of its preparation.
    notings: Vec<Once>,
}

impl LazyMap {
    pub fn new(map: usize, wanted: Option<Arc<Vec<bool>>>) -> Self {
        Self { map, wanted, opened: Lazy::new() }
    }

    pub(super) fn open(&self, context: &TrialContext, folder: &Folder) -> Result<&OpenMap> {
        self.opened.get(|| context.preparing(|| self.open_anew(context, folder)))
    }

    fn open_anew(&self, context: &TrialContext, folder: &Folder) -> Result<OpenMap> {
        let TrialContext { manifest, layout, cases, planners, .. } = context;
        let info = &manifest.maps[self.map];
        let file = folder.read_map(info)?;
        let mut dyn_map = panics::caught("opening it", || context.kind.open(&file, &manifest.settings))
            .with_context(|| format!("cannot prepare {}", info.name))?;
        dyn_map.set_tracing(manifest.trace);

        if (0..manifest.variants.len()).any(|variant| planners[variant].program.is_some()) {
            let is_to_come = |&case: &usize| {
                self.wanted
                    .as_ref()
                    .is_none_or(|wanted| wanted[layout.trials_of(self.map, case)].contains(&true))
            };
            dyn_map.expect(&mut (0..info.cases).filter(is_to_come).map(|case| cases.row(self.map, case)));
        }

        let variants = || 0..planners.capacity();
        let preparations = variants().map(|_| Lazy::new()).collect();
        Ok(OpenMap { dyn_map, preparations, notings: variants().map(|_| Once::new()).collect() })
    }
}

impl OpenMap {
    pub fn prepared_for(
        &self,
        TrialId { map, variant, .. }: TrialId,
        context: &TrialContext,
    ) -> Result<&DynPrepared> {
        let planner = &context.planners[variant];
        let (prepared, took) = self.preparations[context.planners.prepared_with(variant)].get(|| {
            let began = Instant::now();
            Ok((context.preparing(|| self.dyn_map.prepare(planner))?, began.elapsed()))
        })?;
        if planner.preparation.is_some() {
            let (wall_ns, bytes) = (took.as_nanos() as u64, Some(prepared.bytes as u64));
            let note =
                || lock(&context.diagnostics).note_preparation(Preparation { map, variant, wall_ns, bytes });
            self.notings[variant].call_once(note);
        }
        Ok(prepared)
    }
}
