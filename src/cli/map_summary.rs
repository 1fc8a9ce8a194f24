//! The words for a map's size, free share and regions, in `exp check`, `exp run` and `exp maps show`.

use super::output::log;
use crate::experiment::PlannedMap;
use crate::maps::MapSummary;
use crate::present::wording::{count, counted};

pub const COLUMNS: [&str; 3] = ["size", "free", "regions"];

/// The cells under [`COLUMNS`].
pub fn cells(summary: Option<&MapSummary>) -> [String; 3] {
    let cells =
        [summary.map(size), summary.and_then(free_share), summary.map(|summary| count(summary.regions))];
    cells.map(|cell| cell.unwrap_or_else(|| "-".into()))
}

/// For example, "7 x 5, 25 free cells in 1 region (71.4% free)".
pub fn sentence(summary: &MapSummary) -> String {
    let (size, regions) = (size(summary), counted(summary.regions, "region"));
    match summary.free_cells.zip(free_share(summary)) {
        Some((cells, share)) => {
            format!("{size}, {} in {regions} ({share} free)", counted(cells, "free cell"))
        }
        None => format!("{size}, {regions}"),
    }
}

/// Prints a line about each grid map or mesh.
pub fn log_each(maps: &[PlannedMap]) {
    for map in maps {
        if let Some(summary) = MapSummary::of(&map.file) {
            log(format!("{}: {}", map.name, sentence(&summary)));
        }
    }
}

fn size(summary: &MapSummary) -> String {
    let [width, height] = summary.size.map(|length| (length * 100.0).round() / 100.0);
    format!("{width} x {height}")
}

/// The share is never rounded to 0% or 100%, because either would mean that the map was read wrongly.
fn free_share(summary: &MapSummary) -> Option<String> {
    Some(match summary.free_share()? {
        0.0 => "0%".into(),
        1.0 => "100%".into(),
        share => format!("{:.1}%", (100.0 * share).clamp(0.1, 99.9)),
    })
}
