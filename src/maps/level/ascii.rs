//! Maps with one letter for each cell: a `.map` file, which has a header, and a `.txt` file, which has none.

use anyhow::{Result, ensure};

use super::builder::{MapBuilder, check_size};
use super::terrain::{Symbol, Terrain, TerrainRequired};
use crate::algorithms::grid::{Ground, Map};

/// Rows beyond this are not read. The map is far too high by then, and is rejected.
const MAX_ROWS_READ: usize = 100_000;

impl Symbol for char {
    const NOUN: &str = "letter";
    const EXAMPLE: &str = "S";

    fn from_key(key: &str) -> Option<Self> {
        key.parse().ok()
    }

    fn key(self) -> String {
        match self {
            _ if self.is_alphanumeric() => self.into(),
            '\'' => "\"'\"".into(),
            '"' | '\\' | '\t' => format!("\"{}\"", self.escape_debug()),
            _ if self.escape_debug().len() > 1 => format!("\"\\U{:08x}\"", u32::from(self)),
            _ => format!("\"{self}\""),
        }
    }
}

/// Whether `text` begins with a `.map` header. Such a file is read as a `.map` file, whatever its extension.
pub fn has_header(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    ["type", "height", "width", "cost"].iter().any(|key| first.eq_ignore_ascii_case(key))
}

pub fn read_with_header(text: &str, terrain: &Terrain) -> Result<Map> {
    let lookup = terrain.lookup()?;
    Ok(Map::parse_with(text, |letter, default_ground| lookup.ground(letter, default_ground))?)
}

pub fn read_without_header(text: &str, terrain: &Terrain) -> Result<Map> {
    let lookup = terrain.lookup()?;
    let terrain_has_space = lookup.contains(' ');
    ensure!(
        terrain_has_space || !is_number_table(text),
        "the file contains numbers with separators between them, but each character of a .txt file \
         is a cell; rename it to .csv"
    );

    // If the map uses dots for floor, a space is ambiguous: it may separate letters, or be the void around a
    // dungeon.
    let spaces_are_floor = !text.contains('.');
    let (rows, width) = split_rows(text, terrain_has_space);
    check_size(width as u64, rows.len() as u64)?;
    let (spaced_rows, spaced_width) = split_rows(text, true);
    ensure!(
        !spaces_are_floor || (rows.len(), width) == (spaced_rows.len(), spaced_width),
        TerrainRequired(r#"the map has spaces around its edge; remove them, or if they are floor, write `terrain: {" ": free}`"#.into())
    );

    let default_ground = |letter| match letter {
        '#' => Some(Ground::Blocked),
        ' ' => spaces_are_floor.then_some(Ground::PLAIN),
        _ => Ground::of_letter(letter),
    };

    // Editors drop the spaces at the end of a line.
    let may_end_early = terrain_has_space || rows.iter().any(|(_, row)| row.contains(' '));
    let mut builder = MapBuilder::new(lookup, default_ground);
    for (number, row) in rows {
        let length = row.chars().count();
        ensure!(
            length == width || may_end_early,
            "line {number} has {length} letters and the longest has {width}; the file must contain only the map's \
             rows, all of one length"
        );
        builder.extend(row.chars().chain(std::iter::repeat(' ')).take(width))?;
    }
    builder.build(width, "`.GSE` are free and `#@OTW` are walls")
}

/// The rows of the map with their line numbers, and the length of the longest row.
fn split_rows(text: &str, keeps_spaces: bool) -> (Vec<(usize, &str)>, usize) {
    let is_margin = |c: char| c.is_whitespace() && !(keeps_spaces && c == ' ');
    let lines =
        text.trim_end_matches(is_margin).lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let rows =
        (1..).zip(lines.map(|line| line.trim_end_matches(is_margin))).skip_while(|(_, row)| row.is_empty());
    let rows: Vec<_> = rows.take(MAX_ROWS_READ).collect();
    let width = rows.iter().map(|(_, row)| row.chars().count()).max().unwrap_or(0);
    (rows, width)
}

/// Whether `text` is a table of numbers, as a spreadsheet or `numpy.savetxt` writes to a `.txt` file.
fn is_number_table(text: &str) -> bool {
    let is_number_character = |c: char| c.is_ascii_digit() || ".e+-".contains(c);
    let first_row = text.trim().lines().next().unwrap_or_default().trim();
    first_row.contains([' ', '\t', ',', ';'])
        && first_row.starts_with(|c: char| c.is_ascii_digit() || c == '-')
        && text.chars().all(|c| is_number_character(c) || c.is_whitespace() || ",;".contains(c))
}
