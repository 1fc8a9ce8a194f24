//! A `.csv` file with a number for each cell, as spreadsheets and scripts write it.

use anyhow::{Context, Result, bail, ensure};

use super::cells::{Cells, check_size};
use super::terrain::{Mark, Terrain};
use crate::algorithms::grid::{Ground, Map};
use crate::input::printable;

/// The bits of a finite number, so that `1` and `1.0` are the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Number(u64);

impl Mark for Number {
    const NOUN: &str = "number";
    const EXAMPLE: &str = "2";

    fn from_key(key: &str) -> Option<Self> {
        let number = key.parse().or_else(|_| key.replace(',', ".").parse::<f64>()).ok()?;
        // Adding 0 takes the sign off -0.
        number.is_finite().then(|| Self((number + 0.0).to_bits()))
    }

    fn key(self) -> String {
        f64::from_bits(self.0).to_string()
    }
}

fn usual(number: Number) -> Option<Ground> {
    match f64::from_bits(number.0) {
        0.0 => Some(Ground::PLAIN),
        1.0 => Some(Ground::Blocked),
        _ => None,
    }
}

pub fn read(text: &str, terrain: &Terrain) -> Result<Map> {
    // A comma may be a decimal point, and a space may be padding, so they come last.
    let delimiter = ['\t', ';', ',', ' '].into_iter().find(|&mark| parts_cells(text, mark)).unwrap_or(',');
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());

    let mut cells = Cells::new(terrain.meanings()?, usual);
    let mut columns = None;
    let mut height = 0;
    let mut gap = None;
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record)? {
        let line = record.position().map_or(0, csv::Position::line);
        let fields = record.iter().map(|field| field.trim().trim_matches('"'));
        let fields: Vec<_> = fields.filter(|field| delimiter != ' ' || !field.is_empty()).collect();
        let Some(filled) = filled_part(&fields).filter(|_| !fields[0].starts_with("sep=")) else {
            gap = gap.or(Some(line).filter(|_| height > 0 && fields.len() > 1));
            continue;
        };
        if let Some(line) = gap {
            bail!("line {line} is an empty row within the table; write 0 where a cell is free");
        }
        ensure!(
            height > 0 || !numbers_the_columns(&fields[filled.clone()]),
            "line {line} numbers the columns; save the sheet without headings, as with `header=False, index=False`"
        );

        height += 1;
        check_size(filled.len() as u64, height)?;
        let numbers = filled.clone().map(|column| {
            number_in(fields[column]).with_context(|| format!("line {line}, column {}", column + 1))
        });
        cells.extend(numbers.collect::<Result<Vec<_>>>()?)?;

        let first = columns.get_or_insert(filled.clone());
        ensure!(
            filled == *first,
            "line {line} has numbers in columns {} to {}, but the first row in {} to {}; give every cell a \
             number, and leave out headings",
            filled.start + 1,
            filled.end,
            first.start + 1,
            first.end
        );
    }
    let rule = "in a sheet with no row or column of headings, 0 is free and 1 is a wall";
    cells.into_map(columns.map_or(0, |columns| columns.len()), rule)
}

fn parts_cells(text: &str, delimiter: char) -> bool {
    let first_rows = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).take(2);
    first_rows.into_iter().any(|line| line.contains(delimiter))
}

/// A spreadsheet also writes the empty rows and columns round a table.
fn filled_part(fields: &[&str]) -> Option<std::ops::Range<usize>> {
    let is_filled = |field: &&str| !field.is_empty();
    Some(fields.iter().position(is_filled)?..fields.iter().rposition(is_filled)? + 1)
}

/// As pandas does. In a shorter row, it may be chance.
fn numbers_the_columns(fields: &[&str]) -> bool {
    fields.len() >= 5 && fields.iter().zip(0_usize..).all(|(field, number)| field.parse() == Ok(number))
}

fn number_in(field: &str) -> Result<Number> {
    match Number::from_key(field) {
        Some(number) => Ok(number),
        None if field.is_empty() => bail!("the cell is empty; write 0 where it is free"),
        None => bail!("`{:.20}` is not a number; the sheet must hold only the map's cells", printable(field)),
    }
}
