//! The time and memory that a variant spent on preparing a map, before its first trial there.

use serde::{Deserialize, Serialize};

use super::{Cell, Column, TableRow};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Preparation {
    pub map: usize,
    pub variant: usize,
    pub wall_ns: u64,
    /// The size of the prepared data. `None` for a user's program, whose memory exp cannot measure.
    pub bytes: Option<u64>,
}

impl TableRow for Preparation {
    const COLUMNS: &[Column<Self>] = &[
        ("map", |row, manifest| Cell::Text(&manifest.maps[row.map].name)),
        ("variant", |row, manifest| Cell::Text(&manifest.variants[row.variant].name)),
        ("wall_ns", |row, _| Cell::Count(row.wall_ns as usize)),
        ("bytes", |row, _| row.bytes.map_or(Cell::Amount(None), |bytes| Cell::Count(bytes as usize))),
    ];
}
