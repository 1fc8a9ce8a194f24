//! The Moving AI `.scen` format: start and goal pairs with their published shortest lengths.

use std::collections::BTreeMap;

use rand::seq::SliceRandom;

use super::text::non_blank_lines;
use super::{Cell, Map, ParseError};
use crate::algorithms::random::Rng;

/// One row of a scenario: a start, a goal and the length of a shortest path between them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Query {
    /// Queries of about the same length share a bucket.
    pub bucket: u32,
    pub start: Cell,
    pub goal: Cell,
    pub length: f64,
}

/// The longest row that is split into fields.
const MAX_ROW_BYTES: usize = 10_000;

/// Reads a scenario for `map`. The map path in each row is ignored, because it is often wrong in real files.
pub fn parse(text: &str, map: &Map) -> Result<Vec<Query>, ParseError> {
    let queries: Vec<_> = rows(text)?.map(|row| read_query(&row?, map)).collect::<Result<_, _>>()?;
    if queries.is_empty() {
        return Err(ParseError::at(text.lines().count() + 1, 1, "the scenario has no rows"));
    }
    Ok(queries)
}

/// The map path in the first row of a scenario, if that row is valid.
pub fn map_path(text: &str) -> Option<String> {
    Some(rows(text).ok()?.next()?.ok()?.path)
}

/// The fields of one row, as they are written.
struct Row<'a> {
    number: usize,
    line: &'a str,
    bucket: &'a str,
    path: String,
    /// The map's width and height, which the oldest files do not have.
    size: Option<[&'a str; 2]>,
    query: [&'a str; 5],
}

/// The rows after the `version` line. That line is optional.
fn rows(text: &str) -> Result<impl Iterator<Item = Result<Row<'_>, ParseError>>, ParseError> {
    let mut lines = non_blank_lines(text).peekable();
    let header =
        lines.next_if(|(_, line)| line.get(..7).is_some_and(|word| word.eq_ignore_ascii_case("version")));
    if let Some((number, line)) = header
        && !matches!(line[7..].trim(), "1" | "1.0")
    {
        return Err(ParseError::at(number, 1, "only `version 1` of the scenario format is supported"));
    }
    Ok(lines.map(move |(number, line)| split_row(number, line, header.is_some())))
}

fn split_row(number: usize, line: &str, has_version: bool) -> Result<Row<'_>, ParseError> {
    if line.len() > MAX_ROW_BYTES {
        return Err(ParseError::at(number, 1, "the row is longer than the limit of 10,000 bytes"));
    }

    // The map path may hold spaces, so the numbers are counted from the end.
    let fields: Vec<_> = line.split_whitespace().collect();
    let (bucket, path, size, query) = match fields.split_last_chunk() {
        Some((&[bucket, path], &query)) if !has_version => (bucket, path.into(), None, query),
        Some((&[bucket, ref path @ .., width, height], &query)) if !path.is_empty() => {
            (bucket, path.join(" "), Some([width, height]), query)
        }
        _ => {
            let expected = "bucket, map, width, height, start x, start y, goal x, goal y and length";
            return Err(ParseError::at(
                number,
                1,
                format!("a row holds {expected}, split by tabs or spaces"),
            ));
        }
    };
    Ok(Row { number, line, bucket, path, size, query })
}

fn read_query(row: &Row, map: &Map) -> Result<Query, ParseError> {
    let Row { number, line, bucket, size, query: [start_x, start_y, goal_x, goal_y, length], .. } = *row;
    let error_at = |field: &str, problem: String| {
        ParseError::at(number, field.as_ptr().addr() - line.as_ptr().addr() + 1, problem)
    };

    let whole = |field: &str| {
        field.parse::<u32>().map_err(|_| error_at(field, format!("`{field:.20}` is not a whole number")))
    };
    if let Some([width, height]) = size
        && (whole(width)?, whole(height)?) != (map.width().into(), map.height().into())
    {
        let map_size = format!("{} x {}", map.width(), map.height());
        return Err(error_at(
            width,
            format!("this row is for a {width} x {height} map, but the map is {map_size}"),
        ));
    }

    let cell = |x: &str, y: &str| match (u16::try_from(whole(x)?), u16::try_from(whole(y)?)) {
        (Ok(x), Ok(y)) if map.contains(Cell::new(x, y)) => Ok(Cell::new(x, y)),
        _ => Err(error_at(x, format!("({x}, {y}) is outside the map"))),
    };

    let Some(length) = length.parse().ok().filter(|length| (0.0..1e12).contains(length)) else {
        return Err(error_at(length, format!("`{length:.20}` is not a length; write one like 16.9")));
    };
    Ok(Query { bucket: whole(bucket)?, start: cell(start_x, start_y)?, goal: cell(goal_x, goal_y)?, length })
}

/// Reorders queries so that every prefix has a fair mix of short and long ones. Files list the short ones
/// first.
pub fn spread(queries: Vec<Query>, rng: &mut Rng) -> Vec<Query> {
    let total = queries.len();
    let mut by_bucket = BTreeMap::<u32, Vec<Query>>::new();
    for query in queries {
        by_bucket.entry(query.bucket).or_default().push(query);
    }

    // The buckets take turns in the order of a golden-ratio sequence. It has low discrepancy, so the first
    // few buckets already cover the whole range of lengths.
    let offset: f64 = rand::RngExt::random(rng);
    let mut turns: Vec<_> = (0..by_bucket.len()).collect();
    let sequence_value = |turn: usize| (offset + turn as f64 * 0.618_033_988_749_895).fract();
    turns.sort_by(|&a, &b| sequence_value(a).total_cmp(&sequence_value(b)));
    let mut buckets: Vec<_> = turns.into_iter().zip(by_bucket.into_values()).collect();
    buckets.sort_by_key(|(turn, _)| *turn);
    for (_, bucket) in &mut buckets {
        bucket.shuffle(rng);
    }

    let mut ordered = Vec::with_capacity(total);
    while !buckets.is_empty() {
        ordered.extend(buckets.iter_mut().filter_map(|(_, bucket)| bucket.pop()));
        buckets.retain(|(_, bucket)| !bucket.is_empty());
    }
    ordered
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::random;

    fn read(text: &str) -> Result<Vec<Query>, String> {
        parse(text, &Map::from_fn(8, 4, |_| true).unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn tabs_spaces_and_foreign_map_paths_all_read_the_same() {
        let expected =
            Ok(vec![Query { bucket: 1, start: Cell::new(0, 1), goal: Cell::new(7, 3), length: 7.83 }]);
        assert_eq!(read("version 1\n1\ta.map\t8\t4\t0\t1\t7\t3\t7.83\n"), expected);
        assert_eq!(read("version 1.0 \r\n1 my maps/b.map 8 4 0 1 7 3 7.83 \r\n\r\n"), expected);
        assert_eq!(read("1 a.map 8 4 0 1 7 3 7.83"), expected);
        assert_eq!(read("1 a.map 0 1 7 3 7.83"), expected);
        assert_eq!(map_path("1 my maps/b.map 8 4 0 1 7 3 7.83").as_deref(), Some("my maps/b.map"));
        assert!(read("version 2\n1 a.map 8 4 0 1 7 3 7.83").unwrap_err().contains("only `version 1`"));
    }

    #[test]
    fn broken_rows_are_refused_with_line_and_column() {
        for (row, expected) in [
            ("1 a 9 4 0 1 7 3 7", "line 2, column 5: this row is for a 9 x 4 map, but the map is 8 x 4"),
            ("1 a 8 4 0 1 8 3 7", "line 2, column 13: (8, 3) is outside"),
            ("1 a 8 4 0 1 7 3 7,83", "`7,83` is not a length"),
            ("1 a 8 4 0 1 7 3 NaN", "`NaN` is not a length"),
            ("1 a 8 4 0 1 7", "a row holds"),
            (&"1 ".repeat(5001), "limit of 10,000 bytes"),
            ("", "no rows"),
        ] {
            let message = read(&format!("version 1\n{row}")).unwrap_err();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn the_first_few_queries_reach_every_part_of_the_scenario() {
        let query = |n: u32| Query {
            bucket: n / 10,
            start: Cell::new(0, 0),
            goal: Cell::new(0, 0),
            length: n.into(),
        };

        for seed in 0..20 {
            let ordered = spread((0..1000).map(query).collect(), &mut random::seeded(seed));
            assert_eq!(ordered.len(), 1000);
            assert!((0..5).all(|fifth| ordered[..10].iter().any(|query| query.bucket / 20 == fifth)));
        }
    }
}
