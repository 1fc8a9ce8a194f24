//! Compares the searches with a textbook Dijkstra, on seeded random maps with costs and with 4 moves.

use crate::algorithms::grid::samples::{random_cell, random_four_way, random_terrain};
use crate::algorithms::grid::{Cell, Corners, Direction, Grid, Map};
use crate::algorithms::search::{Found, Heuristic, Searcher, smooth};

fn textbook_cost(grid: &Grid, start: Cell, goal: Cell) -> Option<f64> {
    let map = grid.map();
    let neighbours = |&cell: &Cell| {
        let cells = Direction::all().map(move |direction| cell.step(direction));
        let step_cost =
            move |next| (cell.distance(next) * (map.cost(cell) + map.cost(next)) / 2.0 * 1e12) as u64;
        cells.filter(move |&next| grid.can_step(cell, next)).map(move |next| (next, step_cost(next)))
    };
    let found = pathfinding::prelude::dijkstra(&start, neighbours, |&cell| cell == goal);
    found.filter(|_| map.is_free(start)).map(|(_, cost)| cost as f64 / 1e12)
}

/// Checks that each path that `search` finds costs at most `max_ratio` times as much as the cheapest.
fn check(search: impl Fn(&mut Searcher, Cell, Cell) -> Found, max_ratio: f64) {
    for (grid, mut rng) in random_terrain(150).chain(random_four_way(50)) {
        let map = grid.map();
        let mut searcher = Searcher::new(&grid);
        for _ in 0..8 {
            let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
            let path = search(&mut searcher, start, goal).path;
            let cheapest = textbook_cost(&grid, start, goal);
            let case = || format!("{start} to {goal}, {path:?}, {cheapest:?}\n{map}");
            assert_eq!(path.is_some(), cheapest.is_some(), "{}", case());
            let (Some(path), Some(cheapest)) = (&path, cheapest) else { continue };
            assert!(path[0] == start && path[path.len() - 1] == goal && grid.is_walkable(path), "{}", case());
            assert!(map.grid_cost(path) <= cheapest * max_ratio * (1.0 + 1e-8), "{}", case());

            let mut smoothed = path.clone();
            smooth(&grid, &mut smoothed);
            assert!(grid.is_walkable(&smoothed) && map.line_cost(&smoothed) <= map.line_cost(path) + 1e-6);
        }
    }
}

#[test]
fn astar_and_dijkstra_find_a_cheapest_path() {
    check(|searcher, start, goal| searcher.astar(start, goal, Heuristic::Octile), 1.0);
    check(|searcher, start, goal| searcher.astar(start, goal, Heuristic::Euclidean), 1.0);
    check(|searcher, start, goal| searcher.dijkstra(start, goal), 1.0);
    check(|searcher, start, goal| searcher.jps(start, goal), 1.0);
}

#[test]
fn the_other_searches_keep_within_their_bounds() {
    check(|searcher, start, goal| searcher.weighted_astar(start, goal, Heuristic::Octile, 1.2), 1.2);
    check(|searcher, start, goal| searcher.astar(start, goal, Heuristic::Manhattan), 1.42);
    check(|searcher, start, goal| searcher.greedy(start, goal, Heuristic::Octile), 1e9);
    check(|searcher, start, goal| searcher.theta(start, goal), 1.1);
    check(|searcher, start, goal| searcher.lazy_theta(start, goal), 1.1);
}

#[test]
fn every_search_goes_round_a_swamp_and_theta_at_an_angle() {
    let is_swamp = |cell: Cell| (8..12).contains(&cell.x) && cell.y < 7;
    let map = Map::from_fn(20, 10, |_| true).unwrap();
    let grid =
        Grid::new(map.with_costs(|cell| if is_swamp(cell) { 9.0 } else { 1.0 }).unwrap(), Corners::Solid);
    let searcher = &mut Searcher::new(&grid);
    let (start, goal) = (Cell::new(0, 3), Cell::new(19, 3));
    let [astar, greedy, theta, lazy] = [
        searcher.astar(start, goal, Heuristic::Octile),
        searcher.greedy(start, goal, Heuristic::Octile),
        searcher.theta(start, goal),
        searcher.lazy_theta(start, goal),
    ]
    .map(|found| grid.map().line_cost(&found.path.unwrap()));
    assert!(
        theta < astar && lazy < astar && astar <= greedy && greedy < 30.0,
        "{astar} {greedy} {theta} {lazy}"
    );
}

#[test]
fn on_open_four_way_ground_astar_keeps_to_its_path() {
    let grid = Grid::four_way(Map::from_fn(99, 99, |_| true).unwrap());
    let searcher = &mut Searcher::new(&grid);
    let corners = [(3, 5), (90, 5), (90, 70), (3, 70)].map(|(x, y)| Cell::new(x, y));
    for (start, goal) in (0..4).map(|index| (corners[index], corners[(index + 2) % 4])) {
        assert_eq!(searcher.astar(start, goal, Heuristic::Octile).expansions, 87 + 65);
    }
}

#[test]
fn costs_that_hardly_differ_do_not_make_astar_expand_cells_again_and_again() {
    let cost =
        |cell: Cell| [1.0, 1.00001, 1.0001, 100.0][usize::from(cell.x * 7 + cell.y * cell.x / 3) % 29 / 9];
    let grid = Grid::new(Map::from_fn(150, 150, |_| true).unwrap().with_costs(cost).unwrap(), Corners::Solid);
    for heuristic in [Heuristic::Octile, Heuristic::Euclidean] {
        let expansions =
            Searcher::new(&grid).astar(Cell::new(0, 0), Cell::new(149, 80), heuristic).expansions;
        assert!(expansions < 3 * 150 * 150, "{expansions}");
    }
}
