//! How a run was started: the command line, and the git commit of the experiment's folder.
//!
//! The process that finishes a run may be another one, even on another host. So the record waits under `live/`
//! until that process copies it into `timing/run.json`.

use std::fs;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::Folder;
use crate::input::printable;

/// The record's path while the run is unfinished.
pub(super) const PENDING: &str = "live/launch.json";

/// A folder of an older format has only `start`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Launch {
    pub start: Option<DateTime<Utc>>,
    /// The command line, quoted as a shell would need it.
    pub command: Option<String>,
    pub git: Option<GitState>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GitState {
    pub commit: String,
    /// Whether a tracked file differed from the commit, or the experiment file was not tracked.
    pub has_changes: bool,
}

impl Launch {
    /// Saves the record, unless the folder has one. Shards share a folder, and the first shard's record stays.
    pub fn save(&self, folder: &Folder) -> Result<()> {
        if folder.has(PENDING) || folder.has_tables() {
            return Ok(());
        }
        fs::create_dir_all(folder.live())
            .with_context(|| format!("cannot write to {}", folder.root().display()))?;
        folder.write_text(PENDING, &serde_json::to_string(self)?)
    }

    /// The folder's record. It is empty if the folder has none, or if it is damaged.
    pub fn read(folder: &Folder) -> Self {
        let read = |name| serde_json::from_str::<Self>(&folder.read_text(name).ok()?).ok();
        let Self { start, command, git } =
            read(Folder::RUN_INFO).or_else(|| read(PENDING)).unwrap_or_default();
        Self {
            start,
            command: command.as_deref().map(printable),
            git: git.map(|git| GitState { commit: printable(&git.commit), ..git }),
        }
    }
}

impl std::fmt::Display for GitState {
    /// For example `3f9c2a71d0 with changes`.
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:.10}{}", self.commit, if self.has_changes { " with changes" } else { "" })
    }
}
