//! Asking Slurm about submitted jobs with `squeue`, and cancelling them with `scancel`.

use std::io::Read;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::results::live::Submission;
use crate::results::{Folder, Run};

/// When Slurm's controller is down, its commands keep trying for a minute. exp gives up sooner.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Makes `run` ask Slurm, whenever it is refreshed, whether its jobs are still queued.
pub fn follow_jobs(mut run: Run) -> Run {
    run.activity.check_queue_with(is_in_queue, &run.folder);
    run
}

/// Whether Slurm still has any of the jobs. `None` if Slurm cannot be asked.
pub fn is_in_queue(submission: &Submission) -> Option<bool> {
    let output = run_slurm_command(
        submission,
        "squeue",
        ["--noheader", "--format=%F", &format!("--jobs={}", submission.numbers(","))],
    )
    .ok()?;
    match output {
        Ok(listed) => Some(
            listed.lines().any(|line| line.trim().parse().is_ok_and(|job| submission.jobs.contains(&job))),
        ),
        Err(error_message) => error_message.contains("Invalid job id").then_some(false),
    }
}

/// Cancels the jobs in reverse order. Otherwise the finishing job would start once the array is cancelled, and would
/// run all the remaining trials.
pub fn cancel(submission: &Submission, folder: &Folder) -> Result<()> {
    let cancel = |job: &u64| {
        let error_message =
            run_slurm_command(submission, "scancel", [&*job.to_string()])?.err().unwrap_or_default();
        ensure!(
            error_message.is_empty() || is_in_queue(submission) == Some(false),
            "{}",
            error_message.trim()
        );
        Ok(())
    };
    submission.jobs.iter().rev().try_for_each(cancel).with_context(|| {
        format!(
            "cannot cancel the Slurm jobs {}; run `exp stop` on the host that submitted them",
            submission.numbers(" and ")
        )
    })?;
    submission.remove(folder);
    Ok(())
}

/// Runs a Slurm command. The inner result is its standard output if it succeeded, or else its error message. The
/// outer error means that the command could not start or timed out.
fn run_slurm_command<'a>(
    submission: &Submission,
    program: &str,
    arguments: impl IntoIterator<Item = &'a str>,
) -> Result<Result<String, String>> {
    let mut command = Command::new(program);
    command.args(submission.cluster.iter().map(|cluster| format!("--clusters={cluster}"))).args(arguments);
    // Variables such as SQUEUE_PARTITION and SCANCEL_STATE are filters, and could hide the run's jobs.
    for (name, _) in std::env::vars_os() {
        if ["SQUEUE_", "SCANCEL_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;

    let deadline = Instant::now() + TIMEOUT;
    let mut stdout = child.stdout.take().expect("it is piped");
    let reader = thread::spawn(move || std::io::read_to_string(stdout.by_ref().take(1 << 20)));
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    _ = child.kill();

    let output = child.wait_with_output()?;
    ensure!(output.status.code().is_some(), "{program} is not responding");
    let printed = reader.join().ok().and_then(Result::ok).unwrap_or_default();
    let error_message = format!("{} ({})", String::from_utf8_lossy(&output.stderr).trim(), output.status);
    Ok(if output.status.success() { Ok(printed) } else { Err(error_message) })
}
