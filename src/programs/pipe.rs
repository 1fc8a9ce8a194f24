//! A child process that replies to each line of input with one line of JSON, within a time limit.

use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::capture::record_stderr;
use super::process::Process;

const MAX_REPLY_BYTES: usize = 64 << 20;
const STDERR_TAIL_BYTES: usize = 2048;

/// Measures the overhead of one exchange: the median round-trip time through `cat`. There is a short sleep before
/// each exchange, because a real planner is also idle between trials.
pub fn pipe_round_trip_time() -> Result<Duration> {
    let mut echo = Pipe::start(&["cat".into()], Path::new("/"))?;
    let round_trip = |_| {
        std::thread::sleep(Duration::from_micros(200));
        let started = Instant::now();
        echo.exchange("{}", Duration::from_secs(10)).map(|_| started.elapsed())
    };
    let mut times: Vec<_> = (0..31).map(round_trip).collect::<Result<_>>()?;
    times.sort_unstable();
    Ok(times[times.len() / 2])
}

pub struct Pipe {
    process: Process,
    stdin: ChildStdin,
    stdout: ChildStdout,
    /// `None` once the program has closed it.
    stderr: Option<ChildStderr>,
    /// The end of the program's standard error, which is kept to explain a crash.
    stderr_tail: Vec<u8>,
    has_replied: bool,
}

impl Pipe {
    pub fn start(words: &[String], directory: &Path) -> Result<Self> {
        let mut process = Process::start(words, directory, |command| {
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        })?;
        let child = &mut process.child;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let stderr = child.stderr.take();
        rustix::io::ioctl_fionbio(&stdin, true)?;
        Ok(Self { process, stdin, stdout, stderr, stderr_tail: Vec::new(), has_replied: false })
    }

    /// Sends one line and waits for the reply. The time limit also covers sending, as a stuck program may not read.
    pub fn exchange(&mut self, line: &str, limit: Duration) -> Result<String> {
        let deadline = Instant::now() + limit;
        let message = format!("{line}\n");
        let mut unsent = message.as_bytes();
        let mut reply = Vec::new();
        let mut chunk = [0; 16 << 10];
        while !(unsent.is_empty() && reply.ends_with(b"\n")) {
            let [can_read, can_write, has_stderr] = self.wait(!unsent.is_empty(), deadline)?;
            if has_stderr {
                self.read_stderr();
            } else if can_read {
                match self.stdout.read(&mut chunk)? {
                    0 => return Err(self.exit_error()),
                    count => reply.extend(&chunk[..count]),
                }
                if !self.has_replied {
                    skip_banner(&mut reply);
                }
                ensure!(
                    reply.len() <= MAX_REPLY_BYTES,
                    "the program's reply is longer than the limit of 64 MiB"
                );
            } else if can_write {
                match self.stdin.write(unsent) {
                    Ok(count) => unsent = &unsent[count..],
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                    Err(_) => return Err(self.exit_error()),
                }
            }
            if Instant::now() >= deadline {
                bail!("the program timed out after {} s; is its output flushed?", limit.as_secs_f64());
            }
        }
        self.has_replied = true;
        Ok(String::from_utf8_lossy(&reply).into_owned())
    }

    /// Waits until a pipe is ready or `deadline` passes. Returns whether standard output, input and error are ready.
    fn wait(&self, writing: bool, deadline: Instant) -> Result<[bool; 3]> {
        let input = if writing { PollFlags::OUT } else { PollFlags::empty() };
        let mut pipes = vec![PollFd::new(&self.stdout, PollFlags::IN), PollFd::new(&self.stdin, input)];
        if let Some(stderr) = &self.stderr {
            pipes.push(PollFd::new(stderr, PollFlags::IN));
        }
        let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))?;
        rustix::io::retry_on_intr(|| poll(&mut pipes, Some(&left)))?;
        Ok(std::array::from_fn(|index| pipes.get(index).is_some_and(|pipe| !pipe.revents().is_empty())))
    }

    fn read_stderr(&mut self) {
        let mut chunk = [0; 16 << 10];
        match self.stderr.as_mut().map(|pipe| pipe.read(&mut chunk)) {
            Some(Ok(count @ 1..)) => {
                record_stderr(&chunk[..count]);
                self.stderr_tail.extend(&chunk[..count]);
            }
            _ => self.stderr = None,
        }
        self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(STDERR_TAIL_BYTES));
    }

    fn exit_error(&mut self) -> anyhow::Error {
        // A program's pipes close just before it exits, and it may still be writing an error message.
        let deadline = Instant::now() + Duration::from_millis(500);
        while self.stderr.is_some() && Instant::now() < deadline {
            match self.wait(false, deadline) {
                Ok([.., true]) => self.read_stderr(),
                _ => std::thread::sleep(Duration::from_millis(1)),
            }
        }
        self.process.exit_error(&self.stderr_tail)
    }
}

/// Moves the whole lines before the first `{` to the captured standard error. A library may print a banner as it loads,
/// before the program can redirect its output.
fn skip_banner(output: &mut Vec<u8>) {
    let before_json = output.split(|&byte| byte == b'{').next().unwrap_or_default();
    if let Some(end) = before_json.iter().rposition(|&byte| byte == b'\n') {
        let banner = output.drain(..=end);
        if !banner.as_slice().trim_ascii().is_empty() {
            record_stderr(banner.as_slice());
        }
    }
}
