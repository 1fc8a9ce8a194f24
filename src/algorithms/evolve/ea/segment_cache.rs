//! The EA's cost function, with a cache so that each segment is traced only once in a trial.

use rustc_hash::FxHashMap;

use super::staircase::staircase;
use crate::algorithms::grid::{Cell, Grid};

/// The cache is emptied when it holds more segments than this. Emptying it changes no result.
const MAX_CACHED_SEGMENTS: usize = 1 << 21;

/// The cached value for a segment that is known to be blocked, but was traced only as far as its first wall.
const BLOCKED: f64 = -1.0;

/// What is known about the segments that one trial has evaluated.
pub struct SegmentCache<'g> {
    grid: &'g Grid,
    /// The total length of each segment's illegal steps, or [`BLOCKED`].
    illegal_lengths: FxHashMap<u64, f64>,
    /// The cost of each segment, ignoring walls. `None` on a plain grid, where that cost is the Euclidean
    /// length.
    base_costs: Option<FxHashMap<u64, f64>>,
}

impl<'g> SegmentCache<'g> {
    pub fn new(grid: &'g Grid) -> Self {
        let new_cache = || FxHashMap::with_capacity_and_hasher(1700, Default::default());
        Self {
            grid,
            illegal_lengths: new_cache(),
            base_costs: (grid.has_costs() || grid.is_four_way()).then(new_cache),
        }
    }

    /// The path's line cost, plus `penalty` times the total length of its illegal steps.
    pub fn cost(&mut self, path: &[Cell], penalty: f64) -> f64 {
        self.clear_if_full();
        let mut cost = 0.0;
        for ends in path.windows(2) {
            let base_cost = self.base_cost(ends[0], ends[1]);
            let illegal = self.illegal_lengths.entry(key(ends[0], ends[1])).or_insert(BLOCKED);
            if *illegal == BLOCKED {
                *illegal = self.grid.illegal_length(ends[0], ends[1]);
            }
            cost += base_cost + penalty * *illegal;
        }
        cost
    }

    /// A lower bound on [`cost`](Self::cost), and whether the bound is exact. A new segment is traced only as
    /// far as its first wall, and a blocked segment counts as 1 illegal step.
    pub fn cost_lower_bound(&mut self, path: &[Cell], penalty: f64) -> (f64, bool) {
        self.clear_if_full();
        let mut cost = 0.0;
        let mut is_exact = true;
        for ends in path.windows(2) {
            let illegal = self.quick_illegal_length(ends[0], ends[1]);
            is_exact &= illegal != BLOCKED;
            cost +=
                self.base_cost(ends[0], ends[1]) + penalty * if illegal == BLOCKED { 1.0 } else { illegal };
        }
        (cost, is_exact)
    }

    pub fn is_clear(&mut self, a: Cell, b: Cell) -> bool {
        self.quick_illegal_length(a, b) == 0.0
    }

    /// The cost of the segment, ignoring walls.
    #[inline]
    pub fn base_cost(&mut self, a: Cell, b: Cell) -> f64 {
        match &mut self.base_costs {
            None => a.distance(b),
            Some(base_costs) => cached_base_cost(self.grid, base_costs, a, b),
        }
    }

    /// The segment's cached illegal length. A new segment gets only a line-of-sight test, and so 0 or
    /// [`BLOCKED`].
    #[inline]
    fn quick_illegal_length(&mut self, a: Cell, b: Cell) -> f64 {
        *self
            .illegal_lengths
            .entry(key(a, b))
            .or_insert_with(|| if self.grid.has_line_of_sight(a, b) { 0.0 } else { BLOCKED })
    }

    fn clear_if_full(&mut self) {
        if self.illegal_lengths.len() > MAX_CACHED_SEGMENTS {
            self.illegal_lengths.clear();
            if let Some(base_costs) = &mut self.base_costs {
                base_costs.clear();
            }
        }
    }
}

/// The cost of a segment, ignoring walls, on a grid that is not plain. This function is never inlined, so
/// that the loops that call it stay small and fast on a plain grid.
#[inline(never)]
fn cached_base_cost(grid: &Grid, base_costs: &mut FxHashMap<u64, f64>, a: Cell, b: Cell) -> f64 {
    *base_costs.entry(key(a, b)).or_insert_with(|| {
        if !grid.is_four_way() {
            grid.segment_cost(a, b)
        } else if !grid.has_costs() {
            f64::from(a.x.abs_diff(b.x) + a.y.abs_diff(b.y))
        } else {
            let ends = if a.to_bits() < b.to_bits() { [a, b] } else { [b, a] };
            staircase(grid.map(), &ends).windows(2).map(|ends| grid.segment_cost(ends[0], ends[1])).sum()
        }
    })
}

/// The cache key of a segment, which is the same for both directions.
fn key(a: Cell, b: Cell) -> u64 {
    let (a, b) = (u64::from(a.to_bits()), u64::from(b.to_bits()));
    a.min(b) << 32 | a.max(b)
}
