//! Ranges with a count of values, and lists in a map's recipe.

use crate::sandbox::{Sandbox, finished, project};

fn sweeping(sweep: &str) -> String {
    format!("{{cases: 1, maps: [keep-80.map], contenders: {{ea: {{generations: 1, sweep: {{{sweep}}}}}}}}}")
}

fn column(sandbox: &Sandbox, table: &str, name: &str) -> Vec<String> {
    sandbox.table(table).into_iter().map(|row| row[name].clone()).filter(|cell| !cell.is_empty()).collect()
}

#[test]
fn a_log_range_is_swept_and_frozen_as_its_values() {
    let sandbox =
        finished(&std::fs::read_to_string(project("tests/field/log-range/experiment.yaml")).unwrap());
    assert_eq!(column(&sandbox, "r/variants.csv", "collision_penalty"), ["1", "10", "100", "1000"]);
    sandbox.exp("run r/experiment.yaml --out again").exits(0);
    sandbox.assert_same("r", "again");
}

#[test]
fn values_are_whole_where_the_parameter_is() {
    for (key, expected) in [("population", "14"), ("patience", "14"), ("mutation_weights.correct", "14.1")] {
        let sandbox = finished(&sweeping(&format!("{key}: {{from: 4, to: 50, count: 3, scale: log}}")));
        assert_eq!(column(&sandbox, "r/variants.csv", key), ["4", expected, "50"]);
    }
}

#[test]
fn an_invalid_range_says_why() {
    for (range, why) in [
        ("from: 0, to: 10, count: 3, scale: log", "above 0"),
        ("from: 2, to: 10, scale: log", "goes with `count`"),
        ("from: 2, to: 10, step: 2, count: 3", "not both"),
        ("from: 2, to: 4, count: 9", "include 2 twice"),
        ("from: 2, to: 4, count: 1", "population.count"),
        ("from: 2, to: 4, count: 1e12", "population.count"),
        ("from: 2, to: 4, count: 2, scale: cubic", "population.scale"),
    ] {
        Sandbox::with(&sweeping(&format!("population: {{{range}}}"))).exp("check e.yaml").exits(2).says(why);
    }
}

#[test]
fn lists_in_a_recipe_make_a_map_for_each_combination() {
    let sandbox = finished(
        "cases: 1
contenders: jps
maps:
  - generate: {style: random, size: [16, 24], seed: [1, 2]}
  - {generate: {style: [maze, caves], size: [32]}, name: mine}
  - {generate: {style: random, size: 24, seed: 2}, name: alone}",
    );
    let names = ["random-16-seed1", "random-16-seed2", "random-24-seed1", "random-24-seed2"];
    let others = ["mine-maze-size32", "mine-caves-size32", "alone"];
    assert_eq!(column(&sandbox, "r/cases.csv", "map"), [&names[..], &others].concat());
    assert_eq!(sandbox.read("r/maps/random-24-seed2.map"), sandbox.read("r/maps/alone.map"));
    assert_ne!(sandbox.read("r/maps/random-24-seed1.map"), sandbox.read("r/maps/alone.map"));
}

#[test]
fn an_invalid_list_in_a_recipe_says_why() {
    let up_to = |max: usize| format!("{:?}", Vec::from_iter(1..=max));
    for (keys, why) in [
        ("size: []".to_owned(), "the list is empty"),
        ("size: [8, 9, 8]".into(), "listed twice"),
        ("size: [8, 9000]".into(), "generate.size"),
        (format!("size: {0}, seed: {0}", up_to(40)), "limit of 1,000"),
        (format!("size: 8192, seed: {}", up_to(17)), "cells"),
    ] {
        let sandbox = Sandbox::with(&format!("maps: [{{generate: {{style: town, {keys}}}}}]"));
        sandbox.exp("check e.yaml").exits(2).says(why);
    }
}
