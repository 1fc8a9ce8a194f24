//! A running user's program. It is killed, with all its children, when it is dropped or when exp dies.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use super::guard::Guard;

/// The process IDs of each running program and of its guard. `None` once exp has begun to exit.
static RUNNING: Mutex<Option<Vec<[Pid; 2]>>> = Mutex::new(Some(Vec::new()));

/// Kills every running program, and prevents any more from starting.
pub fn end_all_programs() {
    // The lock is held until all are killed, so that no other thread reaps a program first.
    let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
    for leaders in running.take().unwrap_or_default() {
        kill_groups(leaders);
    }
}

fn kill_groups(leaders: [Pid; 2]) {
    for leader in leaders {
        _ = kill_process_group(leader, Signal::KILL);
    }
}

pub struct Process {
    pub child: Child,
    /// `None` once the program has been ended.
    guard: Option<Guard>,
}

impl Process {
    /// Starts the program `words[0]` with the other words as arguments. A relative path to the program starts from
    /// `directory`, which is also the working directory unless `configure` sets another.
    pub fn start(words: &[String], directory: &Path, configure: impl FnOnce(&mut Command)) -> Result<Self> {
        let name = &words[0];
        let path = if name.contains('/') { crate::input::resolve(directory, name) } else { name.into() };
        let mut command = Command::new(path);
        let mut guard = Guard::for_process_group()?;
        configure(
            command
                .args(&words[1..])
                .current_dir(directory)
                .process_group(guard.pid().as_raw_nonzero().get()),
        );

        let mut lock = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        let running = lock.as_mut().context("the run is stopping")?;
        let child = command.spawn().with_context(|| {
            let advice =
                if name.contains(' ') { " (give each argument as its own item of a list)" } else { "" };
            format!("cannot start `{name}` in {}{advice}", directory.display())
        })?;
        let watched = guard.watch(child.id());
        running.push([Pid::from_child(&child), guard.pid()]);
        // The lock is released first, because an error below drops the process, which takes the lock again.
        drop(lock);

        let process = Self { child, guard: Some(guard) };
        watched?;
        Ok(process)
    }

    /// Waits for the program to exit, and returns its status. If `timeout` passes first, kills the program and
    /// returns `None`.
    ///
    /// `has_progressed` is polled during the wait. It restarts the time-out by returning `true`, and can abort the
    /// wait with an error.
    pub fn wait_timeout(
        &mut self,
        timeout: Duration,
        mut has_progressed: impl FnMut() -> Result<bool>,
    ) -> Result<Option<ExitStatus>> {
        let started = Instant::now();
        let mut last_progress = started;
        while !self.has_exited()? {
            if has_progressed()? {
                last_progress = Instant::now();
            }
            if last_progress.elapsed() >= timeout {
                self.end()?;
                return Ok(None);
            }
            // Polling rarely leaves the processor to the program, and adds at most 2% to a long wait.
            std::thread::sleep(
                (started.elapsed() / 50).clamp(Duration::from_millis(1), Duration::from_millis(50)),
            );
        }
        Ok(Some(self.end()?))
    }

    /// Whether the program has exited. This does not reap it; [`end`](Self::end) does.
    fn has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(&self.child)), options)?.is_some())
    }

    /// Kills the program and all its children, and reaps it. A process group is signalled only before its leader is
    /// reaped, because after that the ID could belong to an unrelated process.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        let pid = Pid::from_child(&self.child);
        if let Some(running) = RUNNING.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
            for leaders in running.extract_if(.., |[program, _]| *program == pid) {
                kill_groups(leaders);
            }
        }
        self.guard = None;
        self.child.wait()
    }

    /// Ends the program, and returns an error with its exit status and the last non-blank line of `stderr`.
    pub fn exit_error(&mut self, stderr: &[u8]) -> anyhow::Error {
        let status = self.end().map_or_else(|error| error.to_string(), |status| status.to_string());
        let stderr = String::from_utf8_lossy(stderr);
        let last_line = stderr.lines().rfind(|line| !line.trim().is_empty());
        anyhow!(
            "the program ended ({status}){}",
            last_line.map(|line| format!(": {line}")).unwrap_or_default()
        )
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.end();
    }
}
