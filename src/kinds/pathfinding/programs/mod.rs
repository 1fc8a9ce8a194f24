//! The planners that are users' own programs.

mod command;
mod gppc;

use std::path::{Path, PathBuf};

pub use command::Command;
pub use gppc::Gppc;

use crate::algorithms::params::Real;
use crate::input::{self, Problem};

type Seconds = Real<0, 1_000_000>;

fn default_timeout() -> Seconds {
    Real::of(60.0)
}

/// Checks the keys that all programs have. Gives the `directory` in full, so that a resumed run finds the program
/// from anywhere.
fn settle(command: &[String], directory: &str, timeout: Seconds, base: &Path) -> Result<String, Problem> {
    if command.first().is_none_or(String::is_empty) {
        return Err(Problem::at("command", "name a program and its arguments, as in [python3, planner.py]"));
    }
    if timeout.get() == 0.0 {
        return Err(Problem::at("timeout", "no program answers in 0 seconds; give it longer"));
    }

    let directory = std::path::absolute(input::resolve(base, directory).join(".")).map_err(Problem::new)?;
    Ok(directory.components().collect::<PathBuf>().to_string_lossy().into())
}

/// Refuses a program's own time for some work if exp `measured` less round it.
fn check_claim(nanoseconds: u64, measured: std::time::Duration) -> anyhow::Result<()> {
    anyhow::ensure!(
        u128::from(nanoseconds) <= measured.as_nanos(),
        "the program claims a longer time than exp measured round it; is it in nanoseconds, and for this case alone?"
    );
    Ok(())
}
