//! Files as people really write them.

use crate::sandbox::{Said, Sandbox, project};

const CLEAN: &str = "cases: 3
maps:
  - file: m.map
    scenario: m.scen
baseline: astar
contenders:
  ea:
    generations: 5
    mutation_rate: 0.001
    sweep:
      population: [8]
";
const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n..@.\n....\n";
const SCENARIO: &str = "version 1\n0\tm.map\t4\t2\t0\t0\t3\t0\t4.41421356\n1\tm.map\t4\t2\t0\t1\t3\t1\t3\n";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with(CLEAN);
    sandbox.write("m.map", MAP);
    sandbox.write("m.scen", SCENARIO);
    sandbox.exp("run e.yaml --out clean").exits(0);
    sandbox
}

/// The same text, as various editors save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        format!("\u{feff}{text}").into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        text.replace('\n', "  \n").into(),
        text.trim_end().into(),
        format!("{text}\n\n").into(),
    ]
}

#[test]
fn however_a_file_is_saved_the_folder_is_the_same() {
    let sandbox = sandbox();
    for (file, text) in [("e.yaml", CLEAN), ("m.map", MAP), ("m.scen", SCENARIO)] {
        for (number, bytes) in saved_forms(text).into_iter().enumerate() {
            sandbox.write(file, bytes);
            sandbox.exp(&format!("run e.yaml --out {file}{number}")).exits(0);
            sandbox.assert_same("clean", &format!("{file}{number}"));
        }
    }
}

#[test]
fn other_spellings_mean_the_same() {
    let sandbox = sandbox();
    sandbox.write("mina kartor/å [1]/m.map", MAP.replace("height 2\nwidth 4", "width 4\nheight 2"));
    let changes = [
        ("cases: 3", "---\n# a comment\ncases: 3"),
        ("0.001", "1e-3"),
        ("astar", "Astar"),
        ("astar", "A*"),
        ("astar", "{use: astar}"),
        ("[8]", "8"),
        ("[8]", "{from: 8, to: 8, step: 1}"),
        ("  - file", "    file"),
        ("file: m.map", "file: ~/mina kartor/å [1]/m.map"),
        (
            "contenders:\n  ea:\n    generations: 5",
            "x-a: &a {generations: 5}\nx-b: &b {<<: *a}\ncontenders:\n  ea:\n    <<: *b",
        ),
    ];
    for (number, (old, new)) in changes.into_iter().enumerate() {
        sandbox.write("e.yml", CLEAN.replace(old, new));
        Said::by(
            sandbox
                .command(&format!("run ../e.yml --out ../r{number}"))
                .current_dir(sandbox.path("mina kartor")),
        )
        .exits(0);
        sandbox.assert_same("clean", &format!("r{number}"));
    }
}

#[test]
fn a_mistake_is_refused_with_its_location_and_its_fix() {
    let sandbox = sandbox();
    let mistakes: &[(&str, &str, &[&str])] = &[
        ("    generations", "\tgenerations", &["line 8", "tab"]),
        ("cases: 3", "cases:\u{a0}3", &["line 1", "non-breaking space"]),
        ("cases: 3", "```yaml", &["line 1", "code fence"]),
        ("0.001", "0,25", &["e.yaml:9", "contenders.ea.mutation_rate", "0.25"]),
        ("0.001", "25%", &["write 0.25"]),
        ("0.001", "\"1.5\"", &["from 0 to 1", "found 1.5"]),
        ("0.001", "'NaN'", &["from 0 to 1"]),
        ("cases: 3", "cases: '1_000'", &["write 1000"]),
        ("0.001", ".nan", &["from 0 to 1"]),
        ("0.001", "1.5", &["from 0 to 1"]),
        (CLEAN, "", &["the file is empty"]),
        ("generations", "generatoins", &["e.yaml:8", "did you mean `generations`"]),
        ("contenders", "contender", &["did you mean `contenders`"]),
        ("population: [8]", "popluation: [8]", &["e.yaml:11", "did you mean `population`"]),
        ("astar", "dijsktra", &["did you mean `dijkstra`"]),
        ("generations: 5", "genome_length: [5, 2]", &["write [2, 5]"]),
        ("population: [8]", "genome_length: [2, 5]", &["[[2, 5]]"]),
        (
            "generations: 5",
            "mutation_weights: {add: 0, delete: 0, change: 0, shorten: 0, correct: 0}",
            &["all zero"],
        ),
        ("generations: 5", "population: 5", &["set", "swept"]),
        ("[8]", "[8, 9, 8.0]", &["8", "twice"]),
        ("generations: 5", "mutation_rate: 1", &["mutation_rate", "twice"]),
        ("file: m.map", "file: m.obj", &["kind: navmesh"]),
        ("file: m.map", "file: lost.map", &["lost.map", "No such file"]),
        ("baseline", "  - m.map\nbaseline", &["two maps are named", "name:"]),
        ("  ea:", "  =cmd():\n    use: ea", &["formula"]),
        ("scenario: m.scen", "name: ../up", &["leave the result folder"]),
        ("cases: 3", "name: \"a\\e[2J\"", &["control character"]),
    ];
    for (old, new, words) in mistakes {
        sandbox.write("e.yaml", CLEAN.replace(old, new));
        let said = words.iter().fold(sandbox.exp("run e.yaml").exits(2), |said, word| said.says(word));
        assert!(
            said.err.contains("e.yaml") && !said.err.contains('\x1b') && !sandbox.path("results").exists(),
            "{}",
            said.err
        );
    }
}

#[test]
fn a_broken_map_is_refused_with_its_line_and_column() {
    let sandbox = sandbox();
    sandbox.write("m.map", MAP.replace('@', "?"));
    sandbox.exp("check e.yaml").exits(2).says("m.map: line 5, column 3");
}

#[test]
fn a_number_in_quotes_is_the_number_wherever_one_is_expected() {
    let experiments = [
        "{seed: <18446744073709551615>, case_seed: <3>, cases: <2>, repeats: <2>, timings: <1>,
          maps: [{generate: {style: random, size: <20>, seed: <4>, density: <0.1>}, cases: <3>},
                 {generate: {style: empty, size: <5>}, pairs: [<0>, <0>, <4>, <4>]},
                 {generate: {style: empty, size: <6>}, pairs: [[<0>, <0>, <4>, <4>]]}],
          contenders: {
            ea: {generations: <5>, patience: <3>, genome_length: [<2>, <5>], mutation_rate: <1e-3>,
                 sweep: [{population: [<8>, <9>], elitism_ratio: {from: <0.1>, to: <0.2>, step: <0.1>}},
                         {generations: <6>, genome_length: [[<2>, <3>], <4>], mutation_weights.add: [<1.5>]}]},
            other: {use: ea, generations: <5>, sweep: [{generations: <6>}, {mutation_weights: [{add: <2>}]}]}}}",
        "{kind: duel, cases: <1>, max_ticks: <20>, maps: [{field: [<800>, <600>]}]}",
        "{kind: towers, cases: <1>, maps: [{board: <2>}]}",
    ];
    for experiment in experiments {
        let sandbox = Sandbox::with("");
        for (folder, quote) in [("bare", ""), ("quoted", "\"")] {
            sandbox.write("e.yaml", experiment.replace(['<', '>'], quote));
            sandbox.exp(&format!("run e.yaml --out {folder}")).exits(0);
        }
        sandbox.assert_same("bare", "quoted");
    }
}

#[test]
fn the_saved_experiment_quotes_what_yaml_1_1_would_misread_and_runs_again() {
    let sandbox =
        Sandbox::with(&std::fs::read_to_string(project("tests/field/yaml-types/experiment.yaml")).unwrap());
    sandbox.exp("run e.yaml --out r").exits(0);
    let saved = sandbox.read("r/experiment.yaml");
    assert!(
        ["  'on':\n", "  'no':\n", "mutation_rate: 1.0e-7\n"].iter().all(|line| saved.contains(line)),
        "{saved}"
    );
    sandbox.exp("run r/experiment.yaml --out again").exits(0);
    sandbox.assert_same("r", "again");
}

#[test]
#[ignore = "needs python3 with PyYAML"]
fn pyyaml_reads_the_saved_experiment_as_exp_does() {
    let pieces =
        ["", "0", "1", "17", "_", ".", ":", "-", "+", "e", "0x", "0o", "0b", "2024-01-31", "T1:00:00", " "];
    let joined =
        pieces.iter().flat_map(|a| pieces.iter().flat_map(move |b| pieces.map(|c| format!("{a}{b}{c}"))));
    let words =
        "on No y OFF ~ = << null .NaN -.inf 1e-7 1.0e+7 1_000 12:30 \u{85}a a\u{2028}b a\nb".split(' ');
    let mut params: serde_json::Map<_, _> =
        joined.chain(words.map(String::from)).map(|text| (text.clone(), text.into())).collect();
    params.insert("numbers".into(), serde_json::json!([1e-7, 1e21, -2.5e-300, 1.5e300, 0.1, 7, "7"]));
    let planner = serde_json::json!({"use": "command", "command": ["false"], "params": params});
    let experiment = format!("{{cases: 1, maps: [caves-48.map], contenders: {{mine: {planner}}}}}");
    let sandbox = Sandbox::with(&experiment.replace('\u{85}', "\\N").replace('\u{2028}', "\\L"));
    sandbox.exp("run e.yaml --out r --allow-commands").exits(3);

    let script = "import json, yaml; print(json.dumps(yaml.safe_load(open('r/experiment.yaml'))))";
    let read = sandbox.shell(&format!("python3 -c \"{script}\"")).exits(0).json();
    assert!(read["contenders"]["mine"]["params"] == planner["params"]);
    sandbox.exp("run r/experiment.yaml --out again --allow-commands").exits(3);
    assert!(sandbox.read("r/experiment.yaml") == sandbox.read("again/experiment.yaml"));
}
