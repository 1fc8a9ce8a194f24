//! A `.csv` file with a number for each cell, as spreadsheets and scripts write it.

use anyhow::{Context, Result, bail, ensure};

use super::builder::{MapBuilder, check_size};
use super::terrain::{Symbol, Terrain};
use crate::algorithms::grid::{Ground, Map};
use crate::input::printable;

/// A finite number, stored as its bits so that it can be hashed. `1` and `1.0` are the same number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Number(u64);

impl Symbol for Number {
    const NOUN: &str = "number";
    const EXAMPLE: &str = "2";

    fn from_key(key: &str) -> Option<Self> {
        let number = key.parse().or_else(|_| key.replace(',', ".").parse::<f64>()).ok()?;
        // Adding 0 turns -0 into 0.
        number.is_finite().then(|| Self((number + 0.0).to_bits()))
    }

    fn key(self) -> String {
        f64::from_bits(self.0).to_string()
    }
}

fn default_ground(number: Number) -> Option<Ground> {
    match f64::from_bits(number.0) {
        0.0 => Some(Ground::PLAIN),
        1.0 => Some(Ground::Blocked),
        _ => None,
    }
}

pub fn read(text: &str, terrain: &Terrain) -> Result<Map> {
    // A comma may be a decimal point, and a space may be padding, so those delimiters are tried last.
    let delimiter = ['\t', ';', ',', ' ']
        .into_iter()
        .find(|&candidate| first_rows_contain(text, candidate))
        .unwrap_or(',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());

    let mut builder = MapBuilder::new(terrain.lookup()?, default_ground);
    let mut columns = None;
    let mut height = 0;
    let mut empty_line = None;
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record)? {
        let line = record.position().map_or(0, csv::Position::line);
        let fields = record.iter().map(|field| field.trim().trim_matches('"'));
        let fields: Vec<_> = fields.filter(|field| delimiter != ' ' || !field.is_empty()).collect();
        let Some(filled) = filled_range(&fields).filter(|_| !fields[0].starts_with("sep=")) else {
            if empty_line.is_none() && height > 0 && fields.len() > 1 {
                empty_line = Some(line);
            }
            continue;
        };
        if let Some(line) = empty_line {
            bail!("line {line} is an empty row within the table; write 0 where a cell is free");
        }
        ensure!(
            height > 0 || !is_column_numbering(&fields[filled.clone()]),
            "line {line} numbers the columns; save the sheet without headings, as with `header=False, index=False`"
        );

        height += 1;
        check_size(filled.len() as u64, height)?;
        let numbers = filled.clone().map(|column| {
            parse_cell(fields[column]).with_context(|| format!("line {line}, column {}", column + 1))
        });
        builder.extend(numbers.collect::<Result<Vec<_>>>()?)?;

        let first = columns.get_or_insert(filled.clone());
        ensure!(
            filled == *first,
            "line {line} has numbers in columns {} to {}, but the first row has them in {} to {}; give every cell a \
             number, and leave out headings",
            filled.start + 1,
            filled.end,
            first.start + 1,
            first.end
        );
    }
    let rule = "in a sheet with no row or column of headings, 0 is free and 1 is a wall";
    builder.build(columns.map_or(0, |columns| columns.len()), rule)
}

fn first_rows_contain(text: &str, delimiter: char) -> bool {
    let mut first_rows = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).take(2);
    first_rows.any(|line| line.contains(delimiter))
}

/// The range from the first to the last field that is not empty. A spreadsheet also saves the empty columns
/// around a table.
fn filled_range(fields: &[&str]) -> Option<std::ops::Range<usize>> {
    let is_filled = |field: &&str| !field.is_empty();
    Some(fields.iter().position(is_filled)?..fields.iter().rposition(is_filled)? + 1)
}

/// Whether the row is `0, 1, 2, 3, 4, ...`, the heading that pandas writes. A shorter row could be real
/// cells.
fn is_column_numbering(fields: &[&str]) -> bool {
    fields.len() >= 5 && fields.iter().zip(0_usize..).all(|(field, number)| field.parse() == Ok(number))
}

fn parse_cell(field: &str) -> Result<Number> {
    match Number::from_key(field) {
        Some(number) => Ok(number),
        None if field.is_empty() => bail!("the cell is empty; write 0 where it is free"),
        None => {
            bail!("`{:.20}` is not a number; the sheet must contain only the map's cells", printable(field))
        }
    }
}
