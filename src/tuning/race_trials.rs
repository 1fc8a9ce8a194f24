//! The trials of a race, and their scores.
//!
//! Only a few of a race's candidates run on any one case, so the trials are kept in a `BTreeMap` and not in a
//! run's dense layout.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::Standing;
use crate::analysis::{CaseResult, Scorer};
use crate::input::printable;
use crate::model::metric::Metric;
use crate::model::objective::Objective;
use crate::model::trial::{BASELINE, Status};
use crate::results::live::JournalReader;
use crate::results::{Folder, Record, TrialId};

#[derive(Default)]
pub struct RaceTrials {
    pub(super) records: BTreeMap<TrialId, Record>,
    journals: JournalReader,
    spent: usize,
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
    /// Reads the trials that have been added to the journals.
    pub fn refresh(&mut self, folder: &Folder) -> Result<()> {
        self.journals.read_new(folder, |record, _| {
            let id = record.id;
            let is_new = self.records.insert(id, Record { detail: String::new(), ..record }).is_none();
            if is_new && id.variant != BASELINE {
                self.spent += 1;
            }
        })
    }

    pub fn has(&self, id: TrialId) -> bool {
        self.records.contains_key(&id)
    }

    /// How many trials the candidates have had. The baseline's do not count against the budget.
    pub fn spent(&self) -> usize {
        self.spent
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
