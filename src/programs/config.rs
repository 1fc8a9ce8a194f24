//! The keys that every user's program has in an experiment file: `command`, `directory` and `timeout`.
//!
//! Each planner declares these as its own fields, because serde cannot both flatten a struct and refuse unknown keys.

use std::path::{Path, PathBuf};

use crate::algorithms::params::Real;
use crate::input::{self, SettingError};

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

/// Turns the `directory` key, which is relative to `base`, into an absolute path. A run can then be resumed from any
/// working directory.
pub fn resolve_directory(directory: &str, base: &Path) -> Result<String, SettingError> {
    let directory =
        std::path::absolute(input::resolve(base, directory).join(".")).map_err(SettingError::new)?;
    Ok(directory.components().collect::<PathBuf>().to_string_lossy().into())
}
