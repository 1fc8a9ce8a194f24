//! The result of a search.

use crate::algorithms::grid::Cell;

/// The path that a search found, and the work that the search took.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Found {
    /// The start, every turning point and the goal. `None` when no path joins the start and the goal.
    pub path: Option<Vec<Cell>>,
    /// The number of cells that were taken from the open list and expanded.
    pub expansions: u64,
}
