//! `timing/run.json`: which processes ran a folder's trials, where and when.

use anyhow::{Context, Result};
use chrono::Utc;
use serde::Deserialize;
use serde_json::json;

use super::{Folder, Writer, write_atomically};

/// Writes `timing/run.json`. `last_writer` is this process, which is about to finish the run.
pub fn write_run_info(folder: &Folder, writers: &[Writer], last_writer: &Writer) -> Result<()> {
    let mut writers: Vec<_> = writers.iter().filter(|writer| writer.id != last_writer.id).cloned().collect();
    writers.push(Writer { end: Utc::now(), has_exited: true, ..last_writer.clone() });
    let last = &writers[writers.len() - 1];
    let first = writers.iter().find(|writer| writer.reused_from.is_none()).unwrap_or(last);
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
    // own entry, because they are the ones that a person would correct.
    if let Some(first) = info.writers.iter_mut().find(|writer| writer.reused_from.is_none()) {
        first.exp_version = info.exp_version;
        first.host = info.host;
    }
    Ok(info.writers.into_iter().map(Writer::sanitized).collect())
}
