//! The trials of a race, and their scores.
//!
//! Only a few of a race's candidates run on any one case, so the trials are kept in a `BTreeMap` and not in a
//! run's dense layout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::visit::Visit;
use super::{Standing, race_table};
use crate::analysis::{CaseResult, Scorer};
use crate::input::printable;
use crate::model::metric::{Metric, MetricId};
use crate::model::objective::Objective;
use crate::model::trial::{BASELINE, Status};
use crate::results::live::JournalReader;
use crate::results::{Folder, GroupReading, Manifest, Record, RepeatGroup, RepeatMeasurer, TrialId};

#[derive(Default)]
pub struct RaceTrials {
    records: BTreeMap<TrialId, Record>,
    has_read_table: bool,
    journals: JournalReader,
    measurer: RepeatMeasurer,
}

/// How a candidate did on some cases.
pub struct Scores {
    pub standing: Standing,
    /// How many of the cases the baseline solved.
    pub cases: usize,
    /// For each limit, the share of it that is used. A share over 1 breaks the limit.
    pub limit_utilisations: Vec<Option<f64>>,
}

impl RaceTrials {
    /// Reads the trials that have been added to the journals. The first call also reads `race.csv`, which an
    /// unfinished race has if it was carried on or taken back to an error.
    pub fn refresh(&mut self, folder: &Folder, manifest: &Manifest) -> Result<()> {
        if !self.has_read_table {
            self.records
                .extend(race_table::read(folder, manifest)?.into_iter().map(|record| (record.id, record)));
            self.has_read_table = true;
        }
        let needs_details = manifest.has_metrics_over_repeats();
        self.journals.read_new(folder, |record, _| {
            let detail = if needs_details { record.detail } else { String::new() };
            self.records.insert(record.id, Record { detail, ..record });
        })
    }

    /// The trials of `visit` that must run. Metrics over repeats are computed from the trials' details, which
    /// `race.csv` does not store. So if the visit lacks those metrics, a solved trial from that file runs again.
    pub(super) fn missing(&self, visit: Visit, manifest: &Manifest) -> Vec<TrialId> {
        let needs_details = manifest.has_metrics_over_repeats() && !self.is_measured(visit, manifest);
        let lacks_detail = |record: &Record| record.status == Status::Ok && record.detail.is_empty();
        let is_missing =
            |id: &TrialId| self.records.get(id).is_none_or(|record| needs_details && lacks_detail(record));
        visit.trials().filter(is_missing).collect()
    }

    /// Whether every trial of `visit` has run, and each solved one has its values of the metrics over repeats.
    fn is_measured(&self, visit: Visit, manifest: &Manifest) -> bool {
        let has_values = |record: &Record| {
            let has_value = |(index, _)| record.value(MetricId::Judged(index)).is_some();
            record.status != Status::Ok || manifest.metrics_over_repeats().all(has_value)
        };
        visit.trials().all(|id| self.records.get(&id).is_some_and(has_values))
    }

    /// Measures the metrics over repeats on those of `visits` that lack them. All their trials must have run.
    pub(super) fn measure_over_repeats(
        &mut self,
        folder: &Folder,
        manifest: &Manifest,
        visits: BTreeSet<Visit>,
    ) -> Result<()> {
        let visits: Vec<_> = visits.into_iter().filter(|&visit| !self.is_measured(visit, manifest)).collect();
        for on_map in visits.chunk_by(|a, b| a.first.map == b.first.map) {
            let with_details = |visit: &Visit| {
                let solved = visit
                    .trials()
                    .filter_map(|id| self.records.get(&id))
                    .filter(|record| record.status == Status::Ok);
                let (key, details): (Vec<_>, _) =
                    solved.map(|record| (record.id, record.detail.clone())).unzip();
                Ok(RepeatGroup { key, case: visit.first.case, details })
            };
            let readings = self.measurer.measure(
                folder,
                manifest,
                on_map[0].first.map,
                on_map.iter().map(with_details),
            )?;
            for GroupReading { key: solved, metric, value } in readings {
                for id in solved {
                    self.records.entry(id).and_modify(|record| {
                        record.readings.resize(manifest.metrics.len(), None);
                        record.readings[metric] = value;
                    });
                }
            }
        }
        Ok(())
    }

    pub(super) fn records(&self) -> &BTreeMap<TrialId, Record> {
        &self.records
    }

    /// The journals that have been read.
    pub(super) fn journals(&self) -> &[PathBuf] {
        self.journals.paths()
    }

    pub(super) fn retain(&mut self, is_kept: impl Fn(&Record) -> bool) {
        self.records.retain(|_, record| is_kept(record));
    }

    /// `None` for a trial that has not run.
    pub fn status(&self, id: TrialId) -> Option<Status> {
        self.records.get(&id).map(|record| record.status)
    }

    pub fn have_errors(&self) -> bool {
        self.records.values().any(|record| record.status == Status::Error)
    }

    /// How many trials the candidates have had. The baseline's do not count against the budget.
    pub fn spent(&self) -> usize {
        self.records.keys().filter(|id| id.variant != BASELINE).count()
    }

    /// Scores a candidate. Each of `pairs` is the baseline's visit and the candidate's visit to one case.
    pub fn score(&self, objective: &Objective, metrics: &[Metric], pairs: &[[Visit; 2]]) -> Result<Scores> {
        const CANDIDATE: usize = 1;

        let record = |id| self.records.get(&id).context("a trial cannot be read back from the journals");
        let records = |visit: &Visit| visit.trials().map(record).collect::<Result<Vec<_>>>();
        let pairs: Vec<_> =
            pairs.iter().map(|[a, b]| Ok([records(a)?, records(b)?])).collect::<Result<_>>()?;
        let results = |side: usize, metric| {
            let outcome = |record: &&Record| (record.status, record.value(metric));
            pairs.iter().map(|pair| CaseResult::of(pair[side].iter().map(outcome))).collect()
        };
        let scorer = Scorer::new(objective, metrics, BASELINE, 2, results);
        let first_error = pairs.iter().flatten().flatten().find(|record| record.status == Status::Error);
        let own = || pairs.iter().flat_map(|pair| &pair[CANDIDATE]);
        let standing = Standing {
            trials: own().count(),
            failed: own().filter(|record| record.status != Status::Ok).count(),
            score: scorer.score(CANDIDATE),
            within_limits: scorer.breach(CANDIDATE).is_none(),
            error: first_error.map(|record| printable(&record.error)),
        };
        Ok(Scores {
            standing,
            cases: scorer.scored_cases(),
            limit_utilisations: scorer.limit_utilisations(CANDIDATE),
        })
    }
}
