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

use crate::algorithms::grid::{Cell, Grid};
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
    /// Globs of the program's files, within `directory`. They are watched for edits, and copied into the result folder.
    /// Without this, exp watches the source files beside and below a named script, and copies nothing.
    #[serde(default)]
    files: Option<Vec<String>>,
    /// The time limit for one case, in seconds. Preparing a map may take 60 times as long.
    #[serde(default = "default_timeout")]
    timeout: Timeout,
}

impl Gppc {
    /// Checks the parameters, and normalises `directory`.
    pub fn validate(&mut self, base: &Path) -> Result<(), SettingError> {
        check_command(&self.command, self.timeout)?;
        self.directory = resolve_directory(&self.directory, base)?;
        Ok(())
    }

    fn to_program(&self) -> Program {
        Program {
            words: self.command.clone(),
            directory: self.directory.clone().into(),
            files: self.files.clone(),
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
        Ok(Plan {
            claimed_ns: Some(nanoseconds.max(1)),
            preparation_ns: runner.take_loading_time().as_nanos() as u64,
            violation: path.as_deref().and_then(forbidden_segment),
            ..path.into()
        })
    }
}

/// Describes the first segment that runs along no row, column or diagonal. The competition calls such a path invalid.
fn forbidden_segment(path: &[Cell]) -> Option<String> {
    path.windows(2).find_map(|ends| {
        let (straight, diagonal) = ends[0].steps_to(ends[1]);
        (straight > 0 && diagonal > 0).then(|| {
            format!(
                "the line from {} to {} runs along no row, column or diagonal, which the competition does not allow",
                ends[0], ends[1]
            )
        })
    })
}
