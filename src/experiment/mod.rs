//! Reading and checking an experiment file, and expanding it into maps, cases and variants.
//!
//! Loading has two stages. A `Draft` is checked and counted, which is cheap. It then becomes an
//! [`Experiment`], with every map generated and every case drawn, or an [`Outline`] for `exp check`.

mod candidate;
mod case_count;
mod case_file;
mod conditions;
mod dotted_key;
mod draft;
mod held_out;
mod locations;
mod map_keys;
mod maps;
mod outline;
mod over_repeats;
mod overrides;
mod placeholders;
mod planned_map;
mod planner_entry;
mod range;
mod recipes;
mod requirements;
mod resolved;
mod schema;
mod schema_keys;
mod sweep;
mod top_level;
mod tune_settings;
mod variants;

pub use candidate::candidate_params;
pub use held_out::{TEST_MAPS, case_identity};
pub use map_keys::{read_as_maps, write_experiment};
pub use outline::Outline;
pub use overrides::Overrides;
pub use planned_map::PlannedMap;
pub use resolved::Experiment;
pub use schema::schema;
