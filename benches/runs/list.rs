//! How long `exp list` takes for a folder of 1,000 runs.

use std::time::Instant;

use crate::with_examples;

const RUNS: usize = 1000;
const ORIGINALS: usize = 4;

pub fn thousand_runs() {
    let sandbox = with_examples(
        "{cases: 100, timings: 1, maps: [keep-80.map, caves-48.map],
          contenders: {ea: {sweep: {population: [20, 30, 40, 50], elitism_ratio: [0.1, 0.3, 0.5]}}}}",
    );
    for seed in 0..ORIGINALS {
        sandbox
            .exp(&format!("run e.yaml --seed {seed} --description 'seed {seed}' --out results/{seed}"))
            .exits(0);
    }
    // The copies are hard links, which saves gigabytes of disk.
    let copy = format!("cp -al results/$((n % {ORIGINALS})) results/$n");
    sandbox.shell(&format!("for n in $(seq {ORIGINALS} {}); do {copy}; done", RUNS - 1)).exits(0);

    let median_seconds = || {
        let mut seconds = [(); 3].map(|()| {
            let started = Instant::now();
            assert_eq!(sandbox.exp("list").exits(0).out.matches(" done ").count(), RUNS);
            started.elapsed().as_secs_f64()
        });
        seconds.sort_by(f64::total_cmp);
        seconds[1]
    };
    println!("  1,000 runs of 2,600 trials each are listed in {:.2} s", median_seconds());
    sandbox.shell("rm results/*/timing/answer.json").exits(0);
    println!("  without their saved answers, as in folders of older versions, in {:.2} s", median_seconds());
}
