//! Points in the plane, and measurements of a route through them.
//!
//! Angles are computed by `libm` and not by the platform's library, so results are bit-identical on every
//! machine.

use std::ops::{Add, Mul, Sub};

/// A position or a displacement.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// The horizontal coordinate, which increases to the right.
    pub x: f64,
    /// The vertical coordinate, which increases downwards in pictures.
    pub y: f64,
}

impl Point {
    /// The point (`x`, `y`).
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The Euclidean distance to `other`.
    pub fn distance(self, other: Self) -> f64 {
        (other - self).length()
    }

    /// This point moved a distance of `step` towards `target`, but not past it.
    pub fn towards(self, target: Self, step: f64) -> Self {
        let distance = self.distance(target);
        if distance <= step { target } else { self.lerp(target, step / distance) }
    }

    /// The unit vector at an angle of `radians` from the x axis.
    pub(crate) fn from_angle(radians: f64) -> Self {
        let (y, x) = libm::sincos(radians);
        Self { x, y }
    }

    pub(crate) fn angle(self) -> f64 {
        libm::atan2(self.y, self.x)
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// The 2D cross product. It is positive when `other` is anticlockwise from `self`, with y pointing up.
    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub(crate) fn lerp(self, other: Self, fraction: f64) -> Self {
        self + (other - self) * fraction
    }

    pub(crate) fn distance_to_segment(self, a: Self, b: Self) -> f64 {
        let along = b - a;
        let fraction = if a == b { 0.0 } else { (self - a).dot(along) / along.dot(along) };
        self.distance(a.lerp(b, fraction.clamp(0.0, 1.0)))
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The total length of a route's straight segments.
pub fn length(route: &[Point]) -> f64 {
    route.windows(2).fold(0.0, |sum, ends| sum + ends[0].distance(ends[1]))
}

/// The route without repeated points and without points where it goes straight on.
pub(crate) fn corners(route: &[Point]) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::with_capacity(route.len());
    for &next in route {
        match kept[..] {
            [.., last] if last == next => {}
            [.., before, ref mut last] if turn_angle(before, *last, next) < 1e-9 => *last = next,
            _ => kept.push(next),
        }
    }
    kept
}

/// The number of turns in a route, and their total angle in degrees.
pub(crate) fn turning(route: &[Point]) -> (usize, f64) {
    let corners = corners(route);
    let radians = corners.windows(3).fold(0.0, |sum, at| sum + turn_angle(at[0], at[1], at[2]));
    (corners.len().saturating_sub(2), radians.to_degrees())
}

/// The angle in radians, from 0 to π, by which a route turns at `at`.
pub(crate) fn turn_angle(before: Point, at: Point, after: Point) -> f64 {
    let incoming = at - before;
    let outgoing = after - at;
    libm::atan2(incoming.cross(outgoing).abs(), incoming.dot(outgoing))
}

/// Formats a route for saving, as `x:y x:y ...` with at most 6 decimals.
pub(crate) fn write_route(route: &[Point]) -> String {
    let words: Vec<_> = route.iter().map(|p| format!("{}:{}", round6(p.x), round6(p.y))).collect();
    words.join(" ")
}

/// Parses the output of [`write_route`]. Skips any word that is not a point.
pub(crate) fn read_route(text: &str) -> Vec<Point> {
    let number = |text: &str| text.parse().ok().filter(|n: &f64| n.is_finite());
    let point = |word: &str| word.split_once(':').and_then(|(x, y)| Some(Point::new(number(x)?, number(y)?)));
    text.split(' ').filter_map(point).collect()
}

/// Rounds `value` to 6 decimals, the precision of all saved numbers. Never returns -0.0.
pub(crate) fn round6(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_and_straight_on_waypoints_are_no_turns() {
        assert_eq!(turning(&read_route("0:0 2:0 2:0 5:0 5:4 6:5")), (2, 135.0));
    }

    #[test]
    fn turning_back_is_a_half_turn() {
        assert_eq!(turning(&read_route("0:0 4:0 1:0")), (1, 180.0));
    }

    #[test]
    fn a_route_of_one_point_measures_plain_zero() {
        assert_eq!(format!("{} {:?}", length(&read_route("3:3")), turning(&read_route("3:3"))), "0 (0, 0.0)");
    }
}
