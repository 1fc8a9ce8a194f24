//! Answering single queries from batches, and finding the query that makes a batch fail.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::files::{Answer, Query};
use super::workspace::Workspace;

/// The number of queries in a batch. It is large so that the first queries, which run with cold caches, hardly affect
/// the mean time.
const BATCH_SIZE: usize = 1000;

/// The cache is cleared when it reaches this size. By then, the trials that needed the older answers have finished.
const MAX_CACHED_ANSWERS: usize = 50 * BATCH_SIZE;

/// Runs an entry on one prepared map, a batch at a time, and caches its answers.
pub struct BatchRunner {
    workspace: Workspace,
    /// The queries that trials are expected to make, without duplicates.
    cases: Vec<Query>,
    /// The parts of batches that failed. Each part is run when a trial needs one of its answers.
    retry_batches: Vec<Vec<Query>>,
    answers: HashMap<Query, Result<Answer, String>>,
    /// How long the entry took to load its index for the first batch that succeeded.
    loading_time: Option<Duration>,
}

impl BatchRunner {
    pub fn new(workspace: Workspace, cases: &[Query]) -> Self {
        let mut seen = HashSet::new();
        let cases = cases.iter().copied().filter(|&case| seen.insert(case)).collect();
        Self { workspace, cases, retry_batches: Vec::new(), answers: HashMap::new(), loading_time: None }
    }

    pub fn answer(&mut self, case: Query) -> Result<Answer> {
        while !self.answers.contains_key(&case) {
            let batch = match self.retry_batches.iter().position(|part| part.contains(&case)) {
                Some(index) => self.retry_batches.swap_remove(index),
                None => self.new_batch(case),
            };
            self.run_batch(&batch);
        }
        self.answers[&case].clone().map_err(|error| anyhow!(error))
    }

    /// The time that loading the index took. It is returned only once, so that it counts only once for each map.
    pub fn take_loading_time(&mut self) -> Duration {
        self.loading_time.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn new_batch(&mut self, case: Query) -> Vec<Query> {
        if self.answers.len() >= MAX_CACHED_ANSWERS {
            self.answers.clear();
        }
        self.cases.chunks(BATCH_SIZE).find(|batch| batch.contains(&case)).map_or(vec![case], Vec::from)
    }

    /// Runs a batch and caches its answers. A batch that fails is split for retrying, until each failure belongs to
    /// a single query.
    fn run_batch(&mut self, batch: &[Query]) {
        match self.workspace.solve(batch) {
            Ok((answers, loading_time)) => {
                self.loading_time.get_or_insert(loading_time);
                self.answers.extend(batch.iter().copied().zip(answers.into_iter().map(Ok)));
            }
            // No query is to blame for a failure while the entry loads, so splitting the batch would not help.
            Err(error) if batch.len() == 1 || !self.workspace.has_loaded() => {
                self.answers.extend(batch.iter().map(|&case| (case, Err(format!("{error:#}")))));
            }
            // The competition's start kit writes each time as soon as it is measured, so the first query with no time
            // probably caused the failure. The earlier queries must run again, because a crash loses their paths.
            Err(_) => match self.workspace.cases_timed() {
                done if (1..batch.len()).contains(&done) => {
                    self.retry_batches
                        .extend([&batch[..done], &batch[done..=done], &batch[done + 1..]].map(Vec::from));
                }
                _ => self.retry_batches.extend(batch.chunks(batch.len().div_ceil(2)).map(Vec::from)),
            },
        }
    }
}
