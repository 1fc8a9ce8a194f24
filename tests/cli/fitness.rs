//! The key `fitness`: prices for turning and for walking near walls.

use crate::sandbox::{Sandbox, finished, number};
use crate::terminal::Terminal;

const FITNESS: &str = "fitness: {turning: 0.1, wall: 2, margin: 4}";

/// A level in which `S` costs 3.
const LEVEL: [&str; 9] = [
    "......................",
    "......................",
    ".....@@@......SSS.....",
    ".....@@@......SSS.....",
    "..............SSS..@..",
    "..........@...........",
    "..SS......@...........",
    "..SS......@@@@@.......",
    "......................",
];

type Cell = (f64, f64);

/// Tries every wall, including a ring of cells around the level.
fn wall_distance((x, y): Cell) -> f64 {
    let letter = |x: i32, y: i32| LEVEL.get(y as usize)?.chars().nth(x as usize);
    let cells = (-1..=22).flat_map(|x| (-1..=9).map(move |y| (x, y)));
    let walls = cells.filter(|&(x, y)| matches!(letter(x, y), None | Some('@')));
    walls
        .map(|(wall_x, wall_y)| (f64::from(wall_x) - x).hypot(f64::from(wall_y) - y))
        .fold(f64::MAX, f64::min)
}

/// The fitness and the clearance of a path on `LEVEL`, from their definitions in the manual.
fn fitness_and_clearance(path: &[Cell]) -> [f64; 2] {
    let cost = |cell: Cell| {
        let terrain = if LEVEL[cell.1 as usize].as_bytes()[cell.0 as usize] == b'S' { 3.0 } else { 1.0 };
        terrain * (1.0 + 2.0 * (1.0 - wall_distance(cell) / 4.0).max(0.0))
    };
    let length = |a: Cell, b: Cell| (b.0 - a.0).hypot(b.1 - a.1);

    let mut fitness = 0.0;
    let mut walked = vec![path[0]];
    let mut headings = Vec::new();
    for &[a, b] in path.array_windows().filter(|[a, b]| a != b) {
        let steps = (b.0 - a.0).abs().max((b.1 - a.1).abs());
        let (mut walk_cost, mut walk_length) = (0.0, 0.0);
        for step in 1..=steps as u32 {
            let along = |from: f64, to: f64| (from + f64::from(step) * (to - from) / steps + 0.5).floor();
            let (last, next) = (walked[walked.len() - 1], (along(a.0, b.0), along(a.1, b.1)));
            walk_cost += length(last, next) * (cost(last) + cost(next)) / 2.0;
            walk_length += length(last, next);
            walked.push(next);
        }
        fitness += length(a, b) * walk_cost / walk_length;
        headings.push((b.1 - a.1).atan2(b.0 - a.0).to_degrees());
    }
    let turns = headings.array_windows().map(|[a, b]| 180.0 - ((a - b).abs() - 180.0).abs());
    let clearance = walked.iter().copied().map(wall_distance).sum::<f64>() / walked.len() as f64;
    [fitness + 0.1 * turns.sum::<f64>(), clearance]
}

fn on_level(keys: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!("{FITNESS}\nmaps: [{{file: l.txt, terrain: {{S: 3}}}}]\n{keys}"));
    sandbox.write("l.txt", LEVEL.join("\n"));
    sandbox
}

#[test]
fn fitness_and_clearance_follow_their_definitions_for_every_planner() {
    for moves in [8, 4] {
        let contenders = "{rough: {use: astar}, greedy: {}, ea: {generations: 10}, memetic: {}}";
        let sandbox = on_level(&format!("moves: {moves}\ncases: 15\ntimings: 1\ncontenders: {contenders}"));
        sandbox.exp("run e.yaml --out r").exits(0);

        let mut checked = 0;
        for (trial, row) in sandbox.table("r/trials.csv").iter().zip(sandbox.table("r/paths.csv")) {
            if trial["status"] == "ok" {
                let points = row["waypoints"].split(' ').map(|point| point.split_once(':').unwrap());
                let path: Vec<_> = points.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect();
                for (metric, expected) in
                    ["fitness", "clearance"].into_iter().zip(fitness_and_clearance(&path))
                {
                    assert!((number(trial, metric) - expected).abs() < 1e-5, "{expected}: {trial:?}");
                }
                checked += 1;
            }
        }
        assert!(checked >= 70, "{checked}");
    }
}

#[test]
fn fitness_is_the_objective_against_smoothed_astar_and_the_margin_is_drawn() {
    let sandbox = on_level("cases: 12\ntrace: true\ncontenders: {rough: {use: astar}, memetic: {}}");
    sandbox.exp("run e.yaml --out r").exits(0);
    let shown = sandbox.exp("show r").exits(0).says("fitness").says("clearance");
    assert!(!shown.out.contains("keeps to grid steps"));
    sandbox.exp("show r --baseline rough").exits(0).says("keeps to grid steps");

    let summary = sandbox.table("r/summary.csv");
    let rough = summary.iter().find(|row| row["variant"] == "rough" && row["metric"] == "fitness").unwrap();
    assert_eq!(rough["verdict"], "worse");

    sandbox.exp("run r/experiment.yaml --out again").exits(0);
    sandbox.assert_same("r", "again");
    sandbox.exp("report r").exits(0);
    assert!(sandbox.read("r/report/index.html").contains("cost 1.20 to "));
    Terminal::exp(&sandbox, "watch r").shows("fitness").press("\x1b[C3").shows("cost 1.20 to ");
}

#[test]
fn a_run_with_another_fitness_is_not_reused() {
    let sandbox = on_level("cases: 5\ncontenders: [memetic]");
    sandbox.exp("run e.yaml --out r").exits(0);
    sandbox.exp("run e.yaml --set fitness.turning=1 --reuse r --out reused").exits(0);
    sandbox.exp("run e.yaml --set fitness.turning=1 --out fresh").exits(0);
    assert_eq!(sandbox.read("reused/trials.csv"), sandbox.read("fresh/trials.csv"));
    assert_ne!(sandbox.read("r/trials.csv"), sandbox.read("fresh/trials.csv"));
}

#[test]
fn an_experiment_without_the_key_has_no_trace_of_it() {
    let sandbox = finished("{cases: 2, maps: [caves-48.map]}");
    for file in ["r/trials.csv", "r/experiment.yaml"] {
        assert!(!sandbox.read(file).contains("fitness") && !sandbox.read(file).contains("clearance"));
    }
}

#[test]
fn a_program_is_sent_the_costs_and_the_turning_weight() {
    let sandbox = on_level("cases: 1\ncontenders: {command: {command: [sh, p.sh]}}");
    sandbox.write(
        "p.sh",
        r#"read -r map; echo "$map" > map.json; echo '{"ready": true}'
           while read -r case; do echo '{"waypoints": null}'; done"#,
    );
    sandbox.exp("run e.yaml --out r --allow-commands --jobs 1").exits(0);
    let message: serde_json::Value = serde_json::from_str(&sandbox.read("map.json")).unwrap();
    assert_eq!([&message["turning"], &message["costs"][0][0], &message["costs"][2][15]], [0.1, 2.5, 4.5]);
}

#[test]
fn a_fitness_that_cannot_work_is_refused_with_its_fix() {
    let sandbox = Sandbox::with("");
    for (keys, message) in [
        (
            "maps: [caves-48.map], fitness: {wall: 2}, contenders: [jps]",
            "`jps` cannot work with the costs of `fitness.wall`",
        ),
        ("maps: [caves-48.map], fitness: {turn: 1}", "turning"),
        ("maps: [caves-48.map], fitness: {margin: 26}", "25"),
        ("maps: [caves-48.map], fitness: {turning: -1}", "fitness.turning"),
        ("maps: [{file: caves-48.map, terrain: {.: 50}}], fitness: {wall: 2}", "lower `fitness.wall`"),
        ("maps: [{generate: {style: terrain}}], fitness: {wall: 2, margin: 25}", "lower `fitness.margin`"),
    ] {
        sandbox.write("e.yaml", format!("{{{keys}}}"));
        sandbox.exp("check e.yaml").exits(2).says(message);
    }
    sandbox.write("e.yaml", "{maps: [caves-48.map], fitness: {turning: 0.1}, contenders: [jps]}");
    sandbox.exp("check e.yaml").exits(0);
}
