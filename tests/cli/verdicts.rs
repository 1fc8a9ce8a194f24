//! Every output uses the same rule for a verdict, and carries the cautions that its figures need.

use crate::sandbox::{Row, SMALL, Sandbox, finished, number, project, rows};
use crate::terminal::Terminal;

/// Checks that each row's verdict follows from its joint interval.
#[track_caller]
fn assert_verdicts_follow_intervals(table: &[Row]) {
    assert!(!table.is_empty());
    for row in table {
        assert_eq!(number(row, "cases"), number(row, "won") + number(row, "tied") + number(row, "lost"));
        if !row["diff_pct"].is_empty() && number(row, "cases") > 1.0 {
            let ends @ [low, .., high] =
                ["joint_low", "ci_low", "ci_high", "joint_high"].map(|end| number(row, end));
            assert!(ends.is_sorted(), "{row:?}");
            assert_eq!(
                (row["verdict"] == "better", row["verdict"] == "worse"),
                (low > 0.0, high < 0.0),
                "{row:?}"
            );
        }
    }
}

#[test]
fn a_verdict_is_the_joint_interval_in_tables_diffs_and_old_folders() {
    let sandbox = finished(&SMALL.replace("12", "60"));
    let summary = sandbox.table("r/summary.csv");
    assert!(
        sandbox
            .read("r/summary.csv")
            .lines()
            .next()
            .unwrap()
            .contains("p_holm,joint_low,joint_high,verdict,won,tied,lost")
    );
    assert!(
        ["better", "worse", "noise"]
            .iter()
            .all(|verdict| summary.iter().any(|row| row["verdict"] == *verdict))
    );
    assert_verdicts_follow_intervals(&summary);
    assert_verdicts_follow_intervals(&sandbox.table("r/timing/summary.csv"));

    sandbox.exp("run e.yaml --out b --set contenders.ea.generations=3").exits(0);
    assert_verdicts_follow_intervals(&rows(&sandbox.exp("diff r b --format csv").exits(1).out));

    let old = project("tests/released/format-1/pathfinding");
    assert_verdicts_follow_intervals(&rows(
        &sandbox.exp(&format!("show {} --format csv", old.display())).exits(0).out,
    ));
}

#[test]
fn thirty_variants_that_are_far_slower_on_all_of_ten_cases_are_each_worse_with_a_caution() {
    let sandbox =
        finished(&std::fs::read_to_string(project("tests/field/few-cases/experiment.yaml")).unwrap());
    let times = sandbox.table("r/timing/summary.csv");
    assert!(times.len() == 30 && times.iter().all(|row| row["verdict"] == "worse"), "{times:?}");

    let shown = sandbox.exp("show r --metric time").says("(few cases)").says("x slower");
    assert!(!shown.out.contains("% ("), "a difference in time is said one way");
    assert_eq!(sandbox.exp("show r --format json").json()["summary"][0]["few_cases"], true);
    sandbox.exp("diff r r").says("few cases");
    sandbox.shell("\"$EXP\" report r && cat r/report/index.html").says("Caution, few cases");
    Terminal::exp(&sandbox, "watch r").shows("few cases");

    sandbox.exp("run e.yaml --out enough --cases 50 --set contenders=[theta]").exits(0);
    assert!(!sandbox.exp("show enough").out.contains("few cases"));
}

#[test]
fn a_mean_that_goes_against_most_cases_is_said_in_words() {
    let sandbox = finished("{cases: 200, timings: 1, maps: [{generate: {style: town, size: 128}}]}");
    let row = rows(&sandbox.exp("show r --format csv --metric line_length").out).remove(0);
    let (share, loss) =
        ((number(&row, "won") * 100.0 / number(&row, "cases")).floor(), -number(&row, "diff_pct"));
    sandbox
        .exp("show r --metric line_length")
        .says(&format!("shorter on {share}% of cases, {loss:.1}% longer on average"));
}

#[test]
fn a_figure_over_all_maps_says_so_or_is_left_out_while_it_lacks_some() {
    let sandbox = Sandbox::with("{maps: [{file: keep-80.map, cases: 9}, {file: caves-48.map, cases: 1}]}");
    sandbox.exp("run e.yaml --out r --shard 1/2").exits(0);
    assert!(!sandbox.exp("show r").exits(3).says("so far (1 of 2 maps started)").out.contains("all maps"));
    assert!(!sandbox.exp("show r --format csv").exits(3).out.contains("(all)"));
    Terminal::exp(&sandbox, "watch r").shows("1 of 2 maps started");

    sandbox.exp("resume r --shard 10/10").exits(0);
    sandbox.exp("show r").exits(3).says("all maps, 1 of 2 complete");
    sandbox.exp("resume r").exits(0);
    sandbox.exp("show r --format csv").says("(all)");
}

#[test]
fn routes_that_differ_by_a_cell_are_one_to_the_eye() {
    let sandbox =
        finished("{cases: 10, repeats: 20, timings: 1, maps: [keep-80.map], contenders: [ea, memetic]}");
    let [astar, ea, memetic] = sandbox.table("r/variation.csv").try_into().unwrap();
    assert_eq!(number(&astar, "visible_routes"), 1.0);
    assert!(number(&ea, "visible_routes") > 2.0 * number(&memetic, "visible_routes"), "{ea:?} {memetic:?}");
    assert!(number(&memetic, "distinct_routes") > number(&memetic, "visible_routes"));
}

#[test]
fn the_baseline_is_one_variant_however_it_is_swept() {
    for sweep in ["{weight: [1, 2]}", "[{}, {weight: [2, 3]}]", "[{}, {}]"] {
        let sandbox = Sandbox::with(&format!("{{maps: keep-80.map, baseline: {{sweep: {sweep}}}}}"));
        sandbox.exp("check e.yaml").exits(2).says("the baseline is one variant");
    }
}

#[test]
fn a_renamed_variant_pairs_by_its_planner_and_parameters() {
    let sandbox =
        finished("{cases: 8, maps: keep-80.map, contenders: {ea: {sweep: {population: [10, 20]}}}}");
    sandbox.exp("run e.yaml --out b --set 'contenders={small: {use: ea, population: 10}, jps: {}}'").exits(0);
    let diff = sandbox.exp("diff r b --format json").exits(1).json();
    assert_eq!(
        diff["setup"],
        serde_json::json!([{"what": "renamed", "before": "ea population=10", "after": "small"}])
    );
    assert_eq!(
        diff["unpaired"],
        serde_json::json!(["only in A: the variant ea population=20", "only in B: the variant jps"])
    );
    assert_eq!((&diff["trials_compared"], &diff["trials_differing"]), (&16.into(), &0.into()));
}
