//! `exp report`: one self-contained HTML page, and each of its figures as an SVG file with its data as a CSV file.

mod bars;
mod cases;
mod curves;
mod effects;
mod figure;
mod folder;
mod heat;
mod map_table;
mod of_diff;
mod of_run;
mod page;
mod pareto;
mod picture;
mod plot;
mod svg;
mod tuning;

pub use folder::outside;
pub use of_diff::of_diff;
pub use of_run::of_run;
