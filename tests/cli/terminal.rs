//! A pseudo-terminal with a program in it, and what its screen shows.

use std::io::{Read, Write};
use std::process::Child;
use std::time::{Duration, Instant};

use pty_process::Size;
use pty_process::blocking::{Command, Pty, open};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use rustix::termios::{LocalModes, tcgetattr};

use crate::sandbox::{Process, Sandbox, comes_true};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const HOME: &str = "\x1b[H";
pub const END: &str = "\x1b[F";
pub const PAGE_UP: &str = "\x1b[5~";
pub const PAGE_DOWN: &str = "\x1b[6~";
pub const CTRL_C: &str = "\x03";

pub struct Terminal {
    pty: Pty,
    child: Child,
    parser: vt100::Parser,
    /// Everything that the program has sent.
    pub bytes: Vec<u8>,
}

impl Terminal {
    /// Runs a shell script at 120 x 40. In it, `$EXP` is the binary.
    pub fn run(sandbox: &Sandbox, script: &str) -> Self {
        let (pty, other_end) = open().unwrap();
        pty.resize(Size::new(40, 120)).unwrap();
        let command =
            Command::new("sh").args(["-c", script]).current_dir(sandbox.path("")).envs(sandbox.environment());
        let child = command
            .env("TERM", "xterm-256color")
            .env("LC_ALL", "C.UTF-8")
            .env_remove("NO_COLOR")
            .spawn(other_end)
            .unwrap();
        Self {
            pty,
            child,
            parser: vt100::Parser::new(40.try_into().unwrap(), 120.try_into().unwrap(), 0),
            bytes: Vec::new(),
        }
    }

    pub fn exp(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::run(sandbox, &format!("exec \"$EXP\" {arguments}"))
    }

    /// Reads output until none has come for `quiet`, and returns the number of bytes read.
    pub fn listen(&mut self, quiet: Duration) -> usize {
        self.listen_while(|| quiet)
    }

    /// Reads output for the duration `span`, and returns the number of bytes read.
    pub fn listen_for(&mut self, span: Duration) -> usize {
        let began = Instant::now();
        self.listen_while(|| span.saturating_sub(began.elapsed()))
    }

    fn listen_while(&mut self, timeout: impl Fn() -> Duration) -> usize {
        let mut chunk = [0; 1 << 16];
        let before = self.bytes.len();
        while poll(
            &mut [PollFd::new(&self.pty, PollFlags::IN)],
            Some(&Timespec::try_from(timeout()).unwrap()),
        ) == Ok(1)
        {
            let Ok(count @ 1..) = self.pty.read(&mut chunk) else { break };
            self.parser.process(&chunk[..count]);
            self.bytes.extend(&chunk[..count]);
        }
        self.bytes.len() - before
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let came = comes_true(|| {
            self.listen(Duration::from_millis(5));
            holds(self.screen())
        });
        assert!(came, "waited in vain for {what}:\n{}", self.screen().contents());
        self
    }

    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        self.until(words, |screen| screen.contents().contains(words))
    }

    #[track_caller]
    pub fn hides(&mut self, words: &str) -> &mut Self {
        self.until(&format!("the end of {words}"), |screen| !screen.contents().contains(words))
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.pty.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits until the program has drawn at the new size.
    pub fn resize(&mut self, columns: u16, rows: u16) {
        // The parser cannot be made tiny, so it stays large enough for any size.
        self.pty.resize(Size::new(rows, columns)).unwrap();
        assert!(
            comes_true(|| self.listen(Duration::from_millis(5)) > 0),
            "nothing was drawn at {columns} x {rows}"
        );
    }

    /// Waits for the program to end, and checks that it has restored the terminal.
    #[track_caller]
    pub fn exits(&mut self, code: i32) -> &mut Self {
        let has_ended = comes_true(|| {
            self.listen(Duration::from_millis(5)) == 0 && self.child.try_wait().unwrap().is_some()
        });
        self.listen(Duration::from_millis(5));
        assert!(
            has_ended && self.child.wait().unwrap().code() == Some(code),
            "not {code}:\n{}",
            self.screen().contents()
        );
        assert!(!self.screen().alternate_screen() && !self.screen().hide_cursor());
        assert!(tcgetattr(&self.pty).unwrap().local_modes.contains(LocalModes::ECHO | LocalModes::ICANON));
        self
    }

    pub fn process_id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.process_id() as i32).unwrap(), signal).unwrap();
        self
    }

    /// Closes the terminal, as when the window is closed or the connection drops.
    pub fn hang_up(self) -> Process {
        Process(self.child)
    }
}
