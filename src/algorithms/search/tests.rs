//! Compares every search with a textbook Dijkstra, on seeded random maps under both corner rules.

use super::*;
use crate::algorithms::grid::samples::{random_cell, random_grids};
use crate::algorithms::grid::{Corners, Direction, Map, grid_length, line_length};

fn textbook_length(grid: &Grid, start: Cell, goal: Cell) -> Option<f64> {
    let neighbours = |&cell: &Cell| {
        let cells = Direction::all().map(move |direction| cell.step(direction));
        let legal = cells.filter(move |&next| grid.map().can_step(cell, next, grid.corners()));
        legal.map(move |next| (next, (cell.distance(next) * 1e12) as u64))
    };

    let found = pathfinding::prelude::dijkstra(&start, neighbours, |&cell| cell == goal);
    found.filter(|_| grid.map().is_free(start)).map(|(_, cost)| cost as f64 / 1e12)
}

/// Runs `search` on many cases. `allowed` is given each path's grid length and the shortest possible length.
fn check(search: impl Fn(&mut Searcher, Cell, Cell) -> Found, allowed: impl Fn(f64, f64) -> bool) {
    for (grid, mut rng) in random_grids(300) {
        let mut searcher = Searcher::new(&grid);
        for _ in 0..12 {
            let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
            let path = search(&mut searcher, start, goal).path;
            let shortest = textbook_length(&grid, start, goal);
            let case = || format!("{start} to {goal}, {:?}, {path:?}\n{}", grid.corners(), grid.map());
            assert_eq!(path.is_some(), shortest.is_some(), "{}", case());
            assert_eq!(grid.connects(start, goal), shortest.is_some());
            let (Some(path), Some(shortest)) = (&path, shortest) else { continue };
            assert!(path[0] == start && path[path.len() - 1] == goal && grid.is_walkable(path), "{}", case());
            assert!(allowed(grid_length(path), shortest), "{}", case());
            let mut smoothed = path.clone();
            smooth(&grid, &mut smoothed);
            assert!(grid.is_walkable(&smoothed) && line_length(&smoothed) <= line_length(path) + 1e-9);
            assert!(smoothed.windows(3).all(|three| !grid.is_clear(three[0], three[2])));
        }
    }
}

fn is_shortest(length: f64, shortest: f64) -> bool {
    (length - shortest).abs() < 1e-6
}

fn is_possible(length: f64, shortest: f64) -> bool {
    length > shortest - 1e-6
}

#[test]
fn astar_finds_a_shortest_path_with_either_heuristic() {
    check(|searcher, start, goal| searcher.astar(start, goal, Heuristic::Octile), is_shortest);
    check(|searcher, start, goal| searcher.astar(start, goal, Heuristic::Euclidean), is_shortest);
}

#[test]
fn dijkstra_finds_a_shortest_path() {
    check(|searcher, start, goal| searcher.dijkstra(start, goal), is_shortest);
}

#[test]
fn jps_finds_a_shortest_path() {
    check(|searcher, start, goal| searcher.jps(start, goal), is_shortest);
}

#[test]
fn weighted_astar_keeps_within_its_weight() {
    let within = |length, shortest| length <= 1.2 * shortest + 1e-6;
    check(|searcher, start, goal| searcher.weighted_astar(start, goal, Heuristic::Octile, 1.2), within);
}

#[test]
fn greedy_and_theta_find_a_legal_path_whenever_there_is_one() {
    check(|searcher, start, goal| searcher.greedy(start, goal, Heuristic::Octile), is_possible);
    check(|searcher, start, goal| searcher.theta(start, goal), is_possible);
    check(|searcher, start, goal| searcher.lazy_theta(start, goal), is_possible);
}

#[test]
fn lazy_theta_is_nearly_as_short_as_theta_and_both_beat_smoothed_astar() {
    let mut smoothed_total = 0.0;
    let mut theta_total = 0.0;
    let mut lazy_total = 0.0;
    for (grid, mut rng) in random_grids(300) {
        let mut searcher = Searcher::new(&grid);
        for _ in 0..12 {
            let start = random_cell(&grid, &mut rng);
            let goal = random_cell(&grid, &mut rng);
            let Some(mut shortest) = searcher.astar(start, goal, Heuristic::Octile).path else { continue };

            let lazy = line_length(&searcher.lazy_theta(start, goal).path.unwrap());
            assert!(lazy <= 1.1 * grid_length(&shortest), "{start} to {goal} on\n{}", grid.map());
            lazy_total += lazy;
            theta_total += line_length(&searcher.theta(start, goal).path.unwrap());
            smooth(&grid, &mut shortest);
            smoothed_total += line_length(&shortest);
        }
    }

    assert!(lazy_total < 1.002 * theta_total, "{lazy_total} against {theta_total}");
    assert!(lazy_total.max(theta_total) < smoothed_total, "{lazy_total} against {smoothed_total}");
}

#[test]
fn on_open_ground_astar_expands_only_its_path_and_theta_goes_straight() {
    let grid = Grid::new(Map::from_fn(200, 200, |_| true).unwrap(), Corners::Solid);
    let mut searcher = Searcher::new(&grid);
    let mut rng = crate::algorithms::random::seeded(0);
    for _ in 0..50 {
        let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
        let (straight, diagonal) = start.steps_to(goal);
        assert_eq!(searcher.astar(start, goal, Heuristic::Octile).expansions, u64::from(straight + diagonal));
        assert_eq!(searcher.theta(start, goal).path, Some(vec![start, goal]));
        assert_eq!(searcher.lazy_theta(start, goal).path, Some(vec![start, goal]));
    }
}
