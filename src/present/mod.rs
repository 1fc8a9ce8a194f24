//! Turns findings into words, tables and pictures.
//!
//! [`wording`] formats single figures, and `views` chooses the content of each table and chart. The three front
//! ends only lay that content out: `show` as text, [`dashboard`] in a terminal, and [`report`] as HTML and SVG.

pub mod dashboard;
mod document;
mod latex;
mod palette;
pub mod report;
mod scene_loader;
mod show;
mod table;
mod views;
pub mod wording;

pub use document::{Block, Document};
pub use scene_loader::{Repeats, SceneLoader};
pub use show::{List, Room, Show, Slice};
pub use table::Table;
pub use views::notes::state_note;
