//! Which cells a shape blocks.

use rustc_hash::FxHashSet;

use super::rect::{Rect, first_centre_from};
use crate::algorithms::geometry::Point;

/// A pointed shape often covers no centre in this many rows or columns at its tip. That does not count as a gap.
const TIP_LENGTH: i64 = 2;

/// A polygon or a polyline, in units of cells.
pub struct Outline {
    /// There is at least one point. A polygon repeats its first point at the end.
    points: Vec<Point>,
    is_polygon: bool,
}

impl Outline {
    /// `None` if the points do not span anything.
    pub fn new(mut points: Vec<Point>, is_polygon: bool) -> Option<Self> {
        let first = *points.first()?;
        if is_polygon {
            points.push(first);
        }
        points.iter().any(|&point| point != first).then_some(Self { points, is_polygon })
    }

    fn edges(&self) -> impl Iterator<Item = (Point, Point)> {
        self.points.array_windows().map(|&[a, b]| if a.y <= b.y { (a, b) } else { (b, a) })
    }

    pub fn length(&self) -> f64 {
        self.edges().map(|(a, b)| a.distance(b)).sum()
    }

    fn area(&self) -> f64 {
        let from_first = |point: Point| point - self.points[0];
        let doubled: f64 =
            self.points.array_windows().map(|&[a, b]| from_first(a).cross(from_first(b))).sum();
        if self.is_polygon { doubled.abs() / 2.0 } else { 0.0 }
    }

    fn bounds(&self) -> Rect {
        self.points
            .iter()
            .map(|&point| Rect::overlapped(point, point))
            .reduce(Rect::union)
            .expect("there is a point")
    }

    /// The cells that the shape blocks, as parts of rows. They are the cells whose centres it covers. If the shape is
    /// too thin for those to form a wall, they are the cells that it crosses.
    pub fn blocked_cells(&self) -> Vec<Rect> {
        let mut runs = if self.is_polygon { self.covered_cells() } else { Vec::new() };
        let is_thin = 2.0 * self.area() < self.length();
        if runs.is_empty() || (is_thin && self.has_gap(&runs)) {
            runs.extend(self.crossed_cells());
        }
        runs
    }

    /// Scanline filling, with the even-odd rule.
    fn covered_cells(&self) -> Vec<Rect> {
        let mut crossings = Vec::new();
        for (upper, lower) in self.edges() {
            for y in first_centre_from(upper.y)..first_centre_from(lower.y) {
                crossings.push((y, first_centre_from(x_at(upper, lower, y as f64 + 0.5))));
            }
        }
        crossings.sort_unstable();
        let run = |&[(y, left), (_, right)]: &[_; 2]| Rect { left, top: y, right, bottom: y + 1 };
        crossings.as_chunks().0.iter().map(run).filter(|run| run.width() > 0).collect()
    }

    /// Whether the shape passes through a row or a column in which `covered` has no cell.
    fn has_gap(&self, covered: &[Rect]) -> bool {
        let Rect { left, top, right, bottom } = self.bounds();
        let rows: FxHashSet<_> = covered.iter().map(|run| run.top).collect();
        let columns: FxHashSet<_> = covered.iter().flat_map(|run| run.left..run.right).collect();
        (top + TIP_LENGTH..bottom - TIP_LENGTH).any(|y| !rows.contains(&y))
            || (left + TIP_LENGTH..right - TIP_LENGTH).any(|x| !columns.contains(&x))
    }

    /// The cells that the edges pass through.
    fn crossed_cells(&self) -> Vec<Rect> {
        // A line on the border between two cells is in neither, so it blocks the one to its right or below it.
        let is_line = self.area() == 0.0;
        let cells_between = |a: Point, b: Point| {
            let cells = Rect::overlapped(Point::new(a.x.min(b.x), a.y), Point::new(a.x.max(b.x), b.y));
            if is_line { cells.non_empty() } else { cells }
        };

        let mut runs = Vec::new();
        for (upper, lower) in self.edges().filter(|(upper, lower)| upper != lower) {
            let cells = cells_between(upper, lower);
            if cells.height() <= 1 {
                runs.push(cells);
                continue;
            }
            let point_at = |y: i64| Point::new(x_at(upper, lower, y as f64), y as f64);
            runs.extend((cells.top..cells.bottom).map(|y| cells_between(point_at(y), point_at(y + 1))));
        }
        runs.retain(|run| run.cell_count() > 0);
        runs
    }
}

/// The x of the edge at the height `y`, or at the edge's nearer end if it does not reach that height.
fn x_at(upper: Point, lower: Point, y: f64) -> f64 {
    upper.lerp(lower, ((y - upper.y) / (lower.y - upper.y)).clamp(0.0, 1.0)).x
}
