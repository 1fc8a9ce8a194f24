//! Records how a run was started: the command line, and what git says about the experiment's folder.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::input::printable;
use crate::results::{GitState, Launch};

/// The record of this process, which is about to run the experiment in `file`.
pub fn this_launch(file: &Path) -> Launch {
    let mut words: Vec<_> = std::env::args_os().map(|word| printable(&word.to_string_lossy())).collect();
    // A result folder is often shared, and the program's folder may name the user.
    if let Some(program) = words.first_mut() {
        *program = program.rsplit('/').next().unwrap_or_default().into();
    }
    Launch {
        start: Some(chrono::Utc::now()),
        command: Some(words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")),
        git: git_state(file),
    }
}

/// Quotes a word for a shell. An `=` is harmless in an argument, so `seed=3` stays as it was typed.
fn quoted(word: &str) -> String {
    let is_plain = shlex::try_quote(&word.replace('=', "_")).is_ok_and(|quoted| quoted.len() == word.len());
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default().into() }
}

/// `None` if git is not installed, or if `file` is not in a repository with a commit.
fn git_state(file: &Path) -> Option<GitState> {
    let file = file.canonicalize().ok()?;
    let mut git = Git { folder: file.parent()?, overrides: vec![("core.fsmonitor".into(), "false")] };
    let commit = git.output(&["rev-parse", "--verify", "HEAD"])?.trim().into();

    // `git status` runs the filter programs that a repository's configuration names. An experiment may come from
    // anyone, and runs no program without --allow-commands, so the filters are turned off.
    let filters = git.output(&["config", "--name-only", "--get-regexp", r"^filter\."]).unwrap_or_default();
    git.overrides.extend(filters.lines().map(|key| (key.into(), "")));

    let changes =
        git.output(&["status", "--porcelain", "--untracked-files=no", "--ignore-submodules=dirty"])?;
    let tracked = git.output(&["ls-files", "--", &file.file_name()?.to_string_lossy()])?;
    Some(GitState { commit, has_changes: !changes.is_empty() || tracked.is_empty() })
}

struct Git<'a> {
    folder: &'a Path,
    /// Configuration keys, each with the value that replaces the repository's own.
    overrides: Vec<(String, &'static str)>,
}

impl Git<'_> {
    /// What a git command prints. `None` if it fails. The command neither writes files nor uses the network.
    fn output(&self, arguments: &[&str]) -> Option<String> {
        let mut command = Command::new("git");
        command.args(["--no-optional-locks", "--literal-pathspecs"]).args(arguments).current_dir(self.folder);
        command.env("GIT_ALLOW_PROTOCOL", "").env("GIT_CONFIG_COUNT", self.overrides.len().to_string());
        for (index, (key, value)) in self.overrides.iter().enumerate() {
            command
                .env(format!("GIT_CONFIG_KEY_{index}"), key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        let output = command.stdin(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into())
    }
}
