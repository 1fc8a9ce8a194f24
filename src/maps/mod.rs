//! Finding, downloading and reading levels, with a file for each format.

pub mod floor;
pub mod grid;
pub mod json;
pub mod level;
pub mod mesh;
pub mod movingai;
mod scenarios;
mod sources;
mod summary;

pub use sources::{CaseRegion, Content, ListedCases, LoadedMap, MapContext, MapFile};
pub use summary::MapSummary;
