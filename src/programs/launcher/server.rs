//! The launcher itself. It must allocate little, because no program can be measured as using less memory than the
//! launcher does.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getegid, kill_process_group, waitid};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use wait4::Wait4;

use super::descendants;
use super::messages::{Ending, LAUNCHER_ARGUMENT, Launch, Reply, Usage};
use crate::input::resolve;

/// How often a program's memory is compared with its limit.
const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(10);

/// If this process was started as a launcher, serves requests until exp ends, and returns the exit status.
pub fn serve_if_launcher() -> Option<ExitCode> {
    let is_launcher = std::env::args_os().nth(1).is_some_and(|argument| argument == LAUNCHER_ARGUMENT);
    is_launcher.then(|| {
        Server::new().and_then(|server| server.serve()).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
    })
}

struct Server {
    socket: UnixStream,
    /// Becomes readable when a child ends.
    child_signals: UnixStream,
}

impl Server {
    fn new() -> Result<Self> {
        descendants::adopt_orphans()?;
        // The launcher outlives a signal that ends exp, so that it can end the program.
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let (child_signals, sender) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, sender)?;
        Ok(Self { socket: io::stdin().as_fd().try_clone_to_owned()?.into(), child_signals })
    }

    fn serve(&self) -> Result<()> {
        for request in BufReader::new(&self.socket).lines() {
            let reply: Reply =
                self.run(&serde_json::from_str(&request?)?).map_err(|error| format!("{error:#}"));
            (&self.socket).write_all((serde_json::to_string(&reply)? + "\n").as_bytes())?;
        }
        Ok(())
    }

    fn run(&self, launch: &Launch) -> Result<Usage> {
        let mut command = command_for(launch)?;
        let started = Instant::now();
        let mut child = command.spawn().with_context(|| {
            let name = &launch.words[0];
            let advice =
                if name.contains(' ') { " (give each argument as its own item of a list)" } else { "" };
            format!("cannot start `{name}`{advice}")
        })?;
        let exceeded_limit = self.wait(&child, launch, started);
        let wall = started.elapsed();

        // The group is signalled before its leader is reaped, because after that the ID could be another process's.
        _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        _ = child.kill();
        let wait4::ResUse { status, rusage } = child.wait4()?;
        descendants::end_all();

        let is_too_large = launch.memory_limit.is_some_and(|limit| rusage.maxrss > limit);
        let ending = match (exceeded_limit?, status.code()) {
            (Some(ending), _) => ending,
            _ if is_too_large => Ending::OutOfMemory,
            (None, Some(code)) => Ending::Exited(code),
            (None, None) => Ending::Killed(status.signal().unwrap_or_default()),
        };
        Ok(Usage { ending, wall, cpu: rusage.utime + rusage.stime, peak_memory: rusage.maxrss })
    }

    /// Waits until the program exits or exceeds a limit. Returns the ending in the second case.
    fn wait(&self, child: &Child, launch: &Launch, started: Instant) -> Result<Option<Ending>> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        loop {
            let time_left = launch.timeout.saturating_sub(started.elapsed());
            self.sleep(if launch.memory_limit.is_some() {
                time_left.min(MEMORY_CHECK_INTERVAL)
            } else {
                time_left
            })?;
            if waitid(WaitId::Pid(Pid::from_child(child)), options)?.is_some() {
                return Ok(None);
            }
            if started.elapsed() >= launch.timeout {
                return Ok(Some(Ending::TimedOut));
            }
            if launch.memory_limit.is_some_and(|limit| descendants::peak_memory() > limit) {
                return Ok(Some(Ending::OutOfMemory));
            }
        }
    }

    /// Sleeps for `duration`, or until a child ends. Fails if exp has ended.
    fn sleep(&self, duration: Duration) -> Result<()> {
        let mut watched =
            [&self.socket, &self.child_signals].map(|socket| PollFd::new(socket, PollFlags::IN));
        match poll(&mut watched, Some(&Timespec::try_from(duration)?)) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [has_exp_ended, has_signal] = watched.map(|socket| !socket.revents().is_empty());
        ensure!(!has_exp_ended, "exp has ended");
        if has_signal {
            _ = (&self.child_signals).read(&mut [0; 64])?;
        }
        Ok(())
    }
}

fn command_for(Launch { words, directory, env, stdin, .. }: &Launch) -> Result<Command> {
    let (name, arguments) = words.split_first().context("the command is empty")?;
    let stdin = match stdin {
        Some(file) => {
            File::open(resolve(directory, file)).with_context(|| format!("cannot read {file}"))?.into()
        }
        None => Stdio::null(),
    };
    // All programs share the two pipes, and an earlier program may have made them non-blocking.
    rustix::io::ioctl_fionbio(io::stdout(), false)?;
    rustix::io::ioctl_fionbio(io::stderr(), false)?;

    let mut command = Command::new(if name.contains('/') { resolve(directory, name) } else { name.into() });
    command.args(arguments).envs(env).current_dir(directory).stdin(stdin).process_group(0);
    // Setting the GID to its current value has only one effect: it makes `spawn` use `fork`. With `vfork`, the
    // launcher's code would also count towards the program's peak memory.
    command.gid(getegid().as_raw());
    Ok(command)
}
