//! Merges the trials of several runs into one run that exists only in memory.

use std::collections::BTreeMap;

use super::trials::Trials;
use super::{Layout, Manifest, Origin, Run, TimingSession, Writer};
use crate::model::trial::Status;

/// What one run gives to a merged run. All indices are the source run's own.
pub struct MergeSource<'a> {
    pub run: &'a Run,
    /// For each map of the merged run, the map and its cases.
    pub maps: Vec<(usize, Vec<usize>)>,
    /// The variants to take. The merged run has those of each source in turn.
    pub variants: Vec<usize>,
}

impl Run {
    /// The finished run that `manifest` describes, with the trials of `sources`.
    ///
    /// The times of later sources count as reused, so that comparisons allow for the drift between the runs. The
    /// merged run has no paths, traces or error messages: a trial that ended in `error` becomes a plain failure.
    pub fn merged(manifest: Manifest, sources: &[MergeSource]) -> Self {
        let layout = Layout::of(&manifest);
        let mut trials = Trials::new(layout.total(), manifest.metrics.len());
        let mut writers = Vec::new();
        let mut first_variant = 0;
        for (index, source) in sources.iter().enumerate() {
            let run = source.run;
            let metrics: Vec<_> =
                manifest.metrics.iter().map(|metric| run.manifest.metric_named(&metric.name).ok()).collect();
            let mut sessions = BTreeMap::new();
            for (number, own) in source.trial_numbers(&layout, first_variant) {
                let Some(status) = run.trials.status(own) else { continue };
                let status = if status == Status::Error { Status::NoPath } else { status };
                let readings: Vec<_> = metrics.iter().map(|&metric| run.trials.value(own, metric?)).collect();
                trials.set_outcome(number, status, &readings, "");

                let Some(times) = run.trials.times(own) else { continue };
                let session = sessions.entry(run.trials.session(own)).or_insert_with_key(|&session| {
                    let timing_writers = source.timing_writers(session, first_variant);
                    if index == 0 && session == TimingSession::OWN {
                        writers.extend(timing_writers);
                        return session;
                    }
                    let writer = copying_writer(format!("{index}-{}", writers.len()), run, timing_writers);
                    let session = writer.session();
                    writers.push(writer);
                    session
                });
                trials.set_times(number, times, *session);
            }
            first_variant += source.variants.len();
        }
        Self::in_memory(sources[0].run.folder.clone(), manifest, trials, writers)
    }
}

impl MergeSource<'_> {
    /// Each trial's number in the merged run, and its number in the source.
    fn trial_numbers(&self, layout: &Layout, first_variant: usize) -> impl Iterator<Item = (usize, usize)> {
        let cases = self.maps.iter().enumerate().flat_map(|(map, (own_map, cases))| {
            cases.iter().enumerate().map(move |(case, &own_case)| (map, case, *own_map, own_case))
        });
        cases.flat_map(move |(map, case, own_map, own_case)| {
            (first_variant..).zip(&self.variants).flat_map(move |(variant, &own_variant)| {
                layout.repeats(map, case, variant).zip(self.run.layout.repeats(
                    own_map,
                    own_case,
                    own_variant,
                ))
            })
        })
    }

    /// The writers that timed one session's trials, with the merged run's indices.
    fn timing_writers(&self, session: TimingSession, first_variant: usize) -> Vec<Writer> {
        let maps: Vec<_> = self.maps.iter().map(|(own, _)| *own).enumerate().collect();
        let variants: Vec<_> = (first_variant..).zip(self.variants.iter().copied()).collect();
        let writers = self.run.writers().iter().filter(|writer| writer.session() == session);
        writers.flat_map(Writer::timing_writers).map(|writer| writer.renumbered(&maps, &variants)).collect()
    }
}

/// A writer that stands for copying the trials which `writers` timed in `run`.
fn copying_writer(id: String, run: &Run, writers: Vec<Writer>) -> Writer {
    let disturbed_trials = Writer::disturbed_among(&writers);
    let origin = Origin { folder: run.folder.root().to_string_lossy().into(), writers };
    Writer { id, disturbed_trials, ..Writer::for_this_process(1, None) }.copying(origin)
}
