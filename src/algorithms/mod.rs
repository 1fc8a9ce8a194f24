//! Planners and games. Nothing here depends on experiment files, result folders or terminals.

#[cfg(feature = "cli")]
pub mod duel;
pub mod evolve;
pub mod geometry;
pub mod grid;
pub mod navmesh;
pub mod params;
pub mod random;
pub mod search;
pub mod siege;
#[cfg(feature = "cli")]
pub mod towers;
#[cfg(feature = "cli")]
pub mod variety;
