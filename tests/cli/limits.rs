//! Input that is too large is rejected with a message that names the limit, and without using much memory.

use crate::sandbox::{Said, Sandbox};

#[test]
fn each_limit_is_named_when_it_is_exceeded() {
    let sandbox = Sandbox::with("");
    sandbox.write("huge.map", "type octile\nheight 8193\nwidth 8193\nmap\n");
    sandbox.write("liar.map", "type octile\nheight 8192\nwidth 8192\nmap\n..\n");
    let ea = |settings: &str| format!("{{maps: keep-80.map, contenders: {{ea: {{{settings}}}}}}}");
    let thousand = "{from: 1, to: 1000, step: 1}";
    let layer = |n: usize| format!("x-{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let experiments = [
        ("maps: huge.map".into(), "8192"),
        ("maps: liar.map".into(), "liar.map: line 5"),
        ("maps: [{generate: {style: empty, size: 8193}}]".into(), "8192"),
        ("maps: /dev/zero".into(), "limit"),
        (format!("maps: keep-80.map\n#{}", "x".repeat(256 * 1024)), "256 KiB"),
        (format!("x-0: &a0 [lol]\n{}", (1..12).map(layer).collect::<String>()), "100,000"),
        (
            ea(&format!(
                "sweep: {{population: {thousand}, generations: {thousand}, patience: {thousand}, max_evaluations: {thousand}}}"
            )),
            "10,000",
        ),
        (ea("sweep: {mutation_rate: {from: 0, to: 1, step: 1e-12}}"), "10,000"),
        (ea("population: 100001"), "100000"),
        ("{maps: keep-80.map, cases: 25000001}".into(), "50 million"),
        ("{maps: keep-80.map, cases: 1e15}".into(), "50 million"),
        (format!("maps: {}", "[".repeat(100_000)), "e.yaml"),
    ];
    for (experiment, limit) in experiments {
        sandbox.write("e.yaml", experiment);
        let said = sandbox.shell("ulimit -v 1000000; \"$EXP\" run e.yaml").exits(2);
        assert!(said.err.replace(',', "").contains(&limit.replace(',', "")), "no {limit} in {}", said.err);
    }
}

/// Runs exp with too little memory to generate the largest map.
fn in_little_memory(experiment: &str, arguments: &str) -> Said {
    Sandbox::with(experiment).shell(&format!("ulimit -d 100000; \"$EXP\" {arguments}"))
}

#[test]
fn too_many_trials_are_refused_before_any_map_is_generated() {
    let large = "generate: {style: maze, size: 8192}";
    let experiments = [
        format!("{{cases: 30000000, maps: [{{{large}}}]}}"),
        format!("{{cases: 15000000, maps: [{{{large}}}, keep-80.map]}}"),
        format!("{{cases: 15000000, maps: [keep-80.map, {{{large}}}]}}"),
        format!("{{cases: '30000000', maps: [{{{large}, pairs: [1, 1, 2, 2], cases: 1}}, keep-80.map]}}"),
        format!("{{kind: navmesh, cases: 30000000, maps: [{{{large}}}]}}"),
    ];
    for experiment in experiments {
        in_little_memory(&experiment, "run e.yaml").exits(2).says("50 million");
    }
}

#[test]
fn check_generates_no_large_map_and_draws_few_cases() {
    for kind in ["pathfinding", "navmesh", "siege"] {
        let experiment = format!("{{kind: {kind}, maps: [{{generate: {{style: town, size: 8192}}}}]}}");
        in_little_memory(&experiment, "check e.yaml").exits(0).says("town-8192 is too large to generate");
    }
    in_little_memory("{cases: 20000000, maps: keep-80.map}", "check e.yaml")
        .exits(0)
        .says("40,000,000 trials");
}

#[test]
fn check_still_finds_what_is_wrong_with_a_generated_map() {
    let mistakes = [
        ("{style: town, size: 8192, corridor: 2}", "only for the style `maze`"),
        ("{style: town, size: 8192}, pairs: [0, 0, 8192, 0]", "not a cell of this 8192 x 8192 map"),
        ("{style: town, size: 8192}, scenario: lost.scen", "lost.scen"),
        ("{style: town, size: 8192}, cases: all", "give this one a number"),
        (
            "{style: maze, size: 64}, pairs: [0, 0, 1, 1]",
            "e.yaml:1: maps[0].pairs[0]: (0, 0) is a blocked cell",
        ),
        ("{style: random, size: 64, density: 1}", "no two free cells"),
    ];
    for (entry, message) in mistakes {
        in_little_memory(&format!("maps: [{{generate: {entry}}}]"), "check e.yaml").exits(2).says(message);
    }
}
