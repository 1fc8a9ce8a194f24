//! `use: command`.

use crate::sandbox::{Sandbox, number, project, wait_until};

/// A sandbox with the files of a folder in `tests/field`.
pub fn field(folder: &str) -> Sandbox {
    let sandbox = Sandbox::with("");
    for file in project("tests/field").join(folder).read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), sandbox.path(file.file_name().to_str().unwrap())).unwrap();
    }
    sandbox
}

/// Walks straight along an empty row, but does `mischief` when the goal's x is 2.
pub fn with_planner(mischief: &str) -> Sandbox {
    let sandbox = Sandbox::with(
        "maps: [{generate: {style: empty, size: 5}, pairs: [[0, 0, 1, 0], [0, 0, 2, 0], [0, 0, 3, 0]]}]
contenders: {mine: {use: command, command: [sh, planner.sh], timeout: 3}}",
    );
    let script = r#"touch ran; read map; echo '{"ready": true}'
while read case; do
  x=${case#*goal\":?}; x=${x%%,*}
  if [ $x = 2 ] && [ ! -e mended ]; then MISCHIEF; else echo "{\"waypoints\": [[0, 0], [$x, 0]]}"; fi
done"#;
    sandbox.write("planner.sh", script.replace("MISCHIEF", mischief));
    sandbox
}

#[test]
fn a_crash_a_time_out_garbage_or_an_illegal_path_costs_one_trial() {
    let mischiefs = [
        ("echo 'out of cheese' >&2; exit 7", "out of cheese"),
        ("sleep 100", "timed out"),
        ("echo =garbage", "not JSON"),
        (r#"echo '{"waypoints": [[0, 0], [9, 9], [2, 0]]}'"#, "leaves the map"),
        (r#"echo '{"waypoints": [[0, 0]]}'"#, "does not lead"),
    ];
    for (mischief, message) in mischiefs {
        let sandbox = with_planner(mischief);
        sandbox.exp("run e.yaml --out r --allow-commands").exits(3).says(message);
        let trials = sandbox.table("r/trials.csv");
        assert!(
            trials.iter().map(|row| &row["status"]).eq(["ok", "ok", "ok", "error", "ok", "ok"]),
            "{trials:?}"
        );
        assert!(trials[3]["error"].starts_with("the ") && trials[3]["error"].contains(message));
        wait_until("its programs have gone", || sandbox.processes().is_empty());

        sandbox.write("mended", "");
        sandbox.exp("resume r --retry-errors --allow-commands").exits(0).says("Running 1 trial ");
        sandbox.exp("run e.yaml --out whole --allow-commands").exits(0);
        sandbox.assert_same("whole", "r");
    }
}

#[test]
fn nothing_runs_without_leave_and_looking_runs_nothing() {
    let sandbox = with_planner("exit");
    sandbox.exp("run e.yaml").exits(2).says("--allow-commands").says("planner.sh");
    sandbox.exp("check e.yaml").exits(0);
    assert!(!sandbox.path("ran").exists() && !sandbox.path("results").exists());
    sandbox.exp("run e.yaml --out r --allow-commands").exits(3);
    std::fs::remove_file(sandbox.path("ran")).unwrap();
    sandbox.exp("resume r --retry-errors").exits(2).says("--allow-commands");
    ["show r", "report r", "watch r"].into_iter().for_each(|look| _ = sandbox.exp(look).exits(3));
    crate::terminal::Terminal::exp(&sandbox, "watch r")
        .shows("finished")
        .press("3r")
        .shows("nothing to replay");
    assert!(!sandbox.path("ran").exists());
}

#[test]
fn a_script_that_has_changed_is_refused_unless_allowed_and_is_then_never_hidden() {
    let sandbox = with_planner("exit");
    sandbox.write("mended", "");
    sandbox.exp("run e.yaml --out before --allow-commands").exits(0);
    sandbox.exp("run e.yaml --out r --allow-commands --shard 1/2").exits(0);

    sandbox.edit("planner.sh", |script| script + "\n# faster");
    sandbox
        .exp("resume r --allow-commands")
        .exits(2)
        .says("planner.sh has changed")
        .says("--allow-changed-files");
    sandbox.exp("resume r --allow-commands --allow-changed-files").exits(0);
    sandbox.exp("show r").exits(0).says("planner.sh was changed during the run");

    sandbox.exp("run e.yaml --out after --allow-commands").exits(0);
    sandbox.exp("diff before after").exits(0).says("mine: content of planner.sh");
}

/// Gives the same reply to each of 60 cases.
fn replying(extra: &str, keys: &str) -> Sandbox {
    let pairs = ["[0, 0, 4, 0]"; 60].join(", ");
    let sandbox = Sandbox::with(&format!(
        "maps: [{{generate: {{style: empty, size: 5}}, pairs: [{pairs}]}}]
contenders: {{mine: {{use: command, command: [sh, planner.sh], {keys}}}}}"
    ));
    let reply = format!(r#"{{"waypoints": [[0, 0], [4, 0]], {extra}}}"#);
    sandbox.write(
        "planner.sh",
        format!("read map; echo '{{\"ready\": true}}'; while read case; do echo '{reply}'; done"),
    );
    sandbox
}

#[test]
fn a_self_timed_program_that_does_nothing_is_not_called_slower_and_is_marked_everywhere() {
    let sandbox = replying(r#""time_ns": 1"#, "self_timed: true");
    assert!(!sandbox.exp("run e.yaml --out r --allow-commands").exits(0).err.contains("pipe"));
    let time = &sandbox.table("r/timing/summary.csv")[0];
    assert!(number(time, "mean") == 1.0 && time["verdict"] != "worse");

    for look in ["show r", "show r --format latex", "show r --format csv", "show r --metric time", "diff r r"]
    {
        sandbox.exp(look).exits(0).says("self-reported");
    }
    assert_eq!(sandbox.exp("show r --format json").json()["self_timed"][0], "mine");
    sandbox.exp("report r").exits(0);
    let files = crate::sandbox::files(&sandbox.path("r/report"), "");
    let is_marked = |figure: &str| {
        let (_, svg) = files.iter().find(|(name, _)| name.to_str().unwrap().ends_with(figure)).unwrap();
        String::from_utf8_lossy(svg).contains("self-reported")
    };
    assert!(
        is_marked("bars-time.svg") && is_marked("solved-by-time.svg") && !is_marked("bars-grid-length.svg")
    );
    crate::terminal::Terminal::exp(&sandbox, "watch r").shows("Times are self-reported for mine");
}

#[test]
fn a_claim_that_is_missing_or_longer_than_what_exp_measured_is_an_error() {
    for (extra, message) in
        [(r#""time_ns": 9e10"#, "claims a longer time"), (r#""repairs": 0"#, "no `time_ns`")]
    {
        replying(extra, "self_timed: true").exp("run e.yaml --out r --allow-commands").exits(3).says(message);
    }
}

#[test]
fn declared_metrics_become_columns_and_each_other_key_gets_one_warning() {
    let sandbox =
        replying(r#""metrics": {"open_peak": 7, "luck": "good"}, "nodes": 3"#, "metrics: {open_peak: lower}");
    let said = sandbox.exp("run e.yaml --out r --allow-commands").exits(0).err;
    assert_eq!(["`luck`", "`nodes`"].map(|key| said.matches(key).count()), [1, 1], "{said}");
    let trials = sandbox.table("r/trials.csv");
    assert_eq!([&trials[0]["open_peak"], &trials[1]["open_peak"]], ["", "7.000000"]);
    sandbox.exp("show r --metric open_peak").exits(0).says("7.00");
    assert_eq!(sandbox.table("r/timing/preparation.csv")[0]["variant"], "mine");

    sandbox.exp("check e.yaml --set objective=open_peak").exits(2).says("the baseline gives no `open_peak`");
    sandbox.exp("show r --objective open_peak").says("astar has no open peak");
    sandbox.exp("show r --limit open_peak=5").says("has open_peak 7.00, over");
    sandbox.exp("show r --limit open_peak=9").says("within open_peak 9: mine");

    for name in ["time", "line_length", "=a"] {
        replying("", &format!("metrics: {{'{name}': lower}}")).exp("check e.yaml").exits(2).says("metrics");
    }
}

#[test]
fn a_program_is_sent_the_costs_and_the_moves() {
    let sandbox = Sandbox::with(
        "{moves: 4, maps: [{file: l.txt, terrain: {S: 3}, pairs: [0, 0, 1, 0]}],
        contenders: {mine: {use: command, command: [sh, -c, 'head -n 1 > told']}}}",
    );
    sandbox.write("l.txt", ".S#");
    sandbox.exp("run e.yaml --out r --allow-commands").exits(3);
    assert!(
        sandbox
            .read("told")
            .contains(r#""rows":["..@"],"corner_cutting":false,"moves":4,"costs":[[1.0,3.0,1.0]]"#)
    );
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_is_optimal_until_its_weight_is_swept_up() {
    let sandbox = Sandbox::with("");
    sandbox.exp("init").exits(0);
    let run = "run examples/own-planner.yaml --allow-commands";
    sandbox
        .exp(&format!(
            "{run} --out t --set moves=4 --set 'maps=[{{generate: {{style: terrain, size: 40}}}}]'"
        ))
        .exits(0);
    let cost = sandbox.table("t/summary.csv").into_iter().find(|row| row["metric"] == "grid_cost").unwrap();
    assert_eq!([&cost["failed"], &cost["verdict"]], ["0", "equal"]);

    sandbox.exp(&format!("{run} --out r")).exits(0);
    let lengths: Vec<_> =
        sandbox.table("r/summary.csv").into_iter().filter(|row| row["metric"] == "grid_length").collect();
    assert!(lengths.iter().all(|row| row["failed"] == "0"));
    assert!(number(&lengths[0], "diff_pct") == 0.0 && number(&lengths[2], "diff_pct") < 0.0);
}

#[test]
#[ignore = "needs python3"]
fn empty_waypoints_from_python_mean_no_path() {
    let sandbox = field("empty-path");
    sandbox.exp("run experiment.yaml --out r --allow-commands").exits(0);
    assert!(sandbox.table("r/trials.csv").iter().map(|row| &row["status"]).eq(["no_path"; 2]));
}

#[test]
#[ignore = "needs python3"]
fn a_slow_first_call_in_python_counts_as_preparation() {
    let sandbox = field("first-call");
    sandbox.exp("run experiment.yaml --out r --allow-commands --jobs 1").exits(0);
    assert!(number(&sandbox.table("r/timing/preparation.csv")[0], "wall_ns") >= 200e6);
    assert!(sandbox.table("r/timing/trials.csv").iter().all(|row| number(row, "wall_ns") < 200e6));
}

#[test]
fn each_copy_is_warmed_up_on_a_case_that_is_never_timed_and_a_crash_there_costs_no_trial() {
    let sandbox = with_planner("exit");
    sandbox.edit("planner.sh", |script| script.replace("do\n", "do\n  echo $$ $case >> asked\n"));
    sandbox.exp("run e.yaml --out r --allow-commands --jobs 1").exits(3);
    let asked = sandbox.read("asked");
    let lines: Vec<_> = asked.lines().filter_map(|line| line.split_once(' ')).collect();
    for copy in lines.chunk_by(|a, b| a.0 == b.0) {
        let warm_ups: Vec<_> = copy.iter().map(|(_, case)| case.contains(r#""goal":[0,0]"#)).collect();
        assert!(warm_ups[0] && !warm_ups[1..].contains(&true), "{asked}");
    }

    sandbox.edit("planner.sh", |script| script.replace("$x = 2", "$x = 0"));
    sandbox.exp("run e.yaml --out s --allow-commands").exits(0);
}

/// On a map with a wall at (2, 0), `mine` gives `trace` when it is asked to, and `plain` never does.
fn tracing(trace: &str) -> Sandbox {
    let sandbox = Sandbox::with(
        "trace: true
maps: [{file: l.txt, pairs: [[0, 0, 4, 0], [4, 1, 0, 1]]}]
contenders:
  mine: {use: command, command: [sh, planner.sh, traces]}
  plain: {use: command, command: [sh, planner.sh]}",
    );
    sandbox.write("l.txt", "..#..\n.....");
    let script = r#"read map; echo '{"ready": true}'
while read case; do
  reply='"waypoints": [[0, 0], [0, 1], [4, 1], [4, 0]], "evaluations": 50'
  case "$1$case" in
    *'"start":[4,1]'*) reply='"waypoints": [[4, 1], [0, 1]]';;
    traces*'"trace":true'*) reply="$reply"', "trace": TRACE';;
  esac
  echo "{$reply}"
done"#;
    sandbox.write("planner.sh", script.replace("TRACE", trace));
    sandbox
}

#[test]
fn a_programs_trace_is_measured_by_exp_and_its_times_go_under_timing() {
    let sandbox = tracing(
        r#"[{"evaluations": 1, "waypoints": null}, {"evaluations": 2, "waypoints": [[0, 0], [4, 0]]},
            {"evaluations": 10, "time_ns": 900, "waypoints": [[0, 0], [0, 1], [4, 1], [3, 1], [4, 1], [4, 0]]}]"#
            .replace('\n', "")
            .as_str(),
    );
    let said = sandbox.exp("run e.yaml --out r --allow-commands").exits(0);
    assert!(said.out.contains("no convergence curve: plain."), "{}", said.out);
    let traces = sandbox.table("r/traces.csv");
    assert!(traces.iter().map(|row| [&row["variant"], &row["trace"]]).eq([["mine", "1: 2: 10:8 50:6"]]));
    assert!(sandbox.table("r/timing/traces.csv")[0]["trace"].starts_with("1: 2: 10:8@900 50:6@"));

    // The case that was answered without a trace counts as solved from the start.
    let curve = sandbox.table("r/curves.csv");
    assert_eq!([&curve[0], &curve[curve.len() - 1]].map(|row| number(row, "solved_pct")), [50.0, 100.0]);

    sandbox.exp("run e.yaml --out s --allow-commands --reuse r").exits(0).says("Reused 6 trials");
    sandbox.assert_same("r", "s");
    assert_eq!(sandbox.read("r/timing/traces.csv"), sandbox.read("s/timing/traces.csv"));
}

#[test]
fn a_trace_that_is_malformed_or_out_of_order_is_an_error() {
    for (trace, message) in [
        ("[[1, 2]]", "`trace` is not a list such as"),
        (r#"[{"evaluations": 1}]"#, "missing field `waypoints`"),
        (r#"[{"evaluations": 2, "waypoints": []}, {"evaluations": 1, "waypoints": []}]"#, "out of order"),
    ] {
        tracing(trace).exp("run e.yaml --out r --allow-commands").exits(3).says(message);
    }
}
