//! The command line's syntax. clap turns the doc comments in this folder into the `--help` texts.

mod command;
mod experiment;
mod maps;
mod results;
mod run;
mod shared;
mod trial;
mod values;

pub use command::Command;
pub use experiment::ExperimentArgs;
pub use maps::{GenerateArgs, LevelFlags, MapsCommand};
pub use results::{DiffArgs, Format, ListArgs, ObjectiveFlags, ReportArgs, ShowArgs};
pub use run::{ResumeArgs, RunArgs, RunFlags, SubmitArgs};
pub use shared::DisplayFlags;
pub use trial::TryArgs;
