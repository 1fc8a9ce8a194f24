//! `kind: program` side by side with `hyperfine -N` and GNU time, which must both be installed.

use std::time::Instant;

use crate::sandbox::{Sandbox, number};

/// The tools take turns, so that a change in the machine's speed affects both.
const ROUNDS: usize = 7;

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Runs `command` with exp. Returns the seconds that exp took in all, and each trial's value in a column of its times.
fn with_exp(command: &str, trials: usize, column: &str) -> (f64, Vec<f64>) {
    let words = serde_json::json!(shlex::split(command).unwrap());
    let sandbox =
        Sandbox::with(&format!("{{kind: program, cases: {trials}, baseline: {{command: {words}}}}}"));
    let started = Instant::now();
    sandbox.exp("run e.yaml --allow-commands --jobs 1 --out r").exits(0);
    let seconds = started.elapsed().as_secs_f64();
    (seconds, sandbox.table("r/timing/trials.csv").iter().map(|row| number(row, column)).collect())
}

/// Runs `command` with hyperfine. Returns the seconds that hyperfine took in all, and the median time of a run.
fn with_hyperfine(command: &str, runs: usize) -> (f64, f64) {
    let sandbox = Sandbox::with("");
    let command = shlex::try_quote(command).unwrap();
    let started = Instant::now();
    sandbox
        .shell(&format!("exec hyperfine -N --style none --runs {runs} --export-csv h.csv {command}"))
        .exits(0);
    (started.elapsed().as_secs_f64(), number(&sandbox.table("h.csv")[0], "median"))
}

fn print_ratios(what: &str, round: impl Fn() -> (f64, f64)) {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| round()).collect();
    let ratios = || rounds.iter().map(|(exp, hyperfine)| exp / hyperfine);
    println!(
        "  {what}: exp {:.1} ms, hyperfine {:.1} ms, ratio {:.3} ({:.3} to {:.3})",
        median(rounds.iter().map(|round| round.0)) * 1e3,
        median(rounds.iter().map(|round| round.1)) * 1e3,
        median(ratios()),
        ratios().fold(f64::MAX, f64::min),
        ratios().fold(0.0, f64::max)
    );
}

pub fn against_hyperfine() {
    for command in ["sleep 0.05", "awk 'BEGIN { for (i = 0; i < 2000000; i++) sum += i }'"] {
        print_ratios(command, || {
            (median(with_exp(command, 15, "wall_ns").1.into_iter()) / 1e9, with_hyperfine(command, 15).1)
        });
    }
    print_ratios("1,000 trials of true", || {
        (with_exp("true", 1000, "wall_ns").0, with_hyperfine("true", 1000).0)
    });
}

pub fn against_gnu_time() {
    const RUNS: usize = 31;
    let sandbox = Sandbox::with("");
    for command in ["true", "sh -c :", "awk BEGIN{}", "python3 -c pass", "python3 -c \"b'x' * 100_000_000\""]
    {
        let exp = median(with_exp(command, RUNS, "peak_memory").1.into_iter());
        let kibibytes = |_| {
            sandbox
                .shell(&format!("/usr/bin/time -f %M {command}"))
                .exits(0)
                .err
                .trim()
                .parse::<f64>()
                .unwrap()
        };
        let gnu_time = median((0..RUNS).map(kibibytes)) * 1024.0;
        println!(
            "  {command}: exp {:.2} MB, GNU time {:.2} MB, ratio {:.3}",
            exp / 1e6,
            gnu_time / 1e6,
            exp / gnu_time
        );
    }
}
