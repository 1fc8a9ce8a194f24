//! Words, tables and pictures of figures. `show`, the dashboard and the report all say things the same way.

mod charts;
pub mod dashboard;
mod diff;
mod document;
mod latex;
mod palette;
pub mod report;
mod scene_loader;
mod show;
mod tuning;
pub mod wording;

pub use charts::{Bar, BarScale, HeatMap, place_on_front};
pub use document::{Block, Document, Table};
pub use scene_loader::{Repeats, SceneLoader};
pub use show::{Room, Show, Slice, disturbance_note, rank_mark, state_note};
