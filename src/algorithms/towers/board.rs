//! The board, and the rule that decides which moves are legal.

use crate::algorithms::params::Whole;
use crate::algorithms::random::{self, Rng};

/// The number of cells along one edge of a board. The limit of 16 lets a cell index fit in a byte.
pub type Side = Whole<2, 16>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Empty,
    Blue,
    Red,
    Green,
    Yellow,
}

impl Level {
    pub const TOWERS: [Self; 4] = [Self::Blue, Self::Red, Self::Green, Self::Yellow];

    /// The level as a number, from 1 for blue to 4 for yellow. It is also the tower's score.
    pub fn number(self) -> u32 {
        self as u32
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The cell's index, counted row by row from the top left.
    pub cell: u8,
    pub level: Level,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    side: usize,
    levels: Vec<Level>,
    /// For each cell, an array of its neighbours and the number of entries in use.
    neighbours: Vec<([u8; 4], usize)>,
    score: u32,
}

impl Board {
    pub fn empty(side: Side) -> Self {
        let side = side.get();
        let neighbours_of = |cell: usize| {
            let (x, y) = (cell % side, cell / side);
            let adjacent = [(x, y.wrapping_sub(1)), (x.wrapping_sub(1), y), (x + 1, y), (x, y + 1)];
            let mut cells = [0; 4];
            let mut count = 0;
            for (x, y) in adjacent.into_iter().filter(|&(x, y)| x < side && y < side) {
                cells[count] = (y * side + x) as u8;
                count += 1;
            }
            (cells, count)
        };

        let neighbours = (0..side * side).map(neighbours_of).collect();
        Self { side, levels: vec![Level::Empty; side * side], neighbours, score: 0 }
    }

    pub fn side(&self) -> usize {
        self.side
    }

    pub fn score(&self) -> u32 {
        self.score
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = u8> + use<> {
        (0..self.levels.len()).map(|cell| cell as u8)
    }

    /// The column and row of a cell.
    pub fn coordinates(&self, cell: u8) -> (usize, usize) {
        (usize::from(cell) % self.side, usize::from(cell) / self.side)
    }

    pub fn cell_at(&self, x: usize, y: usize) -> Option<u8> {
        (x < self.side && y < self.side).then(|| (y * self.side + x) as u8)
    }

    pub fn level(&self, cell: u8) -> Level {
        self.levels[usize::from(cell)]
    }

    pub fn neighbours(&self, cell: u8) -> &[u8] {
        let (cells, count) = &self.neighbours[usize::from(cell)];
        &cells[..*count]
    }

    /// Whether a move is legal: the cell's neighbours must include a tower of each lower level.
    pub fn allows(&self, Move { cell, level }: Move) -> bool {
        if level == Level::Empty || usize::from(cell) >= self.levels.len() {
            return false;
        }

        // Bit k stands for level k.
        let present =
            self.neighbours(cell).iter().fold(0, |present, &next| present | 1 << self.level(next).number());
        let needed: u32 = (1 << level.number()) - 2;
        present & needed == needed
    }

    /// Makes the move if it is legal, and returns whether it was.
    pub fn build(&mut self, action: Move) -> bool {
        let is_legal = self.allows(action);
        if is_legal {
            self.set(action.cell, action.level);
        }
        is_legal
    }

    /// Clears the board and makes `moves`, stopping at the first illegal one. Returns the number of moves
    /// made.
    pub fn play(&mut self, moves: &[Move]) -> usize {
        self.clear();
        moves.iter().take_while(|&&action| self.build(action)).count()
    }

    pub(super) fn clear(&mut self) {
        self.levels.fill(Level::Empty);
        self.score = 0;
    }

    /// Sets a cell's level without checking that the move is legal.
    pub(super) fn set(&mut self, cell: u8, level: Level) {
        let old = std::mem::replace(&mut self.levels[usize::from(cell)], level);
        self.score = self.score + level.number() - old.number();
    }

    /// Copies the towers of a board of the same size.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.levels.copy_from_slice(&other.levels);
        self.score = other.score;
    }

    /// A uniformly random move, which may be illegal.
    pub(super) fn random_move(&self, rng: &mut Rng) -> Move {
        Move { cell: random::index(rng, self.levels.len()) as u8, level: *random::pick(rng, &Level::TOWERS) }
    }
}
