//! The selection schemes and crossovers as parameters of an experiment, and the counts of each operator.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, finished, number};

/// The number of variants of the contender whose answers differ from those of all its other variants.
fn distinct_variants(sandbox: &Sandbox, contender: &str, column: &str) -> usize {
    let rows = sandbox.table("r/paths.csv");
    let names: BTreeSet<_> =
        rows.iter().map(|row| &row["variant"]).filter(|name| name.starts_with(contender)).collect();
    let answers =
        |name| rows.iter().filter(|row| &row["variant"] == name).map(|row| &row[column]).collect::<Vec<_>>();
    names.into_iter().map(answers).collect::<BTreeSet<_>>().len()
}

#[test]
fn every_selection_and_crossover_can_be_swept_and_changes_the_paths() {
    let sweep =
        "{selection: [tournament, roulette, rank], crossover: [guided, one_point, two_point, uniform]}";
    let sandbox = finished(&format!(
        "{{cases: 6, timings: 1, maps: [keep-80.map], contenders: {{ea: {{generations: 10, sweep: {sweep}}}}}}}"
    ));
    assert_eq!(distinct_variants(&sandbox, "ea", "waypoints"), 12);

    let sandbox = finished(
        "{kind: towers, cases: 2, timings: 1, maps: [{board: 4}],
          contenders: {ga: {generations: 10, sweep: {selection: [tournament, roulette, rank]}}}}",
    );
    assert_eq!(distinct_variants(&sandbox, "ga", "moves"), 3);
}

#[test]
fn a_tournament_size_of_10_is_the_published_ratio() {
    let sandbox = finished(
        "{cases: 6, timings: 1, maps: [keep-80.map],
          contenders: {ea: {generations: 10, sweep: {tournament_size: [null, 10, 2]}}}}",
    );
    assert_eq!(distinct_variants(&sandbox, "ea", "waypoints"), 2);
}

#[test]
fn a_traced_run_counts_how_often_each_operator_was_applied_and_helped() {
    let sandbox = finished(
        "{cases: 5, timings: 1, trace: true, maps: [keep-80.map],
          contenders: {ea: {generations: 10, crossover_rate: 1, mutation_rate: 1, mutation_weights.correct: 20}}}",
    );
    let rows = sandbox.table("r/operators.csv");
    let names = rows.iter().map(|row| row["operator"].as_str());
    assert!(names.eq(["add", "change", "correct", "crossover", "delete", "shorten"]));

    // Each of 10 generations has 30 children, and each child has a crossover and a mutation.
    let (crossovers, mutations): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row["operator"] == "crossover");
    for group in [crossovers, mutations] {
        assert_eq!(group.iter().map(|row| number(row, "applied")).sum::<f64>(), 5.0 * 10.0 * 30.0);
    }
    assert!(rows.iter().all(|row| number(row, "improved") < number(row, "applied")));
    assert!(number(&rows[2], "improved") > 0.0);

    sandbox.exp("show r").exits(0).says("how often each operator improved on the parent");
    assert_eq!(sandbox.exp("show r --format json").json()["operators"][3]["applied"], 1500);
}

#[test]
fn a_curve_against_time_ends_at_the_score_and_a_search_is_one_point() {
    let sandbox = finished("{cases: 8, trace: true, maps: [keep-80.map], contenders: {ea: {}, greedy: {}}}");
    let curves = sandbox.table("r/timing/curves.csv");
    for ranked in sandbox.table("r/ranking.csv") {
        let points: Vec<_> = curves.iter().filter(|row| row["variant"] == ranked["variant"]).collect();
        assert_eq!(points.len() > 1, ranked["variant"] == "ea");
        assert!(points.is_sorted_by_key(|row| number(row, "time_ns")));
        assert_eq!(points.last().unwrap()["score"], ranked["score"]);
    }
    sandbox.exp("report r").exits(0);
    assert!(sandbox.read("r/report/index.html").contains("score in grid length, by time"));
}
