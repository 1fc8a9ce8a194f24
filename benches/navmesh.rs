//! Measures the time to build a mesh from a grid map, and compares Polyanya with A* plus the funnel
//! algorithm.
//!
//! `EXP_MAP_DIR` names the folder of Moving AI maps. Missing maps are skipped, and the project's own town map
//! is always measured.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;

use exp::geometry::length;
use exp::grid::Map;
use exp::navmesh::{Found, Inset, Mesh, Navigator, Search, Smooth, Spot};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

/// Three game maps, and a map of scattered single obstacles, which is the worst case.
const MAPS: [&str; 4] =
    ["bg512/AR0700SR", "da2/ht_0_hightown", "sc1/BigGameHunters", "random/random512-10-7"];
const ROUNDS: usize = 3;
const CASES: usize = 200;
const RADIUS: f64 = 0.4;

fn main() {
    let folder = PathBuf::from(std::env::var_os("EXP_MAP_DIR").unwrap_or_default());
    let town = Path::new(env!("CARGO_MANIFEST_DIR")).join("maps/town-512.map");
    for file in MAPS.map(|name| folder.join(format!("{name}.map"))).into_iter().chain([town]) {
        let Ok(text) = std::fs::read_to_string(&file) else {
            println!("{}: not found; see `exp maps fetch --help`, and set EXP_MAP_DIR", file.display());
            continue;
        };

        let map: Map = text.parse().unwrap();
        let (mesh, build_ms) = fastest(|| Mesh::from_map(&map).unwrap());
        let (inset, erode_ms) = fastest(|| Inset::new(&mesh, RADIUS));
        println!(
            "{:16} {:6} faces in {build_ms:6.1} ms; for radius {RADIUS}, {:6} faces in {erode_ms:6.1} ms more",
            file.file_stem().unwrap().display(),
            mesh.triangles().len(),
            inset.mesh().triangles().len(),
        );
        compare_searches(&mesh);
    }
}

/// Times Polyanya and A* with the funnel algorithm, between the centroids of random faces.
fn compare_searches(mesh: &Mesh) {
    let centroids = mesh.triangles().map(|[a, b, c]| (a + b + c) * (1.0 / 3.0));
    let spots: Vec<_> = centroids.filter_map(|centroid| mesh.locate(centroid.into())).collect();
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let pairs = std::iter::repeat_with(|| [(); 2].map(|()| *spots.choose(rng).unwrap()));
    let cases: Vec<_> = pairs.filter(|&[start, goal]| mesh.connects(start, goal)).take(CASES).collect();

    let measure = |plan: &dyn Fn(&mut Navigator, Spot, Spot) -> Found| {
        fastest(|| {
            let navigator = &mut Navigator::default();
            cases
                .iter()
                .map(|&[start, goal]| length(&plan(navigator, start, goal).path().unwrap()))
                .sum::<f64>()
        })
    };
    let (shortest_length, polyanya_ms) =
        measure(&|navigator, start, goal| navigator.shortest(mesh, start, goal));
    let (funnel_length, funnel_ms) =
        measure(&|navigator, start, goal| navigator.route(mesh, start, goal, Search::Astar, Smooth::Funnel));
    println!(
        "{:16} polyanya takes {:.0} µs, {:.2} times astar with funnel, whose routes are {:.2}% longer",
        "",
        polyanya_ms * 1e3 / CASES as f64,
        polyanya_ms / funnel_ms,
        (funnel_length / shortest_length - 1.0) * 100.0,
    );
}

/// Runs `work` `ROUNDS` times, and returns the fastest round's result and time in milliseconds.
fn fastest<T>(work: impl Fn() -> T) -> (T, f64) {
    let timed = |_| {
        let start = Instant::now();
        (black_box(work()), start.elapsed().as_secs_f64() * 1e3)
    };
    (0..ROUNDS).map(timed).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
}
