//! The selection schemes and crossovers, as parameters of an experiment.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, finished};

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
