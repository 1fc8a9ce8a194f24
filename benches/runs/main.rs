//! Benchmarks of the `exp` binary: how accurate its timings are, and how much time and memory it needs under load.
//!
//! `cargo bench --bench runs -- viewer` runs one part.

mod list;
mod load;
mod programs;
mod reuse;
#[allow(dead_code)]
#[path = "../../tests/cli/sandbox.rs"]
mod sandbox;
mod scale;
#[allow(dead_code)]
#[path = "../../tests/cli/terminal.rs"]
mod terminal;
mod times;

use sandbox::{Sandbox, project};

const PARTS: [(&str, fn()); 16] = [
    ("fairness", times::fairness),
    ("stalls", times::stalls),
    ("interference", times::interference),
    ("drift", times::drift),
    ("jobs", load::jobs),
    ("million", load::million),
    ("maps", load::maps),
    ("viewer", load::viewer),
    ("variants", load::variants),
    ("reuse", reuse::one_more_value),
    ("list", list::thousand_runs),
    ("hyperfine", programs::against_hyperfine),
    ("peak-memory", programs::against_gnu_time),
    ("reports", scale::reports),
    ("checks", scale::checks),
    ("reading", scale::reading),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    for (name, part) in
        PARTS.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|w| w == name))
    {
        println!("{name}");
        part();
    }
}

/// A sandbox with `experiment`, the files of `exp init`, and a 512x512 map.
fn with_examples(experiment: &str) -> Sandbox {
    let sandbox = Sandbox::with(experiment);
    std::fs::copy(project("maps/town-512.map"), sandbox.path("town-512.map")).unwrap();
    sandbox.exp("init").exits(0);
    sandbox
}
