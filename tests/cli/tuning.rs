//! `exp tune`.

mod held_out;
mod repair;
mod rules;

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use crate::sandbox::{Sandbox, files, number, project, wait_until};
use crate::terminal::Terminal;

const TUNED: &str = "
cases: 60
budget: 300
maps: [keep-80.map, caves-48.map]
contenders:
  ea:
    generations: 15
    tune:
      population: {from: 4, to: 60, scale: log}
      mutation_weights.correct: {from: 0.1, to: 100, scale: log}
      genome_length: [[2, 5], [4, 20]]
";

fn tuned(experiment: &str, flags: &str) -> (Sandbox, Value) {
    let sandbox = Sandbox::with(experiment);
    sandbox.exp(&format!("tune e.yaml --out r {flags}")).exits(0);
    let winner = sandbox.exp("show r --format json").exits(0).json()["tuning"]["winner"].take();
    (sandbox, winner)
}

/// A sandbox with the files of a folder in `tests/field`.
fn with_field_folder(name: &str) -> Sandbox {
    let sandbox = Sandbox::with("");
    for (file, bytes) in files(&project("tests/field").join(name), "") {
        sandbox.write(file.to_str().unwrap(), bytes);
    }
    sandbox
}

/// Checks that two finished tunings have the same bytes outside `timing/`.
#[track_caller]
fn assert_same_tuning(sandbox: &Sandbox, a: &str, b: &str) {
    let [a, b] = [a, b].map(|folder| files(&sandbox.path(folder), "timing"));
    assert_eq!(a.keys().collect::<Vec<_>>(), b.keys().collect::<Vec<_>>());
    assert!(a.contains_key(Path::new("undone/trials.csv")));
    for (name, bytes) in &a {
        assert!(*bytes == b[name], "{} differs", name.display());
    }
}

#[test]
fn the_winner_is_confirmed_on_fresh_cases_and_its_gain_is_traced_to_the_change_that_earned_it() {
    let (sandbox, winner) = tuned(TUNED, "");
    assert_eq!(winner["verdict"], "better");
    let changes = sandbox.table("r/changes.csv");
    let greatest = changes.iter().max_by(|a, b| number(a, "diff_pct").total_cmp(&number(b, "diff_pct")));
    assert_eq!(greatest.unwrap()["parameter"], "mutation_weights.correct");

    let candidates = sandbox.table("r/candidates.csv");
    let keys = ["population", "mutation_weights.correct", "genome_length"];
    let settings: Vec<_> = candidates.iter().map(|row| keys.map(|key| &row[key])).collect();
    assert_eq!(settings[0], ["40", "1", "2..5"], "the untuned settings come first");
    assert_eq!(settings.iter().collect::<HashSet<_>>().len(), settings.len());
    assert!((250.0..=300.0).contains(&candidates.iter().map(|row| number(row, "trials")).sum()));

    let ends = |row: &crate::sandbox::Row| {
        ["map", "start_x", "start_y", "goal_x", "goal_y"].map(|key| row[key].clone())
    };
    let all = sandbox.table("r/cases.csv");
    let raced: HashSet<_> = all.iter().filter(|row| number(row, "case") % 2.0 == 0.0).map(ends).collect();
    let fresh = sandbox.table("r/confirm/cases.csv");
    assert!(fresh.len() == 120 && !fresh.iter().any(|row| raced.contains(&ends(row))));
}

#[test]
fn the_folder_opens_everywhere_and_its_best_runs_from_anywhere() {
    let (sandbox, _) = tuned(TUNED, "");
    ["keep-80.map", "caves-48.map"]
        .into_iter()
        .for_each(|map| std::fs::remove_file(sandbox.path(map)).unwrap());
    std::fs::rename(sandbox.path("r"), sandbox.path("moved")).unwrap();
    sandbox.exp("run moved/best.yaml --out best").exits(0);
    assert_eq!(sandbox.table("best/variants.csv")[1]["variant"], "ea");

    sandbox.exp("show moved").exits(0).says("ea is better than untuned");
    sandbox.exp("show moved --best").exits(0).says("generations: 15");
    sandbox.exp("diff moved moved/confirm").exits(0);
    sandbox.exp("report moved").exits(0);
    assert!(sandbox.read("moved/report/index.html").contains("better than untuned"));

    let mut terminal = Terminal::exp(&sandbox, "watch moved");
    terminal.shows("better than untuned").shows("population");
    [(0, 0), (1, 1), (20, 5), (40, 12), (120, 40)]
        .into_iter()
        .for_each(|(columns, rows)| terminal.resize(columns, rows));
    terminal
        .shows("population")
        .press("\r")
        .shows("Overview")
        .press("q")
        .shows("population")
        .press("q")
        .exits(0);
}

#[test]
fn jobs_and_kills_change_no_byte() {
    let (sandbox, _) = tuned(&TUNED.replace("generations: 15", "generations: 60"), "--jobs 1");
    let mut process = sandbox.spawn("tune e.yaml --out k --jobs 3");
    for (folder, lines) in [("k", 30), ("k", 200), ("k/confirm", 1)] {
        wait_until("there is progress", || {
            sandbox.journalled(folder) >= lines || sandbox.is_finished(folder)
        });
        process.kill();
        assert!(lines != 30 || !sandbox.is_finished("k"), "the kill came too late to prove anything");
        process = sandbox.spawn("resume k --jobs 2");
    }
    assert_eq!(process.exit_code(), Some(0));
    assert_same_tuning(&sandbox, "r", "k");
}

/// It goes by way of (via, via), where `VIA` is a shell's sum of its one parameter `x` and the trial's `seed`.
fn with_program(via: &str) -> Sandbox {
    let sandbox = Sandbox::with(
        "{cases: 60, budget: 100, maps: [{generate: {style: empty, size: 30}}], contenders: {mine: {use: command,
        command: [sh, planner.sh], params: {x: 29}, tune: {params.x: {from: 0, to: 29}}}}}",
    );
    let script = r#"read map; x=${map#*\"x\":}; x=${x%%\}*}; echo '{"ready": true}'
while read case; do
  start=${case#*start\":}; goal=${case#*goal\":}; seed=${case#*seed\":}; seed=${seed%\}}; via=$((VIA))
  echo "{\"waypoints\": [${start%%]*}], [$via, $via], ${goal%%]*}]]}"
done"#;
    sandbox.write("planner.sh", script.replace("VIA", via));
    sandbox
}

#[test]
fn a_parameter_that_only_deals_other_luck_earns_no_gain() {
    let sandbox = with_program("seed / (x + 1) % 30");
    let verdict = |seed: usize| {
        sandbox.exp(&format!("tune e.yaml --out r{seed} --seed {seed} --allow-commands")).exits(0);
        sandbox.exp(&format!("show r{seed} --format json")).json()["tuning"]["winner"]["verdict"].take()
    };
    let verdicts: Vec<_> = (0..10).map(verdict).collect();
    let count = |wanted| verdicts.iter().filter(|verdict| **verdict == wanted).count();
    assert!(count("better") <= 1 && count("noise") >= 5, "{verdicts:?}");
}

#[test]
fn a_limit_is_kept_or_the_winner_is_said_to_break_it() {
    let limited =
        |limit: &str| format!("{TUNED}objective: {{metric: line_length, limits: {{evaluations: {limit}}}}}");
    let (_, winner) = tuned(&limited("300"), "");
    assert!(winner["within_limits"] == true && winner["values"]["population"].as_u64() < Some(30));

    let (sandbox, winner) = tuned(&limited("1"), "");
    assert_eq!(winner["within_limits"], false);
    sandbox.exp("show r").says("breaks a limit").says("loosen them");
}

#[test]
fn contenders_of_any_kind_compete_for_one_budget() {
    let towers = "{kind: towers, cases: 10, budget: 60, maps: [{board: 3}], contenders: {
        ga: {generations: 5, tune: {population: {from: 4, to: 30}}}, anneal: {tune: {steps: [10, 100, 1000]}}}}";
    let (sandbox, _) = tuned(towers, "");
    let contenders: HashSet<_> =
        sandbox.table("r/candidates.csv").into_iter().map(|row| row["contender"].clone()).collect();
    assert_eq!(contenders.len(), 2);
}

#[test]
fn a_program_has_its_params_tuned() {
    let sandbox = with_program("x");
    sandbox.exp("tune e.yaml").exits(2).says("--allow-commands");
    sandbox.exp("tune e.yaml --out r --allow-commands").exits(0);
    let via = sandbox.exp("show r --format json").json()["tuning"]["winner"]["values"]["params.x"].as_u64();
    assert!((9..=20).contains(&via.unwrap()), "{via:?}");
}

#[test]
fn a_race_that_nothing_can_score_ends_and_says_so() {
    let sandbox = Sandbox::with(
        "{budget: 50, maps: [{file: split.map, pairs: [[0, 0, 2, 0], [2, 0, 0, 0]]}],
        contenders: {ea: {tune: {population: {from: 4, to: 9}}}}}",
    );
    sandbox.write("split.map", "type octile\nheight 1\nwidth 3\nmap\n.@.\n");
    sandbox.exp("tune e.yaml --out r").exits(0).says("solved none");
}

#[test]
fn mistakes_are_named() {
    let sandbox = Sandbox::with(TUNED);
    sandbox.exp("check e.yaml").exits(0).says("4 to 60, whole, log");
    sandbox.exp("run e.yaml").exits(2).says("exp tune");
    sandbox.exp("tune e.yaml --budget 20").exits(2).says("too few");
    sandbox.exp("tune e.yaml --shard 1/2").exits(2).says("--shard");
    for (tune, message) in [
        ("population: {from: 9, to: 4}", "from"),
        ("population: {from: 0, to: 9}", "population"),
        ("elitism_ratio: {from: 0, to: 0.5, scale: log}", "log"),
        ("populaton: [4, 8]", "population"),
        ("population: [4]", "single value"),
        ("population: [4, 4]", "twice"),
        ("genome_length: [2, 5]", "one value or two"),
    ] {
        sandbox.write("e.yaml", format!("maps: [keep-80.map]\ncontenders: {{ea: {{tune: {{{tune}}}}}}}"));
        sandbox.exp("check e.yaml").exits(2).says(message).says("e.yaml:2");
    }
    sandbox.write("e.yaml", "maps: [keep-80.map]");
    sandbox.exp("tune e.yaml").exits(2).says("tune:");
    assert!(!sandbox.path("results").exists());
}
