//! A child process that answers a line with a line, and can be given up on at any moment.

use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::process::Process;

const LONGEST_REPLY: usize = 64 << 20;
const KEPT_OF_STDERR: usize = 2048;

/// What an exchange takes with a program that does no work, which like a planner has been idle a moment before.
pub fn empty_trip() -> Result<Duration> {
    let mut echo = Pipe::start(&["cat".into()], Path::new("/"))?;
    let trip = |_| {
        std::thread::sleep(Duration::from_micros(200));
        let began = Instant::now();
        echo.exchange("{}", Duration::from_secs(10)).map(|_| began.elapsed())
    };
    let mut trips: Vec<_> = (0..31).map(trip).collect::<Result<_>>()?;
    trips.sort_unstable();
    Ok(trips[trips.len() / 2])
}

pub struct Pipe {
    process: Process,
    stdin: ChildStdin,
    stdout: ChildStdout,
    /// `None` once the program has closed it.
    stderr: Option<ChildStderr>,
    /// The end of what it wrote to standard error, which explains a crash.
    last_words: Vec<u8>,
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
        Ok(Self { process, stdin, stdout, stderr, last_words: Vec::new() })
    }

    /// Sends one line and waits for one. The time limit covers both, as a stuck program may not read.
    pub fn exchange(&mut self, line: &str, limit: Duration) -> Result<String> {
        let deadline = Instant::now() + limit;
        let message = format!("{line}\n");
        let mut unsent = message.as_bytes();
        let mut reply = Vec::new();
        let mut chunk = [0; 16 << 10];
        while !(unsent.is_empty() && reply.ends_with(b"\n")) {
            let [can_read, can_write, has_words] = self.wait(!unsent.is_empty(), deadline)?;
            if has_words {
                self.listen();
            } else if can_read {
                match self.stdout.read(&mut chunk)? {
                    0 => return Err(self.cause_of_death()),
                    count => reply.extend(&chunk[..count]),
                }
                ensure!(
                    reply.len() <= LONGEST_REPLY,
                    "the program's reply is longer than the limit of 64 MiB"
                );
            } else if can_write {
                match self.stdin.write(unsent) {
                    Ok(count) => unsent = &unsent[count..],
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                    Err(_) => return Err(self.cause_of_death()),
                }
            }
            if Instant::now() >= deadline {
                bail!("the program timed out after {} s; is its output flushed?", limit.as_secs_f64());
            }
        }
        Ok(String::from_utf8_lossy(&reply).into_owned())
    }

    /// Whether standard output, input and error are ready.
    fn wait(&self, writing: bool, deadline: Instant) -> Result<[bool; 3]> {
        let input = if writing { PollFlags::OUT } else { PollFlags::empty() };
        let mut pipes = vec![PollFd::new(&self.stdout, PollFlags::IN), PollFd::new(&self.stdin, input)];
        pipes.extend(self.stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now()))?;
        rustix::io::retry_on_intr(|| poll(&mut pipes, Some(&left)))?;
        Ok(std::array::from_fn(|index| pipes.get(index).is_some_and(|pipe| !pipe.revents().is_empty())))
    }

    fn listen(&mut self) {
        let mut chunk = [0; 16 << 10];
        match self.stderr.as_mut().map(|pipe| pipe.read(&mut chunk)) {
            Some(Ok(count @ 1..)) => self.last_words.extend(&chunk[..count]),
            _ => self.stderr = None,
        }
        self.last_words.drain(..self.last_words.len().saturating_sub(KEPT_OF_STDERR));
    }

    fn cause_of_death(&mut self) -> anyhow::Error {
        // Its pipes close a moment before it has exited, and it may still be explaining why.
        let patience = Instant::now() + Duration::from_millis(500);
        while self.stderr.is_some() && Instant::now() < patience {
            match self.wait(false, patience) {
                Ok([.., true]) => self.listen(),
                _ => std::thread::sleep(Duration::from_millis(1)),
            }
        }
        self.process.cause_of_death(&self.last_words)
    }
}
