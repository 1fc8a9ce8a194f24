//! How much time `--reuse` saves when a sweep is given one more value.

use std::time::Instant;

use crate::with_examples;

const ROUNDS: usize = 3;

pub fn one_more_value() {
    let sandbox = with_examples(
        "{cases: 100, maps: [keep-80.map, town-512.map], contenders: {ea: {sweep: {population: {from: 30, to: 48, step: 2}}}}}",
    );
    sandbox.exp("run e.yaml --out ten").exits(0);
    sandbox.edit("e.yaml", |text| text.replace("to: 48", "to: 50"));

    let seconds = |arguments: String| {
        let started = Instant::now();
        sandbox.exp(&format!("run e.yaml {arguments}")).exits(0);
        started.elapsed().as_secs_f64()
    };
    for round in 0..ROUNDS {
        let fresh = seconds(format!("--out fresh-{round}"));
        let reusing = seconds(format!("--out reusing-{round} --reuse ten"));
        sandbox.assert_same(&format!("fresh-{round}"), &format!("reusing-{round}"));
        println!(
            "  an 11th value with --reuse takes {:.0}% of a fresh run's time ({reusing:.2} s of {fresh:.2} s)",
            reusing / fresh * 100.0
        );
    }
}
