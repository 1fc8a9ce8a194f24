//! One agent during its turn: the queries and the actions that a state can use.

use std::f64::consts::FRAC_PI_4;

use serde::{Deserialize, Serialize};

use super::{AgentId, Game, Target};
use crate::algorithms::geometry::Point;
use crate::algorithms::navmesh::{Mesh, Navigator, Position, Search, Smooth, Spot};
use crate::algorithms::params::Real;

/// An agent or a target may be this far off the mesh and still get a route.
const MAX_OFF_MESH_DISTANCE: f64 = 1.0;
/// A route is replanned when its target has moved by this fraction of the agent's distance to the target.
const REPLAN_FRACTION: f64 = 0.25;
/// If the agent did not move on the last tick, a waypoint within this distance counts as reached.
const ARRIVAL_TOLERANCE: f64 = 1e-3;

/// The distances, in plan view, at which an agent changes its behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Tactics {
    /// Attack a defender that is in sight and no farther than this.
    pub detect_range: Real<0, 1_000_000>,
    /// Back off from a defender that is nearer than this.
    pub min_range: Real<0, 1_000_000>,
    /// Follow a defender that is farther than this.
    pub max_range: Real<0, 1_000_000>,
    /// Abandon the attack and continue to the base once the defender is farther than this.
    pub give_up_range: Real<0, 1_000_000>,
}

impl Default for Tactics {
    fn default() -> Self {
        let [detect_range, min_range, max_range, give_up_range] = [16.0, 4.0, 12.0, 24.0].map(Real::of);
        Self { detect_range, min_range, max_range, give_up_range }
    }
}

/// The remaining part of a planned route.
pub(super) struct Route {
    /// The target's position when the route was planned.
    goal: Point,
    /// The waypoints in reverse order, so the next one is at the end.
    waypoints: Vec<Position>,
    /// The agent's position before its last move, to detect that it is stuck.
    last_position: Option<Point>,
}

/// An agent whose turn it is.
pub struct Agent<'a, G> {
    /// The game's identifier for this agent.
    pub id: AgentId,
    /// The game itself, for states that need more than the [`Game`] trait offers.
    pub game: &'a mut G,
    pub(super) tactics: Tactics,
    pub(super) mesh: &'a Mesh,
    pub(super) navigator: &'a mut Navigator,
    /// The route that the agent followed on the last tick.
    pub(super) old_route: Option<Route>,
    /// The route that the agent follows on this tick.
    pub(super) route: Option<Route>,
}

impl<G: Game> Agent<'_, G> {
    /// The tactics that the agent was registered with.
    pub fn tactics(&self) -> Tactics {
        self.tactics
    }

    /// The distance to the target in plan view, or infinity if the target does not exist.
    pub fn distance_to(&self, target: Target) -> f64 {
        self.game.target(target).map_or(f64::INFINITY, |target| self.position().at.distance(target.at))
    }

    /// Whether the target exists and is in line of sight.
    pub fn sees(&self, target: Target) -> bool {
        self.game.target(target).is_some() && self.game.sees(self.id, target)
    }

    /// Moves towards the target: directly if it is in sight, and otherwise along a route over the mesh. The
    /// agent stands still if there is no route.
    pub fn approach(&mut self, target: Target) {
        let Some(goal) = self.game.target(target) else { return };
        if self.game.sees(self.id, target) {
            self.game.walk(self.id, goal);
            return;
        }

        let here = self.position().at;
        let cached = self.old_route.take().and_then(|route| route.advanced(here, goal.at));
        let Some(mut route) = cached.or_else(|| self.plan(goal)?.advanced(here, goal.at)) else { return };
        if let Some(&waypoint) = route.waypoints.last() {
            self.game.walk(self.id, waypoint);
        }
        route.last_position = Some(here);
        self.route = Some(route);
    }

    /// Moves directly away from the target, or up to 90° to either side if a wall is in the way. The agent
    /// stands still if it is cornered.
    pub fn back_off(&mut self, target: Target) {
        let (Some(threat), Some(here)) = (self.game.target(target), self.spot(self.position())) else {
            return;
        };
        let away = (here.at() - threat.at).angle();
        let stride = self.tactics.min_range.get().max(here.at().distance(threat.at)) / 4.0;
        let mut candidates = [0.0, 1.0, -1.0, 2.0, -2.0]
            .into_iter()
            .map(|eighths| here.at() + Point::from_angle(away + eighths * FRAC_PI_4) * stride);
        if let Some(destination) = candidates.find_map(|to| self.mesh.raycast(here, to)) {
            self.game.walk(self.id, self.mesh.position(destination));
        }
    }

    /// Shoots at the target's current position. Returns false if no trajectory reaches it.
    pub fn shoot_at(&mut self, target: Target) -> bool {
        let shot = self.game.target(target).and_then(|to| self.game.cannon(self.id).aim(self.position(), to));
        let Some(shot) = shot else { return false };
        self.game.shoot(self.id, shot);
        true
    }

    fn position(&self) -> Position {
        self.game.position(self.id)
    }

    fn spot(&self, position: Position) -> Option<Spot> {
        self.mesh.nearest(position, MAX_OFF_MESH_DISTANCE)
    }

    fn plan(&mut self, goal: Position) -> Option<Route> {
        let start = self.spot(self.position())?;
        let end = self.spot(goal)?;
        let spots = self.navigator.route(self.mesh, start, end, Search::Astar, Smooth::Funnel).waypoints?;
        let waypoints = spots.into_iter().rev().map(|spot| self.mesh.position(spot)).collect();
        Some(Route { goal: goal.at, waypoints, last_position: None })
    }
}

impl Route {
    /// Drops the waypoints that have been reached. Returns `None` if the route is finished, blocked or out of
    /// date.
    fn advanced(mut self, here: Point, goal: Point) -> Option<Self> {
        let is_stuck = self.last_position == Some(here);
        let before = self.waypoints.len();
        // Waypoints are corners of walls, so turning early would mean walking into the wall.
        let tolerance = if is_stuck { ARRIVAL_TOLERANCE } else { 1e-9 };
        while self.waypoints.pop_if(|waypoint| waypoint.at.distance(here) <= tolerance).is_some() {}
        let is_blocked = is_stuck && self.waypoints.len() == before;
        let is_stale = self.goal.distance(goal) > REPLAN_FRACTION * here.distance(goal);
        (!is_blocked && !is_stale && !self.waypoints.is_empty()).then_some(self)
    }
}
