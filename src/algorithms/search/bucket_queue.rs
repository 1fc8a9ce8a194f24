//! The open list of A* and Dijkstra's algorithm on a plain grid: a circular bucket queue (Dial 1969).
//!
//! Each bucket is a stack of the cells in one narrow range of f-values. With a consistent heuristic, a step
//! never lowers the f-value, and raises it by at most the cost of 2 diagonal steps. So a few buckets hold
//! every open cell, and pushing and popping take constant time.

use super::cost::DIAGONAL;
use crate::algorithms::grid::Cell;

/// A bucket spans 2^12 = 4,096 cost units, which is less than one step. That keeps the number of expansions
/// close to that of an A* with an exactly sorted open list.
const WIDTH_BITS: u32 = 12;
const BUCKET_COUNT: usize = 8;
const _: () = assert!(((2 * DIAGONAL) >> WIDTH_BITS) + 2 <= BUCKET_COUNT as u64);

pub struct BucketQueue {
    buckets: Box<[Vec<Cell>; BUCKET_COUNT]>,
}

impl BucketQueue {
    pub fn new() -> Self {
        Self { buckets: Box::new(std::array::from_fn(|_| Vec::with_capacity(2048))) }
    }

    /// The number of the bucket for an f-value that is `excess` above the start's. Bucket numbers keep
    /// growing, and are wrapped only to index the array.
    ///
    /// Bucket 0 holds only an excess of exactly 0, so a search with no obstacles expands only the cells of
    /// its path.
    #[inline]
    pub fn bucket_for(excess: u64) -> u64 {
        (excess + (1 << WIDTH_BITS) - 1) >> WIDTH_BITS
    }

    #[inline]
    pub fn push(&mut self, bucket: u64, cell: Cell) {
        self.buckets[bucket as usize % BUCKET_COUNT].push(cell);
    }

    #[inline]
    pub fn pop(&mut self, bucket: u64) -> Option<Cell> {
        self.buckets[bucket as usize % BUCKET_COUNT].pop()
    }

    /// The first non-empty bucket after `bucket`.
    #[inline]
    pub fn next_after(&self, bucket: u64) -> Option<u64> {
        (bucket + 1..bucket + BUCKET_COUNT as u64)
            .find(|&next| !self.buckets[next as usize % BUCKET_COUNT].is_empty())
    }

    pub fn clear(&mut self) {
        for bucket in self.buckets.iter_mut() {
            bucket.clear();
        }
    }
}
