//! The `live/` folder of an unfinished run: journals, heartbeats, claims and requests.

mod activity;
mod claim;
mod heartbeat;
mod journal;
mod line;
mod reader;
mod submission;

pub use activity::{Activity, QueueProbe, State};
pub use claim::claim;
pub use heartbeat::Liveness;
pub use journal::Journal;
pub use reader::JournalReader;
pub use submission::Submission;
