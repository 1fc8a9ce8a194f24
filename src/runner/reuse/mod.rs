//! Copying into a new run the trials that earlier runs have done already.
//!
//! They go into journals, as if a writer had just run them. So all else sees only a run that is partly done.

mod copy;
mod plan;
mod recheck;
mod source;

pub use copy::{Reuse, Reused};
