//! The scripted defender and its patrol route.

use super::Layout;
use super::rules::DefenderRules;
use crate::algorithms::geometry::Point;
use crate::algorithms::navmesh::{Mesh, Navigator, Search, Smooth, Spot};

pub struct Defender {
    pub spot: Spot,
    pub health: usize,
    /// The point that the defender shot at on this tick.
    pub fired_at: Option<Point>,
    /// The first tick on which the defender can shoot again.
    pub(super) ready_at: usize,
    route: Vec<Spot>,
    /// The index of the next waypoint in `route`.
    next: usize,
}

impl Defender {
    pub(super) fn new(mesh: &Mesh, rules: &DefenderRules, layout: &Layout) -> Self {
        let spot = layout.patrol[0];
        let route = patrol_route(mesh, layout);
        Self { spot, health: rules.health.get(), fired_at: None, ready_at: 0, route, next: 0 }
    }

    pub(super) fn patrol(&mut self, mesh: &Mesh, speed: f64) {
        if self.spot.at() == self.route[self.next].at() {
            self.next = (self.next + 1) % self.route.len();
        }
        self.spot = mesh.step(self.spot, mesh.position(self.route[self.next]), speed).unwrap_or(self.spot);
    }
}

/// The closed route from the first patrol point through the other two and back.
pub fn patrol_route(mesh: &Mesh, layout: &Layout) -> Vec<Spot> {
    let [a, b, c] = layout.patrol;
    let mut navigator = Navigator::default();
    let mut route = vec![a];
    for (from, to) in [(a, b), (b, c), (c, a)] {
        route.extend(
            navigator.route(mesh, from, to, Search::Astar, Smooth::Funnel).waypoints.unwrap_or_default(),
        );
    }
    route.dedup_by_key(|spot| spot.at());
    route
}
