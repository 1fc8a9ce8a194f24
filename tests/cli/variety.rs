//! `good_routes`, the `via` planner and A* with `noise`.

use crate::sandbox::{Row, Sandbox, finished, number};
use crate::terminal::Terminal;

const VARIED: &str = "
cases: 8
repeats: 8
timings: 1
objective: good_routes
maps: [keep-80.map]
contenders: {via: {}, ea: {generations: 5}, noisy: {use: astar, noise: 2}}
";

type Route = Vec<[f64; 2]>;

/// The greatest distance from a point of `route` to `other`, among points that are at most 0.05 apart.
fn greatest_distance(route: &Route, other: &Route) -> f64 {
    let to_segment = |[x, y]: [f64; 2], &[[ax, ay], [bx, by]]: &[[f64; 2]; 2]| {
        let along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay))
            / ((bx - ax).powi(2) + (by - ay).powi(2)).max(1e-12);
        let along = along.clamp(0.0, 1.0);
        (ax + along * (bx - ax) - x).hypot(ay + along * (by - ay) - y)
    };
    let mut greatest: f64 = 0.0;
    for &[[ax, ay], [bx, by]] in route.array_windows() {
        let steps = ((bx - ax).hypot(by - ay) * 20.0).ceil().max(1.0);
        for step in 0..=steps as u32 {
            let share = f64::from(step) / steps;
            let point = [ax + share * (bx - ax), ay + share * (by - ay)];
            let distances = other.array_windows().map(|segment| to_segment(point, segment));
            greatest = greatest.max(distances.fold(f64::MAX, f64::min));
        }
    }
    greatest
}

/// Counts each case's good routes by the definition, from the tables of the run in `r`, and compares the counts with
/// the saved ones. `measure` is `length` or `cost`. Returns how many routes were too long and how many were too alike.
fn check_against_definition(sandbox: &Sandbox, stretch: f64, measure: &str) -> [usize; 2] {
    let (trials, paths) = (sandbox.table("r/trials.csv"), sandbox.table("r/paths.csv"));
    let route_of = |trial: &Row| -> Route {
        let path = paths
            .iter()
            .find(|path| ["case", "variant", "repeat"].iter().all(|&key| path[key] == trial[key]));
        let point = |word: &str| {
            <[&str; 2]>::from(word.split_once(':').unwrap()).map(|number| number.parse().unwrap())
        };
        path.unwrap()["waypoints"].split(' ').map(point).collect()
    };

    let [mut too_long, mut too_alike] = [0, 0];
    for case in trials.chunk_by(|a, b| a["case"] == b["case"]) {
        let gap = f64::max(3.0, 0.05 * number(&case[0], "grid_length")) + 1e-6;
        let limit = stretch * number(&case[0], &format!("grid_{measure}")) + 1e-5;
        for repeats in case.chunk_by(|a, b| a["variant"] == b["variant"]) {
            let solved = || repeats.iter().filter(|trial| trial["status"] == "ok");
            let mut counted: Vec<Route> = Vec::new();
            for trial in solved() {
                let route = route_of(trial);
                let is_far =
                    |other| greatest_distance(&route, other).max(greatest_distance(other, &route)) > gap;
                if number(trial, &format!("line_{measure}")) > limit {
                    assert_ne!(trial["variant"], "via", "via keeps within the stretch");
                    too_long += 1;
                } else if counted.iter().all(is_far) {
                    counted.push(route);
                } else {
                    too_alike += 1;
                }
            }
            for trial in solved() {
                assert_eq!(number(trial, "good_routes"), counted.len() as f64, "{trial:?}");
            }
        }
    }
    [too_long, too_alike]
}

#[test]
fn good_routes_follows_its_definition() {
    for (experiment, stretch, measure) in [
        (VARIED.to_owned(), 1.15, "length"),
        (format!("{VARIED}stretch: 1.04\nmoves: 4"), 1.04, "length"),
        (VARIED.replace("keep-80.map", "{generate: {style: terrain, size: 64}}"), 1.15, "cost"),
    ] {
        let [too_long, too_alike] = check_against_definition(&finished(&experiment), stretch, measure);
        assert!(too_long > 0 && too_alike > 0, "{too_long} and {too_alike} in {experiment}");
    }
}

#[test]
fn good_routes_has_verdicts_effects_and_limits() {
    let sandbox = finished(
        "{cases: 12, repeats: 8, timings: 1, objective: good_routes, maps: [keep-80.map],
          contenders: {via: {}, noisy: {use: astar, sweep: {noise: [0, 1]}}}}",
    );
    let summary = sandbox.table("r/summary.csv");
    let verdict = |variant: &str| {
        &summary.iter().find(|row| row["metric"] == "good_routes" && row["variant"] == variant).unwrap()["verdict"]
    };
    assert_eq!([verdict("via"), verdict("noisy noise=0")], ["better", "equal"]);
    assert!(sandbox.table("r/effects.csv").iter().any(|row| row["metric"] == "good_routes"));
    // Only a variant with noise is repeated.
    assert_eq!(sandbox.table("r/trials.csv").len(), 12 * (1 + 8 + 1 + 8));
    sandbox.exp("report r").exits(0);
    Terminal::exp(&sandbox, "watch r").shows("good routes").press("q").exits(0);
}

#[test]
fn a_limit_on_good_routes_rules_out_a_planner_with_one_route() {
    let sandbox = finished(
        "{cases: 12, repeats: 8, timings: 1, objective: {metric: line_length, limits: {good_routes: 2}},
          maps: [keep-80.map], contenders: [theta, via]}",
    );
    let ranking = sandbox.table("r/ranking.csv");
    assert_eq!(ranking[0]["variant"], "via", "{ranking:?}");
}

#[test]
fn good_routes_is_the_same_after_shards_and_reuse() {
    let sandbox = finished(VARIED);
    sandbox.exp("run e.yaml --out sharded --shard 1/3").exits(0);
    sandbox.exp("show sharded").exits(3);
    sandbox.exp("resume sharded").exits(0);
    sandbox.assert_same("r", "sharded");

    // The earlier runs have fewer repeats, or lack the metric.
    for (folder, change) in [("fewer", "repeats=3"), ("lacking", "objective=turns")] {
        sandbox.exp(&format!("run e.yaml --out {folder} --set {change}")).exits(0);
        sandbox.exp(&format!("run e.yaml --out from-{folder} --reuse {folder}")).exits(0).says("Reused");
        assert_eq!(sandbox.read("r/trials.csv"), sandbox.read(&format!("from-{folder}/trials.csv")));
    }
    assert!(!sandbox.read("lacking/trials.csv").contains("good_routes"));
}

#[test]
fn tuning_for_good_routes_turns_the_noise_up() {
    let sandbox = Sandbox::with(
        "{cases: 20, repeats: 6, timings: 1, budget: 360, objective: good_routes, maps: [caves-48.map],
          contenders: {noisy: {use: astar, tune: {noise: {from: 0, to: 4}}}}}",
    );
    sandbox.exp("tune e.yaml --out t").exits(0);
    let [change] = sandbox.table("t/changes.csv").try_into().unwrap();
    assert!(number(&change, "tuned") > 0.5, "{change:?}");

    let race = sandbox.table("t/race.csv");
    let candidates: Vec<_> = race.iter().filter(|trial| trial["candidate"] != "0").collect();
    assert!(candidates.len() <= 360 && candidates.len() % 6 == 0, "{}", candidates.len());
    assert!(candidates.iter().any(|trial| number(trial, "good_routes") > 1.0));

    sandbox.exp("tune e.yaml --out longer --budget 720 --reuse t").exits(0);
    sandbox.exp("tune e.yaml --out small --budget 100").exits(2).says("give at least 300");
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let sandbox = Sandbox::with(VARIED);
    sandbox.exp("check e.yaml --set repeats=1").exits(2).says("add `repeats`");
    sandbox.exp("check e.yaml --set stretch=0.15").exits(2).says("from 1 to 10");
    sandbox.exp("check e.yaml --set contenders.noisy.noise=5").exits(2).says("from 0 to 4");
}
