//! The nouns that the layers above have in common.

pub mod hash;
pub mod metric;
pub mod objective;
pub mod parallel;
pub mod scene;
pub mod setting;
pub mod table;
pub mod trace;
pub mod trial;
pub mod tuning;
