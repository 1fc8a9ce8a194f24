//! The processes that descend from the launcher, even those that have left the program's process group. They can be
//! found only on Linux.

use std::fs;
use std::io;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitOptions, getpid, kill_process, waitid, waitpid,
};

/// Makes this process the parent of any descendant whose own parent ends.
pub fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(getpid()))?;
    Ok(())
}

/// Kills and reaps every descendant. The children of a killed process are adopted, and die in the next pass.
pub fn end_all() {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let has_children = || waitid(WaitId::All, options).is_ok();
    while has_children() {
        let mut killed = children_of(getpid());
        killed.retain(|&child| kill_process(child, Signal::KILL).is_ok());
        if killed.is_empty() {
            return;
        }
        for child in killed {
            _ = waitpid(Some(child), WaitOptions::empty());
        }
    }
}

/// The highest peak of resident memory among the living descendants, in bytes.
pub fn peak_memory() -> u64 {
    let mut peak = 0;
    let mut unvisited = children_of(getpid());
    while let Some(process) = unvisited.pop() {
        peak = peak.max(peak_memory_of(process).unwrap_or(0));
        unvisited.extend(children_of(process));
    }
    peak
}

fn peak_memory_of(process: Pid) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", process.as_raw_nonzero())).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
    Some(kibibytes.trim().parse::<u64>().ok()? * 1024)
}

fn children_of(process: Pid) -> Vec<Pid> {
    let mut children = Vec::new();
    for thread in
        fs::read_dir(format!("/proc/{}/task", process.as_raw_nonzero())).into_iter().flatten().flatten()
    {
        let list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        children.extend(list.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)));
    }
    children
}
