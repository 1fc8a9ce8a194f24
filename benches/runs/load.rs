//! The cost of parallel jobs, large runs and the dashboard. Memory and CPU time are read from `/proc`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::{EXP, Sandbox};
use crate::terminal::{DOWN, Terminal};
use crate::with_examples;

/// Runs exp, and returns its wall time in seconds and its peak memory in MB. The memory is sampled, so it is too low
/// for a command that takes only a few milliseconds.
pub fn cost(sandbox: &Sandbox, exp: &Path, arguments: &str, status: i32) -> [f64; 2] {
    let mut command = Command::new(exp);
    command.args(arguments.split(' ')).current_dir(sandbox.path("")).envs(sandbox.environment());
    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();

    let mut peak = 0.0_f64;
    while child.try_wait().unwrap().is_none() {
        let proc_status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kib = proc_status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak = peak.max(kib.unwrap_or(0.0) * 1024.0 / 1e6);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert_eq!(child.wait().unwrap().code(), Some(status), "{} {arguments}", exp.display());
    [started.elapsed().as_secs_f64(), peak]
}

/// Runs exp, prints its time and memory, and returns the time in seconds.
fn measure(sandbox: &Sandbox, what: &str, arguments: &str) -> f64 {
    let [seconds, peak] = cost(sandbox, Path::new(EXP), arguments, 0);
    println!("  {what:44} {seconds:6.2} s {peak:5.0} MB");
    seconds
}

pub fn jobs() {
    let sandbox = with_examples("");
    let mut runs = 0;
    let mut seconds = |processes: usize, jobs: usize| {
        let started = Instant::now();
        let start = |_| {
            runs += 1;
            sandbox
                .spawn(&format!("run experiments/baldursgate.yaml --cases 200 --jobs {jobs} --out r{runs}"))
        };

        let children: Vec<_> = (0..processes).map(start).collect();
        for mut child in children {
            assert!(child.0.wait().unwrap().success());
        }
        started.elapsed().as_secs_f64()
    };

    let mut best = [f64::MAX; 3];
    for _ in 0..4 {
        best = [best[0].min(seconds(1, 1)), best[1].min(seconds(1, 2)), best[2].min(seconds(2, 1))];
    }
    println!("  two jobs are {:.2}x as fast as one, by the best of 4 runs each", best[0] / best[1]);
    println!(
        "  two separate runs at once are {:.2}x as fast, which is the limit of this machine",
        2.0 * best[0] / best[2]
    );
}

pub fn million() {
    let sandbox = Sandbox::with("{maps: [caves-48.map], contenders: {twin: astar}}");
    let tenth = measure(&sandbox, "run 100,000 trials", "run e.yaml --cases 50000 --out tenth");
    let whole = measure(&sandbox, "run 1,000,000 trials", "run e.yaml --cases 500000 --out whole");
    println!("  ten times the trials take {:.1}x as long", whole / tenth);
    // This measures the analysis that ends a run, plus the time to read the trial tables.
    sandbox.shell("rm whole/summary.csv whole/ranking.csv whole/timing/findings.json").exits(0);
    let figures = measure(&sandbox, "recompute all their statistics", "resume whole");
    println!("  which is {:.1}% of the run", figures / whole * 100.0);
    sandbox.exp("run e.yaml --cases 500000 --out half --shard 1/2").exits(0);
    measure(&sandbox, "resume them from half way", "resume half");
    measure(&sandbox, "show them", "show whole");
    let started = Instant::now();
    Terminal::exp(&sandbox, "watch whole").shows("500,000 cases");
    println!("  {:44} {:6.2} s", "watch them, to the first screen", started.elapsed().as_secs_f64());
}

pub fn maps() {
    let map = |seed| format!("{{generate: {{style: town, size: 512, seed: {seed}}}, name: town-{seed}}}");
    let sandbox =
        Sandbox::with(&format!("{{cases: 10, maps: [{}]}}", (0..75).map(map).collect::<Vec<_>>().join(", ")));
    measure(&sandbox, "75 maps of 512x512, 10 cases each", "run e.yaml --out many");
    sandbox.write("e.yaml", "{cases: 10, maps: [{generate: {style: town, size: 4096}}]}");
    measure(&sandbox, "a map of 4096x4096, 10 cases", "run e.yaml --out large");
}

pub fn viewer() {
    let sandbox = with_examples("");
    sandbox.exp("run experiments/baldursgate.yaml --cases 50000 --jobs 1 --detach --out r").exits(0);
    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("running");
    for (what, keys) in [
        ("Overview", "1"),
        ("Cases", "2"),
        ("Map", "3"),
        ("a replay", "r"),
        ("Sweep", "4"),
        ("Curves", "5"),
        ("paused", "1 "),
    ] {
        terminal.press(keys);
        terminal.listen_for(Duration::from_secs(if what == "paused" { 3 } else { 1 }));
        let span = Duration::from_secs(6);
        let cpu = cpu_seconds(terminal.process_id());
        let kilobytes = terminal.listen_for(span) as f64 / 1000.0 / span.as_secs_f64();
        let share = (cpu_seconds(terminal.process_id()) - cpu) / span.as_secs_f64() * 100.0;
        println!("  {what:10} at 120x40: {kilobytes:5.1} KB/s, {share:4.1}% of a core");
    }
}

pub fn variants() {
    let sandbox = Sandbox::with(
        "{cases: 10, timings: 1, maps: [caves-48.map], contenders: {ea: {generations: 1, sweep: {
          population: {from: 4, to: 103, step: 1}, elitism_ratio: {from: 0.005, to: 0.5, count: 100}}}}}",
    );
    measure(&sandbox, "run 10,000 variants", "run e.yaml --out r");
    let mut terminal = Terminal::exp(&sandbox, "watch r");
    let steps = [
        ("the first screen", "", "variant 1 of 10,000"),
        ("the next variant", DOWN, "variant 2 of"),
        ("sorting", "s", "best time first"),
        ("filtering", "/population=17\r", "of 100 matching"),
        ("the Sweep tab", "4", "each parameter"),
        ("the Curves tab", "5", "solved within"),
    ];
    for (what, keys, expected) in steps {
        let started = Instant::now();
        terminal.press(keys).shows(expected);
        println!("  {what:44} {:6.2} s", started.elapsed().as_secs_f64());
    }
}

fn cpu_seconds(process: u32) -> f64 {
    let counts = std::fs::read_to_string(format!("/proc/{process}/schedstat")).unwrap();
    counts.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9
}
