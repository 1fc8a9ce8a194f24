//! Finds the runs in a folder, and reads just enough of each to tell it from the others.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};

use super::run_settings::{Keep, keep_differences};
use super::{BriefAnswer, RunSetting, open_with_cached_findings};
use crate::input::printable;
use crate::model::parallel::in_parallel;
use crate::results::live::{Activity, QueueProbe, State};
use crate::results::{Folder, Launch, Manifest, Run, files};

/// Runs are looked for this many levels below the listed folder, as in `results/2026/march/first`.
const MAX_DEPTH: usize = 3;

pub struct ListedRun {
    pub root: PathBuf,
    /// The path from the listed folder, as printable text.
    pub folder: String,
    /// When the run began.
    pub date: DateTime<Utc>,
    pub launch: Launch,
    /// The error is why the folder cannot be read.
    pub details: Result<RunDetails, String>,
}

pub struct RunDetails {
    pub name: String,
    pub kind: String,
    pub description: Option<String>,
    pub state: State,
    pub is_tuning: bool,
    /// The numbers of trials done and in all. `None` for a finished run and for a tuning.
    pub progress: Option<(usize, usize)>,
    /// The settings in which the run differs from the others of its name.
    pub settings: Vec<RunSetting>,
    /// For a tuning, this is its confirmation's answer, and `None` until the tuning has finished.
    pub answer: Option<BriefAnswer>,
}

/// The runs in `parent`, the newest first. `probe` says whether a submitted run is still queued.
pub fn list_runs(parent: &Path, probe: QueueProbe) -> Result<Vec<ListedRun>> {
    fs::read_dir(parent).with_context(|| format!("cannot list {}", parent.display()))?;
    let mut roots = Vec::new();
    find_runs(parent, MAX_DEPTH, &mut roots);
    let mut runs = in_parallel(&roots, |root| ListedRun::read(root, parent, probe));
    runs.sort_by(|a, b| (b.date, &b.root).cmp(&(a.date, &a.root)));

    let mut by_name = BTreeMap::<&str, Vec<_>>::new();
    for RunDetails { name, settings, .. } in runs.iter_mut().filter_map(|run| run.details.as_mut().ok()) {
        by_name.entry(name).or_default().push(settings);
    }
    for namesakes in by_name.values_mut() {
        keep_differences(namesakes, Keep::Unusual);
    }
    Ok(runs)
}

/// Adds `path` if it is a result folder, even a damaged one. Otherwise looks `level` levels into it.
fn find_runs(path: &Path, level: usize, roots: &mut Vec<PathBuf>) {
    let folder = Folder::at(path);
    if folder.has(files::MANIFEST) || (folder.has(files::CASES) && folder.has(files::VARIANTS)) {
        roots.push(path.into());
    } else if level > 0 {
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
            find_runs(&entry.path(), level - 1, roots);
        }
    }
}

impl ListedRun {
    fn read(root: &Path, parent: &Path, probe: QueueProbe) -> Self {
        let folder = Folder::at(root);
        let launch = Launch::read(&folder);
        let modified = |path: &Path| Some(path.metadata().ok()?.modified().ok()?.into());
        let date =
            launch.start.or_else(|| modified(&folder.path(files::MANIFEST))).or_else(|| modified(root));
        let relative = root.strip_prefix(parent).ok().filter(|path| !path.as_os_str().is_empty());
        Self {
            root: root.into(),
            folder: printable(&relative.unwrap_or(root).to_string_lossy()),
            date: date.unwrap_or_default(),
            launch,
            details: RunDetails::read(&folder, probe).map_err(|error| printable(&format!("{error:#}"))),
        }
    }
}

impl RunDetails {
    fn read(folder: &Folder, probe: QueueProbe) -> Result<Self> {
        let manifest = Manifest::read(folder)?;
        let mut activity = Activity::default();
        let (mut progress, mut answer) = (None, None);
        if folder.is_finished() {
            activity.finish();
            let result = if manifest.tuning.is_some() {
                Manifest::of_result(folder.root())?.0
            } else {
                folder.clone()
            };
            let compute = || BriefAnswer::compute(&open_with_cached_findings(folder.root())?);
            answer = Some(BriefAnswer::saved(&result).map_or_else(compute, Ok)?);
        } else {
            activity.refresh(folder);
            activity.check_queue_with(probe, folder);
            if manifest.tuning.is_none() {
                let run = Run::open(folder.root())?;
                progress = Some((run.trials.done(), run.trials.total()));
                answer = Some(BriefAnswer::compute(&run)?);
            }
        }

        let settings = RunSetting::all(&manifest);
        let Manifest { name, kind, description, tuning, .. } = manifest;
        Ok(Self {
            name,
            kind,
            description,
            state: activity.state,
            is_tuning: tuning.is_some(),
            progress,
            settings,
            answer,
        })
    }
}
