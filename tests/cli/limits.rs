//! What is too large is refused by name, in little memory.

use crate::sandbox::Sandbox;

#[test]
fn each_limit_is_named_when_it_is_passed() {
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
