//! Measures the metrics [over repeats](crate::model::metric::Metric::over_repeats), from the details that trials saved.
//!
//! The repeats of one case may run in different threads, processes and sessions, so no worker sees them all. The
//! journals therefore lack these values. Whoever reads the journals measures a case once its last repeat is there,
//! and the finished tables hold the values.

use anyhow::Result;

use super::{Cases, Folder, Manifest};
use crate::kinds::DynMap;

/// One variant's repeats of one case.
pub struct RepeatGroup<K> {
    /// What the caller knows the group by.
    pub key: K,
    pub case: usize,
    /// The details of the solved repeats, in order.
    pub details: Vec<String>,
}

/// A group's value of the metric at index `metric`.
pub struct GroupReading<K> {
    pub key: K,
    pub metric: usize,
    pub value: Option<f64>,
}

/// Keeps the cases and the latest map from one call to the next.
#[derive(Default)]
pub struct RepeatMeasurer {
    cases: Option<Cases>,
    open_map: Option<(usize, Box<dyn DynMap>)>,
}

impl RepeatMeasurer {
    /// Measures each of the run's metrics over repeats on `groups`, which are all on `map`.
    pub fn measure<K: Clone>(
        &mut self,
        folder: &Folder,
        manifest: &Manifest,
        map: usize,
        groups: impl Iterator<Item = Result<RepeatGroup<K>>>,
    ) -> Result<Vec<GroupReading<K>>> {
        let cases = match self.cases.take() {
            Some(cases) => cases,
            None => Cases::read(folder, manifest)?,
        };
        let dyn_map = match self.open_map.take().filter(|&(open, _)| open == map) {
            Some((_, dyn_map)) => dyn_map,
            None => manifest.kind()?.open(&folder.read_map(&manifest.maps[map])?, &manifest.settings)?,
        };
        let cases = self.cases.insert(cases);
        let mut solver = self.open_map.insert((map, dyn_map)).1.solver();

        let mut readings = Vec::new();
        for group in groups {
            let RepeatGroup { key, case, details } = group?;
            for (index, metric) in manifest.metrics_over_repeats() {
                let value = solver.measure_repeats(metric, cases.row(map, case), &details)?;
                readings.push(GroupReading { key: key.clone(), metric: index, value });
            }
        }
        Ok(readings)
    }
}
