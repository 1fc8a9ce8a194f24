//! An open list on a binary heap, for the searches whose priorities can fall or can rise by any amount.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::algorithms::grid::Cell;

/// Pops the cell with the lowest priority. Ties go to the lowest h-value, and then to the first cell in row
/// order.
#[derive(Default)]
pub struct HeapQueue(BinaryHeap<Reverse<u128>>);

impl HeapQueue {
    #[inline]
    pub fn push(&mut self, priority: u64, h: u64, cell: Cell) {
        let tie_break = h << 32 | u64::from(cell.to_bits());
        self.0.push(Reverse(u128::from(priority) << 64 | u128::from(tie_break)));
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Cell> {
        self.0.pop().map(|Reverse(key)| Cell::from_bits(key as u32))
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
