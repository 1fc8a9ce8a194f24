//! The Moving AI `.map` format, with `cost` lines in its header for a map that has costs.

use std::fmt::{self, Write};
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::legend::{Ground, Legend, checked_cost};
use super::map::{MAX_SIDE, Map};

/// An error in a map or scenario file, with its line and column.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
pub struct ParseError {
    line: usize,
    column: usize,
    problem: String,
}

impl ParseError {
    pub(super) fn at(line: usize, column: usize, problem: impl Into<String>) -> Self {
        Self { line, column, problem: problem.into() }
    }
}

/// The non-blank lines, trimmed, each with its line number counted from 1.
pub(super) fn non_blank_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.trim_end().split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

impl FromStr for Map {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse_with(text, |_, default| default)
    }
}

impl Map {
    /// Parses `text`, and calls `meaning` once for each distinct letter in the rows. `meaning` receives the
    /// letter and its default meaning, which comes from the header's `cost` lines or else from the format. It
    /// returns the meaning to use. If it returns `None`, a lower-case letter has the format's meaning for its
    /// capital, and any other letter is an error.
    pub(crate) fn parse_with(
        text: &str,
        mut meaning: impl FnMut(char, Option<Ground>) -> Option<Ground>,
    ) -> Result<Self, ParseError> {
        let mut lines = non_blank_lines(text);
        let Header { width, height, costs, mut last_line } = read_header(&mut lines)?;
        let mut letters = LetterKinds::new(|letter| {
            let declared = costs.get(&letter).copied().map(Ground::Costs);
            meaning(letter, declared.or(Ground::of_letter(letter)))
        });
        // The vector grows as rows are read, because the size in the header may be wrong.
        let mut kinds = Vec::new();
        for rows in 0..height {
            let Some((number, row)) = lines.next() else {
                let problem =
                    format!("the map ends after {rows} rows, but its header says `height {height}`");
                return Err(ParseError::at(last_line + 1, 1, problem));
            };
            letters.read_row(number, row, width.into(), &mut kinds)?;
            last_line = number;
        }
        match lines.next() {
            Some((number, _)) => {
                Err(ParseError::at(number, 1, format!("more rows than `height {height}` says")))
            }
            None => Ok(Self::from_kinds(width, height, kinds, letters.legend)),
        }
    }
}

struct Header {
    width: u16,
    height: u16,
    costs: FxHashMap<char, f64>,
    last_line: usize,
}

fn read_header<'a>(lines: &mut impl Iterator<Item = (usize, &'a str)>) -> Result<Header, ParseError> {
    const HEADER: &str = "a map begins with the lines `type octile`, `height H`, `width W` and `map`";
    let mut width = None;
    let mut height = None;
    let mut costs = FxHashMap::default();
    let mut last_line = 0;
    for (number, line) in lines {
        let (key, value) = line.split_once(char::is_whitespace).map_or((line, ""), |(k, v)| (k, v.trim()));
        let value_error = |problem: String| ParseError::at(number, key.len() + 2, problem);
        let side = || match value.parse() {
            Ok(side @ 1..=MAX_SIDE) => Ok(Some(side)),
            _ => Err(value_error(format!(
                "the {key} is `{value:.20}`; it must be a whole number from 1 to the limit of 8,192"
            ))),
        };
        match (key.to_ascii_lowercase().as_str(), width, height) {
            ("type", ..) if value.eq_ignore_ascii_case("octile") => {}
            ("type", ..) => {
                return Err(value_error(format!("type `{value:.20}` is not supported, only `octile`")));
            }
            ("width", None, _) => width = side()?,
            ("height", _, None) => height = side()?,
            ("cost", ..) => {
                let (letter, cost) = read_cost(value).map_err(value_error)?;
                if costs.insert(letter, cost).is_some() {
                    return Err(value_error(format!("{letter:?} has a cost already")));
                }
            }
            ("map", Some(width), Some(height)) if value.is_empty() => {
                return Ok(Header { width, height, costs, last_line: number });
            }
            _ => return Err(ParseError::at(number, 1, format!("found `{line:.20}`, but {HEADER}"))),
        }
        last_line = number;
    }
    Err(ParseError::at(last_line + 1, 1, format!("the file ends here, but {HEADER}")))
}

fn read_cost(written: &str) -> Result<(char, f64), String> {
    let parts = written.split_once(char::is_whitespace);
    let parsed = parts.and_then(|(letter, cost)| letter.parse().ok().zip(cost.trim().parse().ok()));
    let (letter, cost) = parsed.ok_or("`cost` takes a letter and a number, as in `cost S 2.5`")?;
    Ok((letter, checked_cost(cost).map_err(|error| error.to_string())?))
}

/// Converts letters to kinds, and caches the kind of each letter that has appeared.
struct LetterKinds<M> {
    meaning: M,
    legend: Legend,
    ascii: [Option<u8>; 128],
    others: FxHashMap<char, Option<u8>>,
}

impl<M: FnMut(char) -> Option<Ground>> LetterKinds<M> {
    fn new(meaning: M) -> Self {
        Self { meaning, legend: Legend::default(), ascii: [None; 128], others: FxHashMap::default() }
    }

    fn read_row(
        &mut self,
        number: usize,
        row: &str,
        width: usize,
        kinds: &mut Vec<u8>,
    ) -> Result<(), ParseError> {
        let before = kinds.len();
        for (column, letter) in (1..).zip(row.chars()) {
            kinds.push(self.kind_of(letter).map_err(|problem| ParseError::at(number, column, problem))?);
        }
        let cells = kinds.len() - before;
        if cells == width {
            return Ok(());
        }

        let problem = format!("this row has {cells} cells, but the header says `width {width}`");
        Err(ParseError::at(number, cells.min(width) + 1, problem))
    }

    #[inline]
    fn kind_of(&mut self, letter: char) -> Result<u8, String> {
        let known =
            self.ascii.get_mut(letter as usize).unwrap_or_else(|| self.others.entry(letter).or_default());
        if let Some(kind) = *known {
            return Ok(kind);
        }

        let ground = (self.meaning)(letter).or(Ground::of_letter(letter.to_ascii_uppercase())).ok_or_else(|| {
            format!(
                "unknown terrain {letter:?}; `.GSE` are free, `@OTW` are blocked, and others need `terrain`"
            )
        })?;
        let kind = self.legend.kind_of_ground(ground).map_err(|error| error.to_string())?;
        Ok(*known.insert(kind))
    }
}

impl Map {
    /// The letter that stands for each [kind](Self::kinds) of cell in this map's text.
    pub(crate) fn letters(&self) -> Vec<char> {
        // The letters from U+0100 (Latin Extended) are enough for the 255 costs that a map can have.
        let mut spare = ('a'..='z').chain('\u{100}'..);
        let free = self.costs().iter().filter_map(|&cost| if cost == 1.0 { Some('.') } else { spare.next() });
        std::iter::once('@').chain(free).collect()
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "type octile\nheight {}\nwidth {}", self.height(), self.width())?;
        let letters = self.letters();
        for (letter, cost) in letters.iter().zip(self.cost_by_kind()).filter(|(_, cost)| **cost != 1.0) {
            writeln!(f, "cost {letter} {cost}")?;
        }
        writeln!(f, "map")?;
        for row in self.kinds().chunks(self.width().into()) {
            f.write_str(&row.iter().map(|&kind| letters[usize::from(kind)]).collect::<String>())?;
            f.write_char('\n')?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::Cell;

    const CLEAN: &str = "type octile\nheight 2\nwidth 3\nmap\n..@\n@..\n";

    #[test]
    fn untidy_files_read_as_the_clean_one() {
        for untidy in [
            CLEAN.replace('\n', "\r\n"),
            CLEAN.replace('\n', "\r"),
            CLEAN.replace('\n', "  \n"),
            CLEAN.trim_end().into(),
            format!("\n{CLEAN}\n\n"),
            "TYPE Octile\nwidth\t3\nheight  2\nMap\ngSt\nwEG".into(),
        ] {
            assert_eq!(untidy.parse::<Map>().unwrap().to_string(), CLEAN, "{untidy:?}");
        }
    }

    const COSTLY: &str = "type octile\nheight 2\nwidth 3\ncost a 0.5\ncost b 3\nmap\nb.@\n@ab\n";

    #[test]
    fn a_map_keeps_its_costs_as_text_in_one_spelling() {
        let map: Map =
            "type octile\ncost ~ 9\ncost W 3.0\nheight 2\nwidth 3\nCost = .5\nmap\nW.w\n@=W".parse().unwrap();
        assert_eq!((map.cost(Cell::new(0, 0)), map.cost(Cell::new(1, 1))), (3.0, 0.5));
        assert_eq!(map.to_string(), COSTLY);
        assert_eq!(COSTLY.parse::<Map>().unwrap(), map);
        assert_eq!(map.with_costs(|_| 1.0).unwrap().to_string(), CLEAN);
    }

    #[test]
    fn the_most_costs_that_a_map_can_have_survive_as_text() {
        let row = |width| Map::from_fn(width, 1, |_| true).unwrap();
        let cost = |cell: Cell| 100.0 / f64::from(cell.x + 1);
        let map = row(255).with_costs(cost).unwrap();
        assert_eq!(map.to_string().parse::<Map>().unwrap(), map);
        assert!(row(256).with_costs(cost).unwrap_err().to_string().contains("255 different costs"));
    }

    #[test]
    fn a_caller_can_override_the_meaning_of_each_letter() {
        let meaning = |letter, default| match letter {
            'S' => Some(Ground::Costs(3.0)),
            'r' => Some(Ground::Costs(0.5)),
            'G' => Some(Ground::Blocked),
            _ => default,
        };
        let map = Map::parse_with("type octile\nheight 2\nwidth 3\nmap\nS.G\nTrS", meaning).unwrap();
        assert_eq!(map.to_string(), COSTLY);
    }

    #[test]
    fn broken_files_are_refused_with_line_and_column() {
        for (from, to, expected) in [
            ("octile", "octile-corner", "line 1, column 6: type `octile-corner`"),
            ("@..", "@.", "line 6, column 3: this row has 2 cells"),
            ("..@", "..@.", "line 5, column 4: this row has 4 cells"),
            ("@..\n", "", "line 6, column 1: the map ends after 1 rows"),
            ("@..", "@..\n...", "line 7, column 1: more rows"),
            ("..@", ".é@", "line 5, column 2: unknown terrain 'é'"),
            ("height 2", "height 8193", "limit of 8,192"),
            ("height 2", "height 0", "line 2, column 8"),
            ("height 2\n", "", "line 3, column 1: found `map`"),
            ("map", "cost a 101\nmap", "line 4, column 6: a cost of 101 is out of range"),
            ("map", "cost a NaN\nmap", "a cost of NaN is out of range"),
            ("map", "cost ab 2\nmap", "a letter and a number"),
            ("map", "cost a 2\ncost a 3\nmap", "line 5, column 6: 'a' has a cost already"),
            (CLEAN, "", "line 1, column 1: the file ends here"),
        ] {
            let message = CLEAN.replace(from, to).parse::<Map>().unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
