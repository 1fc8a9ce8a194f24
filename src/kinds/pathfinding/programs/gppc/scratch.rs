//! The folder in which an entry works on one map, and the running of it there.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::Case;
use super::files::{self, Answer};
use crate::algorithms::grid::Map;
use crate::input;
use crate::kinds::pathfinding::programs::check_claim;
use crate::programs::{Guard, Process};

const MAP: &str = "level.map";
const SCENARIO: &str = "level.map.scen";
const INDEX: &str = "index_data";
const TIMES: &str = "result.csv";
const PATHS: &str = "run.stdout";
const COMPLAINTS: &str = "run.stderr";

/// The most that an entry may write to one of those files, in KiB.
const LONGEST_OUTPUT: u64 = 256 * 1024;

/// Preparing may take so many times the time-out.
const PREPARING: f64 = 60.0;

pub struct Scratch {
    folder: TempDir,
    _guard: Guard,
    words: Vec<String>,
    directory: PathBuf,
    timeout: f64,
    size: [u16; 2],
}

impl Scratch {
    pub fn prepare(words: &[String], directory: &Path, timeout: f64, map: &Map) -> Result<Self> {
        let folder = TempDir::with_prefix("exp-gppc-").context("cannot make a scratch folder; set TMPDIR")?;
        // It runs elsewhere, so an argument that names one of its files must do so in full.
        let in_full = |word: &String| match input::resolve(directory, word) {
            path if path.is_file() => path.to_string_lossy().into(),
            _ => word.clone(),
        };
        let scratch = Self {
            _guard: Guard::of_folder(folder.path())?,
            folder,
            words: words[..1].iter().cloned().chain(words[1..].iter().map(in_full)).collect(),
            directory: directory.into(),
            timeout,
            size: [map.width(), map.height()],
        };

        fs::create_dir(scratch.path(INDEX))?;
        fs::write(scratch.path(MAP), map.to_string()).context("cannot write to the scratch folder")?;
        scratch.run(["-pre", MAP, "none"], PREPARING * timeout).context("the map was not prepared")?;
        Ok(scratch)
    }

    /// The size of what it saved when it prepared the map.
    pub fn index_bytes(&self) -> usize {
        let pattern = glob::Pattern::escape(&self.path(INDEX).to_string_lossy()) + "/**/*";
        let files = glob::glob(&pattern).into_iter().flatten().flatten().flat_map(|path| path.metadata());
        files.filter(|file| file.is_file()).map(|file| file.len() as usize).sum()
    }

    /// An answer for each of `cases`.
    pub fn check(&self, cases: &[Case]) -> Result<Vec<Answer>> {
        fs::write(self.path(SCENARIO), files::scenario(MAP, self.size, cases))?;
        let began = Instant::now();
        self.run(["-check", MAP, SCENARIO], self.timeout)?;
        let measured = began.elapsed();

        let answers = files::answers(cases, &self.read(TIMES)?, &self.read(PATHS)?)?;
        check_claim(answers.iter().map(|answer| answer.nanoseconds).fold(0, u64::saturating_add), measured)?;
        Ok(answers)
    }

    /// How far the last batch got.
    pub fn cases_timed(&self) -> usize {
        self.read(TIMES).map_or(0, |text| text.matches('\n').count().saturating_sub(1))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The message leaves out the folder, which differs from run to run.
    fn read(&self, name: &str) -> Result<String> {
        let text = input::read_text(&self.path(name), LONGEST_OUTPUT).ok();
        text.with_context(|| {
            format!("the program wrote no {name}; is it built on the competition's start kit?")
        })
    }

    /// Gives up when the program has timed no case for so many `seconds`.
    fn run(&self, arguments: [&str; 3], seconds: f64) -> Result<()> {
        [TIMES, PATHS, COMPLAINTS].into_iter().for_each(|name| _ = fs::remove_file(self.path(name)));
        let complaints = File::options().create(true).append(true).open(self.path(COMPLAINTS))?;
        let mut process = Process::start(&self.words, &self.directory, |command| {
            command.args(arguments).current_dir(self.folder.path()).env("GPPC_REDIRECT_OUTPUT", "1");
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(complaints);
        })?;

        let size = |name| self.path(name).metadata().map_or(0, |file| file.len());
        let began = Instant::now();
        let mut last_progress = (0, began);
        while !process.has_exited()? {
            if size(TIMES) != last_progress.0 {
                last_progress = (size(TIMES), Instant::now());
            }
            ensure!(
                last_progress.1.elapsed().as_secs_f64() < seconds,
                "the program timed out after {seconds} s"
            );
            let is_modest =
                [TIMES, PATHS, COMPLAINTS].into_iter().all(|name| size(name) <= LONGEST_OUTPUT * 1024);
            ensure!(is_modest, "the program's output is longer than the limit of 256 MiB");
            // Looking seldom leaves the processor to the entry, and adds at most 2% to a long preparation.
            std::thread::sleep(
                (began.elapsed() / 50).clamp(Duration::from_millis(1), Duration::from_millis(50)),
            );
        }

        match process.end()?.success() {
            true => Ok(()),
            false => Err(process.cause_of_death(self.read(COMPLAINTS).unwrap_or_default().as_bytes())),
        }
    }
}
