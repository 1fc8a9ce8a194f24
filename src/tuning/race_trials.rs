//! The trials of a race, and their scores.
//!
//! Only a few of a race's candidates run on any one case, so the trials are kept in a `BTreeMap` and not in a
//! run's dense layout.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Standing, race_table};
use crate::analysis::{CaseResult, Scorer};
use crate::input::printable;
use crate::model::metric::Metric;
use crate::model::objective::Objective;
use crate::model::trial::{BASELINE, Status};
use crate::results::live::JournalReader;
use crate::results::{Folder, Manifest, Record, TrialId};

#[derive(Default)]
pub struct RaceTrials {
    records: BTreeMap<TrialId, Record>,
    has_read_table: bool,
    journals: JournalReader,
}

/// How a candidate did on some cases.
pub struct Scores {
    pub standing: Standing,
    /// How many of the cases the baseline solved.
    pub cases: usize,
    /// For each limit, the share of it that is used. A share over 1 breaks the limit.
    pub limit_usage: Vec<Option<f64>>,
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
        self.journals.read_new(folder, |record, _| {
            self.records.insert(record.id, Record { detail: String::new(), ..record });
        })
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

    /// Scores a candidate. Each of `pairs` is the baseline's trial and the candidate's trial on one case.
    pub fn score(&self, objective: &Objective, metrics: &[Metric], pairs: &[[TrialId; 2]]) -> Result<Scores> {
        const CANDIDATE: usize = 1;

        let record = |id| self.records.get(id).context("a trial cannot be read back from the journals");
        let pairs: Vec<_> = pairs.iter().map(|[a, b]| Ok([record(a)?, record(b)?])).collect::<Result<_>>()?;
        let results = |side: usize, metric| {
            pairs.iter().map(|pair| CaseResult::of([(pair[side].status, pair[side].value(metric))])).collect()
        };
        let scorer = Scorer::new(objective, metrics, BASELINE, 2, results);
        let first_error = pairs.as_flattened().iter().find(|record| record.status == Status::Error);
        let standing = Standing {
            trials: pairs.len(),
            failed: pairs.iter().filter(|pair| pair[CANDIDATE].status != Status::Ok).count(),
            score: scorer.score(CANDIDATE),
            within_limits: scorer.breach(CANDIDATE).is_none(),
            error: first_error.map(|record| printable(&record.error)),
        };
        Ok(Scores { standing, cases: scorer.scored_cases(), limit_usage: scorer.loads(CANDIDATE) })
    }
}
