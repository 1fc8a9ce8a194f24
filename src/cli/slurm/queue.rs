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

/// Has `run` ask Slurm, from now on, whether its jobs are still queued.
pub fn follow_jobs(mut run: Run) -> Run {
    run.activity.check_queue_with(is_in_queue, &run.folder);
    run
}

/// Whether Slurm still has any of the jobs. `None` where it cannot be asked.
pub fn is_in_queue(submission: &Submission) -> Option<bool> {
    let answer = ask(
        submission,
        "squeue",
        ["--noheader", "--format=%F", &format!("--jobs={}", submission.numbers(","))],
    )
    .ok()?;
    match answer {
        Ok(listed) => Some(
            listed.lines().any(|line| line.trim().parse().is_ok_and(|job| submission.jobs.contains(&job))),
        ),
        Err(complaint) => complaint.contains("Invalid job id").then_some(false),
    }
}

/// Cancels the jobs, the last first, as that one would otherwise start and do all the work.
pub fn cancel(submission: &Submission, folder: &Folder) -> Result<()> {
    let cancel = |job: &u64| {
        let complaint = ask(submission, "scancel", [&*job.to_string()])?.err().unwrap_or_default();
        ensure!(complaint.is_empty() || is_in_queue(submission) == Some(false), "{}", complaint.trim());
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

/// What one of Slurm's commands printed, or how it complained.
fn ask<'a>(
    submission: &Submission,
    program: &str,
    arguments: impl IntoIterator<Item = &'a str>,
) -> Result<Result<String, String>> {
    let mut command = Command::new(program);
    command.args(submission.cluster.iter().map(|cluster| format!("--clusters={cluster}"))).args(arguments);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().with_context(|| format!("cannot run {program}"))?;

    let deadline = Instant::now() + TIMEOUT;
    let mut stdout = child.stdout.take().expect("it is piped");
    let listener = thread::spawn(move || std::io::read_to_string(stdout.by_ref().take(1 << 20)));
    while child.try_wait()?.is_none() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(5));
    }
    _ = child.kill();

    let output = child.wait_with_output()?;
    ensure!(output.status.code().is_some(), "{program} does not answer");
    let printed = listener.join().ok().and_then(Result::ok).unwrap_or_default();
    let complaint = format!("{} ({})", String::from_utf8_lossy(&output.stderr).trim(), output.status);
    Ok(if output.status.success() { Ok(printed) } else { Err(complaint) })
}
