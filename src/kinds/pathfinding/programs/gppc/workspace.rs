//! Running an entry on one map, in a scratch folder that holds its input, index and output files.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::files::{self, Answer, Query};
use crate::algorithms::grid::Map;
use crate::input;
use crate::programs::{
    MAX_STDERR_BYTES, Process, Program, ScratchFolder, check_reported_time, record_input, record_stderr,
};

const MAP_FILE: &str = "level.map";
const SCENARIO_FILE: &str = "level.map.scen";
const INDEX_FOLDER: &str = "index_data";
const TIMES_FILE: &str = "result.csv";
const PATHS_FILE: &str = "run.stdout";
const STDERR_FILE: &str = "run.stderr";
const OUTPUT_FILES: [&str; 3] = [TIMES_FILE, PATHS_FILE, STDERR_FILE];

/// The size limit of each output file.
const MAX_OUTPUT_KIB: u64 = 256 * 1024;

/// Preprocessing a map, and loading its index, may each take this many times as long as the time-out for one case.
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
        workspace.run(["-pre", MAP_FILE, "none"]).context("the map was not prepared")?;
        Ok(workspace)
    }

    /// The total size of the files that the entry saved when it prepared the map.
    pub fn index_bytes(&self) -> usize {
        let pattern = glob::Pattern::escape(&self.path(INDEX_FOLDER).to_string_lossy()) + "/**/*";
        let files = glob::glob(&pattern).into_iter().flatten().flatten().flat_map(|path| path.metadata());
        files.filter(|file| file.is_file()).map(|file| file.len() as usize).sum()
    }

    /// Runs the entry on a batch, and returns one answer for each case, and the time that the entry spent on loading.
    pub fn solve(&self, cases: &[Query]) -> Result<(Vec<Answer>, Duration)> {
        let scenario = files::scenario(MAP_FILE, self.size, cases);
        record_input(scenario.trim_end()).context("cannot save the program's input")?;
        fs::write(self.path(SCENARIO_FILE), scenario)?;
        let started = Instant::now();
        let loading_time = self.run(["-check", MAP_FILE, SCENARIO_FILE])?;
        let measured = started.elapsed();

        let answers = files::answers(cases, &self.read(TIMES_FILE)?, &self.read(PATHS_FILE)?)?;
        check_reported_time(
            answers.iter().map(|answer| answer.nanoseconds).fold(0, u64::saturating_add),
            measured,
        )?;
        Ok((answers, loading_time))
    }

    /// Whether the entry has finished loading. The start kit creates the file of times when `PrepareForSearch` returns.
    pub fn has_loaded(&self) -> bool {
        self.path(TIMES_FILE).exists()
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

    /// The end of what the entry last wrote to standard error.
    fn stderr_tail(&self) -> Result<Vec<u8>> {
        let mut file = File::open(self.path(STDERR_FILE))?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_STDERR_BYTES as u64)))?;
        let mut tail = Vec::new();
        file.read_to_end(&mut tail)?;
        Ok(tail)
    }

    /// Runs the entry until it exits, and returns how long it took to load.
    fn run(&self, arguments: [&str; 3]) -> Result<Duration> {
        for name in OUTPUT_FILES {
            _ = fs::remove_file(self.path(name));
        }
        let stderr = File::options().create(true).append(true).open(self.path(STDERR_FILE))?;
        let mut process = Process::start(&self.program.words, &self.program.directory, |command| {
            command.args(arguments).current_dir(self.folder.path()).env("GPPC_REDIRECT_OUTPUT", "1");
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr);
        })?;

        let ending = self.wait_for(&mut process);
        let stderr = self.stderr_tail().unwrap_or_default();
        record_stderr(&stderr);
        let (status, loading_time) = ending?;
        if status.success() { Ok(loading_time) } else { Err(process.exit_error(&stderr)) }
    }

    /// Waits for the entry's exit, and measures how long it loads. The time limit for preparation applies until it has
    /// loaded. After that, it must finish a case within each time-out.
    fn wait_for(&self, process: &mut Process) -> Result<(ExitStatus, Duration)> {
        let started = Instant::now();
        let size = |name| self.path(name).metadata().ok().map(|file| file.len());
        let mut loading_time = None;
        let mut times_size = None;
        let mut last_progress = started;
        let has_progressed = || {
            ensure!(
                OUTPUT_FILES.into_iter().filter_map(size).all(|bytes| bytes <= MAX_OUTPUT_KIB * 1024),
                "the program's output is longer than the limit of 256 MiB"
            );
            let previous_size = std::mem::replace(&mut times_size, size(TIMES_FILE));
            if times_size != previous_size {
                loading_time.get_or_insert_with(|| started.elapsed());
                last_progress = Instant::now();
            }
            let is_stuck = loading_time.is_some() && last_progress.elapsed().as_secs_f64() >= self.timeout;
            ensure!(!is_stuck, "the program timed out after {} s", self.timeout);
            Ok(loading_time.is_some())
        };

        let seconds = PREPARATION_TIMEOUT_FACTOR * self.timeout;
        let status = process.wait_timeout(Duration::from_secs_f64(seconds), has_progressed)?;
        let status =
            status.with_context(|| format!("the program timed out after {seconds} s of preparation"))?;
        Ok((status, loading_time.unwrap_or_else(|| started.elapsed())))
    }
}
