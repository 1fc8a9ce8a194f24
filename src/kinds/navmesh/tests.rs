//! Tests of the kind, from an entry of `maps:` to a validated trial. The ignored tests need the real meshes
//! in `../shared`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::*;
use crate::algorithms::navmesh::tests::{BRIDGE, FORKED_LEDGES, SMOOTHS, check_all_planners};
use crate::algorithms::navmesh::{Search, Smooth};
use crate::algorithms::params::Real;
use crate::algorithms::random;
use crate::input::typed;
use crate::kinds::pathfinding::Pathfinding;
use crate::maps::movingai::{MapCache, Network};

const ARENAS: [&str; 5] = [
    "arena.obj",
    "arena-ascii.ply",
    "arena-binary.ply",
    "arena-split-extras-ascii.ply",
    "arena-split-extras-binary.ply",
];

fn shared(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/navmesh").join(file)
}

#[derive(Debug)]
struct Loaded {
    text: String,
    rows: Vec<f64>,
    warnings: Vec<String>,
}

/// Writes one file to a temporary folder and reads `entry` there. Draws `count` cases unless the entry lists
/// them.
fn load(entry: Value, count: usize, (name, content): (&str, &[u8])) -> Result<Loaded> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join(name), content)?;
    let store = MapCache::from_environment(Network::Offline);
    let mut sources = MapContext { may_generate: true, ..MapContext::new(folder.path(), store, 0) };
    let map = Navmesh::read_maps(typed(&entry)?, &NoSettings {}, &mut sources)?.remove(0);
    let file = map.file().unwrap();
    let rows = match &map.listed {
        Some(listed) => listed.rows.clone(),
        None => Navmesh::draw_cases(file, &NoSettings {}, count, file.random_stream(0))?,
    };
    Ok(Loaded { text: file.text.clone(), rows, warnings: map.warnings.clone() })
}

fn opened(loaded: &Loaded) -> (Navmesh, Vec<[Spot; 2]>) {
    let navmesh = Navmesh::open(&MapFile::new("obj", loaded.text.clone()), NoSettings {}).unwrap();
    let cases = loaded.rows.chunks(6).map(|row| navmesh.case(row).unwrap()).collect();
    (navmesh, cases)
}

fn on_bridge(pairs: Value, count: usize) -> Result<Loaded> {
    load(json!({"file": "m.obj", "pairs": pairs}), count, ("m.obj", BRIDGE.as_bytes()))
}

fn trials(navmesh: &Navmesh, planner: &Planner, cases: &[[Spot; 2]]) -> Vec<Outcome> {
    let inset = navmesh.prepare(planner).unwrap();
    let trial = |case| {
        let found = navmesh.solve(planner, &inset, case, Call::new(0), &mut navmesh.scratch()).unwrap();
        navmesh.judge(planner, case, found).unwrap()
    };
    cases.iter().map(trial).collect()
}

fn all_planners(radius: f64) -> impl Iterator<Item = Planner> {
    [Search::Astar, Search::Dijkstra, Search::Greedy, Search::Theta, Search::Polyanya]
        .into_iter()
        .flat_map(move |search| SMOOTHS.map(|smooth| Planner { search, smooth, radius: Real::of(radius) }))
}

#[test]
fn a_grid_map_has_the_cases_that_pathfinding_draws() {
    let map = MapFile::new("map", include_str!("../../../maps/caves-48.map").into());
    let ends = |rows: Result<Vec<f64>>, width| -> Vec<_> {
        rows.unwrap().chunks(width).map(|row| row[..4].to_vec()).collect()
    };
    assert_eq!(
        ends(Navmesh::draw_cases(&map, &NoSettings {}, 100, random::seeded(0)), 6),
        ends(Pathfinding::draw_cases(&map, &Default::default(), 100, random::seeded(0)), 5)
    );
}

#[test]
fn fewer_cases_are_a_prefix_of_more_and_every_planner_solves_them() {
    let few = on_bridge(Value::Null, 5).unwrap();
    let many = on_bridge(Value::Null, 60).unwrap();
    assert!(many.rows.starts_with(&few.rows));
    let (navmesh, cases) = opened(&many);
    for planner in all_planners(0.0).chain(all_planners(0.35)) {
        assert!(trials(&navmesh, &planner, &cases).iter().all(|outcome| outcome.status == Status::Ok));
    }
}

#[test]
fn a_listed_pair_is_on_the_highest_floor_and_must_be_on_the_mesh() {
    assert_eq!(on_bridge(json!([30, 20, 3, 20]), 0).unwrap().rows, [30.0, 20.0, 3.0, 20.0, 3.0, 0.0]);
    let fault = on_bridge(json!([[3, 20, 26, 8]]), 0).err().unwrap().to_string();
    assert!(fault.contains("pairs[0]: (26, 8) is not on the floor"), "{fault}");
}

#[test]
fn validation_rejects_collisions_and_wrong_endpoints() {
    let (navmesh, cases) = opened(&on_bridge(json!([[30, 3, 30, 14], [30, 14, 30, 20]]), 0).unwrap());
    let judged =
        |case: usize, route, radius| navmesh.check(&cases[case], &geometry::read_route(route), radius).ok();
    assert_eq!(judged(0, "30:3 30:14", 0.3), Some(Status::Ok));
    assert_eq!(judged(0, "30:3 30:14", 0.5), Some(Status::Collides), "too narrow");
    assert_eq!(judged(0, "30:3 28:8 30:14", 0.0), Some(Status::Collides), "through a house");
    assert_eq!(judged(0, "30:3 30:13.8", 0.3), None, "short of the goal");
    assert_eq!(judged(1, "30:14 30:20", 0.0), None, "under the goal");
}

#[test]
fn a_mesh_may_be_saved_in_any_encoding_and_a_skipped_face_is_warned_of() {
    let ply = "ply\r\nformat ascii 1.0\r\nelement vertex 3\r\nproperty float x\r\nproperty float y\r\n\
               property float z\r\nelement face 2\r\nproperty list uchar int vertex_index\r\nend_header\r\n\
               0 0 0\r\n4 0 0\r\n0 4 0\r\n3 0 1 2\r\n3 0 1 1\r\n";
    for (name, text) in [("m.PLY", ply), ("m.obj", "v 0 0 0\nv 4 0 0\nv 0 0 -4\nf 1 2 3\nf 1 2 2")] {
        let marked = format!("\u{feff}{text}");
        for bytes in
            [text.into(), marked.encode_utf16().flat_map(u16::to_le_bytes).collect(), marked.into_bytes()]
        {
            let loaded = load(json!({"file": name}), 1, (name, &bytes)).unwrap();
            assert_eq!(loaded.text, "v 0 0 -4\nv 0 0 0\nv 4 0 0\nf 2 3 1\n");
            assert!(loaded.warnings[0].contains("1 of its faces are skipped"));
        }
    }
}

/// A square, and two tiles whose common corner is in the middle of its edge.
const TILE_SEAM: &str = "v 0 0 0\nv 4 0 0\nv 4 0 -4\nv 0 0 -4\nv 8 0 0\nv 8 0 -2\nv 4 0 -2\nv 8 0 -4\n\
                         f 1 2 3 4\nf 2 5 6 7\nf 7 6 8 3\n";

/// Returns the length of the route across the seam, the saved copy of the mesh, and the warnings.
fn across_tiles(text: &str) -> (Option<f64>, String, Vec<String>) {
    let loaded =
        load(json!({"file": "m.obj", "pairs": [1, 1, 7, 1]}), 0, ("m.obj", text.as_bytes())).unwrap();
    let (navmesh, cases) = opened(&loaded);
    let funnel = Planner { smooth: Smooth::Funnel, ..Planner::default() };
    (trials(&navmesh, &funnel, &cases)[0].reading(&LINE_LENGTH), loaded.text, loaded.warnings)
}

#[test]
fn a_route_crosses_the_seam_between_tiles_and_does_so_again_from_the_frozen_copy() {
    let (length, frozen, warnings) = across_tiles(TILE_SEAM);
    assert_eq!((length, warnings.len()), (Some(6.0), 0));
    assert_eq!(across_tiles(&frozen), (length, frozen, warnings));
}

#[test]
fn a_mesh_that_was_frozen_with_a_wall_at_its_seam_keeps_it_and_says_so() {
    let released = "v 0 0 -4\nv 0 0 0\nv 4 0 -4\nv 4 0 -2\nv 4 0 0\nv 8 0 -4\nv 8 0 -2\nv 8 0 0\n\
                    f 2 5 1\nf 1 5 3\nf 5 8 4\nf 4 8 7\nf 4 7 3\nf 3 7 6\n";
    for text in [released.into(), released.replace('\n', "\r\n")] {
        let (length, frozen, warnings) = across_tiles(&text);
        assert_eq!((length, &*frozen), (None, released));
        assert!(warnings[0].contains("keeps the walls that it had"), "{warnings:?}");
    }
    assert_eq!(across_tiles(&format!("# joined\n{released}")).0, Some(6.0));
}

#[test]
fn pieces_that_nearly_touch_give_a_warning_with_a_position() {
    let cracked = "v 0 0 0\nv 4 0 0\nv 0 0 -4\nv 4.01 0 0\nv 8 0 0\nv 8 0 -4\nf 1 2 3\nf 4 5 6\n";
    let (length, _, warnings) = across_tiles(cracked);
    assert!(length.is_none() && warnings[0].contains("nearly touch, as at (4, 0), 0 high"), "{warnings:?}");
}

#[test]
fn every_planner_with_a_radius_solves_every_case_on_ledges_that_fork() {
    let loaded = load(json!({"file": "m.obj"}), 400, ("m.obj", FORKED_LEDGES.as_bytes())).unwrap();
    let (navmesh, cases) = opened(&loaded);
    for planner in all_planners(0.2).chain(all_planners(0.6)) {
        let outcomes = trials(&navmesh, &planner, &cases);
        let count = |status| outcomes.iter().filter(|outcome| outcome.status == status).count();
        assert!(count(Status::Ok) > 380 && count(Status::Ok) + count(Status::NoPath) == 400);
    }
}

fn on_shared(file: &str, pairs: &Value, count: usize) -> Loaded {
    load(json!({"file": file, "pairs": pairs}), count, (file, &std::fs::read(shared(file)).unwrap())).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn the_five_arena_files_give_the_same_lengths_and_polyanya_gives_the_true_ones() {
    let table = std::fs::read_to_string(shared("arena-euclidean.tsv")).unwrap();
    let rows: Vec<Vec<f64>> =
        table.lines().skip(1).map(|line| line.split('\t').map(|n| n.parse().unwrap()).collect()).collect();
    let pairs = json!(rows.iter().map(|row| &row[..4]).collect::<Vec<_>>());
    let lengths = ARENAS.map(|file| {
        let (navmesh, cases) = opened(&on_shared(file, &pairs, 0));
        let lengths_of = |planner: Planner| -> Vec<f64> {
            let length = |(outcome, row): (&Outcome, &Vec<f64>)| {
                assert!(
                    outcome.status == Status::Ok && outcome.reading(&LINE_LENGTH).unwrap() > row[4] - 1e-6,
                    "{row:?}: {outcome:?}"
                );
                outcome.reading(&LINE_LENGTH).unwrap()
            };
            trials(&navmesh, &planner, &cases).iter().zip(&rows).map(length).collect()
        };
        all_planners(0.0).map(lengths_of).collect::<Vec<_>>()
    });
    assert!(lengths.iter().all(|other| *other == lengths[0]));
    for (planner, lengths) in all_planners(0.0).zip(&lengths[0]) {
        let excess =
            lengths.iter().zip(&rows).map(|(length, row)| length / row[4] - 1.0).sum::<f64>() / 160.0;
        println!(
            "{:?}, {:?}: {:.2}% longer than the shortest",
            planner.search,
            planner.smooth,
            excess * 100.0
        );
        assert!(excess < 0.03 || (planner.search, planner.smooth) != (Search::Astar, Smooth::Funnel));
        let is_exact = lengths.iter().zip(&rows).all(|(length, row)| (length - row[4]).abs() < 1e-6);
        assert_eq!(is_exact, planner.search == Search::Polyanya);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn cases_on_a_level_with_many_floors_stay_within_one_region() {
    let (navmesh, cases) = opened(&on_shared("level.nav.obj", &Value::Null, 1000));
    let mesh = &navmesh.floor.mesh;
    let mut regions: Vec<Spot> = Vec::new();
    for &[start, goal] in &cases {
        check_all_planners(mesh, start, goal);
        if regions.iter().all(|&known| !mesh.connects(known, start)) {
            regions.push(start);
        }
    }
    assert!((10..=24).contains(&regions.len()), "{} regions", regions.len());
    for radius in [0.001, 0.05, 0.2] {
        let outcomes = all_planners(radius).flat_map(|planner| trials(&navmesh, &planner, &cases));
        let statuses: Vec<_> = outcomes.map(|outcome| outcome.status).collect();
        assert!(statuses.contains(&Status::Ok) && !statuses.contains(&Status::Collides));
        assert!(radius > 0.001 || !statuses.contains(&Status::NoPath), "a tiny agent fits everywhere");
    }
}
