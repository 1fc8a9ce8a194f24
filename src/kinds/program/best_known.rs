//! The table of instances and their best known values.
//!
//! Such tables are published in many forms, so a row may be `a280,2579`, `a280 : 2579` or `a280.tsp 2579`.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::input::{self, printable};

const MAX_FILE_KIB: u64 = 16 << 10;

/// The first of these that occurs in most lines separates the columns. The later ones may also occur within a name.
const SEPARATORS: [u8; 5] = *b"\t;,: ";

/// The usual headings of the two columns. The name of a metric also heads a column of values.
const NAME_HEADINGS: [&str; 3] = ["instance", "name", "file"];
const VALUE_HEADINGS: [&str; 4] = ["best_known", "optimum", "value", "best"];

pub struct BestKnown {
    /// The heading of the column of values, if the table has one.
    pub heading: Option<String>,
    values: HashMap<String, f64>,
}

impl BestKnown {
    pub fn read(path: &Path, metrics: &[&str]) -> Result<Self> {
        Self::parse(&input::read_text(path, MAX_FILE_KIB)?, metrics)
            .with_context(|| path.display().to_string())
    }

    fn parse(text: &str, metrics: &[&str]) -> Result<Self> {
        let text = text.replace("\r\n", "\n");
        let is_row = |line: &str| line.contains(char::is_alphanumeric) && !line.trim_start().starts_with('#');
        let lines: Vec<_> = (1..).zip(text.split(['\n', '\r'])).filter(|(_, line)| is_row(line)).collect();
        let is_in_most_lines = |separator: &u8| {
            2 * lines.iter().filter(|(_, line)| line.trim().as_bytes().contains(separator)).count()
                > lines.len()
        };
        let separator = SEPARATORS.into_iter().find(is_in_most_lines).unwrap_or(b',');
        let rows: Vec<_> = lines.iter().map(|&(number, line)| (number, cells(line, separator))).collect();

        // A title and the headings may stand above the values.
        let is_data =
            |cells: &[String]| cells.len() > 1 && cells.iter().any(|cell| number_in(cell).is_some());
        let is_heading = |cells: &[String]| {
            cells.len() > 1
                && cells.iter().any(|cell| NAME_HEADINGS.contains(&&*cell.to_lowercase()))
                && !is_data(cells)
        };
        let first = rows.iter().position(|(_, cells)| is_data(cells));
        let after_heading = rows.iter().position(|(_, cells)| is_heading(cells)).map(|heading| heading + 1);
        let first = first.into_iter().chain(after_heading).min().filter(|&first| first < rows.len());
        let (above, data) = rows.split_at(first.context("the table has no rows such as `a280.tsp,2579`")?);
        let headings =
            above.last().map(|(_, cells)| &cells[..]).filter(|cells| cells.len() >= data[0].1.len());
        let [name_column, value_column] = columns(headings.unwrap_or_default(), metrics)?;

        let mut values = HashMap::new();
        for (number, cells) in data {
            let width = headings.map_or(2, <[_]>::len);
            let cell = |column: usize| cells.get(column).map_or("", String::as_str);
            let (name, text) = (cell(name_column).trim_start_matches("./"), cell(value_column));
            ensure!(
                cells.len() <= width,
                "line {number}: expected {width} columns, but found {}",
                cells.len()
            );
            let Some(value) = number_in(text) else {
                bail!("line {number}: `{:.40}` is not a number; write it as in 1234.5", printable(text));
            };
            ensure!(
                separator != b';' || !may_group_thousands(text),
                "line {number}: among semicolons, the point in `{text}` may separate thousands; remove the point, or \
                 separate the columns with commas"
            );
            let is_consistent = values.insert(name.to_owned(), value).is_none_or(|earlier| earlier == value);
            ensure!(is_consistent, "line {number}: `{:.80}` has two values; keep one", printable(name));
        }
        Ok(Self { heading: headings.map(|headings| headings[value_column].clone()), values })
    }

    /// The value of the instance at a path. For `tsp/a280.tsp.gz`, the table may name that path, or leave out any of
    /// its leading folders and trailing extensions. If several names match, the one with the most folders is used,
    /// and then the one with the most extensions.
    pub fn of(&self, path: &str) -> Option<f64> {
        let file_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let starts = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
        let dots = path.rmatch_indices('.').map(|(dot, _)| dot).filter(|&dot| dot > file_start);
        // In `rate-0.25.txt`, the `.25` is no extension.
        let dots = dots.take_while(|&dot| path[dot + 1..].starts_with(char::is_alphabetic));
        let ends = [path.len()].into_iter().chain(dots);
        starts
            .flat_map(|start| ends.clone().map(move |end| &path[start..end]))
            .find_map(|name| self.values.get(name))
            .copied()
    }
}

/// The indices of the column of names and the column of values.
fn columns(headings: &[String], metrics: &[&str]) -> Result<[usize; 2]> {
    let find = |names: &[&str]| {
        names.iter().find_map(|name| headings.iter().position(|heading| heading.eq_ignore_ascii_case(name)))
    };
    let names = find(&NAME_HEADINGS);
    let values = match find(metrics).or(find(&VALUE_HEADINGS)) {
        Some(column) => column,
        None if headings.len() <= 2 => usize::from(names != Some(1)),
        None => {
            bail!("any of several columns could hold the values; give the right one the name of its metric")
        }
    };
    Ok([names.unwrap_or(usize::from(values == 0)), values])
}

fn number_in(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Whether the text looks like `7.542`.
fn may_group_thousands(text: &str) -> bool {
    text.trim_start_matches('-')
        .split_once('.')
        .is_some_and(|(whole, rest)| whole.len() <= 3 && !whole.starts_with('0') && rest.len() == 3)
}

/// The cells of one line, without the empty ones at its ends. Several spaces in a row are one separator.
fn cells(line: &str, separator: u8) -> Vec<String> {
    let line = line.trim_matches([char::from(separator), ' ']);
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).delimiter(separator).from_reader(line.as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    let cells = record.iter().map(|cell| cell.trim().trim_matches('"'));
    cells.filter(|cell| separator != b' ' || !cell.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_forms_of_a_table_give_the_same_values() {
        let forms = [
            "instance,length\ntsp/a280.tsp,2579\nb.tsp,-1.5\n",
            "Best tours\r\n\r\n\"name\";\"length\";\r\n\"a280.tsp\";2579;\r\nb;-1.5;\r\n;;\r\n",
            "# from TSPLIB\na280 : 2579\nb : -1.5",
            "./tsp/a280   2.579e3\n  b  -1.5\n",
            "length,instance\r2579,a280\r-1.5,b\r",
            "name,note,length\na280,,2579\nb,new,-1.5\n",
            "a280\t2579\nb\t-1.5\n",
        ];
        for form in forms {
            let table = BestKnown::parse(form, &["length"]).unwrap();
            let values = ["../tsp/a280.tsp", "b.tsp.gz", "a28.tsp", "b.2.tsp"].map(|path| table.of(path));
            assert_eq!(values, [Some(2579.0), Some(-1.5), None, None], "{form}");
        }
    }

    #[test]
    fn a_table_that_could_be_misread_is_refused() {
        let faults = [
            ("a;1\nb;1,500", "line 2: `1,500` is not a number"),
            ("a;1\nb;7.542", "may separate thousands"),
            ("a,1\nb,1,500", "line 2: expected 2 columns"),
            ("name,cities,length\na,280,2579", "several columns"),
            ("a,1\na,2", "two values"),
            ("a,1\nb,unknown", "`unknown` is not a number"),
            ("instance,cost\na,NA\nb,2", "line 2: `NA` is not a number"),
            ("", "no rows"),
        ];
        for (text, advice) in faults {
            let error = format!("{:#}", BestKnown::parse(text, &["cost"]).err().unwrap());
            assert!(error.contains(advice), "{error}");
        }
    }
}
