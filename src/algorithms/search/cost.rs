//! Step costs and heuristics. Costs are integers, so that paths of equal length tie exactly.

use serde::{Deserialize, Serialize};

use crate::algorithms::grid::{Cell, Direction, Grid};

/// The cost of a straight step.
pub const STRAIGHT: u64 = 5741;
/// The cost of a diagonal step. `DIAGONAL / STRAIGHT` is √2, with a relative error of about 1e-8.
pub const DIAGONAL: u64 = 8119;

/// The lengths that a search assumes for the steps that leave one cell.
#[derive(Clone, Copy)]
pub struct StepLengths {
    straight: u64,
    diagonal: u64,
}

impl StepLengths {
    pub const TRUE: Self = Self { straight: STRAIGHT, diagonal: DIAGONAL };

    /// The true lengths, multiplied by `factor`.
    #[inline]
    pub fn scaled(factor: f64) -> Self {
        Self { straight: (STRAIGHT as f64 * factor) as u64, diagonal: (DIAGONAL as f64 * factor) as u64 }
    }

    #[inline]
    pub fn of(self, direction: Direction) -> u64 {
        if direction.is_diagonal() { self.diagonal } else { self.straight }
    }
}

/// How A* estimates the distance to the goal. On a map with costs, the estimate is multiplied by the map's
/// lowest cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Heuristic {
    /// The length of a shortest path if there were no obstacles. With 4 moves, that is the Manhattan
    /// distance.
    #[default]
    Octile,
    /// The straight-line distance. It is lower than `octile`, so A* expands more cells.
    Euclidean,
    /// Columns plus rows. With 8 moves this overestimates, so the path may be longer than the shortest.
    Manhattan,
}

impl Heuristic {
    /// The heuristic to compute on `grid`: with 4 moves, `Octile` means `Manhattan`.
    pub(super) fn for_grid(self, grid: &Grid) -> Self {
        if self == Self::Octile && grid.is_four_way() { Self::Manhattan } else { self }
    }

    #[inline]
    pub(super) fn estimate(self, from: Cell, to: Cell) -> u64 {
        match self {
            Self::Octile => octile(from, to),
            Self::Euclidean => euclidean(from, to),
            Self::Manhattan => manhattan(from, to),
        }
    }
}

#[inline]
pub fn step(direction: Direction) -> u64 {
    StepLengths::TRUE.of(direction)
}

#[inline]
pub fn octile(from: Cell, to: Cell) -> u64 {
    let (straight, diagonal) = from.steps_to(to);
    u64::from(straight) * STRAIGHT + u64::from(diagonal) * DIAGONAL
}

#[inline]
pub fn manhattan(from: Cell, to: Cell) -> u64 {
    u64::from(from.x.abs_diff(to.x) + from.y.abs_diff(to.y)) * STRAIGHT
}

#[inline]
pub fn euclidean(from: Cell, to: Cell) -> u64 {
    // The factor is slightly below STRAIGHT, which keeps the heuristic consistent: no diagonal step lowers
    // the estimate by more than the step costs.
    (from.distance(to) * 5740.999) as i64 as u64
}
