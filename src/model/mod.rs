//! The types that all the layers above share: trials, metrics, objectives, scenes and tables.

pub mod hash;
pub mod locations;
pub mod metric;
pub mod objective;
pub mod parallel;
pub mod precision;
pub mod requirement;
pub mod scene;
pub mod setting;
pub mod table;
pub mod terms;
pub mod time_limit;
pub mod trace;
pub mod trial;
pub mod tuning;
pub mod units;
