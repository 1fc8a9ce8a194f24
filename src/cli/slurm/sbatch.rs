//! Slurm's `sbatch`: the options that cannot be passed on to it, and the job number that it answers with.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

/// An option as sbatch reads it.
struct Flag {
    long: &'static str,
    /// sbatch takes any unambiguous beginning of a long name, and this is the shortest.
    shortest: &'static str,
    letter: Option<char>,
}

const CLUSTERS: Flag = Flag { long: "clusters", shortest: "cluster", letter: Some('M') };

const REFUSED: [(Flag, &str); 5] = [
    (
        Flag { long: "array", shortest: "ar", letter: Some('a') },
        "exp makes the array itself; use --shards and --at-once",
    ),
    (
        Flag { long: "quiet", shortest: "qu", letter: Some('Q') },
        "it hides the job numbers, which exp needs; leave it out",
    ),
    (
        Flag { long: "wait", shortest: "wait", letter: Some('W') },
        "it would hold back the job that finishes the folder; wait with `exp watch`",
    ),
    (Flag { long: "test-only", shortest: "te", letter: None }, "it submits nothing; use `exp check`"),
    (Flag { long: "wrap", shortest: "wr", letter: None }, "exp writes the job's script itself; leave it out"),
];

/// Letters that take no value, so that others may follow them behind one dash.
const SWITCHES: &str = "hHOQsvVW";

impl Flag {
    fn is_in(&self, argument: &str) -> bool {
        if let Some(long) = argument.strip_prefix("--") {
            let name = long.split('=').next().unwrap_or_default();
            return name.starts_with(self.shortest) && self.long.starts_with(name);
        }
        let letters = argument.strip_prefix('-').unwrap_or_default();
        let switches = letters.chars().take_while(|letter| SWITCHES.contains(*letter)).count();
        letters.chars().take(switches + 1).any(|letter| Some(letter) == self.letter)
    }
}

pub fn check_options(arguments: &[String]) -> Result<()> {
    for (flag, why) in REFUSED {
        if let Some(given) = arguments.iter().find(|argument| flag.is_in(argument)) {
            let meaning = if given.starts_with("--") { String::new() } else { format!(" (--{})", flag.long) };
            bail!("{given}{meaning} cannot be passed on to sbatch: {why}");
        }
    }
    Ok(())
}

pub fn names_clusters(arguments: &[String]) -> bool {
    let variables = ["SBATCH_CLUSTERS", "SLURM_CLUSTERS"];
    arguments.iter().any(|argument| CLUSTERS.is_in(argument))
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
    // These stand for options that are refused.
    command.env_remove("SBATCH_WAIT").env_remove("SBATCH_ARRAY_INX");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().context("cannot run sbatch")?;
    // If sbatch has refused its options and left, its status says so.
    _ = child.stdin.take().expect("it is piped").write_all(script.as_bytes());
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "sbatch refused the job ({})", output.status);

    // A site's wrapper may print more than `NUMBER` or `NUMBER;CLUSTER`.
    let answer = String::from_utf8_lossy(&output.stdout);
    let job = |line: &str| {
        let mut parts = line.trim().split(';');
        Some(Job { number: parts.next()?.parse().ok()?, cluster: parts.next().map(String::from) })
    };
    answer
        .lines()
        .rev()
        .find_map(job)
        .with_context(|| format!("sbatch answered `{}`, which is no job number", answer.trim()))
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
