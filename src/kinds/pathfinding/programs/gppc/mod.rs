//! `use: gppc`: an entry of the Grid-based Path Planning Competition, as it was submitted.
//!
//! An entry answers a file of cases at a time. So the first trial to need an answer has a whole batch run, and
//! the others find theirs waiting.

mod files;
mod scratch;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow};
use files::Answer;
use schemars::JsonSchema;
use scratch::Scratch;
use serde::{Deserialize, Serialize};

use super::{Seconds, default_timeout};
use crate::algorithms::grid::{Cell, Grid};
use crate::algorithms::search::Searcher;
use crate::input::Problem;
use crate::kinds::pathfinding::planner::{Plan, Planner, Prepared, Rule, Task};
use crate::programs::Program;

/// Large enough that the first queries, which find the caches cold, hardly count.
const BATCH: usize = 1000;

/// Past this many, the answers so far are forgotten, as their trials are long done.
const MOST_ANSWERS: usize = 50 * BATCH;

type Case = (Cell, Cell);

/// An entry of the Grid-based Path Planning Competition. It runs only with `--allow-commands`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gppc {
    /// The program that its `compile.sh` built, as in [./run]. No shell reads this.
    command: Vec<String>,
    /// Where that is; by default, in the folder of the experiment file.
    #[serde(default)]
    directory: String,
    /// Seconds that it may take over one case. Preparing a map may take 60 times as long.
    #[serde(default = "default_timeout")]
    timeout: Seconds,
}

impl Gppc {
    pub fn settle(&mut self, base: &Path) -> Result<(), Problem> {
        self.directory = super::settle(&self.command, &self.directory, self.timeout, base)?;
        Ok(())
    }
}

impl Planner for Gppc {
    fn supports(&self, _: Rule) -> bool {
        false
    }

    fn program(&self) -> Option<Program> {
        Some(Program {
            words: self.command.clone(),
            directory: self.directory.clone().into(),
            is_self_timed: true,
            is_piped: false,
        })
    }

    fn preparation(&self) -> Option<String> {
        Some(format!("gppc {}", serde_json::json!(self)))
    }

    fn prepare(&self, grid: &Grid, cases: &[Case]) -> Result<Prepared> {
        let scratch =
            Scratch::prepare(&self.command, self.directory.as_ref(), self.timeout.get(), grid.map())?;
        let bytes = scratch.index_bytes();
        let mut seen = HashSet::new();
        let cases = cases.iter().copied().filter(|&case| seen.insert(case)).collect();
        Ok(Prepared::new(
            Mutex::new(Entry { scratch, cases, parts: Vec::new(), answers: HashMap::new() }),
            bytes,
        ))
    }

    fn plan(&self, _: &mut Searcher, Task { start, goal, prepared, .. }: Task) -> Result<Plan> {
        let mut entry = prepared.get::<Mutex<Entry>>()?.lock().unwrap_or_else(PoisonError::into_inner);
        let Answer { cells, nanoseconds } = entry.answer((start, goal))?;
        let has_not_moved = cells.iter().all(|&cell| cell == start);
        let path = if has_not_moved { (start == goal).then(|| vec![start]) } else { Some(cells) };
        Ok(Plan { claimed_ns: Some(nanoseconds.max(1)), ..path.into() })
    }
}

/// An entry that has prepared a map.
struct Entry {
    scratch: Scratch,
    /// Those that it can expect to be asked, each once.
    cases: Vec<Case>,
    /// Of batches that failed. Each is asked when a trial needs it.
    parts: Vec<Vec<Case>>,
    answers: HashMap<Case, Result<Answer, String>>,
}

impl Entry {
    fn answer(&mut self, case: Case) -> Result<Answer> {
        while !self.answers.contains_key(&case) {
            let batch = match self.parts.iter().position(|part| part.contains(&case)) {
                Some(place) => self.parts.swap_remove(place),
                None => self.new_batch(case),
            };
            self.ask(&batch);
        }
        self.answers[&case].clone().map_err(|why| anyhow!(why))
    }

    fn new_batch(&mut self, case: Case) -> Vec<Case> {
        if self.answers.len() >= MOST_ANSWERS {
            self.answers.clear();
        }
        self.cases.chunks(BATCH).find(|batch| batch.contains(&case)).map_or(vec![case], Vec::from)
    }

    /// A batch that fails is left in parts, so that in the end each failure is that of a case on its own.
    fn ask(&mut self, batch: &[Case]) {
        match (self.scratch.check(batch), batch) {
            (Ok(answers), _) => self.answers.extend(batch.iter().copied().zip(answers.into_iter().map(Ok))),
            (Err(why), &[only]) => _ = self.answers.insert(only, Err(format!("{why:#}"))),
            // The kit saves each case's time at once, so the suspect is the next. Paths are lost in a crash.
            (Err(_), _) => match self.scratch.cases_timed() {
                done if (1..batch.len()).contains(&done) => {
                    self.parts
                        .extend([&batch[..done], &batch[done..=done], &batch[done + 1..]].map(Vec::from));
                }
                _ => self.parts.extend(batch.chunks(batch.len().div_ceil(2)).map(Vec::from)),
            },
        }
    }
}
