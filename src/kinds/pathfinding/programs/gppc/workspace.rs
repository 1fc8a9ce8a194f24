//! Running an entry on one map, in a scratch folder that holds its input, index and output files.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::files::{self, Answer, Query};
use crate::algorithms::grid::Map;
use crate::input;
use crate::programs::{Process, Program, ScratchFolder, check_reported_time};

const MAP_FILE: &str = "level.map";
const SCENARIO_FILE: &str = "level.map.scen";
const INDEX_FOLDER: &str = "index_data";
const TIMES_FILE: &str = "result.csv";
const PATHS_FILE: &str = "run.stdout";
const STDERR_FILE: &str = "run.stderr";
const OUTPUT_FILES: [&str; 3] = [TIMES_FILE, PATHS_FILE, STDERR_FILE];

/// The size limit of each output file.
const MAX_OUTPUT_KIB: u64 = 256 * 1024;

/// Preparing a map may take this many times as long as the time-out for one case.
const PREPARATION_TIMEOUT_FACTOR: f64 = 60.0;

pub struct Workspace {
    folder: ScratchFolder,
    program: Program,
    /// The time limit for one case, in seconds.
    timeout: f64,
    /// The map's width and height.
    size: [u16; 2],
}

impl Workspace {
    /// Creates the scratch folder, and runs the entry's preprocessing on `map`.
    pub fn prepare(program: Program, timeout: f64, map: &Map) -> Result<Self> {
        let workspace = Self {
            folder: ScratchFolder::new("exp-gppc-")?,
            program: program.with_absolute_arguments(),
            timeout,
            size: [map.width(), map.height()],
        };

        fs::create_dir(workspace.path(INDEX_FOLDER))?;
        fs::write(workspace.path(MAP_FILE), map.to_string()).context("cannot write to the scratch folder")?;
        workspace
            .run(["-pre", MAP_FILE, "none"], PREPARATION_TIMEOUT_FACTOR * timeout)
            .context("the map was not prepared")?;
        Ok(workspace)
    }

    /// The total size of the files that the entry saved when it prepared the map.
    pub fn index_bytes(&self) -> usize {
        let pattern = glob::Pattern::escape(&self.path(INDEX_FOLDER).to_string_lossy()) + "/**/*";
        let files = glob::glob(&pattern).into_iter().flatten().flatten().flat_map(|path| path.metadata());
        files.filter(|file| file.is_file()).map(|file| file.len() as usize).sum()
    }

    /// Runs the entry on a batch, and returns one answer for each case.
    pub fn solve(&self, cases: &[Query]) -> Result<Vec<Answer>> {
        fs::write(self.path(SCENARIO_FILE), files::scenario(MAP_FILE, self.size, cases))?;
        let started = Instant::now();
        self.run(["-check", MAP_FILE, SCENARIO_FILE], self.timeout)?;
        let measured = started.elapsed();

        let answers = files::answers(cases, &self.read(TIMES_FILE)?, &self.read(PATHS_FILE)?)?;
        check_reported_time(
            answers.iter().map(|answer| answer.nanoseconds).fold(0, u64::saturating_add),
            measured,
        )?;
        Ok(answers)
    }

    /// The number of cases in the last batch for which the entry wrote a time.
    pub fn cases_timed(&self) -> usize {
        self.read(TIMES_FILE).map_or(0, |text| text.matches('\n').count().saturating_sub(1))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Reads an output file. The error is saved with the trial, so it omits the folder, which differs between runs.
    fn read(&self, name: &str) -> Result<String> {
        let text = input::read_text(&self.path(name), MAX_OUTPUT_KIB).ok();
        text.with_context(|| {
            format!("the program wrote no {name}; is it built on the competition's start kit?")
        })
    }

    /// Runs the entry until it exits. It times out if it finishes no case for `seconds`.
    fn run(&self, arguments: [&str; 3], seconds: f64) -> Result<()> {
        for name in OUTPUT_FILES {
            _ = fs::remove_file(self.path(name));
        }
        let stderr = File::options().create(true).append(true).open(self.path(STDERR_FILE))?;
        let mut process = Process::start(&self.program.words, &self.program.directory, |command| {
            command.args(arguments).current_dir(self.folder.path()).env("GPPC_REDIRECT_OUTPUT", "1");
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr);
        })?;

        let size = |name| self.path(name).metadata().map_or(0, |file| file.len());
        let mut times_size = 0;
        let has_progressed = || {
            ensure!(
                OUTPUT_FILES.into_iter().all(|name| size(name) <= MAX_OUTPUT_KIB * 1024),
                "the program's output is longer than the limit of 256 MiB"
            );
            let previous_size = times_size;
            times_size = size(TIMES_FILE);
            Ok(times_size != previous_size)
        };

        match process.wait_timeout(Duration::from_secs_f64(seconds), has_progressed)? {
            Some(status) if status.success() => Ok(()),
            Some(_) => Err(process.exit_error(self.read(STDERR_FILE).unwrap_or_default().as_bytes())),
            None => bail!("the program timed out after {seconds} s"),
        }
    }
}
