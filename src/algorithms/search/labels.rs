//! The search state of each cell, packed into one 64-bit *label*.
//!
//! Each label carries the number of the search that wrote it, so the labels need no clearing between
//! searches.

use crate::algorithms::grid::{Cell, Direction, Map};

/// A cell's search state. From the top bit down, it holds the search number (20 bits), the g-value (40 bits),
/// whether the cell is open (1 bit) and the direction of the step that arrived at the cell (3 bits).
///
/// Search numbers count down, so a label from an earlier search compares as worse than every label of the
/// current search. 40 bits are enough for a path with a diagonal step for every cell of the largest map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label(u64);

const OPEN: u64 = 1 << 3;
const G_SHIFT: u32 = 4;
const SEARCH_SHIFT: u32 = 44;
const NEVER_REACHED: Label = Label(u64::MAX);

impl Label {
    /// The g-value.
    #[inline]
    pub fn g(self) -> u64 {
        (self.0 & ((1 << SEARCH_SHIFT) - 1)) >> G_SHIFT
    }

    /// The direction of the step that arrived at the cell.
    #[inline]
    pub fn arrival(self) -> Direction {
        Direction::from_index(self.0)
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self.0 & OPEN != 0
    }

    #[inline]
    pub fn closed(self) -> Self {
        Self(self.0 & !OPEN)
    }

    /// The open label of a successor, which is entered in `direction` and has a g-value that is `cost`
    /// higher.
    #[inline]
    pub fn extended(self, cost: u64, direction: Direction) -> Self {
        Self((self.0 & !7 | OPEN) + (cost << G_SHIFT) + direction.index() as u64)
    }

    /// Whether this label has a strictly lower g-value than `other`, or `other` is from an earlier search.
    #[inline]
    pub fn is_better_than(self, other: Self) -> bool {
        self.0 | ((1 << G_SHIFT) - 1) < other.0
    }
}

/// The label of every cell, indexed as the map is.
pub struct Labels {
    cells: Vec<Label>,
    /// The number of the current search.
    search: u64,
}

impl Labels {
    const FIRST_SEARCH: u64 = (u64::MAX >> SEARCH_SHIFT) - 1;

    pub fn new(area: usize) -> Self {
        Self { cells: vec![NEVER_REACHED; area], search: Self::FIRST_SEARCH }
    }

    /// Starts a new search. The labels are cleared only when the search numbers run out.
    pub fn reset(&mut self) {
        if self.search == 0 {
            self.cells.fill(NEVER_REACHED);
            self.search = Self::FIRST_SEARCH;
        } else {
            self.search -= 1;
        }
    }

    /// The label for the start cell of the current search: open, with a g-value of 0.
    #[inline]
    pub fn start_label(&self) -> Label {
        Label(self.search << SEARCH_SHIFT | OPEN)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Label {
        self.cells[index]
    }

    #[inline]
    pub fn set(&mut self, index: usize, label: Label) {
        self.cells[index] = label;
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [Label] {
        &mut self.cells
    }

    /// Closes a cell and returns its label. Returns `None` if the cell was already closed.
    #[inline]
    pub fn close(&mut self, index: usize) -> Option<Label> {
        let label = self.cells[index];
        self.cells[index] = label.closed();
        label.is_open().then_some(label)
    }

    /// Whether the current search has closed the cell.
    #[inline]
    pub fn is_closed(&self, index: usize) -> bool {
        let label = self.cells[index];
        !label.is_open() && label.0 >> SEARCH_SHIFT == self.search
    }

    /// The turning points of the path to `goal`, found by following the arrival directions back to `start`.
    pub fn trace_path(&self, map: &Map, start: Cell, goal: Cell) -> Vec<Cell> {
        let mut path = Vec::with_capacity(32);
        let mut cell = goal;
        let mut heading = None;
        while cell != start {
            let arrival = self.get(map.index(cell)).arrival();
            if heading != Some(arrival) {
                path.push(cell);
                heading = Some(arrival);
            }
            cell = cell.step(arrival.rotated(4));
        }
        path.push(start);
        path.reverse();
        path
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::MAX_SIDE;
    use crate::algorithms::search::cost::DIAGONAL;

    #[test]
    fn the_longest_possible_path_fits() {
        let longest = u64::from(MAX_SIDE).pow(2) * DIAGONAL;
        assert_eq!(Labels::new(0).start_label().extended(longest, Direction::NORTH).g(), longest);
    }

    #[test]
    fn old_labels_lose_even_when_the_search_numbers_wrap() {
        let mut labels = Labels::new(1);
        for _ in 0..Labels::FIRST_SEARCH + 5 {
            labels.set(0, labels.start_label());
            labels.reset();
            assert!(labels.start_label().extended(1 << 39, Direction::EAST).is_better_than(labels.get(0)));
        }
    }
}
