//! The accuracy of exp's timings: bias between identical variants ("twins"), stalls, interference from another
//! variant, and drift between runs.

use std::thread::sleep;
use std::time::Duration;

use rustix::process::Signal;

use crate::sandbox::{Sandbox, number, wait_until};
use crate::with_examples;

pub fn fairness() {
    let sandbox =
        with_examples("{cases: 500, maps: [keep-80.map, town-512.map], contenders: {a: astar, b: astar}}");
    for jobs in [1, 2] {
        let mut worst = [0.0_f64; 2];
        for round in 0..10 {
            sandbox.exp(&format!("run e.yaml --jobs {jobs} --out r{jobs}-{round}")).exits(0);
            let rows = sandbox.table(&format!("r{jobs}-{round}/timing/summary.csv"));
            for (index, row) in rows[..4].iter().enumerate() {
                let map = index / 2;
                worst[map] = worst[map].max(number(row, "diff_pct").abs());
            }
        }
        println!(
            "  --jobs {jobs}: in 10 runs a twin of the baseline is at most {:.1}% off at 80x80, {:.1}% at 512x512",
            worst[0], worst[1]
        );
    }
}

/// Runs `experiment` with one job into a fresh `folder`.
fn run(sandbox: &Sandbox, experiment: &str, folder: &str) {
    _ = std::fs::remove_dir_all(sandbox.path(folder));
    sandbox.write("e.yaml", experiment);
    sandbox.exp(&format!("run e.yaml --jobs 1 --out {folder}")).exits(0);
}

fn column(sandbox: &Sandbox, folder: &str, name: &str) -> Vec<f64> {
    sandbox.table(&format!("{folder}/timing/summary.csv")).iter().map(|row| number(row, name)).collect()
}

pub fn stalls() {
    let sandbox = with_examples("");
    let twins = |planner| format!("baseline: {planner}, contenders: {{a: {planner}, b: {planner}}}");
    let short = format!("cases: 1500, maps: [town-512.map], {}", twins("astar"));
    let long = format!("cases: 30, maps: [keep-80.map], {}", twins("{use: ea, generations: 10000}"));
    for (folder, what, experiment) in [
        ("short", "short trials", short.clone()),
        ("once", "short trials with `timings: 1`", short + ", timings: 1"),
        ("long", "trials over 20 ms", long),
    ] {
        sandbox.write("e.yaml", format!("{{{experiment}}}"));
        let process = sandbox.spawn(&format!("run e.yaml --jobs 1 --out {folder}"));
        wait_until("the first trial is saved", || sandbox.journalled(folder) > 0);
        for _ in 0..3 {
            sleep(Duration::from_millis(40));
            process.signal(Signal::STOP);
            assert!(!sandbox.path(folder).join("trials.csv").exists(), "the stall came too late");
            sleep(Duration::from_secs(2));
            process.signal(Signal::CONT);
        }
        assert_eq!(process.exit_code(), Some(0));

        let worst = column(&sandbox, folder, "diff_pct").into_iter().map(f64::abs).fold(0.0, f64::max);
        println!("  {what}: after three stalls of 2 s, a twin is at most {worst:.1}% off");
    }
}

/// Measures how much a slow contender changes the baseline's time. The machine's drift is larger than this effect, so
/// each run with the slow contender is compared with runs without it, made just before and just after.
pub fn interference() {
    let sandbox = with_examples("");
    let astar_beside = |contender: &str| {
        run(&sandbox, &format!("{{cases: 40, maps: [keep-80.map], contenders: {{c: {contender}}}}}"), "r");
        column(&sandbox, "r", "baseline_mean")[0]
    };
    for generations in [100, 1000, 4000, 10000] {
        let mut ea_mean_ns = 0.0;
        let mut ratios = [(); 9].map(|()| {
            let before = astar_beside("astar");
            let beside_ea = astar_beside(&format!("{{use: ea, generations: {generations}}}"));
            ea_mean_ns = column(&sandbox, "r", "mean")[0];
            beside_ea / before.midpoint(astar_beside("astar"))
        });
        ratios.sort_by(f64::total_cmp);
        let [min, _, _, _, median, _, _, _, max] = ratios;
        println!(
            "  beside an ea of {:4.1} ms, astar takes {median:.2}x as long as beside its twin ({min:.2}-{max:.2})",
            ea_mean_ns / 1e6
        );
    }
}

/// Measures the false alarms and the power of `--with-time`, by comparing every pair of some short runs.
pub fn drift() {
    const RUNS: usize = 40;
    const SLOWER_RUNS: usize = 20;
    let sandbox = with_examples("");
    let experiment = |ea: &str| {
        format!("{{cases: 200, maps: [{{generate: {{style: town, size: 256}}}}], contenders: {{ea: {ea}}}}}")
    };

    // The contender is slowed by real work. A sweep finds the number of generations that takes 30% longer.
    let candidates: Vec<_> = [100].into_iter().chain((130..=190).step_by(5)).collect();
    run(&sandbox, &experiment(&format!("{{sweep: {{generations: {candidates:?}}}}}")), "sweep");
    let means = column(&sandbox, "sweep", "mean");
    let slowdowns = candidates.iter().zip(means.iter().map(|mean| mean / means[0]));
    let (generations, slowdown) =
        slowdowns.min_by(|(_, a), (_, b)| (a - 1.3).abs().total_cmp(&(b - 1.3).abs())).unwrap();
    println!("  ea with {generations} generations in place of 100 takes {slowdown:.2}x as long");

    for index in 0..RUNS {
        run(&sandbox, &experiment("{}"), &format!("same-{index}"));
        if index % (RUNS / SLOWER_RUNS) == 0 {
            run(
                &sandbox,
                &experiment(&format!("{{generations: {generations}}}")),
                &format!("slower-{index}"),
            );
        }
    }

    let fails = |arguments: String| sandbox.exp(&format!("diff {arguments}")).code == Some(1);
    assert!(
        !fails("same-0 slower-0 --fail-on-regression 5".into()),
        "the slower ea must regress only in time"
    );
    let report = |what: &str, pairs: Vec<(usize, String)>| {
        let fails_gate =
            |(a, b): &&(usize, String)| fails(format!("same-{a} {b} --fail-on-regression 5 --with-time"));
        let (failed, all) = (pairs.iter().filter(fails_gate).count(), pairs.len());
        println!(
            "  {failed} of {all} pairs {what} fail the gate ({:.1}%)",
            100.0 * failed as f64 / all as f64
        );
    };
    let pairs = || (0..RUNS).flat_map(|a| (0..RUNS).map(move |b| (a, b)));
    report(
        "of identical runs",
        pairs().filter(|(a, b)| a != b).map(|(a, b)| (a, format!("same-{b}"))).collect(),
    );
    let slower = pairs().filter(|(_, b)| b % (RUNS / SLOWER_RUNS) == 0);
    report("with the slower ea", slower.map(|(a, b)| (a, format!("slower-{b}"))).collect());
}
