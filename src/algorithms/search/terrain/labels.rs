//! The search state of each cell on terrain. A g-value needs all 64 bits here, so a label takes 16 bytes and
//! not 8.

use crate::algorithms::grid::{Cell, Map};

#[derive(Clone, Copy)]
struct WideLabel {
    g: u64,
    parent: Cell,
    /// Twice the number of the search that wrote this label, plus 1 once the cell is closed.
    stamp: u32,
}

/// The initial label. It is not all zeros, because zeroed memory is mapped lazily and its page faults would
/// then happen in a timed search.
const NEVER_REACHED: WideLabel = WideLabel { g: u64::MAX, parent: Cell::new(0, 0), stamp: 0 };

/// The label of every cell, indexed as the map is.
pub struct WideLabels {
    cells: Vec<WideLabel>,
    /// The stamp of the current search's open cells. A lower stamp is from an earlier search.
    open_stamp: u32,
}

impl WideLabels {
    pub fn new(area: usize) -> Self {
        Self { cells: vec![NEVER_REACHED; area], open_stamp: 0 }
    }

    /// Starts a new search. The labels are cleared only when the stamps run out.
    pub fn reset(&mut self) {
        if self.open_stamp > u32::MAX - 2 {
            self.cells.fill(NEVER_REACHED);
            self.open_stamp = 0;
        }
        self.open_stamp += 2;
    }

    /// Whether the cell has not been reached, or is open with a g-value above `g`.
    #[inline]
    pub fn would_improve(&self, index: usize, g: u64) -> bool {
        let label = &self.cells[index];
        (label.stamp < self.open_stamp) | ((label.stamp == self.open_stamp) & (g < label.g))
    }

    /// Records `g` and `parent` for a cell if that [would improve](Self::would_improve) it. Returns whether
    /// it did.
    #[inline]
    pub fn relax(&mut self, index: usize, g: u64, parent: Cell) -> bool {
        let is_better = self.would_improve(index, g);
        if is_better {
            self.cells[index] = WideLabel { g, parent, stamp: self.open_stamp };
        }
        is_better
    }

    /// Like [`relax`](Self::relax), except that a lower g-value also reopens a closed cell.
    #[inline]
    pub fn relax_or_reopen(&mut self, index: usize, g: u64, parent: Cell) -> bool {
        let label = &mut self.cells[index];
        let is_better = (label.stamp < self.open_stamp) | (g < label.g);
        if is_better {
            *label = WideLabel { g, parent, stamp: self.open_stamp };
        }
        is_better
    }

    /// Closes a cell and returns its g-value. Returns `None` if the cell was already closed.
    #[inline]
    pub fn close(&mut self, index: usize) -> Option<u64> {
        let label = &mut self.cells[index];
        let was_open = label.stamp == self.open_stamp;
        label.stamp = self.open_stamp + 1;
        was_open.then_some(label.g)
    }

    pub fn has_reached(&self, index: usize) -> bool {
        self.cells[index].stamp >= self.open_stamp
    }

    /// The g-value of a cell that the current search has reached.
    #[inline]
    pub fn g(&self, index: usize) -> u64 {
        self.cells[index].g
    }

    /// The parent of a cell that the current search has reached. The start is its own parent.
    #[inline]
    pub fn parent(&self, index: usize) -> Cell {
        self.cells[index].parent
    }

    /// The chain of parents from the start to `goal`.
    pub fn path_to(&self, map: &Map, goal: Cell) -> Vec<Cell> {
        let parent = |&cell: &Cell| Some(self.cells[map.index(cell)].parent).filter(|&parent| parent != cell);
        let mut path: Vec<_> = std::iter::successors(Some(goal), parent).collect();
        path.reverse();
        path
    }
}
