//! A result folder that a release wrote opens, whole, in every later release.
//!
//! `tests/released/format-1` is from version 0.1.0: a run of each kind, and an unfinished run. `format-2` is from
//! version 0.2.0: terrain, four-way movement, a self-timed program, a tuning and an unfinished tuning.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::sandbox::{Row, Sandbox, files, project, rows};
use crate::terminal::Terminal;

const FINISHED_RUNS: [&str; 8] = [
    "format-1/pathfinding",
    "format-1/navmesh",
    "format-1/siege",
    "format-1/towers",
    "format-1/duel",
    "format-2/terrain",
    "format-2/four-way",
    "format-2/self-timed",
];

/// `UNFINISHED_RUN` is the same experiment as `PATHFINDING`, and `UNFINISHED_TUNING` is the same as `TUNING`.
const PATHFINDING: &str = "format-1/pathfinding";
const UNFINISHED_RUN: &str = "format-1/unfinished";
const TUNING: &str = "format-2/tuning";
const UNFINISHED_TUNING: &str = "format-2/unfinished-tuning";

fn released(folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
    files(&project("tests/released").join(folder), "report")
}

fn with_copies_of(folders: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with("");
    for folder in folders {
        let original = project("tests/released").join(folder);
        for (name, bytes) in released(folder).iter().filter(|(name, _)| original.join(name).is_file()) {
            sandbox.write(Path::new(folder).join(name).to_str().unwrap(), bytes);
        }
    }
    sandbox
}

fn read_json(sandbox: &Sandbox, folder: &str, name: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{folder}/{name}"))).unwrap()
}

#[track_caller]
fn assert_untouched(sandbox: &Sandbox, folder: &str) {
    assert!(files(&sandbox.path(folder), "report") == released(folder), "{folder} was changed");
}

/// A later release may add columns, but only at the end.
#[track_caller]
fn assert_same_table(sandbox: &Sandbox, old_folder: &str, new_folder: &str, table: &str) {
    let old = sandbox.read(&format!("{old_folder}/{table}"));
    let new = sandbox.read(&format!("{new_folder}/{table}"));
    assert!(new.starts_with(old.lines().next().unwrap()), "the columns of {old_folder}/{table}");

    let [old, new] = [old, new].map(|text| rows(&text));
    assert!(!old.is_empty() && old.len() == new.len(), "the rows of {old_folder}/{table}");
    for (old, mut new) in old.into_iter().zip(new) {
        new.retain(|column, _| old.contains_key(column));
        assert_eq!(old, new, "{old_folder}/{table}");
    }
}

#[track_caller]
fn assert_same_trials(sandbox: &Sandbox, old_folder: &str, new_folder: &str) {
    for table in ["trials.csv", "paths.csv"] {
        assert_same_table(sandbox, old_folder, new_folder, table);
    }
    if sandbox.path(old_folder).join("traces.csv").exists() {
        assert_same_table(sandbox, old_folder, new_folder, "traces.csv");
    }
}

/// Checks that the race in `folder` begins with the first `count` rounds of the released tuning, and has the same
/// results in them. Later rounds may differ, because today's optimizer plans them.
#[track_caller]
fn assert_same_first_rounds(sandbox: &Sandbox, folder: &str, count: usize) {
    let [old, new] = [TUNING, folder].map(|folder| read_json(sandbox, folder, "race.json"));
    let mut cases = 0;
    for round in 0..count {
        for key in ["entrants", "cases", "spent"] {
            assert_eq!(old["rounds"][round][key], new["rounds"][round][key], "{key} of round {round}");
        }
        cases += old["rounds"][round]["cases"].as_u64().unwrap() as usize;
    }

    let [old_trials, new_trials] =
        [TUNING, folder].map(|folder| sandbox.table(&format!("{folder}/race.csv")));
    let is_in_both =
        |trial: &&Row| new_trials.iter().any(|new| trial.iter().all(|(key, value)| new[key] == *value));
    let spent = old["rounds"][count - 1]["spent"].as_u64().unwrap() as usize;
    assert!(old_trials.iter().filter(is_in_both).count() >= spent + cases);
}

/// Shows, reports and diffs `folder`, and checks that every trial and variant of `run` is there. `run` is `folder`
/// itself, or the confirmation of a tuning.
#[track_caller]
fn assert_opens_whole(sandbox: &Sandbox, folder: &str, run: &str) {
    let trials = sandbox.table(&format!("{run}/trials.csv")).len();
    let json = sandbox.exp(&format!("show {folder} --format json")).exits(0).json();
    assert!(json["trials"] == trials && json["done"] == trials, "{folder}: {json}");

    let shown = sandbox.exp(&format!("show {folder} --metric all")).exits(0);
    assert_eq!(shown.err, "", "{folder} has a warning");
    sandbox.exp(&format!("report {folder}")).exits(0);
    let page = sandbox.read(&format!("{folder}/report/index.html"));
    assert!(page.contains("worst case"), "{folder}");
    for variant in sandbox.table(&format!("{run}/variants.csv")) {
        let name = &variant["variant"];
        assert!(shown.out.contains(name), "{name} in {}", shown.out);
        assert!(page.contains(name), "{name} in the report of {folder}");
    }

    sandbox.exp(&format!("diff {folder} {folder}")).exits(0);
}

#[test]
fn a_released_run_opens_whole_and_is_left_as_it_was() {
    let sandbox = with_copies_of(&FINISHED_RUNS);
    for folder in FINISHED_RUNS {
        assert_opens_whole(&sandbox, folder, folder);

        let trials = sandbox.table(&format!("{folder}/trials.csv")).len();
        let mut terminal = Terminal::exp(&sandbox, &format!("watch {folder}"));
        terminal.shows("finished").shows(&format!("{trials}/{trials}"));
        terminal.press("3").shows("r replay").hides("No picture").press("q").exits(0);
        assert_untouched(&sandbox, folder);
    }
}

#[test]
fn a_released_experiment_gives_the_same_trials_today_in_the_newest_format() {
    let sandbox = with_copies_of(&FINISHED_RUNS);
    for folder in FINISHED_RUNS {
        let again = format!("{folder}-again");
        sandbox.exp(&format!("run {folder}/experiment.yaml --out {again} --allow-commands")).exits(0);
        assert_same_trials(&sandbox, folder, &again);
        assert_eq!(read_json(&sandbox, &again, "manifest.json")["format"], 3, "{folder}");
        sandbox.exp(&format!("diff {folder} {again}")).exits(0);
        assert_untouched(&sandbox, folder);
    }
}

#[test]
fn a_contender_that_is_added_to_a_released_experiment_has_todays_defaults() {
    let sandbox = with_copies_of(&[PATHFINDING]);
    sandbox
        .exp(&format!("run {PATHFINDING}/experiment.yaml --out r --set contenders.fresh.use=memetic"))
        .exits(0);
    let frozen = sandbox.read("r/experiment.yaml");
    assert_eq!(["detour_rate: 0.0", "detour_rate: 0.2"].map(|line| frozen.matches(line).count()), [1, 1]);
}

#[test]
fn a_released_unfinished_run_opens_and_is_left_as_it_was() {
    let sandbox = with_copies_of(&[UNFINISHED_RUN, PATHFINDING]);
    let done = sandbox.journalled(UNFINISHED_RUN);
    let total = sandbox.table(&format!("{PATHFINDING}/trials.csv")).len();

    sandbox.exp(&format!("show {UNFINISHED_RUN}")).exits(3).says(&format!("{done} of {total}"));
    Terminal::exp(&sandbox, &format!("watch {UNFINISHED_RUN}"))
        .shows(&format!("{done}/{total}"))
        .press("q")
        .exits(0);
    sandbox.exp(&format!("report {UNFINISHED_RUN}")).exits(3);
    assert!(sandbox.read(&format!("{UNFINISHED_RUN}/report/index.html")).contains("worst case"));
    sandbox
        .exp(&format!("diff {PATHFINDING} {UNFINISHED_RUN}"))
        .exits(1)
        .says(&format!("{done} trials that both have are the same"));

    assert_untouched(&sandbox, UNFINISHED_RUN);
}

#[test]
fn a_released_unfinished_run_resumes_with_a_warning_and_runs_only_the_rest() {
    let sandbox = with_copies_of(&[UNFINISHED_RUN, PATHFINDING]);
    let missing =
        sandbox.table(&format!("{PATHFINDING}/trials.csv")).len() - sandbox.journalled(UNFINISHED_RUN);

    let resumed = sandbox.exp(&format!("resume {UNFINISHED_RUN}")).exits(0);
    resumed.says("began with exp version 0.1.0").says(&format!("Running {missing} trials"));

    assert!(sandbox.is_finished(UNFINISHED_RUN));
    assert_same_trials(&sandbox, PATHFINDING, UNFINISHED_RUN);
}

#[test]
fn a_released_tuning_opens_whole_and_is_left_as_it_was() {
    let sandbox = with_copies_of(&[TUNING]);
    assert_opens_whole(&sandbox, TUNING, &format!("{TUNING}/confirm"));

    let json = sandbox.exp(&format!("show {TUNING} --format json")).json();
    assert_eq!(json["tuning"]["winner"]["values"]["population"], 4);
    Terminal::exp(&sandbox, &format!("watch {TUNING}")).shows("population").press("q").exits(0);
    assert_untouched(&sandbox, TUNING);
}

#[test]
fn a_released_tuning_and_its_confirmation_run_again_today() {
    let sandbox = with_copies_of(&[TUNING]);
    sandbox.exp(&format!("tune {TUNING}/experiment.yaml --out again")).exits(0);
    assert_same_first_rounds(&sandbox, "again", 1);
    assert_eq!(read_json(&sandbox, "again", "manifest.json")["format"], 3);
    for follow_up in ["confirm", "undone"] {
        sandbox.exp(&format!("run {TUNING}/{follow_up}/experiment.yaml --out {follow_up}")).exits(0);
        assert_same_trials(&sandbox, &format!("{TUNING}/{follow_up}"), follow_up);
    }
    assert_untouched(&sandbox, TUNING);
}

#[test]
fn a_released_tuning_is_carried_on() {
    let sandbox = with_copies_of(&[TUNING]);
    sandbox.exp(&format!("tune {TUNING}/experiment.yaml --budget 170 --reuse {TUNING} --out more")).exits(0);
    let trials = sandbox.read("more/race.csv");
    assert!(sandbox.read(&format!("{TUNING}/race.csv")).lines().all(|line| trials.contains(line)));
    assert_untouched(&sandbox, TUNING);
}

#[test]
fn a_released_unfinished_tuning_opens_and_resumes_with_its_rounds() {
    let sandbox = with_copies_of(&[UNFINISHED_TUNING, TUNING]);
    sandbox.exp(&format!("show {UNFINISHED_TUNING}")).exits(3).says("46/120");
    Terminal::exp(&sandbox, &format!("watch {UNFINISHED_TUNING}")).shows("46/120").press("q").exits(0);
    assert_untouched(&sandbox, UNFINISHED_TUNING);

    let saved_rounds =
        read_json(&sandbox, UNFINISHED_TUNING, "race.json")["rounds"].as_array().unwrap().len();
    sandbox.exp(&format!("resume {UNFINISHED_TUNING}")).exits(0);
    assert!(sandbox.is_finished(UNFINISHED_TUNING));
    assert_same_first_rounds(&sandbox, UNFINISHED_TUNING, saved_rounds);

    // The old manifest is upgraded only in memory, but a follow-up run is a new folder.
    assert_eq!(read_json(&sandbox, UNFINISHED_TUNING, "manifest.json")["format"], 2);
    assert_eq!(read_json(&sandbox, UNFINISHED_TUNING, "confirm/manifest.json")["format"], 3);
    assert_opens_whole(&sandbox, UNFINISHED_TUNING, &format!("{UNFINISHED_TUNING}/confirm"));
}
