//! Copies into a new run the trials that earlier runs have already done.
//!
//! The trials are written to journals, as if a writer had just run them. So the rest of exp sees only a run
//! that is partly done.

mod columns;
mod copy;
mod plan;
mod recheck;
mod source;

pub use copy::{Reuse, Reused};
