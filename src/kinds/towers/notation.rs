//! The saved form of a move list: `x:y=level x:y=level ...`.

use crate::algorithms::towers::{Board, Level, Move};

pub fn write(board: &Board, moves: &[Move]) -> String {
    let word = |action: &Move| {
        let (x, y) = board.coordinates(action.cell);
        format!("{x}:{y}={}", action.level.number())
    };
    moves.iter().map(word).collect::<Vec<_>>().join(" ")
}

/// Parses the output of [`write`], and stops at the first word that is not a move on this board.
pub fn read(board: &Board, text: &str) -> Vec<Move> {
    let parse_move = |word: &str| {
        let (coordinates, level) = word.split_once('=')?;
        let (x, y) = coordinates.split_once(':')?;
        let level = *Level::TOWERS.get(level.parse::<usize>().ok()?.checked_sub(1)?)?;
        Some(Move { cell: board.cell_at(x.parse().ok()?, y.parse().ok()?)?, level })
    };
    text.split(' ').map_while(parse_move).collect()
}
