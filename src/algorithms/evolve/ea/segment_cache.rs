//! The EA's cost function, with a cache so that each segment is traced only once in a trial.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;

use rustc_hash::FxHasher;

use super::staircase::staircase;
use crate::algorithms::grid::{Cell, Grid};

/// The cache is emptied when it holds more segments than this. Emptying it changes no result.
const MAX_CACHED_SEGMENTS: usize = 1 << 21;

/// The cached value for a segment that is known to be blocked, but was traced only as far as its first wall.
const BLOCKED: f64 = -1.0;

/// A number for each segment, by its [`key`]. `FxHashMap` would be slower, because the call that builds its
/// hasher is not inlined.
type SegmentMap = HashMap<u64, f64, BuildHasherDefault<FxHasher>>;

/// What is known about the segments that one trial has evaluated.
pub struct SegmentCache<'g> {
    grid: &'g Grid,
    /// The total length of each segment's illegal steps, or [`BLOCKED`].
    illegal_lengths: SegmentMap,
    /// The cost of each segment, ignoring walls. `None` on a plain grid, where that cost is the Euclidean
    /// length.
    base_costs: Option<SegmentMap>,
}

impl<'g> SegmentCache<'g> {
    pub fn new(grid: &'g Grid) -> Self {
        let new_cache = || SegmentMap::with_capacity_and_hasher(1700, Default::default());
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
        for &[a, b] in path.array_windows() {
            cost += self.base_cost(a, b) + penalty * self.illegal_length(a, b);
        }
        cost
    }

    /// Like [`cost`](Self::cost), but returns `None` as soon as the cost is sure to be above `limit`. Most
    /// mutations make a path too long, and then no segment is traced at all.
    pub fn cost_within(&mut self, path: &[Cell], penalty: f64, limit: f64) -> Option<f64> {
        self.clear_if_full();
        // The lower bound is summed in another order than the cost, so its last digits may be too high.
        let limit = limit * (1.0 + 1e-9);
        let mut lower_bound: f64 = path.array_windows().map(|&[a, b]| self.base_cost(a, b)).sum();
        let mut cost = 0.0;
        for &[a, b] in path.array_windows() {
            // An illegal step is at least 1 long. If 1 is too much, a line-of-sight test is enough.
            if lower_bound > limit || (lower_bound + penalty > limit && !self.is_clear(a, b)) {
                return None;
            }
            let segment_penalty = penalty * self.illegal_length(a, b);
            lower_bound += segment_penalty;
            cost += self.base_cost(a, b) + segment_penalty;
        }
        Some(cost)
    }

    /// Whether no wall blocks the segment. A new segment is traced only as far as its first wall.
    #[inline]
    pub fn is_clear(&mut self, a: Cell, b: Cell) -> bool {
        let trace = || if self.grid.has_line_of_sight(a, b) { 0.0 } else { BLOCKED };
        *self.illegal_lengths.entry(key(a, b)).or_insert_with(trace) == 0.0
    }

    /// The cost of the segment, ignoring walls.
    #[inline]
    pub fn base_cost(&mut self, a: Cell, b: Cell) -> f64 {
        match &mut self.base_costs {
            None => a.distance(b),
            Some(base_costs) => cached_base_cost(self.grid, base_costs, a, b),
        }
    }

    /// The total length of the segment's illegal steps.
    #[inline]
    fn illegal_length(&mut self, a: Cell, b: Cell) -> f64 {
        let illegal = self.illegal_lengths.entry(key(a, b)).or_insert(BLOCKED);
        if *illegal == BLOCKED {
            *illegal = self.grid.illegal_length(a, b);
        }
        *illegal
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
fn cached_base_cost(grid: &Grid, base_costs: &mut SegmentMap, a: Cell, b: Cell) -> f64 {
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
