//! The competition's file formats: the scenario that an entry reads, and the results that it writes.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::algorithms::grid::Cell;

/// A start and a goal.
pub type Query = (Cell, Cell);

/// An entry's path for one query, and the time that the entry reports for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub cells: Vec<Cell>,
    pub nanoseconds: u64,
}

/// Writes `cases` as a Moving AI scenario. The optimal lengths are written as 0, so that the entry cannot use them.
pub fn scenario(map: &str, [width, height]: [u16; 2], cases: &[Query]) -> String {
    let row = |(start, goal): &Query| {
        format!("0\t{map}\t{width}\t{height}\t{}\t{}\t{}\t{}\t0\n", start.x, start.y, goal.x, goal.y)
    };
    "version 1\n".to_owned() + &cases.iter().map(row).collect::<String>()
}

/// Parses one answer for each case. `times` is the text of `result.csv`, and `paths` is the text of `run.stdout`.
pub fn answers(cases: &[Query], times: &str, paths: &str) -> Result<Vec<Answer>> {
    #[derive(Deserialize)]
    struct Row {
        time_cost: u64,
    }

    let rows: Result<Vec<Row>, _> = csv::Reader::from_reader(times.as_bytes()).deserialize().collect();
    let rows = rows.context("the program's result.csv has no `time_cost` in whole nanoseconds")?;
    let lines: Vec<_> = paths.lines().filter_map(PathLine::read).collect();
    ensure!(rows.len() == cases.len(), "the program's result.csv does not have one row for each case");
    ensure!(lines.len() == cases.len(), "the program's run.stdout does not have one path for each case");

    let answer = |((&case, row), line): ((&Query, Row), PathLine)| {
        ensure!(line.is_for(case), "the program answered a different case from the one that it was given");
        Ok(Answer { cells: line.cells, nanoseconds: row.time_cost })
    };
    cases.iter().zip(rows).zip(lines).map(answer).collect()
}

/// A line of the form `sx sy gx gy valid N x y ... length`. exp checks the path itself, and ignores whether the
/// entry calls it `valid` or `invalid`.
struct PathLine<'a> {
    /// The text before the verdict. It ends with the query, and may start with other output that had no line end.
    before: &'a str,
    cells: Vec<Cell>,
}

impl<'a> PathLine<'a> {
    /// Parses a line. Returns `None` if the line is some other output of the entry.
    fn read(line: &'a str) -> Option<Self> {
        let (before, after) = line.rsplit_once(" valid").or_else(|| line.rsplit_once(" invalid"))?;
        let (_, after) = after.split_once(' ')?;
        let words: Vec<_> = after.split_whitespace().collect();
        let [count, numbers @ .., _length] = &words[..] else { return None };

        // A coordinate that is out of range becomes `u16::MAX`, which is later refused for being off the map.
        let coordinate = |word: &str| word.parse::<i64>().ok().map(|n| n.try_into().unwrap_or(u16::MAX));
        let (pairs, []) = numbers.as_chunks() else { return None };
        let cells: Vec<_> = pairs
            .iter()
            .map(|[x, y]| Some(Cell::new(coordinate(x)?, coordinate(y)?)))
            .collect::<Option<_>>()?;
        (count.parse() == Ok(cells.len())).then_some(Self { before, cells })
    }

    fn is_for(&self, (start, goal): Query) -> bool {
        self.before.ends_with(&format!("{} {} {} {}", start.x, start.y, goal.x, goal.y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_found_among_other_output_and_must_be_those_asked_for() {
        let cases = [(Cell::new(0, 1), Cell::new(2, 3)), (Cell::new(4, 4), Cell::new(5, 5))];
        let times = "map,time_cost\r\na,70\r\na,9\r\n";
        let paths =
            "the index is valid now\nloading...0 1 2 3 invalid-0 2 0 1 -2 3 2.8\r\n4 4 5 5 valid 0 0.0\n";
        let off_the_map = Answer { cells: vec![cases[0].0, Cell::new(u16::MAX, 3)], nanoseconds: 70 };
        assert_eq!(
            answers(&cases, times, paths).unwrap(),
            [off_the_map, Answer { cells: vec![], nanoseconds: 9 }]
        );

        let error_of = |cases: &[Query], paths| answers(cases, times, paths).unwrap_err().to_string();
        assert!(error_of(&[cases[1], cases[0]], paths).contains("different case"));
        assert!(error_of(&cases, &paths[..paths.len() - 7]).contains("one path for each"));
    }
}
