//! A user's program at work. It ends, with all that it has started, when it is dropped or when exp dies.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

/// The number of each running program and of its guard; `None` once exp is on its way out.
static RUNNING: Mutex<Option<Vec<[Pid; 2]>>> = Mutex::new(Some(Vec::new()));

/// Ends every program, whatever it is in the middle of, and lets no more start.
pub fn end_all_programs() {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner).take().into_iter().flatten().for_each(kill_groups);
}

fn kill_groups(leaders: [Pid; 2]) {
    leaders.into_iter().for_each(|leader| _ = kill_process_group(leader, Signal::KILL));
}

/// A shell that tidies up if exp dies with no chance to, as under `kill -9`. It waits for the end of a pipe that
/// only exp holds. Linux's parent-death signal would not do: it comes when the starting thread ends, and spares
/// what the program has started.
pub struct Guard(Child);

impl Guard {
    /// Removes a scratch folder of exp's own.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        Self::start(r#"read end; rm -rf -- "$0""#, folder.as_os_str())
    }

    /// Kills its own group. A program starts in that, and so is never unguarded for a moment. One may then found a
    /// group, as `timeout` does, so the guard is also told which to [`watch`](Self::watch).
    fn of_group() -> Result<Self> {
        let script =
            r#"trap '' HUP INT TERM; read group && { read end; kill -s KILL -- "-$group"; }; kill -s KILL 0"#;
        Self::start(script, "guard".as_ref())
    }

    fn start(script: &str, argument: &OsStr) -> Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]).arg(argument);
        // In a group of its own, it outlives a signal to all of exp's.
        shell.env_clear().current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().map(Self).context("cannot start /bin/sh, which ends the program if exp is killed")
    }

    fn watch(&mut self, leader: u32) -> io::Result<()> {
        self.0.stdin.as_mut().expect("it is piped").write_all(format!("{leader}\n").as_bytes())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Process {
    pub child: Child,
    /// `None` once the program has been ended.
    guard: Option<Guard>,
}

impl Process {
    /// It is found from `directory`, and runs there unless `set_up` says otherwise.
    pub fn start(words: &[String], directory: &Path, set_up: impl FnOnce(&mut Command)) -> Result<Self> {
        let name = &words[0];
        let path = if name.contains('/') { crate::input::resolve(directory, name) } else { name.into() };
        let mut command = Command::new(path);
        let mut guard = Guard::of_group()?;
        set_up(command.args(&words[1..]).current_dir(directory).process_group(guard.0.id() as i32));

        let mut lock = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        let running = lock.as_mut().context("the run is stopping")?;
        let child = command.spawn().with_context(|| {
            let advice =
                if name.contains(' ') { " (give each argument as its own item of a list)" } else { "" };
            format!("cannot start `{name}` in {}{advice}", directory.display())
        })?;
        let watched = guard.watch(child.id());
        running.push([&child, &guard.0].map(Pid::from_child));
        // Dropping a process takes the lock too.
        drop(lock);

        let process = Self { child, guard: Some(guard) };
        watched?;
        Ok(process)
    }

    /// This leaves it to be reaped by [`end`](Self::end).
    pub fn has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(Pid::from_child(&self.child)), options)?.is_some())
    }

    /// Kills the program and all that it started. Groups are signalled only before their leaders are
    /// reaped, while the numbers cannot belong to anyone else.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        let own = Pid::from_child(&self.child);
        if let Some(running) = RUNNING.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
            running.extract_if(.., |[program, _]| *program == own).for_each(kill_groups);
        }
        self.guard = None;
        self.child.wait()
    }

    /// Ends it, and says how it ended, with the last line of what it wrote to standard error.
    pub fn cause_of_death(&mut self, stderr: &[u8]) -> anyhow::Error {
        let status = self.end().map_or_else(|error| error.to_string(), |status| status.to_string());
        let words = String::from_utf8_lossy(stderr);
        let last_line = words.lines().rfind(|line| !line.trim().is_empty());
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
