//! Stalls, calibration, the drift between runs, and the cost of preparation.
//!
//! These tests must hold on a busy machine. There, any timing may be disturbed and retried, so they never compare a
//! measured time with a fixed upper bound.

use std::collections::HashSet;
use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::sandbox::{Process, Row, Sandbox, number, wait_until};

const STALL: Duration = Duration::from_secs(2);

/// Continues a stopped process, and returns the nanoseconds from then until its exit. A timing that began after the
/// stall cannot be longer than that, however busy the machine is.
fn continue_to_exit(process: Process) -> f64 {
    let continued = Instant::now();
    process.signal(Signal::CONT);
    assert_eq!(process.exit_code(), Some(0));
    continued.elapsed().as_nanos() as f64
}

/// The CPU time of the process's worker thread, to the nearest 10 ms. `None` if there is no worker.
fn worker_cpu_time(process: &Process) -> Option<Duration> {
    let threads = fs::read_dir(format!("/proc/{}/task", process.0.id())).ok()?;
    threads.flatten().find_map(|thread| {
        let stat = fs::read_to_string(thread.path().join("stat")).ok()?;
        let (_, fields) = stat.split_once("(worker) ")?;
        let user_and_system = fields.split(' ').skip(11).take(2);
        let ticks: u64 = user_and_system.map(|field| field.parse::<u64>().unwrap()).sum();
        Some(Duration::from_millis(10 * ticks))
    })
}

/// The times of the contender, in a run of one case.
fn contenders_times(sandbox: &Sandbox) -> Row {
    sandbox.table("r/timing/trials.csv").swap_remove(1)
}

fn run_info(sandbox: &Sandbox, folder: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{folder}/timing/run.json"))).unwrap()
}

fn edit_writer(sandbox: &Sandbox, folder: &str, change: impl FnOnce(&mut Value)) {
    let mut info = run_info(sandbox, folder);
    change(&mut info["writers"][0]);
    sandbox.write(&format!("{folder}/timing/run.json"), info.to_string());
}

/// Replaces the wall time of every trial with the nanoseconds that `time_of` gives for its variant.
fn set_times(sandbox: &Sandbox, folder: &str, time_of: impl Fn(&str) -> u32) {
    let name = format!("{folder}/timing/trials.csv");
    let mut table = String::from("map,case,variant,repeat,wall_ns,cpu_ns,reused\n");
    for row in sandbox.table(&name) {
        let key = ["map", "case", "variant", "repeat"].map(|column| row[column].as_str()).join(",");
        table += &format!("{key},{},1,0\n", time_of(&row["variant"]));
    }
    sandbox.write(&name, table);
}

/// An experiment of one case. When its program gets the case, it appends its process id to `asked`, does `work`,
/// and then answers.
fn with_program(timeout: u64, work: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "maps: [{{generate: {{style: empty, size: 5}}, pairs: [[0, 0, 1, 0]]}}]
contenders: {{mine: {{use: command, command: [sh, planner.sh], timeout: {timeout}}}}}"
    ));
    let script = r#"read map; echo '{"ready": true}'
read warm_up; echo '{"waypoints": null}'
while read case; do echo $$ >> asked; WORK; echo '{"waypoints": [[0, 0], [1, 0]]}'; done"#;
    sandbox.write("planner.sh", script.replace("WORK", work));
    sandbox.write("asked", "");
    sandbox
}

/// How many copies of the program got the case. Fails if any copy got it twice.
#[track_caller]
fn copies_asked(sandbox: &Sandbox) -> usize {
    let asked = sandbox.read("asked");
    let copies: HashSet<_> = asked.lines().collect();
    assert_eq!(copies.len(), asked.lines().count(), "a copy was asked twice: {asked}");
    copies.len()
}

#[test]
fn a_stall_is_not_saved_as_a_trials_time() {
    // Apart from the one long trial, the worker needs far less CPU time than this.
    const INSIDE_THE_TRIAL: Duration = Duration::from_millis(50);

    // If the trial was too short for the stall to hit it, a longer one is tried.
    for generations in [10_000, 40_000, 160_000, 640_000] {
        let sandbox = Sandbox::with(&format!(
            "{{cases: 1, timings: 1, maps: [caves-48.map], contenders: {{ea: {{generations: {generations}}}}}}}"
        ));
        let process = sandbox.spawn("run e.yaml --out r --jobs 1");
        wait_until("the trial has begun", || {
            worker_cpu_time(&process) >= Some(INSIDE_THE_TRIAL) || sandbox.is_finished("r")
        });
        process.signal(Signal::STOP);
        sleep(STALL);
        let cpu_before_stall = worker_cpu_time(&process);
        let ns_after_stall = continue_to_exit(process);

        let times = contenders_times(&sandbox);
        let hit_first_timing =
            cpu_before_stall.is_some_and(|cpu| (cpu.as_nanos() as f64) < number(&times, "cpu_ns") / 2.0);
        if hit_first_timing {
            assert!(number(&times, "wall_ns") <= ns_after_stall, "{times:?} in {ns_after_stall} ns");
            return;
        }
    }
    panic!("the stall never hit the trial");
}

#[test]
fn a_programs_waiting_is_its_own_time_and_it_is_asked_once() {
    // A busy machine can cause a real stall, and so a retry. If waiting caused retries, every run would have them.
    wait_until("a run asks the program only once", || {
        let sandbox = with_program(60, "sleep 0.3");
        sandbox.exp("run e.yaml --out r --allow-commands").exits(0);
        assert!(number(&contenders_times(&sandbox), "wall_ns") >= 3e8);
        copies_asked(&sandbox) == 1
    });
}

#[test]
fn a_stall_is_neither_a_programs_time_nor_its_time_out_and_a_new_copy_is_asked() {
    // The first copy stops exp itself, so the stall is always inside its trial. The journal's name ends with exp's
    // process id. That copy then answers only if the file `answer` appears.
    let work = r#"if [ ! -e stopped ]; then
  journal=$(basename r/live/*.journal .journal); kill -STOP "${journal##*-}"; touch stopped
  until [ -e answer ]; do sleep 0.05; done
fi"#;

    for times_out in [true, false] {
        let (timeout, stall) = if times_out { (5, Duration::from_secs(6)) } else { (60, STALL) };
        let sandbox = with_program(timeout, work);
        let process = sandbox.spawn("run e.yaml --out r --allow-commands");
        wait_until("the program has stopped exp", || sandbox.path("stopped").exists());
        sleep(stall);
        if !times_out {
            sandbox.write("answer", "");
        }
        let ns_after_stall = continue_to_exit(process);

        assert_eq!(sandbox.table("r/trials.csv")[1]["status"], "ok");
        assert!(number(&contenders_times(&sandbox), "wall_ns") <= ns_after_stall);
        assert!(copies_asked(&sandbox) >= 2);
        wait_until("the programs have ended", || sandbox.processes().is_empty());
    }
}

#[test]
fn every_shard_keeps_its_calibration_for_each_map() {
    let counts = |writer: &Value| {
        ["0", "1"].map(|map| writer["reference"][map]["dense"]["count"].as_u64().unwrap_or_default())
    };

    // A disturbed calibration is dropped, so on a busy machine a run may have none for some map.
    wait_until("both writers of a run have calibrated on both maps", || {
        let sandbox = Sandbox::with("{cases: 40, maps: [keep-80.map, caves-48.map]}");
        sandbox.exp("run e.yaml --out r --shard 1/2").exits(0);
        let heartbeat = fs::read(&sandbox.live_files("r", "heartbeat")[0]).unwrap();
        sandbox.exp("resume r").exits(0);

        let info = run_info(&sandbox, "r");
        let [shard, finisher] = [0, 1].map(|writer| counts(&info["writers"][writer]));
        assert_eq!(shard, counts(&serde_json::from_slice(&heartbeat).unwrap()));
        !shard.contains(&0) && !finisher.contains(&0)
    });
}

#[test]
fn the_gate_blames_the_planner_only_for_what_the_calibration_does_not_explain() {
    let sandbox = Sandbox::with("{cases: 60, maps: [caves-48.map], contenders: [jps]}");
    sandbox.exp("run e.yaml --out a").exits(0);
    sandbox.exp("run e.yaml --out b").exits(0);
    let set_calibration = |folder: &str, nanoseconds: f64| {
        let timings = json!({"count": 10, "sum_ns": 10.0 * nanoseconds, "sum_of_squares": 10.0 * nanoseconds * nanoseconds});
        edit_writer(&sandbox, folder, |writer| {
            writer["reference"] = json!({"0": {"branchy": timings, "dense": timings}})
        });
    };
    let gate = || sandbox.exp("diff a b --fail-on-regression 5 --with-time");

    set_times(&sandbox, "a", |_| 1000);
    set_times(&sandbox, "b", |_| 1200);
    set_calibration("a", 50.0);
    set_calibration("b", 50.0);
    gate().exits(1);
    set_calibration("b", 60.0);
    gate().exits(0);

    // Without a calibration, a slowdown of 20% may be drift, but 3 times as long cannot be.
    edit_writer(&sandbox, "a", |writer| _ = writer.as_object_mut().unwrap().remove("reference"));
    set_calibration("b", 50.0);
    gate().exits(0);
    set_times(&sandbox, "b", |_| 3000);
    gate().exits(1);
}

#[test]
fn on_an_unsteady_machine_the_gate_uses_an_unchanged_baseline_as_a_control() {
    let sandbox = Sandbox::with("{cases: 60, maps: [caves-48.map], contenders: [jps]}");
    for (folder, flags) in
        [("a", ""), ("b", ""), ("weighted", "--set baseline.weight=1.5 --set baseline.use=astar")]
    {
        sandbox.exp(&format!("run e.yaml --out {folder} {flags}")).exits(0);
        // These readings vary by 10%, so calibration alone cannot detect a slowdown of 30%.
        let timings = json!({"count": 25, "sum_ns": 2500.0, "sum_of_squares": 252_400.0});
        edit_writer(&sandbox, folder, |writer| {
            writer["reference"] = json!({"0": {"branchy": timings, "dense": timings}})
        });
        set_times(&sandbox, folder, |variant| if folder != "a" && variant == "jps" { 1300 } else { 1000 });
    }
    let gate = |folder| sandbox.exp(&format!("diff a {folder} --fail-on-regression 20 --with-time"));
    gate("b").exits(1).says("jps on caves-48: time 30.0% slower");
    gate("weighted").exits(0).says("not significant");
}

#[test]
fn a_limit_on_time_fails_the_gate_only_if_the_time_changed_by_more_than_chance() {
    let sandbox = Sandbox::with(
        "{cases: 60, maps: [caves-48.map], contenders: [jps], objective: {limits: {time: 2x}}}",
    );
    sandbox.exp("run e.yaml --out a").exits(0);
    sandbox.exp("run e.yaml --out b").exits(0);
    let gate = |jps_ns: u32| {
        for (folder, jps_ns) in [("a", 1990), ("b", jps_ns)] {
            edit_writer(&sandbox, folder, |writer| _ = writer.as_object_mut().unwrap().remove("reference"));
            set_times(&sandbox, folder, |variant| if variant == "jps" { jps_ns } else { 1000 });
        }
        sandbox.exp("diff a b --fail-on-regression 5")
    };
    gate(2010).exits(0).says("over the limit of 2x, but the change from A is not significant");
    gate(5000).exits(1).says("jps has time 5.00x, over the limit of 2x");
}

#[test]
fn preparation_is_shown_with_the_queries_that_pay_for_it_and_outlives_reuse() {
    let sandbox = Sandbox::with("{baseline: dijkstra, maps: [keep-80.map], contenders: [jps, subgoals]}");
    sandbox.exp("run e.yaml --out r --jobs 1").exits(0).says("pays off");
    assert!(
        sandbox.read("r/timing/preparation.csv").starts_with("map,variant,wall_ns,bytes\nkeep-80,subgoals,")
    );

    sandbox.exp("report r").exits(0);
    assert!(sandbox.read("r/report/index.html").contains("pays off"));
    crate::terminal::Terminal::exp(&sandbox, "watch r").shows("subgoals prepares a map in");

    sandbox.exp("run e.yaml --out again --reuse r --set contenders=[subgoals]").exits(0).says("Reused 200");
    assert_eq!(sandbox.read("again/timing/preparation.csv"), sandbox.read("r/timing/preparation.csv"));

    edit_writer(&sandbox, "r", |writer| writer["preparations"][0]["wall_ns"] = 100_100.into());
    let pays_off_after = |subgoals_ns: u32| {
        set_times(&sandbox, "r", |variant| if variant == "subgoals" { subgoals_ns } else { 1000 });
        let json = sandbox.exp("show r --format json --metric time").exits(0).json();
        assert_eq!(json["preparation"][0]["variant"], "subgoals");
        json["preparation"][0]["pays_off_after"].as_u64()
    };
    // At 200 ns, each query saves 800 ns, and 100,100 / 800 = 125.1. An equal or slower query never pays off.
    assert_eq!([200, 1000, 3000].map(pays_off_after), [Some(126), None, None]);
}
