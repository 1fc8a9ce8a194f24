//! Large inputs: the size of a report, and the cost of checking a large map, and of refusing or reading a huge run.
//!
//! If `EXP_BASELINE` names an older exp binary, each result is also printed as a ratio to that binary's result.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::load::cost;
use crate::sandbox::{EXP, Sandbox};
use crate::terminal::Terminal;

const MAZE: &str = "{generate: {style: maze, size: 8192}}";

pub fn reports() {
    report("an 8,192 maze", &format!("{{cases: 10, timings: 1, maps: [{MAZE}], contenders: [jps]}}"));

    let map = |seed| format!("{{generate: {{style: rooms, size: 48, seed: {seed}}}, name: rooms-{seed}}}");
    let maps = (0..1000).map(map).collect::<Vec<_>>().join(", ");
    report("1,000 maps", &format!("{{cases: 10, timings: 1, maps: [{maps}], contenders: [jps, theta]}}"));
}

pub fn checks() {
    let sandbox = Sandbox::with(&format!("maps: [{MAZE}]"));
    compare("check a generated 8,192 map", ["s", "MB"], |exp| cost(&sandbox, exp, "check e.yaml", 0));

    sandbox.write("e.yaml", format!("{{cases: 15000000, maps: [{MAZE}, keep-80.map]}}"));
    compare("refuse 60 million trials", ["s", "MB"], |exp| cost(&sandbox, exp, "run e.yaml", 2));
}

/// Times the commands that read a huge run. Each binary reads runs that it wrote itself.
pub fn reading() {
    compare("5 million trials", ["s to run", "s to show", "s to watch", "s to diff"], |exp| {
        let sandbox = Sandbox::with(
            "{cases: 500000, timings: 1, maps: [{generate: {style: rooms, size: 16}}],
              contenders: {astar: {sweep: {weight: [1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.8, 1.9]}}}}",
        );
        let seconds = |arguments, status| cost(&sandbox, exp, arguments, status)[0];
        let run = seconds("run e.yaml --out a", 0);
        seconds("run e.yaml --out b --set corner_cutting=true", 0);

        let started = Instant::now();
        let mut terminal = Terminal::run(&sandbox, &format!("exec '{}' watch a", exp.display()));
        terminal.shows("500,000 cases");
        let watch = started.elapsed().as_secs_f64();
        drop(terminal);
        [run, seconds("show a", 0), watch, seconds("diff a b", 1)]
    });
}

/// Measures a report's size. Each binary writes its own run, because an older exp may not read a newer folder.
fn report(what: &str, experiment: &str) {
    compare(&format!("report on {what}"), ["MB", "files"], |exp| {
        let sandbox = Sandbox::with(experiment);
        cost(&sandbox, exp, "run e.yaml --jobs 1 --out r", 0);
        cost(&sandbox, exp, "report r", 0);

        let files = fs::read_dir(sandbox.path("r/report")).unwrap();
        let sizes: Vec<_> = files.map(|file| file.unwrap().metadata().unwrap().len() as f64).collect();
        [sizes.iter().sum::<f64>() / 1e6, sizes.len() as f64]
    });
}

fn compare<const N: usize>(what: &str, units: [&str; N], measure: impl Fn(&Path) -> [f64; N]) {
    let current = measure(Path::new(EXP));
    let baseline =
        std::env::var_os("EXP_BASELINE").map(|path| measure(&PathBuf::from(path).canonicalize().unwrap()));

    println!("  {what}");
    for (index, unit) in units.into_iter().enumerate() {
        let figure = current[index];
        let ratio = baseline.map(|baseline| {
            format!("{:.4} of the baseline's {:.2}", figure / baseline[index], baseline[index])
        });
        println!("    {figure:8.2} {unit:10} {}", ratio.unwrap_or_default());
    }
}
