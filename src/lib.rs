pub mod evolve;
pub mod geometry;
pub mod grid;
pub mod params;
pub mod search;
mod random;
