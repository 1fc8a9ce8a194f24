//! exp's side of a launcher.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::messages::{LAUNCHER_ARGUMENT, Launch, Reply, Usage};

const LAUNCHER_ENDED: &str = "the process that starts programs for exp was killed";

#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

/// A running launcher. It ends its program and exits when the socket closes, so nothing outlives exp, however exp ends.
pub struct Launcher {
    child: Child,
    socket: BufReader<UnixStream>,
    /// By [`Stream`].
    pipes: [File; 2],
    chunk: Vec<u8>,
}

impl Launcher {
    pub fn start() -> Result<Self> {
        // On Linux this is the running binary, even if a new build has replaced the file.
        let exp = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        let (socket, launchers_end) = UnixStream::pair()?;
        let mut child = Command::new(exp)
            .arg(LAUNCHER_ARGUMENT)
            .process_group(0)
            .stdin(OwnedFd::from(launchers_end))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot start the process that starts programs for exp")?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let pipes = [OwnedFd::from(stdout).into(), OwnedFd::from(stderr).into()];
        Ok(Self { child, socket: BufReader::new(socket), pipes, chunk: vec![0; 64 << 10] })
    }

    /// Whether the launcher can take another request.
    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Runs a program to its end, and passes its output to `on_output` as it arrives.
    pub fn run(&mut self, launch: &Launch, mut on_output: impl FnMut(Stream, &[u8])) -> Result<Usage> {
        let request = serde_json::to_string(launch)? + "\n";
        self.socket.get_mut().write_all(request.as_bytes()).context(LAUNCHER_ENDED)?;

        while !self.forward_output(None, &mut on_output)?.has_reply {}
        let mut reply = String::new();
        self.socket.read_line(&mut reply).context(LAUNCHER_ENDED)?;
        ensure!(reply.ends_with('\n'), LAUNCHER_ENDED);
        while self.forward_output(Some(&Timespec::default()), &mut on_output)?.had_output {}
        serde_json::from_str::<Reply>(&reply)?.map_err(anyhow::Error::msg)
    }

    /// Waits until there is output or a reply, and passes on one chunk from each pipe that has any.
    fn forward_output(
        &mut self,
        timeout: Option<&Timespec>,
        on_output: &mut impl FnMut(Stream, &[u8]),
    ) -> Result<Readiness> {
        let [stdout, stderr] = self.pipes.each_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let mut watched = [stdout, stderr, PollFd::new(self.socket.get_ref(), PollFlags::IN)];
        rustix::io::retry_on_intr(|| poll(&mut watched, timeout))?;
        let [has_stdout, has_stderr, has_reply] = watched.map(|file| !file.revents().is_empty());

        let mut had_output = false;
        for (stream, is_ready) in [(Stream::Stdout, has_stdout), (Stream::Stderr, has_stderr)] {
            if is_ready {
                let count = self.pipes[stream as usize].read(&mut self.chunk)?;
                on_output(stream, &self.chunk[..count]);
                had_output |= count > 0;
            }
        }
        Ok(Readiness { had_output, has_reply })
    }
}

struct Readiness {
    had_output: bool,
    has_reply: bool,
}

impl Drop for Launcher {
    fn drop(&mut self) {
        _ = self.socket.get_ref().shutdown(std::net::Shutdown::Both);
        _ = self.child.wait();
    }
}
