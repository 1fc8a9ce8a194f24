//! A table of plain text.

use std::collections::BTreeSet;

use unicode_width::UnicodeWidthStr;

#[derive(Default)]
pub struct Table {
    pub header: Vec<String>,
    /// The number of leading columns that hold text, which is aligned left. The other columns hold figures.
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
    /// The row and the column of each cell that is set in bold. Plain text marks them with `*`.
    pub bold: BTreeSet<(usize, usize)>,
}

impl Table {
    /// Each column is its heading and its cells.
    pub fn from_columns(columns: Vec<(String, Vec<String>)>, text_columns: usize) -> Self {
        let (header, columns): (_, Vec<_>) = columns.into_iter().unzip();
        let row = |index: usize| columns.iter().map(|cells: &Vec<String>| cells[index].clone()).collect();
        let rows = (0..columns.first().map_or(0, Vec::len)).map(row).collect();
        Self { header, text_columns, rows, bold: BTreeSet::new() }
    }

    /// The rows in some markup. `escape` is applied to every cell, and then `embolden` to the bold ones.
    pub fn marked_up(
        &self,
        escape: impl Fn(&str) -> String,
        embolden: impl Fn(String) -> String,
    ) -> Vec<Vec<String>> {
        let mut rows: Vec<Vec<_>> =
            self.rows.iter().map(|row| row.iter().map(|cell| escape(cell)).collect()).collect();
        for &(row, column) in &self.bold {
            rows[row][column] = embolden(std::mem::take(&mut rows[row][column]));
        }
        rows
    }

    /// The width of the printed table, in terminal columns.
    pub fn width(&self) -> usize {
        let widest =
            |column: usize| self.rows.iter().chain([&self.header]).map(|row| row[column].width()).max();
        (0..self.header.len()).filter_map(widest).map(|width| width + 2).sum::<usize>().saturating_sub(1)
    }
}
