//! The record of the Slurm jobs that a run was submitted to.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use crate::results::folder::read_regular;
use crate::results::{Folder, write_atomically};

const EXTENSION: &str = "slurm";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Submission {
    /// The ids of the job array and of the job that finishes the folder, in that order.
    pub jobs: Vec<u64>,
    /// The cluster's name, if the user chose one.
    pub cluster: Option<String>,
    pub time: DateTime<Utc>,
    /// The absolute path of the folder that the jobs write to. A copy of the folder ignores this record.
    pub folder: PathBuf,
}

impl Submission {
    fn path(&self, folder: &Folder) -> PathBuf {
        folder.live().join(format!("{}.{EXTENSION}", self.time.timestamp_micros()))
    }

    pub fn save(&self, folder: &Folder) -> Result<()> {
        // The jobs may have finished the run already.
        if folder.is_finished() {
            return Ok(());
        }
        fs::create_dir_all(folder.live())
            .with_context(|| format!("cannot write to {}", folder.root().display()))?;
        write_atomically(&self.path(folder), &folder.live(), |file| Ok(serde_json::to_writer(file, self)?))
    }

    /// Removes the record, after the jobs have been cancelled.
    pub fn remove(&self, folder: &Folder) {
        _ = fs::remove_file(self.path(folder));
    }

    /// The job ids, joined by `separator`.
    pub fn numbers(&self, separator: &str) -> String {
        self.jobs.iter().map(u64::to_string).collect::<Vec<_>>().join(separator)
    }
}

impl Folder {
    /// The submissions for this folder, the earliest first. Records that were copied from another folder are
    /// skipped.
    pub fn submissions(&self) -> Vec<Submission> {
        let read =
            |path: &PathBuf| serde_json::from_slice::<Submission>(&read_regular(path, 1 << 20).ok()?).ok();
        let is_ours =
            |submission: &Submission| self.root().canonicalize().is_ok_and(|root| root == submission.folder);
        self.live_files(EXTENSION).iter().filter_map(read).filter(is_ours).collect()
    }
}
