//! The open list of A* and Dijkstra: a ring of narrow last-in-first-out buckets.
//!
//! With a consistent heuristic a step raises the priority by at most two diagonals and never lowers it,
//! so a small ring holds every open cell, and pushing and popping take constant time.

use super::cost::DIAGONAL;
use crate::grid::Cell;

/// A bucket spans 512 cost units, about a tenth of a step.
const WIDTH_BITS: u32 = 9;
const RING: usize = 64;
const _: () = assert!(((2 * DIAGONAL) >> WIDTH_BITS) + 2 <= RING as u64);

pub struct Buckets {
    ring: Box<[Vec<Cell>; RING]>,
}

impl Buckets {
    pub fn new() -> Self {
        Self { ring: Box::new(std::array::from_fn(|_| Vec::with_capacity(256))) }
    }

    /// The number of the bucket that holds `priority`. It keeps counting as the ring goes round.
    #[inline]
    pub fn number(priority: u64) -> u64 {
        priority >> WIDTH_BITS
    }

    #[inline]
    pub fn push(&mut self, priority: u64, cell: Cell) {
        self.ring[Self::number(priority) as usize % RING].push(cell);
    }

    #[inline]
    pub fn pop(&mut self, number: u64) -> Option<Cell> {
        self.ring[number as usize % RING].pop()
    }

    /// The first bucket after `number` that holds anything.
    #[inline]
    pub fn next_after(&self, number: u64) -> Option<u64> {
        (number + 1..number + RING as u64).find(|&next| !self.ring[next as usize % RING].is_empty())
    }

    pub fn clear(&mut self) {
        self.ring.iter_mut().for_each(Vec::clear);
    }
}
