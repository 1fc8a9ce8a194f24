//! Turns an any-angle path into a four-way one, by following each segment with a staircase.

use crate::algorithms::grid::{Cell, Map, walk};

/// The turning points of a four-way walk along `path`. Each diagonal step becomes two straight steps, through
/// the cheaper of the two cells beside it. If they cost the same, the walk prefers to continue straight.
pub fn staircase(map: &Map, path: &[Cell]) -> Vec<Cell> {
    let mut turns = vec![path[0]];
    for to in path.windows(2).flat_map(|ends| walk(ends[0], ends[1]).skip(1)) {
        let from = turns[turns.len() - 1];
        if !from.shares_row_or_column(to) {
            let [a, b] = [Cell::new(to.x, from.y), Cell::new(from.x, to.y)];
            let rank = |side: Cell| (map.cost(side), !goes_straight_on(&turns, side));
            let side = if rank(a) <= rank(b) { a } else { b };
            append(&mut turns, side);
        }
        append(&mut turns, to);
    }
    turns
}

fn append(turns: &mut Vec<Cell>, to: Cell) {
    if goes_straight_on(turns, to) {
        turns.pop();
    }
    turns.push(to);
}

fn goes_straight_on(turns: &[Cell], to: Cell) -> bool {
    matches!(*turns, [.., before, last] if before.heading(last) == last.heading(to))
}
