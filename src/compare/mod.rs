//! What people are told about runs: figures in words, tables, the difference between two runs, and the
//! data behind the charts. The terminal, the dashboard and the report all say it the same way.

mod charts;
mod diff;
mod document;
mod gallery;
mod show;
pub mod wording;

pub use charts::{Heat, Heights, Reach, Standing};
pub use diff::{Diff, Gate};
pub use document::{Block, Document, Table};
pub use gallery::{Gallery, Repeats};
pub use show::{Showing, state_note};
