//! The planner's parameters, and how it prepares a mesh and solves a case.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::algorithms::navmesh::{Found, Inset, Mesh, Navigator, Search, Smooth, Spot};
use crate::algorithms::params::Real;

/// A search algorithm, followed by path smoothing.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Planner {
    pub search: Search,
    pub smooth: Smooth,
    /// The agent's radius: the route stays this far from every wall. A start or goal that is closer to a wall
    /// is first moved away from it, by at most twice the radius.
    pub radius: Real<0, 1_000_000>,
}

impl Default for Planner {
    fn default() -> Self {
        Self { search: Search::Astar, smooth: Smooth::None, radius: Real::of(0.0) }
    }
}

impl Planner {
    /// The mesh eroded by the agent's radius, or `None` if the radius is 0.
    pub fn erode(&self, mesh: &Mesh) -> Option<Inset> {
        let radius = self.radius.get();
        (radius > 0.0).then(|| Inset::new(mesh, radius))
    }

    /// Finds a route for a case on `mesh`. `inset` is the result of [`erode`](Self::erode).
    pub fn solve(
        &self,
        mesh: &Mesh,
        inset: Option<&Inset>,
        case: &[Spot; 2],
        navigator: &mut Navigator,
    ) -> Found {
        // Point location is part of the cost of a query, so it is repeated here, where it is timed.
        let [start, goal] = case.map(|end| mesh.locate(mesh.position(end)).unwrap_or(end));
        let Some(inset) = inset.filter(|_| mesh.connects(start, goal)) else {
            return navigator.route(mesh, start, goal, self.search, self.smooth);
        };
        match (inset.fit(mesh, start), inset.fit(mesh, goal)) {
            (Some(start), Some(goal)) => navigator.route(inset.mesh(), start, goal, self.search, self.smooth),
            _ => Found::default(),
        }
    }
}
