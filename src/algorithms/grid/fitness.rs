//! What makes a path look natural: it keeps away from walls, and it turns little.

use serde::{Deserialize, Serialize};

use super::{Cell, CostError, Grid, walk};
use crate::algorithms::params::Real;

/// Prices for turning and for walking near walls, which planners minimise together with a path's length.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Fitness {
    /// The cost of each degree by which a path turns. With 0.1, a right angle costs as much as 9 cells of open ground.
    pub turning: Real<0, 1000>,
    /// The extra cost near walls. At distance d from a wall, a cell's cost is multiplied by
    /// 1 + wall × max(0, 1 − d / margin).
    pub wall: Real<0, 99>,
    /// The distance from a wall, in cells, at which the extra cost ends. A cell beside a wall is at distance 1.
    // With these limits, a map that has no costs of its own never gets too many costs, or one that is too high.
    pub margin: Real<0, 25>,
}

impl Default for Fitness {
    fn default() -> Self {
        Self { turning: Real::of(0.0), wall: Real::of(0.0), margin: Real::of(4.0) }
    }
}

impl Fitness {
    /// Whether the cells near walls cost more than others.
    pub fn has_margin(&self) -> bool {
        self.wall_factor(1.0) > 1.0
    }

    /// The factor on the cost of a cell whose distance to a wall is `distance`, which is at least 1.
    fn wall_factor(&self, distance: f64) -> f64 {
        1.0 + self.wall.get() * (1.0 - distance / self.margin.get()).max(0.0)
    }
}

impl Grid {
    /// The same grid, on which a [path's cost](Self::path_cost) includes the prices of `fitness`. The margin along
    /// the walls becomes part of the [map's](Self::map) costs.
    ///
    /// A cell's distance to a wall is measured from its centre to the centre of the nearest wall cell. Everything
    /// beyond the edge of the map counts as wall.
    pub fn with_fitness(mut self, fitness: Fitness) -> Result<Self, CostError> {
        let squared_distances = self.map.squared_wall_distances();
        let map = &self.map;
        let factor = |cell| fitness.wall_factor(f64::from(squared_distances[map.index(cell)]).sqrt());
        self.map = map.clone().with_costs(|cell| map.cost(cell) * factor(cell))?;
        self.has_costs = self.map.has_costs();
        self.turning_weight = fitness.turning.get();
        self.squared_wall_distances = Some(squared_distances);
        Ok(self)
    }

    /// The cost of each degree by which a path turns. It is 0 on a grid without a [fitness](Self::with_fitness).
    pub fn turning_weight(&self) -> f64 {
        self.turning_weight
    }

    /// The mean distance to a wall over the cells that a path walks. `None` if the grid has no
    /// [fitness](Self::with_fitness), or if the path is empty or leaves the map.
    pub fn clearance(&self, path: &[Cell]) -> Option<f64> {
        let squared_distances = self.squared_wall_distances.as_ref()?;
        let distance =
            |cell| self.map.contains(cell).then(|| f64::from(squared_distances[self.map.index(cell)]).sqrt());
        let mut sum = distance(*path.first()?)?;
        let mut cells = 1.0;
        for cell in path.array_windows().flat_map(|&[from, to]| walk(from, to).skip(1)) {
            sum += distance(cell)?;
            cells += 1.0;
        }
        Some(sum / cells)
    }

    /// The same grid, with a price on turns and no margin.
    #[cfg(test)]
    pub(crate) fn with_turning_weight(self, turning_weight: f64) -> Self {
        Self { turning_weight, ..self }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::SQRT_2;

    use super::*;
    use crate::algorithms::grid::{Corners, Map};

    fn with_margin(map: Map, wall: f64, margin: f64) -> Result<Grid, CostError> {
        let fitness = Fitness { wall: Real::of(wall), margin: Real::of(margin), ..Fitness::default() };
        Grid::new(map, Corners::Solid).with_fitness(fitness)
    }

    /// A room of 7 by 5 cells, with a pillar at (5, 2) and a puddle at (2, 2).
    fn room() -> Map {
        let map = Map::from_fn(7, 5, |cell| cell != Cell::new(5, 2)).unwrap();
        map.with_costs(|cell| if cell == Cell::new(2, 2) { 10.0 } else { 1.0 }).unwrap()
    }

    #[test]
    fn the_margin_multiplies_costs_and_fades_with_distance() {
        let costs = |wall, margin| {
            let grid = with_margin(room(), wall, margin).unwrap();
            [(0, 2), (1, 2), (2, 2), (4, 1)].map(|(x, y)| grid.map().cost(Cell::new(x, y)))
        };
        assert_eq!(costs(2.0, 4.0), [2.5, 2.0, 15.0, 1.0 + 2.0 * (1.0 - SQRT_2 / 4.0)]);
        assert_eq!(costs(2.0, 2.0)[..3], [2.0, 1.0, 10.0]);
        assert_eq!(costs(2.0, 0.0), [1.0, 1.0, 10.0, 1.0]);
        assert!(with_margin(room(), 50.0, 4.0).is_err());
    }

    #[test]
    fn the_widest_and_highest_margin_fits_any_map_without_costs() {
        // Around one pillar in a large room, every possible distance occurs.
        let map = Map::from_fn(101, 101, |cell| cell != Cell::new(50, 50)).unwrap();
        assert!(with_margin(map, 99.0, 25.0).unwrap().map().costs().len() > 200);
    }

    #[test]
    fn clearance_counts_each_waypoint_once() {
        let grid = with_margin(room(), 0.0, 4.0).unwrap();
        let path = [(0, 2), (2, 2), (2, 2), (4, 2), (4, 1)].map(|(x, y)| Cell::new(x, y));
        assert_eq!(grid.clearance(&path), Some((1.0 + 2.0 + 3.0 + 2.0 + 1.0 + SQRT_2) / 6.0));
        assert_eq!(grid.clearance(&[path[0], Cell::new(7, 2)]), None);
    }
}
