//! The keys that every user's program has in an experiment file: `command`, `directory`, `files` and `timeout`.
//!
//! Each planner declares these as its own fields, because serde cannot both flatten a struct and refuse unknown keys.

use std::path::{Component, Path, PathBuf};

use crate::algorithms::params::Real;
use crate::input::SettingError;

/// A time limit in seconds.
pub type Timeout = Real<0, 1_000_000>;

pub fn default_timeout() -> Timeout {
    Real::of(60.0)
}

/// Checks the `command` and `timeout` keys.
pub fn check_command(command: &[String], timeout: Timeout) -> Result<(), SettingError> {
    if command.first().is_none_or(String::is_empty) {
        return Err(SettingError::at(
            "command",
            "name a program and its arguments, as in [python3, planner.py]",
        ));
    }
    if timeout.get() == 0.0 {
        return Err(SettingError::at(
            "timeout",
            "a program cannot answer in 0 seconds; set a longer timeout",
        ));
    }
    Ok(())
}

/// Turns the `directory` key into the form that a result folder saves. That form is relative to `base`, the folder of
/// the experiment file, so that it does not reveal the user's paths. An absolute path stays as it is only if it has
/// nothing in common with `base`.
///
/// A planner is later built with the absolute path in this key, and with an empty `base`.
pub fn resolve_directory(directory: &str, base: &Path) -> Result<String, SettingError> {
    let written = Path::new(directory);
    let path = relative_to(base, written).unwrap_or_else(|| written.into());
    let path: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    Ok(if path.as_os_str().is_empty() { ".".into() } else { path.to_string_lossy().into() })
}

/// The way from `base` to the absolute `path`. `None` if they share only the root.
fn relative_to(base: &Path, path: &Path) -> Option<PathBuf> {
    if path.is_relative() {
        return None;
    }
    let (base, path) = (base.canonicalize().ok()?, path.canonicalize().ok()?);
    let (levels, shared) = base.ancestors().enumerate().find(|(_, folder)| path.starts_with(folder))?;
    let up: PathBuf = std::iter::repeat_n("..", levels).collect();
    shared.parent().and(path.strip_prefix(shared).ok()).map(|down| up.join(down))
}
