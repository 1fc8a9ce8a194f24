//! `timing/run.json`: which command started a run, and which processes ran its trials, where and when.

use anyhow::{Context, Result};
use chrono::Utc;
use serde::Deserialize;
use serde_json::json;

use super::{Checksums, Folder, Launch, Writer, files, write_atomically};

/// Writes `timing/run.json`. `last_writer` is this process, which is about to finish the run.
pub fn write_run_info(folder: &Folder, writers: &[Writer], last_writer: &Writer) -> Result<()> {
    let mut writers: Vec<_> = writers.iter().filter(|writer| writer.id != last_writer.id).cloned().collect();
    writers.push(Writer { end: Utc::now(), has_exited: true, ..last_writer.clone() });
    let last = &writers[writers.len() - 1];
    let first = writers.iter().find(|writer| writer.reused_from.is_none()).unwrap_or(last);
    let Launch { command, git, .. } = Launch::read(folder);
    let info = json!({
        "exp_version": first.exp_version,
        "host": first.host,
        "cpu": first.cpu,
        "jobs": first.jobs,
        "start": first.start,
        "end": last.end,
        "loading_seconds": writers.iter().map(|writer| writer.loading_seconds).sum::<f64>(),
        "preparation_seconds": writers.iter().map(|writer| writer.preparation_seconds).sum::<f64>(),
        "disturbed_trials": Writer::disturbed_among(&writers),
        "command": command,
        "git": git,
        "writers": writers,
    });
    write_atomically(&folder.path(Folder::RUN_INFO), &folder.live(), |file| Ok(writeln!(file, "{info:#}")?))
}

/// The writers that `timing/run.json` lists. Empty if the file is missing.
pub fn read_writers(folder: &Folder) -> Result<Vec<Writer>> {
    #[derive(Deserialize)]
    struct Info {
        exp_version: String,
        host: String,
        writers: Vec<Writer>,
    }

    let path = folder.path(Folder::RUN_INFO);
    if !folder.has(Folder::RUN_INFO) {
        return Ok(Vec::new());
    }
    let text = folder.read_text(Folder::RUN_INFO)?;
    let mut info: Info =
        serde_json::from_str(&text).with_context(|| format!("{} is damaged", path.display()))?;
    // The top-level fields describe the first writer that ran trials. They take priority over that writer's
    // own entry, because a person who corrects the version or the host by hand would edit the top-level fields.
    if let Some(first) = info.writers.iter_mut().find(|writer| writer.reused_from.is_none()) {
        first.exp_version = info.exp_version;
        first.host = info.host;
    }
    Ok(info.writers.into_iter().map(Writer::sanitized).collect())
}

/// Whether a finished run's manifest, trials and times exist and are unedited.
///
/// `timing/run.json` is the last file that a run writes. So the checksums, which are slow to compute, are needed
/// only if one of the others is newer, as it may be in a copy of the folder.
pub fn has_unedited_trials(folder: &Folder) -> bool {
    let modified = |name| folder.path(name).metadata().and_then(|file| file.modified()).ok();
    let times: Option<Vec<_>> =
        [files::MANIFEST, files::TRIALS, files::TIMES].into_iter().map(modified).collect();
    let Some(times) = times else { return false };
    times.into_iter().max() <= modified(Folder::RUN_INFO) || Checksums::read(folder).edited(folder).is_empty()
}
