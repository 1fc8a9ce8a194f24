//! The answer's first sentences must be fair and true under the default settings.

use crate::sandbox::{Row, Sandbox, finished, number, project, rows};

/// Runs one of the experiments in `tests/field` into `r`.
fn field(command: &str, experiment: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::with("");
    let file = project("tests/field").join(experiment);
    let out =
        sandbox.exp(&format!("{command} {} --allow-commands --set timings=1 --out r", file.display())).out;
    (sandbox, out)
}

fn ranked(sandbox: &Sandbox) -> Vec<String> {
    sandbox.table("r/ranking.csv").iter().map(|row| row["variant"].clone()).collect()
}

fn summary_of(sandbox: &Sandbox, metric: &str) -> Vec<Row> {
    rows(&sandbox.exp(&format!("show r --format csv --metric {metric}")).out)
}

/// The answer's sentences, which are not wrapped in JSON.
fn answer(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    serde_json::from_value(sandbox.exp(&format!("show r --format json {flags}")).json()["answer"].clone())
        .unwrap()
}

#[test]
fn the_default_objective_follows_the_baseline() {
    for (baseline, map, objective) in [
        ("astar", "keep-80.map", "grid_length"),
        ("jps", "keep-80.map", "grid_length"),
        ("{use: astar, smooth: true}", "keep-80.map", "line_length"),
        ("theta", "keep-80.map", "line_length"),
        ("ea", "keep-80.map", "line_length"),
        ("memetic", "keep-80.map", "line_length"),
        ("astar", "{generate: {style: terrain, size: 24}}", "grid_cost"),
        ("theta", "{generate: {style: terrain, size: 24}}", "line_cost"),
    ] {
        let sandbox =
            finished(&format!("{{cases: 2, maps: [{map}], baseline: {baseline}, contenders: greedy}}"));
        assert_eq!(
            sandbox.exp("show r --format json").json()["objective"]["metric"],
            objective,
            "{baseline}"
        );
    }
}

#[test]
fn line_length_against_grid_steps_is_shown_only_on_request_and_with_a_caution() {
    let sandbox = finished("{cases: 50, maps: keep-80.map, contenders: theta}");
    let caution = "smoothing alone shortens";
    let shown = sandbox.exp("show r").out;
    assert!(!shown.contains("line") || !shown.contains("shorter"), "{shown}");
    for flags in [
        "--objective line_length",
        "--metric line_length",
        "--sort line_length",
        "--objective line_length --best",
    ] {
        sandbox.exp(&format!("show r {flags}")).exits(0).says(caution);
    }
    assert!(!sandbox.exp("show r --baseline theta --objective line_length").out.contains(caution));
    sandbox.exp(&format!("show {}", project("tests/released/format-1/pathfinding").display())).says(caution);
}

#[test]
fn an_unbeaten_baseline_is_the_first_thing_said_and_the_default_settings_are_marked() {
    let sandbox = finished(
        "{cases: 50, timings: 1, maps: keep-80.map, contenders: {ea: {sweep: {mutation_weights.correct: [1, 24.75]}}}}",
    );
    let shown = sandbox.exp("show r").says("ea (default)").says("95% interval").says("% longer").out;
    let opening = "No ea setting beats astar in grid length, on keep-80.\n\
                   The nearest is ea mutation_weights.correct=24.75: grid length ";
    assert!(shown.starts_with(opening), "{shown}");
    let defaults = &sandbox.exp("show r --format json").json()["default_variants"];
    assert_eq!(*defaults, serde_json::json!(["ea mutation_weights.correct=1"]));
    let sentences = answer(&sandbox, "").join("\n");
    assert!(sentences.contains("With its default settings, ea has grid length"), "{sentences}");
    assert!(!sentences.contains("edge"), "2 values have no edge: {sentences}");
}

#[test]
fn of_variants_with_equal_results_the_fastest_is_named_and_a_close_lead_is_not_crowned() {
    let sandbox = finished("{cases: 60, maps: keep-80.map, baseline: greedy, contenders: [dijkstra, jps]}");
    let sentences = answer(&sandbox, "");
    assert_eq!(sentences[0], "Best grid length on keep-80: jps.");
    assert!(
        sentences[2].starts_with("It is the fastest of 2 variants with the same results."),
        "{sentences:?}"
    );
    sandbox.exp("show r --best").says("use: jps");

    let sandbox = finished(
        "{cases: 60, maps: keep-80.map, baseline: greedy, contenders: {astar: {sweep: {weight: [1, 1.05]}}}}",
    );
    assert!(
        (1..6).contains(
            &(number(&summary_of(&sandbox, "grid_length --baseline weight=1.05")[1], "won") as usize)
        )
    );
    assert_eq!(answer(&sandbox, "")[0], "2 variants tie for the best grid length on keep-80.");
}

#[test]
fn a_pooled_figure_gives_its_range_when_the_maps_differ() {
    let sandbox = finished(
        "{cases: 60, timings: 1, maps: [keep-80.map, {generate: {style: empty, size: 40}}], contenders: greedy}",
    );
    let on_keep = -number(&summary_of(&sandbox, "grid_length")[0], "diff_pct");
    let sentence = &answer(&sandbox, "")[1];
    assert!(sentence.contains(&format!("(0% to {on_keep:.1}% longer by map)")), "{sentence}");
}

#[test]
fn reused_times_and_few_cases_are_marked_in_every_format() {
    let sandbox = finished("{cases: 10, maps: keep-80.map, contenders: greedy}");
    sandbox.exp("run e.yaml --out b --set contenders=[greedy,jps] --reuse r").exits(0);
    for format in ["table", "markdown", "latex"] {
        sandbox.exp(&format!("show b --format {format}")).says("reused").says("few cases");
        assert!(!sandbox.exp(&format!("show r --format {format}")).out.contains("reused"));
    }
    for row in rows(&sandbox.exp("show b --format csv").out) {
        assert_eq!((row["reused_times"] == "true", &*row["few_cases"]), (row["metric"] == "time", "true"));
    }
    assert_eq!(sandbox.exp("show b --format json --metric time").json()["summary"][0]["reused_times"], true);
    sandbox.shell("\"$EXP\" report b && cat b/report/*bars-time.svg").says("reused").says("few cases");
}

#[test]
#[ignore = "needs the Moving AI maps"]
fn variants_that_never_win_are_worse() {
    let sandbox =
        Sandbox::with(&std::fs::read_to_string(project("tests/field/never-better/experiment.yaml")).unwrap());
    std::os::unix::fs::symlink(project("../shared/movingai"), sandbox.path("cache")).unwrap();
    sandbox.exp("run e.yaml --set timings=1 --out r").exits(0);
    let summary = summary_of(&sandbox, "grid_length");
    assert_eq!(summary.len(), 6);
    assert!(
        summary.iter().all(|row| row["verdict"] == "worse" && number(row, "joint_high") < 0.0),
        "{summary:?}"
    );
}

#[test]
#[ignore = "needs python3"]
fn a_python_planner_that_is_worse_on_every_case_is_worse_despite_an_outlier() {
    let (sandbox, _) = field("run", "made-up-metric/one-outlier.yaml");
    assert_eq!(summary_of(&sandbox, "m")[0]["verdict"], "worse");
}

#[test]
#[ignore = "needs python3"]
fn a_python_planner_gains_nothing_by_failing() {
    let (sandbox, _) = field("run", "made-up-metric/zero-baseline.yaml");
    assert_eq!(ranked(&sandbox).last().unwrap(), "quitter");

    let (sandbox, _) = field("run", "free-failures/experiment.yaml");
    assert_eq!(ranked(&sandbox).last().unwrap(), "mine params.risky=true");

    let (_, said) = field("tune", "crash-beats-working/experiment.yaml");
    assert!(said.starts_with("The tuned mine is better than untuned"), "{said}");
    assert!(said.contains("All of the gain comes from fewer failures"), "{said}");
}

#[test]
#[ignore = "needs python3"]
fn a_python_planners_tiny_values_keep_their_digits() {
    let (sandbox, said) = field("run", "made-up-metric/tiny.yaml");
    let row = &summary_of(&sandbox, "m")[0];
    assert_eq!([&row["baseline_mean"], &row["mean"], &row["diff_pct"]], ["4e-7", "1e-9", "99.7500"]);
    assert!(said.contains("m 99.75% lower") && said.contains("4.00e-7"), "{said}");
}

#[test]
#[ignore = "needs python3"]
fn of_two_equal_python_planners_neither_is_the_best_on_one_of_forty_maps() {
    let (sandbox, _) = field("run", "made-up-metric/twins.yaml");
    let verdicts = summary_of(&sandbox, "m");
    assert!(verdicts.iter().any(|row| row["verdict"] != "noise"), "some map must stand out by chance");
    assert!(answer(&sandbox, "").iter().all(|sentence| !sentence.contains("the best is")));
}

#[test]
fn a_table_that_is_too_wide_gives_up_the_scores_before_the_time_and_the_parameters() {
    let sandbox = finished(
        "{cases: 50, maps: [keep-80.map], contenders: {ea: {generations: 10, sweep: {
            mutation_weights.correct: [1, 24.75], genome_length: [[2, 5], [2, 10]], elitism_ratio: [0.1, 0.5]}}}}",
    );
    let shown = sandbox.exp("show r").exits(0).says(" failed) ").says("no room for the scores").out;
    let headings = shown.lines().find(|line| line.starts_with(" rank")).unwrap();
    for heading in ["correc", "genome", "elitis", "time", "95% interval"] {
        assert!(headings.contains(heading), "{shown}");
    }
}
