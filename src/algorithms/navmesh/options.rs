//! The choices of search algorithm and path smoothing.

use serde::{Deserialize, Serialize};

/// The algorithm that searches for a route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Search {
    /// A*, which finds the shortest route through the centroids of faces.
    #[default]
    Astar,
    /// Dijkstra's algorithm, which finds the same route as A* without a heuristic.
    Dijkstra,
    /// Greedy best-first search, which considers only the distance to the goal.
    Greedy,
    /// Theta*, which skips a centroid when there is line of sight past it.
    Theta,
    /// Polyanya, which finds the shortest possible route. Smoothing has no effect on it.
    Polyanya,
}

/// How a route is smoothed after the search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Smooth {
    /// No smoothing: the route runs through the centroids of faces.
    #[default]
    None,
    /// Line-of-sight smoothing: a waypoint is dropped if the previous waypoint can see the next one.
    Sight,
    /// The funnel algorithm (string pulling): the shortest route through the same faces.
    Funnel,
}
