//! A `.csv` file with a number for each cell, as spreadsheets and scripts write it.

use anyhow::{Context, Result, bail, ensure};

use super::builder::{MapBuilder, check_size};
use super::options::Level;
use super::terrain::{Symbol, Terrain};
use crate::algorithms::grid::{Corners, Ground, Map, Regions};
use crate::input::printable;

/// Enough for the widest map at 128 bytes per cell.
const MAX_ROW_BYTES: usize = 1 << 20;

/// A number that is not NaN, stored as its bits so that it can be hashed. `1` and `1.0` are the same number.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Number(u64);

impl Number {
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1_f64.to_bits());

    fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl Symbol for Number {
    const NOUN: &str = "number";
    const EXAMPLE: &str = "2";

    fn from_key(key: &str) -> Option<Self> {
        // The fallback reads a decimal comma, and YAML's spelling of infinity.
        let number =
            key.parse().or_else(|_| key.replace(',', ".").replace(".inf", "inf").parse::<f64>()).ok()?;
        // Adding 0 turns -0 into 0.
        (!number.is_nan()).then(|| Self((number + 0.0).to_bits()))
    }

    fn key(self) -> String {
        self.get().to_string()
    }

    fn number(self) -> Option<f64> {
        Some(self.get())
    }
}

pub fn read(text: &str, terrain: &Terrain) -> Result<Level> {
    if terrain.is_costs() {
        return read_costs(text).map(Level::from);
    }

    let lookup = terrain.lookup()?;
    let zero = lookup.default_for_zero();
    let names_one = lookup.contains(Number::ONE);
    let uses_defaults = zero == Ground::PLAIN && !names_one && !lookup.contains(Number::ZERO);
    let frees_others = lookup.other() == Some(Ground::PLAIN);
    let mut builder = MapBuilder::new(lookup, |number: Number| match number.get() {
        0.0 => Some(zero),
        1.0 | f64::INFINITY => Some(Ground::Blocked),
        _ => None,
    });

    let (mut zeros, mut ones) = (0, 0);
    let width = for_each_row(text, |row| {
        zeros += row.iter().filter(|&&number| number == Number::ZERO).count();
        ones += row.iter().filter(|&&number| number == Number::ONE).count();
        builder.extend(row)
    })?;
    let rule = "in a sheet with no headings and no `terrain: costs`, 0 is free and 1 is a wall";
    let map = builder.build(width, rule)?;

    let mut warnings = Vec::new();
    if uses_defaults && looks_inverted(&map, zeros, ones) {
        warnings.push(
            "the sheet looks inverted, because 1 is read as a wall and 0 as free; if 1 is the floor, write \
             `terrain: {0: blocked, 1: free}` or `terrain: costs`, and otherwise add `1: blocked` to `terrain`"
                .into(),
        );
    } else if frees_others && !names_one && ones > 0 {
        warnings.push(
            "1 is read as a wall, despite `other: free`; add `1: free` or `1: blocked` to `terrain`".into(),
        );
    }
    Ok(Level { warnings, ..map.into() })
}

/// Reads a sheet in which each number is its own cost.
fn read_costs(text: &str) -> Result<Map> {
    let no_entries = Terrain::default();
    let mut builder = MapBuilder::new(no_entries.lookup()?, |number: Number| match number.get() {
        ..=0.0 | f64::INFINITY => Some(Ground::Blocked),
        cost => Some(Ground::Costs(cost)),
    });
    let width = for_each_row(text, |row| builder.extend(row))?;
    builder.build(width, "each number is a cost")
}

/// Whether 1 is probably the floor, in a `map` that was read with 1 as a wall.
///
/// A maze or a dungeon may also have more walls than floor. But its floor is rarely under 20% of the cells, is
/// mostly one region, and rarely runs along the edge.
fn looks_inverted(map: &Map, zeros: usize, ones: usize) -> bool {
    let is_scattered = || {
        let sizes: Vec<_> = Regions::new(map, Corners::Solid).all().map(<[_]>::len).collect();
        2 * sizes.iter().max().unwrap_or(&0) <= sizes.iter().sum()
    };
    let has_free_edge = || {
        let (right, bottom) = (map.width() - 1, map.height() - 1);
        let edge = map.cells().filter(|cell| [0, right].contains(&cell.x) || [0, bottom].contains(&cell.y));
        let (free, blocked): (Vec<_>, Vec<_>) = edge.partition(|&cell| map.is_free(cell));
        free.len() > blocked.len()
    };
    ones > zeros && (ones > 4 * zeros || is_scattered() || has_free_edge())
}

/// A shorter run of `0, 1, 2, ...` along an edge could be real cells.
const MIN_NUMBERING: usize = 5;

/// Calls `add_row` with the numbers of each row of the table. Returns the number of columns.
fn for_each_row(text: &str, mut add_row: impl FnMut(Vec<Number>) -> Result<()>) -> Result<usize> {
    const TOO_LONG: &str = "a row is longer than the limit of 1 MiB; a map has at most 8,192 columns";
    ensure!(
        text.split('\n').flat_map(|line| line.split('\r')).all(|line| line.len() <= MAX_ROW_BYTES),
        TOO_LONG
    );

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

    let mut columns = None;
    let mut height = 0;
    let mut empty_line = None;
    let mut is_row_numbering = true;
    let mut record = csv::StringRecord::new();
    while reader.read_record(&mut record)? {
        // With line breaks inside quotes, a row is longer than any of its lines.
        ensure!(record.len() <= MAX_ROW_BYTES, TOO_LONG);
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

        is_row_numbering &= fields[filled.start].parse() == Ok(height);
        height += 1;
        check_size(filled.len() as u64, height)?;
        let numbers = filled.clone().map(|column| {
            parse_cell(fields[column]).with_context(|| format!("line {line}, column {}", column + 1))
        });
        add_row(numbers.collect::<Result<_>>()?).with_context(|| format!("line {line}"))?;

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
    ensure!(
        !is_row_numbering || height < MIN_NUMBERING as u64,
        "the first column numbers the rows; save the sheet without headings, as with `header=False, index=False`"
    );
    Ok(columns.map_or(0, |columns| columns.len()))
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

/// Whether the row is `0, 1, 2, 3, 4, ...`, the heading that pandas writes.
fn is_column_numbering(fields: &[&str]) -> bool {
    fields.len() >= MIN_NUMBERING
        && fields.iter().zip(0_usize..).all(|(field, number)| field.parse() == Ok(number))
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
