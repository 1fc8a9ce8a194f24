//! The distance from each cell to the nearest wall: an exact Euclidean distance transform, in linear time
//! (Meijster, Roerdink and Hesselink, 2000).
//!
//! Distances are between the centres of cells, and every cell beyond the edge of the map counts as a wall.

use super::Map;
use super::legend::BLOCKED;

impl Map {
    /// The square of each cell's distance to the nearest wall, row by row. It is 0 for a wall, and 1 for a free
    /// cell that is beside a wall or at the edge.
    pub(crate) fn squared_wall_distances(&self) -> Vec<u32> {
        let mut distances = self.vertical_wall_distances();
        let mut envelope = Vec::new();
        for row in distances.chunks_mut(self.width().into()) {
            transform_row(row, &mut envelope);
        }
        distances
    }

    /// The map for an agent with a radius. It blocks each cell whose distance to a wall is at most `radius`.
    pub(crate) fn eroded(&self, radius: f64) -> Self {
        let distances = self.squared_wall_distances();
        self.restricted_to(|cell| f64::from(distances[self.index(cell)]).sqrt() > radius)
    }

    /// Each cell's distance to the nearest wall in its own column.
    fn vertical_wall_distances(&self) -> Vec<u32> {
        let width = usize::from(self.width());
        let mut distances = vec![0; self.area()];
        for (index, &kind) in self.kinds().iter().enumerate() {
            if kind != BLOCKED {
                distances[index] = 1 + index.checked_sub(width).map_or(0, |above| distances[above]);
            }
        }
        for index in (0..distances.len()).rev() {
            let below = distances.get(index + width).copied().unwrap_or(0);
            distances[index] = distances[index].min(1 + below);
        }
        distances
    }
}

/// The squared distance from the cells of one row to the nearest wall in `column`, as a function of x.
#[derive(Clone, Copy)]
struct Parabola {
    column: i64,
    squared_height: i64,
    /// The first x at which this parabola is the lowest.
    start: i64,
}

impl Parabola {
    fn at(self, x: i64) -> i64 {
        (x - self.column).pow(2) + self.squared_height
    }

    /// The first x at which this parabola is below `left`, whose column is further left.
    fn first_below(self, left: Self) -> i64 {
        (self.at(0) - left.at(0)).div_euclid(2 * (self.column - left.column)) + 1
    }
}

/// Replaces the vertical distances in `row` with squared Euclidean distances, which are the lower envelope of one
/// parabola for each column. `envelope` is scratch memory.
fn transform_row(row: &mut [u32], envelope: &mut Vec<Parabola>) {
    envelope.clear();
    // The columns just beyond the left and right edges are walls.
    let heights = [0].iter().chain(&*row).chain(&[0]);
    for (column, &height) in (-1..).zip(heights) {
        let parabola = Parabola { column, squared_height: i64::from(height).pow(2), start: 0 };
        while envelope.last().is_some_and(|&last| parabola.at(last.start) < last.at(last.start)) {
            envelope.pop();
        }
        let start = envelope.last().map_or(0, |&last| parabola.first_below(last));
        envelope.push(Parabola { start, ..parabola });
    }

    let mut lowest = 0;
    for (x, distance) in (0..).zip(row) {
        while envelope.get(lowest + 1).is_some_and(|next| next.start <= x) {
            lowest += 1;
        }
        *distance = envelope[lowest].at(x) as u32;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algorithms::grid::Cell;
    use crate::algorithms::grid::samples::random_grids;

    #[test]
    fn distances_equal_those_found_by_trying_every_wall() {
        for (grid, _) in random_grids(160).step_by(2).filter(|(grid, _)| grid.map().area() < 1000) {
            let map = grid.map();
            let walls: Vec<_> = map.cells().filter(|&cell| !map.is_free(cell)).collect();
            let nearest = |cell: Cell| {
                let to_edges = [cell.x + 1, cell.y + 1, map.width() - cell.x, map.height() - cell.y];
                let to_walls = walls.iter().map(|&wall| cell.delta_to(wall));
                let to_walls = to_walls.map(|(dx, dy)| (dx * dx + dy * dy) as u32);
                to_walls.chain(to_edges.map(|distance| u32::from(distance).pow(2))).min().unwrap()
            };
            assert_eq!(map.squared_wall_distances(), map.cells().map(nearest).collect::<Vec<_>>(), "{map}");
        }
    }

    #[test]
    fn erosion_blocks_a_cell_at_exactly_the_radius_and_drops_unused_costs() {
        let map: Map =
            "type octile\nheight 3\nwidth 4\ncost a 2\ncost b 3\nmap\na...\n..b.\n....".parse().unwrap();
        assert_eq!(map.eroded(0.99), map);
        let eroded = "type octile\nheight 3\nwidth 4\ncost a 3\nmap\n@@@@\n@.a@\n@@@@\n";
        assert_eq!(map.eroded(1.0).to_string(), eroded);
    }
}
