//! Runs the trials that a result folder lacks. A new run is a frozen experiment in which no trial is done yet.

mod context;
mod diagnostics;
mod executor;
mod failures;
mod freeze;
mod lazy_map;
mod options;
mod panics;
mod planners;
mod programs;
mod queue;
mod reuse;
mod running;
mod shared;
mod single;
mod start;
mod supervisor;
mod sync;
#[cfg(test)]
mod tests;
mod timing;
mod worker;

pub use context::TrialContext;
pub use freeze::freeze;
pub use lazy_map::LazyMap;
pub use options::Options;
pub use planners::Planners;
pub use programs::{check_commands, record as record_programs};
pub use reuse::{Reuse, Reused};
pub use running::{Progress, RunEnd, Running};
pub use shared::Shared;
pub use single::UnsavedRun;
pub use start::start;
pub use supervisor::Supervisor;
pub use sync::lock;
