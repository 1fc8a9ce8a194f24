//! Runs a program from start to end, and measures its time and memory.
//!
//! Linux counts the memory that a process had before `exec` as part of its peak. If exp started the program itself,
//! every small program would seem to be as large as exp. So each worker keeps a launcher: a second copy of exp that
//! does nothing but start programs, and therefore stays small. The launcher also times the program, so that time
//! does not depend on what exp is busy with.
//!
//! The two exchange JSON lines over a socket, which is the launcher's standard input. The launcher's standard output
//! and standard error are pipes to exp, and the programs inherit them.

mod client;
mod descendants;
mod messages;
mod server;

pub use client::{Launcher, Stream};
pub use messages::{Ending, Launch, Usage};
pub use server::serve_if_launcher;
