//! Calling Slurm's `sbatch`: refusing the options that conflict with exp's own, and parsing the job number.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// The ways to spell one of sbatch's options.
struct Flag {
    long: &'static str,
    /// sbatch accepts any unambiguous prefix of a long name. This is the shortest such prefix.
    min_prefix: &'static str,
    letter: Option<char>,
}

const CLUSTERS: Flag = Flag { long: "clusters", min_prefix: "cluster", letter: Some('M') };

/// The options that users may not pass to sbatch, each with the reason.
const REFUSED: [(Flag, &str); 5] = [
    (
        Flag { long: "array", min_prefix: "ar", letter: Some('a') },
        "exp makes the array itself; use --shards and --at-once",
    ),
    (
        Flag { long: "quiet", min_prefix: "qu", letter: Some('Q') },
        "it hides the job numbers, which exp needs; leave it out",
    ),
    (
        Flag { long: "wait", min_prefix: "wait", letter: Some('W') },
        "it would delay the job that finishes the folder; wait with `exp watch`",
    ),
    (Flag { long: "test-only", min_prefix: "te", letter: None }, "it submits nothing; use `exp check`"),
    (
        Flag { long: "wrap", min_prefix: "wr", letter: None },
        "exp writes the job's script itself; leave it out",
    ),
];

/// The short options that take no value. More options may follow them after one dash, as in `-vQ`.
const SWITCHES: &str = "hHOQsvVW";

impl Flag {
    fn matches(&self, argument: &str) -> bool {
        if let Some(long) = argument.strip_prefix("--") {
            let name = long.split('=').next().unwrap_or_default();
            return name.starts_with(self.min_prefix) && self.long.starts_with(name);
        }
        let letters = argument.strip_prefix('-').unwrap_or_default();
        let switches = letters.chars().take_while(|letter| SWITCHES.contains(*letter)).count();
        letters.chars().take(switches + 1).any(|letter| Some(letter) == self.letter)
    }
}

/// Refuses the user's sbatch arguments if any of them conflicts with how exp submits its jobs.
pub fn check_options(arguments: &[String]) -> Result<()> {
    for (flag, reason) in REFUSED {
        if let Some(given) = arguments.iter().find(|argument| flag.matches(argument)) {
            let meaning = if given.starts_with("--") { String::new() } else { format!(" (--{})", flag.long) };
            bail!("{given}{meaning} cannot be passed on to sbatch: {reason}");
        }
    }
    Ok(())
}

/// Whether the arguments or the environment tell sbatch which clusters to use.
pub fn names_clusters(arguments: &[String]) -> bool {
    let variables = ["SBATCH_CLUSTERS", "SLURM_CLUSTERS"];
    arguments.iter().any(|argument| CLUSTERS.matches(argument))
        || variables.iter().any(|name| std::env::var_os(name).is_some())
}

pub struct Job {
    pub number: u64,
    pub cluster: Option<String>,
}

/// Submits `script` to run in `root`.
pub fn submit(root: &Path, options: impl Iterator<Item = String>, script: &str) -> Result<Job> {
    let mut command = Command::new("sbatch");
    command.arg("--parsable").arg("--chdir").arg(std::path::absolute(root)?).args(options);
    // These variables are equivalent to the refused options `--wait` and `--array`.
    command.env_remove("SBATCH_WAIT").env_remove("SBATCH_ARRAY_INX");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().context("cannot run sbatch")?;
    // The write fails if sbatch has rejected its options and exited. The exit status below reports that.
    _ = child.stdin.take().expect("it is piped").write_all(script.as_bytes());
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "sbatch refused the job ({})", output.status);

    // A site's wrapper may print more than `NUMBER` or `NUMBER;CLUSTER`.
    let stdout = String::from_utf8_lossy(&output.stdout);
    let parse_job = |line: &str| {
        let mut parts = line.trim().split(';');
        Some(Job { number: parts.next()?.parse().ok()?, cluster: parts.next().map(String::from) })
    };
    stdout
        .lines()
        .rev()
        .find_map(parse_job)
        .with_context(|| format!("sbatch printed `{}`, which is not a job number", stdout.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_refused_however_it_is_spelt_and_its_neighbours_are_not() {
        let is_refused = |argument: &str| check_options(&[argument.into()]).is_err();
        let refused =
            ["-Q", "-vQ", "--qui", "-W", "-HW", "--wait", "-a1-4", "--arr=1-4", "--test-only", "--wrap=x"];
        assert_eq!(refused.map(is_refused), [true; 10]);
        let passed_on =
            ["--wait-all-nodes=1", "-JQ", "-Aa", "--qos=low", "--account=W", "-Mfar", "--time=5", "Q"];
        assert_eq!(passed_on.map(is_refused), [false; 8]);
    }
}
