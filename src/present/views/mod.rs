//! The content of each table and chart: its rows, series, order and sentences, as plain data.
//!
//! `show`, the dashboard and the report take their content from here and only lay it out, so they cannot disagree.
//! A view knows nothing about terminals, SVG or HTML.

pub mod answer;
pub mod bars;
pub mod cases;
pub mod curves;
pub mod diff;
pub mod effects;
mod gate;
pub mod heat_map;
pub mod map_edit;
pub mod map_table;
pub mod notes;
pub mod operators;
pub mod pareto;
pub mod preparation;
pub mod ranking;
pub mod ranking_table;
pub mod run_list;
mod scoped;
mod side_by_side;
pub mod statistics;
pub mod tuning;

pub use scoped::ScopedAnalysis;
