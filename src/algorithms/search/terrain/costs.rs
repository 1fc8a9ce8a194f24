//! A map's costs scaled to integers, so that paths of equal cost tie exactly.

use crate::algorithms::grid::{Cell, Map};
use crate::algorithms::search::cost::{DIAGONAL, STRAIGHT};

/// The scaled cost of every cell. A step costs the sum of its two cells' [half costs](Self::half_cost), times
/// its length (`STRAIGHT` or `DIAGONAL`).
pub struct IntegerCosts<'a> {
    kinds: &'a [u8],
    half_cost_by_kind: Box<[u64; 256]>,
    /// The half cost of a cell whose cost in the map is 1.
    scale: u64,
    min_half_cost: u64,
    max_half_cost: u64,
}

impl<'a> IntegerCosts<'a> {
    pub fn new(map: &'a Map) -> Self {
        // A power of 10 keeps decimal costs exact. The scale is the largest one, from 10^5 to 10^8, at which
        // a path through every cell at the highest cost still fits in 64 bits.
        let max_path_cost = 2 * 100 * DIAGONAL * map.area() as u64;
        let scale = 10_u64.pow((u64::MAX / max_path_cost).ilog10().min(8));

        let mut half_cost_by_kind = Box::new([0; 256]);
        for (half_cost, cost) in half_cost_by_kind[1..].iter_mut().zip(map.costs()) {
            *half_cost = (cost * scale as f64).round() as u64;
        }
        let (min_half_cost, max_half_cost) = (half_cost_by_kind[1], half_cost_by_kind[map.costs().len()]);
        Self { kinds: map.kinds(), half_cost_by_kind, scale, min_half_cost, max_half_cost }
    }

    /// What the cell at `index` adds to the cost of a step that enters or leaves it, per unit of length.
    #[inline]
    pub fn half_cost(&self, index: usize) -> u64 {
        self.half_cost_by_kind[usize::from(self.kinds[index])]
    }

    /// The lowest cost per unit of length anywhere on the map. A heuristic times this factor stays
    /// admissible.
    pub fn min_per_length(&self) -> u64 {
        2 * self.min_half_cost
    }

    /// The largest amount by which one step can raise A*'s f-value.
    pub fn max_f_increase(&self) -> u64 {
        2 * (self.min_half_cost + self.max_half_cost) * DIAGONAL
    }

    /// Converts a cost in the map's units, such as [`Map::line_cost`] returns, to the integer scale.
    #[inline]
    pub fn scaled(&self, cost: f64) -> u64 {
        (cost * (2 * self.scale * STRAIGHT) as f64) as u64
    }
}

/// The Euclidean heuristic at `min_cost` per unit of length. The result is reduced slightly to keep the
/// heuristic consistent: no step lowers it by more than the step costs.
#[inline]
pub fn scaled_euclidean(from: Cell, to: Cell, min_cost: u64) -> u64 {
    (from.distance(to) * (STRAIGHT as f64 - 0.001) * min_cost as f64) as i64 as u64
}
