//! A table of plain text.

use unicode_width::UnicodeWidthStr;

pub struct Table {
    pub header: Vec<String>,
    /// The number of leading columns that hold text, which is aligned left. The other columns hold figures.
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// The width of the printed table, in terminal columns.
    pub fn width(&self) -> usize {
        let widest =
            |column: usize| self.rows.iter().chain([&self.header]).map(|row| row[column].width()).max();
        (0..self.header.len()).filter_map(widest).map(|width| width + 2).sum::<usize>().saturating_sub(1)
    }
}
