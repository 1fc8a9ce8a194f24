use std::f64::consts::SQRT_2;
use std::time::{Duration, Instant};

use super::params::Mutation;
use super::*;
use crate::algorithms::evolve::{Budget, CountsByOperator, Problem, Selection, Statistics};
use crate::algorithms::grid::samples::{drawn, random_cell, random_four_way, random_grids, random_terrain};
use crate::algorithms::grid::{Corners, Map};
use crate::algorithms::params::{Ratio, Whole};
use crate::algorithms::random::Rng;

fn cells<const N: usize>(points: [(u16, u16); N]) -> Vec<Cell> {
    points.map(|(x, y)| Cell::new(x, y)).into()
}

/// Runs `test` on the case from (0, 0) to (6, 0). A wall between them has a gap at the bottom.
fn on_walled_case(test: impl FnOnce(&mut PathProblem, &mut Rng)) {
    let grid = drawn(&["...@...", "...@...", ".......", "......."]);
    let searcher = &mut Searcher::new(&grid);
    let params = Params::default();
    test(&mut PathProblem::new(searcher, Cell::new(0, 0), Cell::new(6, 0), &params), &mut random::seeded(1));
}

#[test]
fn entering_a_wall_leaving_it_and_cutting_its_corner_are_all_penalised() {
    on_walled_case(|problem, _| {
        assert_eq!(problem.cost(&mut cells([(0, 0), (6, 0)])), 6.0 + 2000.0);
        assert_eq!(problem.cost(&mut cells([(2, 1), (3, 2)])), SQRT_2 + 1000.0 * SQRT_2);
    });
}

#[test]
fn crossover_prefers_a_clear_gene_and_then_the_nearer_one() {
    on_walled_case(|problem, rng| {
        let mut child = Vec::new();
        let clear = cells([(0, 0), (2, 2), (4, 2), (6, 0)]);
        problem.cross(&cells([(0, 0), (6, 0)]), &clear, &mut child, rng);
        assert_eq!(child, clear);
        problem.cross(&cells([(0, 0), (0, 3), (6, 3), (6, 0)]), &clear, &mut child, rng);
        assert_eq!(child, clear);
        problem.cross(&cells([(0, 0), (4, 0), (6, 0)]), &cells([(0, 0), (6, 0)]), &mut child, rng);
        assert_eq!(child, cells([(0, 0), (6, 0)]));
    });
}

#[test]
fn shorten_skips_to_the_farthest_gene_in_sight() {
    on_walled_case(|problem, rng| {
        let mut genome = cells([(0, 0), (5, 0), (1, 1), (2, 2), (4, 2), (5, 1), (6, 0)]);
        problem.apply(Mutation::Shorten, &mut genome, rng);
        assert_eq!(genome, cells([(0, 0), (2, 2), (4, 2), (6, 0)]));
    });
}

#[test]
fn correct_repairs_only_the_blocked_segments() {
    on_walled_case(|problem, rng| {
        let mut genome = cells([(0, 0), (2, 0), (4, 0), (6, 0)]);
        problem.apply(Mutation::Correct, &mut genome, rng);
        assert_eq!((genome, problem.repairs), (cells([(0, 0), (2, 0), (2, 2), (4, 2), (4, 0), (6, 0)]), 1));
    });
}

#[test]
fn initial_and_mutated_genomes_keep_their_start_and_goal() {
    on_walled_case(|problem, rng| {
        let mut initial_genomes = Vec::new();
        for _ in 0..40 {
            initial_genomes.push(problem.initial_genome(&initial_genomes, rng));
        }
        assert!(initial_genomes.iter().all(|genome| (2..=5).contains(&genome.len())));
        for mut genome in initial_genomes {
            for _ in 0..50 {
                problem.mutate(&mut genome, rng);
                assert_eq!((genome[0], genome[genome.len() - 1]), (problem.start, problem.goal));
            }
        }
    });
}

#[test]
fn a_path_is_returned_exactly_when_one_exists() {
    for (grid, mut rng) in random_grids(100) {
        let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
        let path = plan(&mut Searcher::new(&grid), start, goal, &Params::default(), 1).path;
        let ends = path.map(|path| (path[0], path[path.len() - 1]));
        assert_eq!(ends, grid.connects(start, goal).then_some((start, goal)));
    }
}

/// A lake that costs 50 lies between (0, 0) and (8, 0), with a shore at the bottom.
fn lake() -> Map {
    let cost = |cell: Cell| if (3..6).contains(&cell.x) && cell.y < 4 { 50.0 } else { 1.0 };
    Map::from_fn(9, 6, |_| true).unwrap().with_costs(cost).unwrap()
}

#[test]
fn a_lake_is_gone_round_and_not_shortened_across() {
    let (start, goal) = (Cell::new(0, 0), Cell::new(8, 0));
    let params = Params::default();
    for grid in [Grid::new(lake(), Corners::Solid), Grid::four_way(lake())] {
        let searcher = &mut Searcher::new(&grid);
        let path = plan(searcher, start, goal, &params, 1).path.unwrap();
        assert!(grid.is_walkable(&path) && grid.map().line_cost(&path) < 20.0, "{path:?}");

        let mut genome = cells([(0, 0), (0, 2), (0, 4), (8, 4), (8, 0)]);
        let problem = &mut PathProblem::new(searcher, start, goal, &params);
        problem.apply(Mutation::Shorten, &mut genome, &mut random::seeded(1));
        assert_eq!(genome, cells([(0, 0), (0, 4), (8, 4), (8, 0)]));
    }
}

#[test]
fn what_is_minimised_is_the_cost_of_the_path_that_is_given() {
    let params = Params { generations: Whole::of(30), ..Params::default() };
    let mut clear = 0;
    let grids = random_terrain(120).chain(random_four_way(40));
    for ((grid, mut rng), turning) in grids.zip([0.0, 0.1].into_iter().cycle()) {
        let grid = grid.with_turning_weight(turning);
        let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
        let searcher = &mut Searcher::new(&grid);
        let mut best = (Vec::new(), 0.0);
        let observer =
            &mut |ranked: &[Individual<Cell>], _| best = (ranked[0].genome.clone(), ranked[0].cost);
        let hooks = Hooks { on_generation: Some(observer), ..Hooks::default() };
        let observed = run(searcher, start, goal, &params, 1, None, hooks);
        assert_eq!(observed, plan(searcher, start, goal, &params, 1));

        let Some(path) = observed.path else { continue };
        assert_eq!((path[0], path[path.len() - 1], &path), (start, goal, &best.0));
        assert!(!grid.is_four_way() || path.windows(2).all(|ends| ends[0].shares_row_or_column(ends[1])));
        let penalties = best.1 - grid.path_cost(&path);
        assert!(penalties > 999.0 || (penalties.abs() < 1e-6 && grid.is_walkable(&path)), "{penalties}");
        clear += usize::from(penalties < 1.0);
    }
    assert!(clear > 80, "{clear}");
}

/// The same problem without its shortcuts, so that every crossover is made and every child is evaluated in full.
struct EagerEvaluation<'a, 'g>(PathProblem<'a, 'g>);

impl Problem for EagerEvaluation<'_, '_> {
    type Gene = Cell;

    fn initial_genome(&mut self, earlier: &[Vec<Cell>], rng: &mut Rng) -> Vec<Cell> {
        self.0.initial_genome(earlier, rng)
    }

    fn cross(&mut self, first: &[Cell], second: &[Cell], child: &mut Vec<Cell>, rng: &mut Rng) {
        self.0.cross(first, second, child, rng);
    }

    fn mutate(&mut self, genome: &mut Vec<Cell>, rng: &mut Rng) -> Option<&'static str> {
        self.0.mutate(genome, rng)
    }

    fn cost(&mut self, genome: &mut Vec<Cell>) -> f64 {
        self.0.cost(genome)
    }
}

/// Short runs with every selection and crossover, and with small tournaments, which select the worst ranks too.
fn varied_params() -> impl Iterator<Item = Params> + Clone {
    let short = Params { generations: Whole::of(25), ..Params::default() };
    [
        Params::default(),
        Params { tournament_size: Some(Whole::of(2)), mutation_rate: Ratio::of(1.0), ..short.clone() },
        Params { selection: Selection::Roulette, crossover: Crossover::OnePoint, ..short.clone() },
        Params { selection: Selection::Rank, crossover: Crossover::TwoPoint, ..short.clone() },
        Params { crossover: Crossover::Uniform, elitism_ratio: Ratio::of(0.0), ..short.clone() },
        Params { max_evaluations: Some(Whole::of(333)), ..short },
    ]
    .into_iter()
    .cycle()
}

/// Calls `test` with random cases that have a path, and with [`varied_params`].
fn on_random_cases(count: u64, mut test: impl FnMut(&mut Searcher, Cell, Cell, Params)) {
    let grids = random_grids(count).chain(random_terrain(count / 4).filter(|(grid, _)| !grid.is_four_way()));
    for ((grid, mut rng), params) in grids.zip(varied_params()) {
        let grid = grid.with_turning_weight(*random::pick(&mut rng, &[0.0, 0.0, 0.1]));
        let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
        if grid.connects(start, goal) {
            test(&mut Searcher::new(&grid), start, goal, params);
        }
    }
}

#[test]
fn lazy_evaluation_gives_the_same_result_as_eager_evaluation() {
    on_random_cases(150, |searcher, start, goal, params| {
        let lazy = plan(searcher, start, goal, &params, 1);
        let mut eager = EagerEvaluation(PathProblem::new(searcher, start, goal, &params));
        let hooks = Hooks { on_generation: Some(&mut |_, _| {}), ..Hooks::default() };
        let (path, evaluations) = evolve(&mut eager, &params.settings(), &mut random::seeded(1), hooks);
        assert_eq!((lazy.path, lazy.evaluations, lazy.repairs), (Some(path), evaluations, eager.0.repairs));
    });
}

#[test]
fn observers_change_no_result_and_see_the_answer() {
    on_random_cases(60, |searcher, start, goal, params| {
        let params = Params { smooth: true, ..params };
        let (mut best, mut last) = (None, Statistics::default());
        let mut counts = CountsByOperator::new();
        let hooks = Hooks {
            on_improvement: Some(&mut |path: &[Cell], _| best = Some(path.to_vec())),
            on_statistics: Some(&mut |statistics: &Statistics| last = statistics.clone()),
            operator_counts: Some(&mut counts),
            ..Hooks::default()
        };
        let observed = run(searcher, start, goal, &params, 1, None, hooks);
        assert_eq!(observed, plan(searcher, start, goal, &params, 1));
        assert_eq!((best, last.evaluations), (observed.path, observed.evaluations));
        for name in ["add", "change", "crossover", "delete", "shorten"] {
            assert!(counts[name].applied > counts[name].improved);
        }
    });
}

#[test]
fn a_run_that_a_deadline_stopped_is_repeated_from_its_evaluations() {
    let mut durations = [0, 30, 300, 1000, 3000].map(Duration::from_micros).into_iter().cycle();
    on_random_cases(60, |searcher, start, goal, params| {
        let mut within = |budget| run(searcher, start, goal, &params, 1, None, Hooks::within(budget));
        let deadline = Instant::now() + durations.next().unwrap();
        let timed = within(Budget::Until(deadline));
        assert!(Instant::now() >= deadline);
        assert_eq!(within(Budget::Evaluations(timed.evaluations)), timed);

        let limited = within(Budget::OwnLimits);
        assert_eq!(within(Budget::Evaluations(limited.evaluations)), limited);
    });
}

#[test]
fn smoothing_shortens_a_clear_path_and_leaves_a_blocked_one() {
    let mut shortened = 0;
    on_random_cases(100, |searcher, start, goal, params| {
        let [rough, taut] = [false, true].map(|smooth| {
            let params = Params { smooth, generations: Whole::of(2), ..params.clone() };
            plan(searcher, start, goal, &params, 1).path.unwrap()
        });
        let grid = searcher.grid();
        if grid.is_walkable(&rough) {
            assert!(grid.is_walkable(&taut) && grid.path_cost(&taut) <= grid.path_cost(&rough) + 1e-6);
            shortened += usize::from(taut != rough);
        } else {
            assert_eq!(taut, rough);
        }
    });
    assert!(shortened > 0);
}

#[test]
fn operators_that_replace_nothing_give_the_published_results() {
    struct Unchanged;
    impl Operators for Unchanged {}

    for (grid, mut rng) in random_grids(40) {
        let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
        let searcher = &mut Searcher::new(&grid);
        let published = plan(searcher, start, goal, &Params::default(), 1);
        assert_eq!(plan_with(searcher, start, goal, &Params::default(), 1, &mut Unchanged), published);
    }
}

#[test]
fn careless_operators_still_give_a_path_from_start_to_goal() {
    /// Counts its calls, and leaves paths empty, backwards, in walls and off the map.
    struct Careless([u32; 2]);

    impl Operators for Careless {
        fn mutate(&mut self, path: &mut Vec<Cell>, breeder: &mut Breeder) {
            self.0[0] += 1;
            path.push(Cell::new(breeder.random_below(40) as u16, breeder.random_below(40) as u16));
            breeder.mutate(path);
            path.reverse();
        }

        fn cross(&mut self, _: &[Cell], _: &[Cell], child: &mut Vec<Cell>, _: &mut Breeder) {
            self.0[1] += 1;
            assert!(child.is_empty());
        }
    }

    let careless = &mut Careless([0, 0]);
    for (grid, mut rng) in random_grids(40) {
        let (start, goal) = (random_cell(&grid, &mut rng), random_cell(&grid, &mut rng));
        let path = plan_with(&mut Searcher::new(&grid), start, goal, &Params::default(), 1, careless).path;
        let ends = path.map(|path| (path[0], path[path.len() - 1]));
        assert_eq!(ends, grid.connects(start, goal).then_some((start, goal)));
    }
    assert!(careless.0.iter().all(|&calls| calls > 1000));
}
