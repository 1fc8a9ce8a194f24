//! Cleaning up after a user's program when exp is killed and cannot run its destructors.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use rustix::process::Pid;

/// A shell process that cleans up if exp dies suddenly, as under `kill -9`. The shell waits for end-of-file on a pipe
/// that only exp holds open. Dropping the guard kills the shell before it can do anything.
///
/// Linux's parent-death signal is not enough: it is sent when the spawning thread ends, and it does not reach the
/// program's own children.
pub struct Guard(Child);

impl Guard {
    /// A guard that removes `folder`, which must be a scratch folder that exp created.
    pub fn for_folder(folder: &Path) -> Result<Self> {
        Self::start(r#"read end; rm -rf -- "$0""#, folder.as_os_str())
    }

    /// A guard that kills its own process group. The program is started in that group, so it is guarded from its
    /// first moment. The program may then create a new group, as `timeout` does, so the guard also kills the group
    /// that is passed to [`watch`](Self::watch).
    pub fn for_process_group() -> Result<Self> {
        let script =
            r#"trap '' HUP INT TERM; read group && { read end; kill -s KILL -- "-$group"; }; kill -s KILL 0"#;
        Self::start(script, "guard".as_ref())
    }

    fn start(script: &str, argument: &OsStr) -> Result<Self> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", script]).arg(argument);
        // The shell has its own process group, so that it survives a signal sent to exp's group.
        shell.env_clear().current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        shell.spawn().map(Self).context("cannot start /bin/sh, which ends the program if exp is killed")
    }

    /// The guard's process ID, which is also the ID of its process group.
    pub fn pid(&self) -> Pid {
        Pid::from_child(&self.0)
    }

    /// Tells the guard to also kill the process group that `leader` may create.
    pub fn watch(&mut self, leader: u32) -> io::Result<()> {
        self.0.stdin.as_mut().expect("it is piped").write_all(format!("{leader}\n").as_bytes())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
