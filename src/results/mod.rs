//! The result folder. Everything that writes or reads one goes through here.
//!
//! A folder is created whole before the first trial ([`Folder::create`]). While the run is in progress, each writing
//! process keeps a journal and a heartbeat under `live/`. When every trial is done, the tables are written and
//! `live/` is removed. A [`Run`] reads a folder in any of these states.

mod atomic;
mod byte_range;
mod calibration;
mod cases;
mod checksums;
mod create;
mod csv_table;
mod details;
pub mod files;
mod findings_cache;
mod first_failure;
mod folder;
mod integrity;
mod launch;
mod layout;
pub mod live;
mod lookup;
mod manifest;
mod merge;
mod migration;
mod open;
mod over_repeats;
mod preparation;
mod programs;
mod record;
mod run;
mod run_info;
mod session;
mod shard;
mod stderr_log;
mod trial_tables;
mod trials;
mod write_trials;
mod writer;

pub use atomic::{is_temporary, write_atomically};
pub use calibration::{Calibration, Calibrations, WorkloadTimings};
pub use cases::Cases;
pub use checksums::Checksums;
pub use csv_table::{Cell, Column, CsvOut, TableRow, write_table};
pub use findings_cache::FindingsCache;
pub use first_failure::FirstFailure;
pub use folder::Folder;
pub use integrity::Flaw;
pub use launch::{GitState, Launch};
pub use layout::{Layout, TrialId};
pub use manifest::{FORMAT, Manifest, MapInfo};
pub use merge::MergeSource;
pub use over_repeats::{GroupReading, RepeatGroup, RepeatMeasurer};
pub use preparation::Preparation;
pub use record::{Record, Times};
pub use run::Run;
pub use run_info::{has_unedited_trials, read_writers, write_run_info};
pub use session::TimingSession;
pub use shard::Shard;
pub use trial_tables::{
    column_of_resource, outcome_cells, outcome_columns, resource_cells, resource_columns, write_trial_rows,
};
pub use write_trials::{restore_variants, write_trial_tables};
pub use writer::{Origin, Writer};
