//! The open list of A* on terrain: a circular bucket queue. It requires that a step never lowers the
//! priority, and raises it by a bounded amount.
//!
//! Costs need many more buckets than a plain grid does. Most buckets are empty, so a bit set records the
//! occupied ones.
//!
//! A bucket is emptied in passes: a cell that is pushed into the current bucket waits for the next pass.
//! Without passes, a cell that is reached many times at slightly lower costs would be expanded each time.

use crate::algorithms::grid::Cell;

const BUCKET_COUNT: usize = 512;

pub struct SparseBucketQueue {
    buckets: Box<[Vec<Cell>; BUCKET_COUNT]>,
    /// One bit for each bucket, set if the bucket is not empty.
    occupied: [u64; BUCKET_COUNT / 64],
    /// `priority >> shift` is the number of the bucket for that priority.
    shift: u32,
    /// The number of the bucket that is being emptied, before it is wrapped to a slot of `buckets`.
    current: u64,
    /// The cells that remain in the current pass over that bucket.
    pass: Vec<Cell>,
}

impl SparseBucketQueue {
    /// A queue in which no pushed priority is more than `max_increase` above the last popped one.
    pub fn new(max_increase: u64) -> Self {
        Self {
            buckets: Box::new(std::array::from_fn(|_| Vec::new())),
            occupied: [0; _],
            shift: max_increase.div_ceil(BUCKET_COUNT as u64 - 2).next_power_of_two().ilog2(),
            current: 0,
            pass: Vec::new(),
        }
    }

    /// Empties the queue, and prepares it for priorities of `min_priority` and above.
    pub fn reset(&mut self, min_priority: u64) {
        while let Some(slot) = self.take_occupied_from(0) {
            self.buckets[slot].clear();
        }
        self.pass.clear();
        self.current = min_priority >> self.shift;
    }

    #[inline]
    pub fn push(&mut self, priority: u64, cell: Cell) {
        let slot = (priority >> self.shift) as usize % BUCKET_COUNT;
        self.buckets[slot].push(cell);
        self.occupied[slot / 64] |= 1 << (slot % 64);
    }

    /// Pushes a cell whose priority equals the last popped one. It is popped next, so the search heads for
    /// the goal.
    #[inline]
    pub fn push_next(&mut self, cell: Cell) {
        self.pass.push(cell);
    }

    /// Pops a cell from the lowest bucket. Returns `None` when no remaining cell can have a priority below
    /// `bound`.
    #[inline]
    pub fn pop(&mut self, bound: u64) -> Option<Cell> {
        if self.pass.is_empty() && !self.begin_pass(bound) {
            return None;
        }
        self.pass.pop()
    }

    /// Starts a pass over the lowest occupied bucket. Returns false if none begins below `bound`.
    fn begin_pass(&mut self, bound: u64) -> bool {
        let current_slot = self.current as usize % BUCKET_COUNT;
        let Some(slot) = self.take_occupied_from(current_slot) else { return false };
        self.current += ((slot + BUCKET_COUNT - current_slot) % BUCKET_COUNT) as u64;
        std::mem::swap(&mut self.pass, &mut self.buckets[slot]);
        self.current << self.shift < bound
    }

    /// Finds the first occupied slot at or after `first`, wrapping around, and marks it as unoccupied.
    fn take_occupied_from(&mut self, first: usize) -> Option<usize> {
        let words = self.occupied.len();
        let first_in_word = |step: usize| {
            let word = (first / 64 + step) % words;
            let bits = self.occupied[word] & if step == 0 { u64::MAX << (first % 64) } else { u64::MAX };
            (bits != 0).then(|| word * 64 + bits.trailing_zeros() as usize)
        };
        let slot = (0..=words).find_map(first_in_word)?;
        self.occupied[slot / 64] &= !(1 << (slot % 64));
        Some(slot)
    }
}
