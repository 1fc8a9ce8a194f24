//! `use: gppc`: an entry of the Grid-based Path Planning Competition, as it was submitted.
//!
//! An entry answers a whole file of queries at a time. The first trial that needs an answer therefore runs a batch,
//! and later trials take their answers from a cache.

mod batches;
mod files;
mod workspace;

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use batches::BatchRunner;
use files::{Answer, Query};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use workspace::Workspace;

use crate::algorithms::grid::Grid;
use crate::algorithms::search::Searcher;
use crate::input::SettingError;
use crate::kinds::pathfinding::planner::{Plan, Planner, Precomputed, Rule, Task};
use crate::programs::{Program, Timeout, check_command, default_timeout, resolve_directory};

/// An entry of the Grid-based Path Planning Competition. It runs only with `--allow-commands`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Gppc {
    /// The program that the entry's `compile.sh` built, as in [./run]. It is not passed through a shell.
    command: Vec<String>,
    /// The folder that contains the program. The default is the folder of the experiment file.
    #[serde(default)]
    directory: String,
    /// The time limit for one case, in seconds. Preparing a map may take 60 times as long.
    #[serde(default = "default_timeout")]
    timeout: Timeout,
}

impl Gppc {
    /// Checks the parameters, and makes `directory` absolute.
    pub fn validate(&mut self, base: &Path) -> Result<(), SettingError> {
        check_command(&self.command, self.timeout)?;
        self.directory = resolve_directory(&self.directory, base)?;
        Ok(())
    }

    fn to_program(&self) -> Program {
        Program {
            words: self.command.clone(),
            directory: self.directory.clone().into(),
            is_self_timed: true,
            is_piped: false,
        }
    }
}

impl Planner for Gppc {
    fn supports(&self, _: Rule) -> bool {
        false
    }

    fn program(&self) -> Option<Program> {
        Some(self.to_program())
    }

    fn preparation(&self) -> Option<String> {
        Some(format!("gppc {}", serde_json::json!(self)))
    }

    fn prepare(&self, grid: &Grid, cases: &[Query]) -> Result<Precomputed> {
        let workspace = Workspace::prepare(self.to_program(), self.timeout.get(), grid.map())?;
        let bytes = workspace.index_bytes();
        Ok(Precomputed::new(Mutex::new(BatchRunner::new(workspace, cases)), bytes))
    }

    fn plan(&self, _: &mut Searcher, Task { start, goal, prepared, .. }: Task) -> Result<Plan> {
        let mut runner = prepared.get::<Mutex<BatchRunner>>()?.lock().unwrap_or_else(PoisonError::into_inner);
        let Answer { cells, nanoseconds } = runner.answer((start, goal))?;
        let has_not_moved = cells.iter().all(|&cell| cell == start);
        let path = if has_not_moved { (start == goal).then(|| vec![start]) } else { Some(cells) };
        Ok(Plan { claimed_ns: Some(nanoseconds.max(1)), ..path.into() })
    }
}
