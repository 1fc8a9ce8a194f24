//! Measures the planners' speed, as ratios within one run.
//!
//! `EXP_MAP_DIR` names the folder of Moving AI maps. A map that is missing from it is skipped. The project's
//! own town map and a generated noisy map are always measured.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use exp::evolve::{ea, memetic};
use exp::grid::{Cell, Corners, Grid, Map, grid_length};
use exp::search::{Heuristic, Searcher, Subgoals, smooth};
use rand::{RngExt, SeedableRng};

/// 3 game maps and a city map.
const MOVING_AI_MAPS: [&str; 4] =
    ["bg512/AR0700SR", "da2/ht_0_hightown", "sc1/BigGameHunters", "street/Boston_0_512"];
const ROUNDS: usize = 3;

type Case = (Cell, Cell);
type Planner<'a> = &'a dyn Fn(&mut Searcher, Cell, Cell, u64) -> Option<Vec<Cell>>;

fn main() {
    let folder = PathBuf::from(std::env::var_os("EXP_MAP_DIR").unwrap_or_default());
    let town = Path::new(env!("CARGO_MANIFEST_DIR")).join("maps/town-512.map");
    for file in MOVING_AI_MAPS.map(|name| folder.join(format!("{name}.map"))).into_iter().chain([town]) {
        let Ok(text) = std::fs::read_to_string(&file) else {
            println!("{}: not found; see `exp maps fetch --help`, and set EXP_MAP_DIR", file.display());
            continue;
        };
        println!("{}", file.file_stem().unwrap().display());
        let grid = Grid::new(text.parse().unwrap(), Corners::Solid);
        let random = random_cases(&grid, 1000);
        let scenario = scenario_cases(&file).unwrap_or_else(|| random.clone());
        compare_with_pathfinding_crate(&grid, &scenario);
        compare_jps_and_subgoals(&grid, &scenario);
        compare_evolution_with_astar(&grid, &random);
        println!("  with four moves:");
        compare_with_pathfinding_crate(&Grid::four_way(grid.map().clone()), &random);
    }

    println!("random-128, 10% blocked");
    let noisy = Grid::new(generate(&["random", "--size", "128", "--density", "0.1"]), Corners::Solid);
    let cases = random_cases(&noisy, 1000);
    compare_jps_and_subgoals(&noisy, &cases);
    compare_evolution_with_astar(&noisy, &cases);

    for seed in ["0", "1", "2"] {
        println!("terrain-512, seed {seed}");
        let grid = Grid::new(generate(&["terrain", "--size", "512", "--seed", seed]), Corners::Solid);
        let cases = random_cases(&grid, 100);
        compare_with_pathfinding_crate(&grid, &cases);
        compare_evolution_with_astar(&grid, &cases);
        println!("  with four moves:");
        compare_with_pathfinding_crate(&Grid::four_way(grid.map().clone()), &cases);
    }
}

/// The map that `exp maps generate` makes from `args`.
fn generate(args: &[&str]) -> Map {
    let mut exp = std::process::Command::new(env!("CARGO_BIN_EXE_exp"));
    let output = exp.args(["maps", "generate"]).args(args).output().unwrap();
    String::from_utf8(output.stdout).unwrap().parse().unwrap()
}

fn compare_with_pathfinding_crate(grid: &Grid, cases: &[Case]) {
    let reference = ReferenceAstar::new(grid);
    let [theirs, ours] = measure(
        grid,
        cases,
        [&|_, start, goal, _| reference.astar(start, goal), &|searcher, start, goal, _| {
            searcher.astar(start, goal, Heuristic::Octile).path
        }],
    );
    let cost = |path| grid.map().grid_cost(path);
    assert!(
        ours.paths.iter().zip(&theirs.paths).all(|(a, b)| (cost(a) - cost(b)).abs() < 1e-4),
        "astar disagrees"
    );
    println!("  {} queries; the pathfinding crate's A* takes {:.0} us each", cases.len(), theirs.micros);
    println!("    astar    {:7.1} us  {:6.1}x as fast", ours.micros, theirs.micros / ours.micros);
}

fn compare_jps_and_subgoals(grid: &Grid, cases: &[Case]) {
    let started = Instant::now();
    let prepared = Subgoals::new(grid).unwrap();
    let seconds = started.elapsed().as_secs_f64();
    let [astar, jps, subgoals] = measure(
        grid,
        cases,
        [
            &|searcher, start, goal, _| searcher.astar(start, goal, Heuristic::Octile).path,
            &|searcher, start, goal, _| searcher.jps(start, goal).path,
            &|searcher, start, goal, _| searcher.subgoals(&prepared, start, goal).path,
        ],
    );
    for measurement in [&jps, &subgoals] {
        assert!(
            measurement
                .paths
                .iter()
                .zip(&astar.paths)
                .all(|(a, b)| (grid_length(a) - grid_length(b)).abs() < 1e-4)
        );
    }
    println!("    jps      {:7.1} us  {:6.1}x as fast as astar", jps.micros, astar.micros / jps.micros);
    println!(
        "    subgoals {:7.1} us  {:6.1}x as fast as jps, after {seconds:.2} s and {:.1} MB",
        subgoals.micros,
        jps.micros / subgoals.micros,
        prepared.bytes() as f64 / 1e6
    );
}

fn compare_evolution_with_astar(grid: &Grid, cases: &[Case]) {
    let published = ea::Params::default();
    let defaults = memetic::Params::default();
    let [astar, theta, ea, memetic, control] = measure(
        grid,
        cases,
        [
            &|searcher, start, goal, _| searcher.astar(start, goal, Heuristic::Octile).path,
            &|searcher, start, goal, _| searcher.theta(start, goal).path,
            &|searcher, start, goal, seed| ea::plan(searcher, start, goal, &published, seed).path,
            &|searcher, start, goal, seed| memetic::plan(searcher, start, goal, &defaults, seed).path,
            &|searcher, start, goal, _| {
                let mut path = searcher.jps(start, goal).path?;
                smooth(grid, &mut path);
                Some(path)
            },
        ],
    );
    println!("  {} random cases; astar takes {:.0} us each", cases.len(), astar.micros);
    let measurements = [
        ("astar", &astar),
        ("ea", &ea),
        ("memetic", &memetic),
        ("jps, smoothed", &control),
        ("theta", &theta),
    ];

    // A path through a wall is unfairly short, so its case is left out of the costs of all planners.
    let is_clear = |path: &[Cell]| path.array_windows().all(|&[a, b]| grid.is_clear(a, b));
    let all_are_clear =
        |&case: &usize| measurements.iter().all(|(_, measurement)| is_clear(&measurement.paths[case]));
    let clear_cases: Vec<_> = (0..cases.len()).filter(all_are_clear).collect();
    let length = |measurement: &Measurement| {
        clear_cases.iter().map(|&case| grid.map().line_cost(&measurement.paths[case])).sum::<f64>()
    };
    println!("  costs are over the {} cases in which no path collides", clear_cases.len());

    for (name, measurement) in measurements {
        let time = measurement.micros / astar.micros;
        let excess = (length(measurement) / length(&theta) - 1.0) * 100.0;
        let collided = measurement.paths.iter().filter(|path| !is_clear(path)).count();
        println!(
            "    {name:14} {time:6.2}x astar's time, line cost {excess:+.2}% on theta's, {collided} collided"
        );
    }
}

/// One planner's mean time per case in its fastest round, and its paths.
#[derive(Default)]
struct Measurement {
    micros: f64,
    paths: Vec<Vec<Cell>>,
}

/// Runs the planners in turn on all the cases, `ROUNDS` times, and keeps the fastest round of each.
fn measure<const N: usize>(grid: &Grid, cases: &[Case], planners: [Planner; N]) -> [Measurement; N] {
    let searcher = &mut Searcher::new(grid);
    let mut measurements = [(); N].map(|()| Measurement { micros: f64::INFINITY, ..Measurement::default() });
    for _ in 0..ROUNDS {
        for (planner, measurement) in planners.iter().zip(&mut measurements) {
            let started = Instant::now();
            let plan = |(seed, &(start, goal))| black_box(planner(searcher, start, goal, seed)).unwrap();
            let paths = (0..).zip(cases).map(plan).collect();
            measurement.micros =
                measurement.micros.min(started.elapsed().as_secs_f64() * 1e6 / cases.len() as f64);
            measurement.paths = paths;
        }
    }
    measurements
}

fn scenario_cases(map_file: &Path) -> Option<Vec<Case>> {
    let text = std::fs::read_to_string(map_file.with_extension("map.scen")).ok()?;
    let case = |line: &str| {
        let n: Vec<u16> = line.split_whitespace().skip(4).take(4).map(|n| n.parse().unwrap()).collect();
        (Cell::new(n[0], n[1]), Cell::new(n[2], n[3]))
    };
    Some(text.trim().lines().skip(1).map(case).collect())
}

fn random_cases(grid: &Grid, count: usize) -> Vec<Case> {
    let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(0);
    let mut cell =
        || Cell::new(rng.random_range(0..grid.map().width()), rng.random_range(0..grid.map().height()));
    std::iter::repeat_with(|| (cell(), cell()))
        .filter(|&(a, b)| a != b && grid.connects(a, b))
        .take(count)
        .collect()
}

/// The `pathfinding` crate's A*, set up to be as fast as it can be: small nodes, integer costs, the tightest
/// heuristic, precomputed legal moves, and no allocation for a node's successors.
struct ReferenceAstar {
    width: usize,
    moves: Vec<u8>,
    is_four_way: bool,
    /// Twice each cell's cost, which is an integer on these maps, and the minimum of those values. `None` on
    /// a map without costs.
    costs: Option<(Vec<u8>, u32)>,
}

impl ReferenceAstar {
    const STEPS: [(i16, i16); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

    fn new(grid: &Grid) -> Self {
        let map: &Map = grid.map();
        let moves_at = |cell: Cell| {
            let is_legal = |(dx, dy)| {
                [(dx, dy), (dx, 0), (0, dy)].iter().all(|&step| map.is_free(Self::moved(cell, step)))
            };
            (0..8).filter(|&n| is_legal(Self::STEPS[n])).fold(0, |moves, n| moves | 1 << n)
        };

        let cells = || (0..map.height()).flat_map(|y| (0..map.width()).map(move |x| Cell::new(x, y)));
        let costs: Vec<_> = cells().map(|cell| (2.0 * map.cost(cell)) as u8).collect();
        let min_weight = costs.iter().copied().min().unwrap().into();
        Self {
            width: map.width().into(),
            moves: cells().map(moves_at).collect(),
            is_four_way: grid.is_four_way(),
            costs: map.has_costs().then_some((costs, min_weight)),
        }
    }

    fn moved(cell: Cell, (dx, dy): (i16, i16)) -> Cell {
        Cell::new(cell.x.wrapping_add_signed(dx), cell.y.wrapping_add_signed(dy))
    }

    fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * self.width + usize::from(cell.x)
    }

    fn astar(&self, start: Cell, goal: Cell) -> Option<Vec<Cell>> {
        match &self.costs {
            None if self.is_four_way => self.search::<4>(start, goal, 1, |_, _| 1),
            None => self.search::<8>(start, goal, 1, |_, _| 1),
            Some((costs, min_weight)) => {
                let weight = |a, b| u32::from(costs[self.index(a)] + costs[self.index(b)]);
                if self.is_four_way {
                    self.search::<4>(start, goal, 2 * min_weight, weight)
                } else {
                    self.search::<8>(start, goal, 2 * min_weight, weight)
                }
            }
        }
    }

    /// Runs A*. A step costs its length times its `weight`, which is never below `min_weight`.
    fn search<const MOVES: usize>(
        &self,
        start: Cell,
        goal: Cell,
        min_weight: u32,
        weight: impl Fn(Cell, Cell) -> u32 + Copy,
    ) -> Option<Vec<Cell>> {
        let successors = |&cell: &Cell| {
            let moves = self.moves[self.index(cell)];
            (0..MOVES).filter(move |n| moves >> n & 1 == 1).map(move |n| {
                let next = Self::moved(cell, Self::STEPS[n]);
                (next, weight(cell, next) * if n < 4 { 5741 } else { 8119 })
            })
        };

        let heuristic = |cell: &Cell| {
            let (dx, dy) = (u32::from(cell.x.abs_diff(goal.x)), u32::from(cell.y.abs_diff(goal.y)));
            min_weight
                * if MOVES == 4 { (dx + dy) * 5741 } else { dx.abs_diff(dy) * 5741 + dx.min(dy) * 8119 }
        };
        pathfinding::prelude::astar(&start, successors, heuristic, |&cell| cell == goal).map(|(path, _)| path)
    }
}
