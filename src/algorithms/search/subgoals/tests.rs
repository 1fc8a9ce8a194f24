use std::collections::BTreeSet;

use super::*;
use crate::algorithms::grid::samples::{drawn, random_cell, random_grids};
use crate::algorithms::grid::{Cell, Corners, Map, grid_length};
use crate::algorithms::random::{self, Rng};

fn assert_agrees_with_dijkstra(grid: &Grid, prepared: &Subgoals, rng: &mut Rng) {
    let mut searcher = Searcher::new(grid);
    for _ in 0..20 {
        let (start, goal) = (random_cell(grid, rng), random_cell(grid, rng));
        let path = searcher.subgoals(prepared, start, goal).path;
        let shortest = searcher.dijkstra(start, goal).path;
        let case = || format!("{start} to {goal}, {:?}, {path:?}\n{}", grid.corners(), grid.map());
        assert_eq!(path.as_deref().map(grid_length), shortest.as_deref().map(grid_length), "{}", case());

        let Some(path) = &path else { continue };
        assert!(path[0] == start && path[path.len() - 1] == goal && grid.is_walkable(path), "{}", case());
        let heading = |a: Cell, b: Cell| (a.delta_to(b).0.signum(), a.delta_to(b).1.signum());
        assert!(path.array_windows().all(|&[a, b, c]| heading(a, b) != heading(b, c)), "{}", case());
    }
}

/// The random maps that are quick to prepare.
fn small_grids(count: u64) -> impl Iterator<Item = (Grid, Rng)> {
    random_grids(count).filter(|(grid, _)| grid.map().area() < 3000)
}

#[test]
fn paths_are_shortest_and_hold_only_their_turning_points() {
    for (grid, mut rng) in small_grids(400) {
        assert_agrees_with_dijkstra(&grid, &Subgoals::new(&grid).unwrap(), &mut rng);
    }
}

#[test]
fn paths_are_shortest_among_blocks_wider_than_one_scan() {
    for (small, mut rng) in small_grids(60).filter(|(grid, _)| grid.map().area() < 200) {
        let is_free = |cell: Cell| small.map().is_free(Cell::new(cell.x / 31, cell.y / 7));
        let map = Map::from_fn(small.map().width() * 31, small.map().height() * 7, is_free).unwrap();
        let grid = Grid::new(map, small.corners());
        assert_agrees_with_dijkstra(&grid, &Subgoals::new(&grid).unwrap(), &mut rng);
    }
}

#[test]
fn paths_are_shortest_wherever_the_budget_runs_out() {
    for (grid, mut rng) in small_grids(150) {
        for (max_contraction_work, max_hub_label_entries) in
            [(0, 0), (20_000, 1000), (u64::MAX, 0), (u64::MAX, 300)]
        {
            let (prepared, _) = Subgoals::with_budget(
                &grid,
                Budget {
                    max_contraction_work,
                    max_hub_label_entries,
                    max_reachable_entries: max_hub_label_entries,
                    ..Budget::for_grid(&grid)
                },
            )
            .unwrap();
            assert_agrees_with_dijkstra(&grid, &prepared, &mut rng);
        }
    }
}

fn scattered_blocks(side: u16, density: f64) -> Map {
    let rng = &mut random::seeded(0);
    Map::from_fn(side, side, |_| !random::chance(rng, density)).unwrap()
}

#[test]
fn contraction_of_a_small_noisy_map_stops_early() {
    let grid = Grid::new(scattered_blocks(128, 0.1), Corners::Cut);
    let (prepared, work) = Subgoals::with_budget(&grid, Budget::for_grid(&grid)).unwrap();
    // Without its budget, this map takes over 1,000 million.
    assert!((64_000_000..70_000_000).contains(&work), "{work}");
    assert_agrees_with_dijkstra(&grid, &prepared, &mut random::seeded(0));
}

#[test]
fn only_a_large_map_that_is_not_noisy_gets_a_large_budget() {
    let millions = |map: &Map, corners| {
        Budget::for_grid(&Grid::new(map.clone(), corners)).max_contraction_work / 1_000_000
    };
    let pillars = Map::from_fn(256, 256, |cell| cell.x % 16 > 2 || cell.y % 16 > 2).unwrap();
    let is_on_comb = |Cell { x, y }| x < 480 && (y % 32 == 16 || (y % 32 < 16 && y % 32 > 8 && x % 8 == 0));
    let combs = Map::from_fn(512, 512, |cell| !is_on_comb(cell)).unwrap();
    for corners in [Corners::Solid, Corners::Cut] {
        assert_eq!(millions(&scattered_blocks(512, 0.2), corners), 65);
        assert_eq!(millions(&scattered_blocks(256, 0.01), corners), 64);
        assert_eq!(millions(&scattered_blocks(128, 0.4), corners), 64);
        assert_eq!(millions(&pillars, corners), 64);
        assert_eq!(millions(&combs, corners), 2000);
    }
}

#[test]
fn the_sweep_finds_the_same_corners_as_a_scan_from_each_cell() {
    for (grid, _) in small_grids(100) {
        let budget = Budget { max_contraction_work: 0, ..Budget::for_grid(&grid) };
        let (Subgoals { reachable, hierarchy }, _) = Subgoals::with_budget(&grid, budget).unwrap();
        assert!(matches!(reachable, ReachableSubgoals::Precomputed { .. }));
        let scanner = CornerScanner::new(&grid, CornerTable::for_rule(grid.corners()));
        for cell in grid.map().cells().filter(|&cell| grid.map().is_free(cell)) {
            let (mut swept, mut scanned) = (BTreeSet::new(), BTreeSet::new());
            reachable.visit_from(&grid, &hierarchy, cell, |node| _ = swept.insert(node));
            scanner.visit_from_cell(&grid, cell, |corner| _ = scanned.insert(hierarchy.node(corner)));
            assert_eq!(swept, scanned, "{cell}\n{}", grid.map());
        }
    }
}

#[test]
fn earlier_queries_change_no_answer() {
    let grid = drawn(&[".....", ".@.@.", "....."]);
    let prepared = Subgoals::new(&grid).unwrap();
    let [west, middle, east] = [0, 2, 4].map(|x| Cell::new(x, 1));
    let first = Searcher::new(&grid).subgoals(&prepared, west, east);

    // This many queries use up the cost offset, so the working memory is cleared and starts again.
    let mut searcher = Searcher::new(&grid);
    for _ in 0..140_000 {
        searcher.subgoals(&prepared, middle, west);
        assert_eq!(searcher.subgoals(&prepared, west, east), first);
    }
}

#[test]
fn a_map_with_too_many_corners_or_links_is_refused() {
    let pillars = Map::from_fn(7, 7, |cell| cell.x % 4 != 1 || cell.y % 4 != 1).unwrap();
    let grid = Grid::new(pillars, Corners::Solid);
    let ample = Budget::for_grid(&grid);
    let refusal = |budget| Subgoals::with_budget(&grid, budget).err().map(|refusal| refusal.to_string());
    assert_eq!(refusal(Budget { max_corners: 16, ..ample }), None);
    assert!(refusal(Budget { max_corners: 15, ..ample }).unwrap().contains("more than 15 corners"));
    assert!(refusal(Budget { max_edges: 15, ..ample }).unwrap().contains("more than 15 links"));
}
