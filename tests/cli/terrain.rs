//! Costs and four-way movement.

use crate::sandbox::{Sandbox, finished, number};
use crate::terminal::Terminal;

const COSTED: &str = "
cases: 20
maps: [{generate: {style: terrain, size: 64}}, caves-48.map]
contenders: {dijkstra: {}, greedy: {}, theta: {}, ea: {generations: 20}, memetic: {}, smoothed: {use: astar, smooth: true}}
";

#[test]
fn a_swamp_is_crossed_only_when_that_is_cheaper() {
    for (swamp, moves, length, cost) in
        [(1.5, 8, 2.0, 2.5), (3.0, 8, 2.828427, 2.828427), (2.0, 4, 2.0, 3.0), (9.0, 4, 4.0, 4.0)]
    {
        let sandbox = Sandbox::with(&format!(
            "{{moves: {moves}, maps: [{{file: l.txt, terrain: {{S: {swamp}}}, pairs: [0, 0, 2, 0]}}], contenders: [dijkstra]}}"
        ));
        sandbox.write("l.txt", ".S.\n...\n");
        sandbox.exp("run e.yaml --out r").exits(0);
        for trial in sandbox.table("r/trials.csv") {
            assert_eq!(
                ["grid_length", "grid_cost", "line_cost"].map(|metric| number(&trial, metric)),
                [length, cost, cost]
            );
        }
    }
}

#[test]
fn costs_take_the_place_of_lengths_and_are_drawn_with_a_key() {
    let sandbox = finished(COSTED);
    let shown = sandbox.exp("show r").exits(0).says("in grid cost").says("grid_cost");
    assert!(!shown.out.contains("line_length"));
    assert!(
        sandbox.table("r/trials.csv").iter().all(|trial| trial["status"] == "ok" || trial["variant"] == "ea")
    );

    sandbox.exp("run r/experiment.yaml --out again").exits(0);
    sandbox.assert_same("r", "again");
    sandbox.exp("run e.yaml --out worse --set contenders.memetic.generations=0").exits(0);
    sandbox.exp("diff r worse --fail-on-regression 0").exits(1).says("line_cost");

    sandbox.exp("maps show r/maps/terrain-64.map").exits(0).says("cost 0.5").says("cost 8");
    sandbox.exp("report r").exits(0);
    assert!(sandbox.read("r/report/index.html").contains("cost 0.5"));
    Terminal::exp(&sandbox, "watch r").shows("grid cost").press("\x1b[C3").shows("cost 0.5");
}

#[test]
fn an_experiment_without_costs_has_no_column_for_them() {
    let sandbox = finished("{cases: 2, moves: 8, maps: [caves-48.map]}");
    assert!(!sandbox.read("r/trials.csv").contains("cost"));
}

#[test]
fn under_four_moves_no_planner_steps_diagonally() {
    let sandbox = finished(&(COSTED.replace("theta: {}, ", "") + "moves: 4"));
    let paths = sandbox.table("r/paths.csv");
    assert_eq!(paths.len(), 240);
    for row in paths {
        let points: Vec<_> =
            row["waypoints"].split(' ').map(|point| point.split_once(':').unwrap()).collect();
        assert!(points.array_windows().all(|[a, b]| a.0 == b.0 || a.1 == b.1), "{row:?}");
    }
}

#[test]
fn what_cannot_work_under_a_rule_is_refused_by_name() {
    let sandbox = Sandbox::with("");
    for (experiment, message) in [
        ("maps: [{generate: {style: terrain}}], contenders: [jps]", "`jps` cannot work with terrain costs"),
        (
            "maps: [{file: keep-80.map, terrain: {.: 2}}], baseline: subgoals",
            "`subgoals` cannot work with terrain",
        ),
        (
            "maps: [{generate: {style: terrain}}], kind: navmesh",
            "`kind: navmesh` cannot work with terrain costs",
        ),
        ("maps: [keep-80.map], moves: 4, contenders: [theta]", "`theta` cannot work with `moves: 4`"),
        ("maps: [keep-80.map], moves: 6", "write 8, or 4"),
    ] {
        sandbox.write("e.yaml", format!("{{{experiment}}}"));
        sandbox.exp("check e.yaml").exits(2).says(message);
    }
}
