//! The funnel algorithm, or string pulling: the shortest route through a given sequence of portals.
//!
//! The funnel has an apex and two chains, which are the shortest paths from the apex to the two ends of the
//! latest portal. Each new portal extends the chains. When one chain crosses the other, the route turns at
//! the crossed vertex, which becomes the new apex.

use std::collections::VecDeque;

use super::Spot;
use super::face::orient2d;

const RIGHT: usize = 0;
const LEFT: usize = 1;

/// The shortest route from `start` through `portals` to `goal`, found in linear time.
pub fn string_pull(start: Spot, portals: impl IntoIterator<Item = [Spot; 2]>, goal: Spot) -> Vec<Spot> {
    let mut funnel = Funnel { route: vec![start], apex: start, chains: Default::default() };
    let mut previous = None;
    for portal in portals {
        // Skip the leading portals that the start lies on, because they do not constrain the route.
        if previous.is_none() && start.at.distance_to_segment(portal[0].at, portal[1].at) < 1e-9 {
            continue;
        }

        for side in [RIGHT, LEFT] {
            if previous.is_none_or(|previous: [Spot; 2]| previous[side].at != portal[side].at) {
                funnel.add(side, portal[side]);
            }
        }
        previous = Some(portal);
    }
    funnel.add(LEFT, goal);
    funnel.route.extend(&funnel.chains[LEFT]);
    funnel.route.dedup_by_key(|spot| spot.at);
    funnel.route
}

/// The state of the algorithm. `route` is final up to `apex`, and `chains` is indexed by `RIGHT` and `LEFT`.
struct Funnel {
    route: Vec<Spot>,
    apex: Spot,
    chains: [VecDeque<Spot>; 2],
}

impl Funnel {
    /// Extends the chain on `side` to `spot`, and advances the apex if the chains cross.
    fn add(&mut self, side: usize, spot: Spot) {
        let outwards = if side == LEFT { 1.0 } else { -1.0 };
        let chain = &mut self.chains[side];
        while let Some(&last) = chain.back() {
            let before = chain.len().checked_sub(2).map_or(self.apex, |index| chain[index]);
            if orient2d([before.at, last.at], spot.at) * outwards > 0.0 {
                chain.push_back(spot);
                return;
            }
            chain.pop_back();
        }

        // This chain is now a straight line from the apex. Move the apex past each vertex of the other chain
        // that the line has crossed.
        while let Some(&corner) = self.chains[1 - side].front() {
            if orient2d([self.apex.at, corner.at], spot.at) * outwards >= 0.0 {
                break;
            }
            self.chains[1 - side].pop_front();
            self.route.push(corner);
            self.apex = corner;
        }
        self.chains[side].push_back(spot);
    }
}
