//! Counts the routes that a player would tell apart.

use super::geometry::Point;

/// Two routes look different if somewhere they are further apart than both this distance and this share of
/// their length.
const VISIBLE_GAP: f64 = 3.0;
const VISIBLE_SHARE: f64 = 0.05;

/// The distance between two routes is found to within this share of the gap that it is compared with.
const TOLERANCE: f64 = 1e-4;

/// Takes `routes` in order, and counts each that looks different from every route counted before it. `length`
/// is the length of the shortest route between their ends.
pub fn count_different<'a>(routes: impl IntoIterator<Item = &'a [Point]>, length: f64) -> usize {
    let gap = VISIBLE_GAP.max(VISIBLE_SHARE * length);
    let mut counted: Vec<&[Point]> = Vec::new();
    for route in routes {
        // The Hausdorff distance between the two routes must exceed the gap.
        if counted.iter().all(|other| strays_from(route, other, gap) || strays_from(other, route, gap)) {
            counted.push(route);
        }
    }
    counted.len()
}

/// Whether some point of `route` is further than `gap` from every point of `other`.
fn strays_from(route: &[Point], other: &[Point], gap: f64) -> bool {
    let distance_to_other = |point: Point| {
        let to_segments = other.array_windows().map(|&[a, b]| point.distance_to_segment(a, b));
        to_segments.fold(point.distance(other[0]), f64::min)
    };
    route.array_windows().any(|&[mut point, end]| {
        loop {
            let margin = gap - distance_to_other(point);
            // A distance that equals the gap but for rounding is not further than the gap.
            if margin < -1e-9 || point == end {
                return margin < -1e-9;
            }
            // The distance grows by at most the length of a step, so no point within the margin can stray.
            point = point.towards(end, margin.max(TOLERANCE * gap));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::geometry::read_route;

    fn count(routes: &[&str], length: f64) -> usize {
        let routes: Vec<_> = routes.iter().map(|route| read_route(route)).collect();
        count_different(routes.iter().map(Vec::as_slice), length)
    }

    #[test]
    fn the_gap_must_exceed_both_3_cells_and_5_percent() {
        assert_eq!(count(&["0:0 20:0", "0:0 3:3 17:3 20:0"], 20.0), 1);
        assert_eq!(count(&["0:0 20:0", "0:0 10:3.01 20:0"], 20.0), 2);
        assert_eq!(count(&["0:0 400:0", "0:0 200:20 400:0"], 400.0), 1);
        assert_eq!(count(&["0:0 400:0", "0:0 200:21 400:0"], 400.0), 2);
        assert_eq!(count(&["3:3"; 2], 0.0), 1);
    }

    #[test]
    fn routes_can_be_furthest_apart_between_their_waypoints() {
        // Each waypoint lies on the other route, but the middle of the diagonal is 5 from the sides.
        assert_eq!(count(&["0:0 10:0 0:10 10:10", "0:0 10:0 10:10 0:10 10:10"], 14.0), 2);
    }

    #[test]
    fn a_route_is_compared_only_with_those_that_were_counted() {
        let [straight, near, far] = ["0:0 20:0", "0:0 10:2 20:0", "0:0 10:4 20:0"];
        assert_eq!(count(&[straight, near, far], 20.0), 2);
        assert_eq!(count(&[near, straight, far], 20.0), 1);
    }
}
