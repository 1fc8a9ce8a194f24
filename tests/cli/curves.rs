//! `trace: true`, and the curves that it gives.

use std::fs;

use crate::sandbox::{SMALL, Sandbox, finished, number};
use crate::terminal::Terminal;

const TOWERS: &str =
    "{kind: towers, cases: 5, maps: [{board: 4}], contenders: {ga: {generations: 20}, anneal: {steps: 900}}}";

#[test]
fn a_trace_changes_no_result_and_ends_on_the_answer_of_its_trial() {
    let paths = format!("{SMALL}  memetic: {{}}\n  theta: {{}}\n");
    for (experiment, metric, traced_variants) in [(&*paths, "grid_length", 5), (TOWERS, "score", 2)] {
        let sandbox = finished(experiment);
        sandbox.exp("run e.yaml --set trace=true --out t").exits(0);
        assert!(!sandbox.path("r/curves.csv").exists());
        for table in ["trials.csv", "paths.csv", "summary.csv"] {
            assert_eq!(sandbox.read(&format!("r/{table}")), sandbox.read(&format!("t/{table}")));
        }

        let mut trials = sandbox.table("t/trials.csv");
        trials.retain(|trial| !["astar", "theta", "random"].contains(&&*trial["variant"]));
        let traces = sandbox.table("t/traces.csv");
        assert_eq!(trials.len(), traces.len());
        for (trial, traced) in trials.iter().zip(&traces) {
            let value =
                if trial["status"] == "ok" { number(trial, metric).to_string() } else { String::new() };
            assert_eq!(
                traced["trace"].rsplit(' ').next().unwrap(),
                format!("{}:{value}", trial["evaluations"])
            );
        }

        let curves = sandbox.table("t/curves.csv");
        let on_first_map = curves.chunk_by(|a, b| a["map"] == b["map"]).next().unwrap();
        assert_eq!(on_first_map.chunk_by(|a, b| a["variant"] == b["variant"]).count(), traced_variants);
        assert_eq!(
            sandbox.exp("show t --format json").json()["curves"].as_array().unwrap().len(),
            curves.len()
        );
    }
}

#[test]
fn a_curve_ends_on_the_quartiles_of_the_results_over_the_baselines() {
    let sandbox = finished(&TOWERS.replace("cases", "trace: true, cases"));
    let trials = sandbox.table("r/trials.csv");
    let ratio = |case: &[_]| number(&case[1], "score") / number(&case[0], "score");
    let mut ratios: Vec<_> = trials.chunks(3).map(ratio).collect();
    ratios.sort_by(f64::total_cmp);

    let mut curve = sandbox.table("r/curves.csv");
    curve.retain(|row| row["variant"] == "ga");
    let counts: Vec<_> = curve.iter().map(|row| &row["evaluations"]).collect();
    assert_eq!(counts, ["100", "150", "200", "300", "500", "700", "1000", "1500", "2000", "2060"]);
    assert_eq!((number(&curve[0], "p75"), number(&curve[0], "solved_pct")), (0.0, 100.0));
    for (column, expected) in ["p25", "p50", "p75"].into_iter().zip(&ratios[1..]) {
        assert!((number(&curve[9], column) - expected).abs() < 1e-6, "{column}");
    }
}

#[test]
fn a_curve_prices_unsolved_trials_and_ends_on_the_score_in_the_ranking() {
    for objective in ["grid_length", "line_length", "turns"] {
        let sandbox = finished(&format!(
            "{{trace: true, cases: 40, objective: {objective}, maps: keep-80.map, contenders: {{ea: {{generations: 8}}}}}}"
        ));
        let curve = sandbox.table("r/curves.csv");
        let [first, .., last] = &curve[..] else { panic!("{curve:?}") };
        let ranked = sandbox.table("r/ranking.csv").into_iter().find(|row| row["variant"] == "ea").unwrap();
        assert_eq!(last["score"], ranked["score"], "{objective}");
        assert!(number(first, "solved_pct") < number(last, "solved_pct"));
        assert!(objective == "turns" || number(first, "score") < number(last, "score") - 10.0, "{curve:?}");
    }
}

#[test]
fn the_report_and_the_dashboard_both_draw_every_score_of_a_curve() {
    let sandbox = finished("{trace: true, cases: 40, maps: keep-80.map, contenders: ea}");
    let rows = sandbox.table("r/curves.csv");
    let svg = sandbox.shell("\"$EXP\" report r >/dev/null && cat r/report/*convergence.svg").exits(0).out;
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let contender = svg.descendants().find(|node| node.has_attribute("stroke-dasharray")).unwrap();
    assert_eq!(contender.attribute("points").unwrap().split_whitespace().count(), rows.len());

    let ends = [&rows[0], &rows[rows.len() - 1]].map(|row| row["evaluations"].as_str());
    let is_x_axis = |line: &str| {
        let line = line.replace([',', '│'], "");
        matches!(line.split_whitespace().collect::<Vec<_>>()[..], [first, _, last, ..] if [first, last] == ends)
    };
    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("finished").press("5").shows("score in grid length");
    terminal.until("the same span", |screen| screen.contents().lines().any(is_x_axis));
}

#[test]
fn curves_are_the_same_from_shards_and_can_be_written_again() {
    let sandbox = finished(&format!("trace: true{SMALL}"));
    assert_eq!(sandbox.table("r/curves.csv").last().unwrap()["map"], "(all)");
    sandbox.exp("run e.yaml --out s --shard 2/3 --jobs 1").exits(0);
    sandbox.exp("resume s --jobs 3").exits(0);
    sandbox.assert_same("r", "s");

    fs::remove_file(sandbox.path("s/curves.csv")).unwrap();
    sandbox.exp("resume s").exits(0).says("curves.csv");
    sandbox.assert_same("r", "s");
}

#[test]
fn tracing_planners_that_do_not_iterate_gets_a_warning() {
    let sandbox = Sandbox::with("{trace: true, maps: [keep-80.map], contenders: theta}");
    sandbox.exp("check e.yaml").exits(0).says("`trace` records nothing");
}
