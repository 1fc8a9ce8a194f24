//! `time_limit`: equal time for the planners that iterate. No test here depends on the machine's speed.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, finished, number, project};

const LIMITED: &str =
    "{cases: 4, time_limit: 3ms, trace: true, maps: [keep-80.map], contenders: {ea: {}, jps: {}}}";

/// Each variant's value of a parameter, in order.
fn saved(sandbox: &Sandbox, folder: &str, key: &str) -> Vec<Value> {
    let manifest: Value = serde_json::from_str(&sandbox.read(&format!("{folder}/manifest.json"))).unwrap();
    manifest["variants"].as_array().unwrap().iter().map(|variant| variant["params"][key].clone()).collect()
}

#[test]
fn a_planner_works_until_its_time_is_up_and_every_reader_says_so() {
    let sandbox = finished(LIMITED);
    assert_eq!(saved(&sandbox, "r", "time_limit"), [Value::Null, json!("3ms"), Value::Null]);
    let times = sandbox.table("r/timing/trials.csv");
    assert!(times.iter().filter(|row| row["variant"] == "ea").all(|row| number(row, "wall_ns") >= 3e6));

    let note = "A time limit stops ea, so the results depend on the machine";
    for command in ["show r", "show r --format markdown", "show r --format latex", "diff r r"] {
        sandbox.exp(command).exits(0).says(note);
    }
    assert_eq!(sandbox.exp("show r --format json").json()["time_limited"], json!(["ea"]));
    sandbox.exp("report r").exits(0);
    assert!(sandbox.read("r/report/index.html").contains(note));
}

#[test]
fn the_answer_names_effects_on_time_only_if_the_limit_does_not_set_it() {
    for (sweep, has_effects) in [("selection: [rank, roulette]", false), ("time_limit: [1ms, 2ms]", true)] {
        let sandbox = finished(&format!(
            "{{cases: 6, time_limit: 1ms, maps: [keep-80.map], contenders: {{ea: {{sweep: {{{sweep}}}}}}}}}"
        ));
        let shown = sandbox.exp("show r").exits(0).says("What matters for ea's grid length");
        assert_eq!(shown.out.contains("What matters for ea's time"), has_effects, "{sweep}");
    }
}

#[test]
fn a_limited_trial_is_traced_from_its_recorded_evaluations() {
    let sandbox = finished(LIMITED);
    let trials = sandbox.table("r/trials.csv");
    let traces = sandbox.table("r/traces.csv");
    assert_eq!(traces.len(), 4);
    for (trial, trace) in trials.iter().filter(|row| row["variant"] == "ea").zip(&traces) {
        let (evaluations, value) = trace["trace"].rsplit(' ').next().unwrap().split_once(':').unwrap();
        let length = (trial["status"] == "ok").then(|| number(trial, "grid_length"));
        assert_eq!((evaluations, value.parse().ok()), (trial["evaluations"].as_str(), length));
    }
}

#[test]
fn limited_trials_are_never_reused() {
    let sandbox = finished(LIMITED);
    sandbox.exp("run e.yaml --out again --reuse r").exits(0).says("`ea` cannot be reused from r");
    for row in sandbox.table("again/timing/trials.csv") {
        assert_eq!(row["reused"] == "0", row["variant"] == "ea");
    }
}

#[test]
fn a_limit_lifts_only_the_defaults_and_the_saved_experiment_means_the_same() {
    let sandbox = finished(
        "{cases: 2, time_limit: 1ms, maps: [caves-48.map], contenders: {
            ea: {sweep: {time_limit: [none, 2ms]}}, short: {use: ea, generations: 3}, free: {use: ea, time_limit: none}}}",
    );
    sandbox.exp("run r/experiment.yaml --out again").exits(0);
    for folder in ["r", "again"] {
        assert_eq!(json!(saved(&sandbox, folder, "generations")), json!([null, 100, 1_000_000_000, 3, 100]));
        assert_eq!(json!(saved(&sandbox, folder, "time_limit")), json!([null, null, "2ms", "1ms", null]));
    }
}

#[test]
fn every_planner_of_the_tower_puzzle_takes_a_limit() {
    let sandbox = finished("{kind: towers, cases: 2, time_limit: 30ms, trace: true, maps: [{board: 3}]}");
    let times = sandbox.table("r/timing/trials.csv");
    assert!(times.len() == 6 && times.iter().all(|row| number(row, "wall_ns") >= 3e7));
}

#[test]
fn a_limit_without_a_unit_or_without_an_effect_is_refused() {
    let check = |experiment: &str| Sandbox::with(experiment).exp("check e.yaml").exits(2);
    check("maps: [keep-80.map]\ntime_limit: 2").says("e.yaml:2").says("with its unit, as in 2ms");
    check("maps: [keep-80.map]\ncontenders:\n  ea: {time_limit: 25h}")
        .says("e.yaml:3")
        .says("from 1us to 24h");
    check("{maps: [keep-80.map], time_limit: 2ms, contenders: [jps]}")
        .says("none of these planners iterates");
    check("{maps: [keep-80.map], time_limit: 2ms, contenders: {ea: {time_limit: 1ms}}}")
        .says("has no effect");
    check("{maps: [keep-80.map], contenders: {ea: {sweep: {time_limit: {from: 1ms, to: 4ms}}}}}")
        .says("list the times");
    check("{kind: program, time_limit: 2s, baseline: {command: [date]}}").says("use `timeout`");
}

#[test]
#[ignore = "needs python3"]
fn a_python_planner_is_sent_the_limit_and_is_named_if_it_ignores_it() {
    let sandbox = Sandbox::with(
        "{cases: 2, time_limit: 2ms, maps: [{generate: {style: empty, size: 8}}],
          contenders: {mine: {use: command, command: [python3, slow.py], metrics: {limit: lower}}}}",
    );
    std::fs::copy(project("examples/exp_planner.py"), sandbox.path("exp_planner.py")).unwrap();
    let planner = "
import time
from exp_planner import serve
def plan(grid, case):
    case.report(limit=case.time_limit)
    while not case.is_out_of_time():
        pass
    time.sleep(0.01)
    return [case.start, case.goal]
serve(plan)";
    sandbox.write("slow.py", planner);
    sandbox.exp("run e.yaml --out r --allow-commands").exits(0).says("the variants did not get equal time");
    let trials = sandbox.table("r/trials.csv");
    assert!(
        trials.iter().filter(|row| row["variant"] == "mine").map(|row| number(row, "limit")).eq([0.002; 2])
    );
}
