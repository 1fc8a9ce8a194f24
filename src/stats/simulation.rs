//! How often the verdicts are right, on real trials of the main experiment's twelve variants. A large pool of
//! cases is the population, and each sample from it simulates one run. `--nocapture` prints the figures.

use super::*;
use crate::algorithms::evolve::ea;
use crate::algorithms::grid::{Cell, Corners, Grid, Regions, grid_length, line_length};
use crate::algorithms::params::{Real, Span};
use crate::algorithms::random;
use crate::algorithms::search::{Heuristic, Searcher};
use crate::model::metric::Better;

const SAMPLES: usize = 1000;

/// For each variant and case, A*'s length and the variant's own. `None` where the variant's path collides.
type Pool = Vec<Vec<Option<Pair>>>;

fn variants() -> Vec<ea::Params> {
    let mut variants = Vec::new();
    for correct in [1.0, 24.75] {
        for max_genes in [5, 10] {
            for elitism in [0.1, 0.25, 0.5] {
                let genome_length = Span::new(2, max_genes).unwrap();
                let mut params =
                    ea::Params { genome_length, elitism_ratio: Real::of(elitism), ..Default::default() };
                params.mutation_weights.correct = Real::of(correct);
                variants.push(params);
            }
        }
    }
    variants
}

/// The pools of grid lengths and of line lengths.
fn pools(map: &str, cases: usize) -> [Pool; 2] {
    let grid = Grid::new(map.parse().unwrap(), Corners::Solid);
    let searcher = &mut Searcher::new(&grid);
    let regions = Regions::new(grid.map(), Corners::Solid);
    let cases: Vec<_> = regions.random_pairs(random::seeded(0)).unwrap().take(cases).collect();
    let lengths = |path: &[Cell]| [grid_length(path), line_length(path)];
    let shortest =
        |&(start, goal): &(_, _)| lengths(&searcher.astar(start, goal, Heuristic::Octile).path.unwrap());
    let baselines: Vec<_> = cases.iter().map(shortest).collect();

    let trials = |params: &ea::Params| -> Vec<_> {
        let trial = |(&(start, goal), seed)| {
            let path = ea::plan(searcher, start, goal, params, seed).path?;
            grid.is_walkable(&path).then(|| lengths(&path))
        };
        cases.iter().zip(0..).map(trial).collect()
    };
    let by_variant: Vec<_> = variants().iter().map(trials).collect();
    [0, 1].map(|metric| {
        let pair = |(own, baseline): (&Option<[f64; 2]>, &[f64; 2])| {
            Some(Pair { baseline: baseline[metric], contender: (*own)?[metric] })
        };
        by_variant.iter().map(|trials| trials.iter().zip(&baselines).map(pair).collect()).collect()
    })
}

/// Each field is the percentage of the samples in which its statement holds.
#[derive(Debug)]
struct Rates {
    /// Every joint interval contains the true gain.
    covered: f64,
    /// Some verdict points the wrong way.
    wrong_way: f64,
    /// A variant whose true loss is 5% or more gets the verdict "worse". This is the lowest rate among such
    /// variants.
    power: f64,
    /// A variant with no wins and 10 or more losses is called "not significant".
    excused: f64,
}

fn simulate(pool: &Pool, cases: usize) -> Rates {
    let paired = |trials: &[Option<Pair>], cases: &mut dyn Iterator<Item = usize>| {
        PairedSample::new(cases.filter_map(|case| trials[case]).collect(), Better::Lower)
    };
    let truths: Vec<_> =
        pool.iter().map(|trials| paired(trials, &mut (0..trials.len())).compare(1).gain.unwrap()).collect();

    let rng = &mut random::seeded(1);
    let mut covered = 0;
    let mut wrong_way = 0;
    let mut excused = 0;
    let mut declared = vec![0; pool.len()];
    for _ in 0..SAMPLES {
        let sample: Vec<_> = (0..cases).map(|_| random::index(rng, pool[0].len())).collect();
        let samples: Vec<_> = pool.iter().map(|trials| paired(trials, &mut sample.iter().copied())).collect();
        let family = compare_jointly(&samples);
        let is_excused =
            |found: &Comparison| found.won == 0 && found.lost >= 10 && found.verdict() != Verdict::Worse;
        excused += usize::from(family.iter().any(is_excused));

        let with_truths = || family.iter().zip(truths.iter().copied());
        let holds = |(found, truth): (&Comparison, f64)| {
            found.joint.is_some_and(|joint| (joint.low..=joint.high).contains(&truth))
        };
        let is_wrong = |(found, truth): (&Comparison, f64)| {
            found.verdict() == if truth < 0.0 { Verdict::Better } else { Verdict::Worse }
        };
        covered += usize::from(with_truths().all(holds));
        wrong_way += usize::from(with_truths().any(is_wrong));
        for (count, found) in declared.iter_mut().zip(&family) {
            *count += usize::from(found.verdict() == Verdict::Worse);
        }
    }

    let percent = |count: usize| count as f64 * 100.0 / SAMPLES as f64;
    let large_losses = declared.into_iter().zip(&truths).filter(|(_, truth)| **truth <= -5.0);
    let power =
        large_losses.map(|(count, _)| percent(count)).reduce(f64::min).expect("some variant loses 5%");
    Rates { covered: percent(covered), wrong_way: percent(wrong_way), power, excused: percent(excused) }
}

fn check(map: &str, pools: &[Pool; 2]) {
    for (metric, pool) in ["grid length", "line length"].into_iter().zip(pools) {
        let [few, some, usual] = [20, 50, 100].map(|cases| simulate(pool, cases));
        println!("{map}, {metric}\n   20 cases: {few:?}\n   50 cases: {some:?}\n  100 cases: {usual:?}");
        assert!(usual.covered >= 90.0 && usual.wrong_way <= 2.0 && usual.power >= 80.0, "{usual:?}");
        assert_eq!([few.excused, some.excused, usual.excused], [0.0; 3]);
    }
}

#[test]
fn verdicts_on_a_hundred_cases_of_the_keep_are_right() {
    check("keep-80", &pools(include_str!("../../maps/keep-80.map"), 1500));
}

#[test]
fn verdicts_on_a_hundred_cases_of_the_town_are_right() {
    check("town-512", &pools(include_str!("../../maps/town-512.map"), 1500));
}

#[test]
#[ignore = "needs ../shared"]
fn verdicts_on_a_hundred_cases_of_the_game_maps_are_right() {
    for name in ["bgmaps/AR0704SR", "bg512/AR0700SR"] {
        let path = format!("{}/../shared/movingai/{name}.map", env!("CARGO_MANIFEST_DIR"));
        check(name, &pools(&std::fs::read_to_string(path).unwrap(), 3000));
    }
}
