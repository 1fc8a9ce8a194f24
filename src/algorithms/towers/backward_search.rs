//! Decides whether a board can be built, by undoing moves until only blue towers remain.
//!
//! A blue tower can be built on any cell at any time, so a blue cell is *free*: one move earlier, it could
//! have held any tower. If a tower's neighbours meet its requirements, it could have been the last move.
//! Undoing that move frees its cell too. The board can be built if every tower can be freed.
//!
//! Freeing a cell never prevents another from being freed, so most towers are freed greedily. The exception
//! is a yellow tower that needs a temporary green on a free neighbour, when that green cannot be freed
//! straight afterwards. The search backtracks over those choices.

use super::Level::{Blue, Empty, Green, Red};
use super::{Board, Level, Move};

/// The search gives up after this many dead ends, because their number grows quickly on a large board.
const MAX_DEAD_ENDS: u32 = 8;

pub struct BackwardSearch {
    board: Board,
    /// The moves undone so far, the latest first.
    undone: Vec<Move>,
    /// The cells to examine again because a neighbour has changed.
    worklist: Vec<u8>,
    dead_ends: u32,
}

impl BackwardSearch {
    /// A search for boards of the same size as `board`.
    pub fn new(board: &Board) -> Self {
        Self { board: board.clone(), undone: Vec::new(), worklist: Vec::new(), dead_ends: 0 }
    }

    /// Whether legal moves can build `target`. True is always correct. False can be wrong if the search
    /// reached `MAX_DEAD_ENDS`.
    pub fn can_build(&mut self, target: &Board) -> bool {
        self.board.copy_from(target);
        self.undone.clear();
        self.dead_ends = 0;
        self.free_all()
    }

    /// Moves that lead from the empty board to `target`, none of which can be left out.
    pub fn moves_to(&mut self, target: &Board) -> Option<Vec<Move>> {
        if !self.can_build(target) {
            return None;
        }

        let blues = target.cells().filter(|&cell| target.level(cell) != Empty);
        let blues = blues.map(|cell| Move { cell, level: Blue });
        let mut moves: Vec<_> = blues.chain(self.undone.iter().rev().copied()).collect();
        loop {
            let length = moves.len();
            for index in (0..length).rev() {
                let action = moves.remove(index);
                if self.board.play(&moves) < moves.len() || self.board != *target {
                    moves.insert(index, action);
                }
            }
            if moves.len() == length {
                return Some(moves);
            }
        }
    }

    /// Tries to free every tower: greedily where possible, and otherwise by backtracking.
    fn free_all(&mut self) -> bool {
        self.free_greedily();
        if self.board.cells().all(|cell| self.board.level(cell) <= Blue) {
            return true;
        }

        let undone_before = self.undone.len();
        for cell in self.board.cells() {
            if !self.can_free(cell) {
                continue;
            }
            for green in self.neighbours_at_level(cell, Blue).collect::<Vec<_>>() {
                self.free(cell, Some(green));
                if self.free_all() {
                    return true;
                }
                if self.dead_ends >= MAX_DEAD_ENDS {
                    return false;
                }
                for action in self.undone.drain(undone_before..).rev() {
                    self.board.set(action.cell, action.level);
                }
            }
        }
        self.dead_ends += 1;
        false
    }

    /// Frees towers until every remaining one is blocked or needs a choice.
    fn free_greedily(&mut self) {
        // Whether a green can be freed depends on cells 2 steps away, which `worklist` does not track. So the
        // whole board is scanned as well.
        for cell in self.board.cells() {
            self.free_if_safe(cell);
        }
        while !self.worklist.is_empty() {
            while let Some(cell) = self.worklist.pop() {
                self.free_if_safe(cell);
            }
            for cell in self.board.cells() {
                self.free_if_safe(cell);
            }
        }
    }

    /// Frees `cell` if possible, unless that would leave a temporary green that cannot be freed.
    fn free_if_safe(&mut self, cell: u8) {
        if !self.can_free(cell) {
            return;
        }
        if !self.lacks(cell, Green) {
            self.free(cell, None);
            return;
        }

        // To be freed in turn, the green needs `cell` and one more neighbour that is free or red.
        let can_be_freed = |&green: &u8| {
            self.neighbours_at_level(green, Blue).chain(self.neighbours_at_level(green, Red)).next().is_some()
        };
        let green = self.neighbours_at_level(cell, Blue).find(can_be_freed);
        if let Some(green) = green {
            self.free(cell, Some(green));
            self.free(green, None);
        }
    }

    /// Whether `cell` is above blue, and has a free neighbour for the blue that it needs and for each missing
    /// level.
    fn can_free(&self, cell: u8) -> bool {
        let lacking = || usize::from(self.lacks(cell, Red)) + usize::from(self.lacks(cell, Green));
        self.board.level(cell) > Blue && self.neighbours_at_level(cell, Blue).count() > lacking()
    }

    /// Undoes the tower on `cell`. If it lacks a green neighbour, `green` is the free neighbour to put one
    /// on.
    fn free(&mut self, cell: u8, green: Option<u8>) {
        if let Some(green) = green {
            self.undo(green, Green);
        }
        // A temporary red can always be freed afterwards, because the freed cell is its blue neighbour.
        let red = self.neighbours_at_level(cell, Blue).next().filter(|_| self.lacks(cell, Red));
        if let Some(red) = red {
            self.undo(red, Red);
        }
        self.undo(cell, Blue);
        if let Some(red) = red {
            self.undo(red, Blue);
        }
        self.worklist.extend(self.board.neighbours(cell));
    }

    /// Whether the tower on `cell` needs a neighbour of level `lower` and has none.
    fn lacks(&self, cell: u8, lower: Level) -> bool {
        lower < self.board.level(cell) && self.neighbours_at_level(cell, lower).next().is_none()
    }

    fn neighbours_at_level(&self, cell: u8, level: Level) -> impl Iterator<Item = u8> {
        self.board.neighbours(cell).iter().copied().filter(move |&next| self.board.level(next) == level)
    }

    /// Undoes the move that built the tower on `cell`, and restores the level `before`.
    fn undo(&mut self, cell: u8, before: Level) {
        self.undone.push(Move { cell, level: self.board.level(cell) });
        self.board.set(cell, before);
    }
}
