//! Headings, notes and tables of plain text, to be written for a terminal, as Markdown or as LaTeX.

use std::fmt::Write;

use comfy_table::{CellAlignment, presets};

use super::Table;
use super::wording::wrapped;

/// The width of plain text output, in columns.
pub const WIDTH: usize = 100;

#[derive(Default)]
pub struct Document {
    pub blocks: Vec<Block>,
}

pub enum Block {
    Heading(String),
    Note(String),
    Table(Table),
}

impl Document {
    pub fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading(text.into()));
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Note(text.into()));
    }

    /// Adds a note for each of `texts`.
    pub fn notes(&mut self, texts: impl IntoIterator<Item = impl Into<String>>) {
        self.blocks.extend(texts.into_iter().map(|text| Block::Note(text.into())));
    }

    pub fn append(&mut self, other: Self) {
        self.blocks.extend(other.blocks);
    }

    /// Adds a table, in which the first `text_columns` columns hold text and the others hold figures.
    pub fn table(
        &mut self,
        header: &[&str],
        text_columns: usize,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) {
        let header = header.iter().map(|&name| name.into()).collect();
        let rows = rows.into_iter().collect();
        self.blocks.push(Block::Table(Table { header, text_columns, rows, ..Table::default() }));
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for block in &self.blocks {
            _ = match block {
                Block::Heading(heading) => writeln!(text, "\n{}", wrapped(heading, WIDTH).join("\n")),
                Block::Note(note) => writeln!(text, "{}", wrapped(note, WIDTH).join("\n")),
                Block::Table(table) => writeln!(text, "{}", table.to_text()),
            };
        }
        text.trim_start_matches('\n').into()
    }

    /// Writes the tables for the `booktabs` package. Headings and notes become comments.
    pub fn to_latex(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading(heading) => format!("\n% {heading}\n"),
            Block::Note(note) => format!("% {note}\n"),
            Block::Table(table) => super::latex::tabular(table),
        };
        self.blocks
            .iter()
            .map(block)
            .fold("% Needs \\usepackage{booktabs}.\n".to_owned(), |text, block| text + &block)
    }

    pub fn to_markdown(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading(heading) => format!("### {}\n", escaped(heading)),
            Block::Note(note) => format!("{}\n", escaped(note)),
            Block::Table(table) => table.to_markdown(),
        };
        self.blocks.iter().map(block).collect::<Vec<_>>().join("\n")
    }
}

impl Table {
    fn to_text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(&self.header)
            .add_rows(self.marked_up(str::to_owned, |cell| format!("* {cell}")));
        for column in table.column_iter_mut().skip(self.text_columns) {
            column.set_cell_alignment(CellAlignment::Right);
        }
        table.trim_fmt()
    }

    fn to_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let header = self.header.iter().map(|cell| escaped(cell)).collect();
        let rows = self.marked_up(escaped, |cell| format!("**{cell}**"));
        let rule = (0..self.header.len())
            .map(|column| if column < self.text_columns { "---" } else { "--:" }.into());
        [header, rule.collect()].into_iter().chain(rows).map(line).collect()
    }
}

/// Escapes text so that Markdown shows it literally. An underscore inside a word has no meaning there, and is not
/// escaped.
fn escaped(text: &str) -> String {
    let chars: Vec<_> = text.chars().collect();
    let is_letter = |index: usize| chars.get(index).is_some_and(|c| c.is_alphanumeric());
    let escape = |(index, &c): (usize, &char)| match c {
        '_' if is_letter(index.wrapping_sub(1)) && is_letter(index + 1) => c.to_string(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => format!("\\{c}"),
        _ => c.to_string(),
    };
    chars.iter().enumerate().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_markdown() {
        let mut document = Document::default();
        document.table(&["variant", "mean"], 1, [vec!["<b>a|b_c _d_ [x](y)".into(), "~1".into()]]);
        let expected = "| variant | mean |\n| --- | --: |\n| &lt;b&gt;a\\|b_c \\_d\\_ \\[x\\](y) | \\~1 |\n";
        assert_eq!(document.to_markdown(), expected);
    }
}
