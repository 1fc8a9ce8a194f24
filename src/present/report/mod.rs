//! `exp report`: one HTML page that stands alone, and each of its figures as an SVG file with its data beside it.

mod bars;
mod cases;
mod curves;
mod effects;
mod figure;
mod folder;
mod heat;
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
