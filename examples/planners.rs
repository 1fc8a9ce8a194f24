//! The planners as a library: `cargo run --example planners`.

use exp::evolve::{ea, memetic};
use exp::grid::{Cell, Corners, Grid, Map, line_length};
use exp::search::{Heuristic, Searcher};

fn main() {
    // An open map with two walls. To read a Moving AI file instead, use `text.parse::<Map>()`.
    let is_wall = |cell: Cell| (cell.x == 20 && cell.y < 30) || (cell.x == 40 && cell.y > 10);
    let map = Map::from_fn(60, 40, |cell| !is_wall(cell)).expect("the size is allowed");

    // Prepare a grid once, and keep one searcher for each thread.
    let grid = Grid::new(map, Corners::Solid);
    let mut searcher = Searcher::new(&grid);
    let start = Cell::new(2, 3);
    let goal = Cell::new(57, 35);
    let seed = 7;

    let paths = [
        ("astar", searcher.astar(start, goal, Heuristic::Octile).path),
        ("jps", searcher.jps(start, goal).path),
        ("theta", searcher.theta(start, goal).path),
        ("ea", ea::plan(&mut searcher, start, goal, &ea::Params::default(), seed).path),
        ("memetic", memetic::plan(&mut searcher, start, goal, &memetic::Params::default(), seed).path),
    ];
    for (name, path) in paths {
        match path {
            Some(path) => println!("{name:8} {:6.2} long, with {} waypoints", line_length(&path), path.len()),
            None => println!("{name:8} found no path"),
        }
    }
}
