//! A tuning, from its search space to its confirmed winner.
//!
//! First comes a race: in each round, the `optimizer` chooses a few candidate settings, and they all run on
//! the same cases. Then ordinary runs follow, on cases that were held out from the race. `confirm/` compares the
//! baseline, the untuned settings and the winner, and `test/` does the same on the test maps. `undone/` is an
//! ablation: it undoes one of the winner's changes at a time. Only the race's trials go through the tuning
//! folder's own journals.

mod carry_on;
mod case_order;
mod confirmation;
mod follow_up_file;
mod follow_ups;
mod fresh_cases;
mod optimizer;
mod race;
mod race_table;
mod race_trials;
mod racing;
mod rewind;
mod search_space;
mod start;
mod tables;
mod tuning_run;
mod visit;

pub use carry_on::EarlierTuning;
pub use confirmation::{Confirmed, Improvement, ParameterChange, Performance};
pub use follow_up_file::contender_as_yaml;
pub use race::{Candidate, Race, Round, Standing};
pub use start::{NO_SHARDS, start};
pub use tuning_run::{Phase, TuningRun, save_reuse_sources};
