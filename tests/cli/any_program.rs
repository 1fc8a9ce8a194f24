//! `kind: program`: any program on any instances.

use std::fs;

use rustix::process::Signal;

use crate::sandbox::{Row, Said, Sandbox, number, project, wait_until};
use crate::terminal::Terminal;

/// Prints the number in its instance times its first argument, and a line that differs from run to run.
const SCALE: &str = r#"echo "process $$"; echo "cost 999"; echo "cost $(($(cat "$2") * $1))""#;

const SWEEP: &str = r#"
kind: program
instances: [small/*.txt, large]
metrics: {cost: {pattern: 'cost (\d+)'}}
objective: cost
contenders:
  scale:
    command: [sh, scale.sh, "{factor}", "{instance}"]
    sweep: {params.factor: [3, 2, 1]}
"#;

/// Holds `experiment`, `scale.sh`, and two groups of 8 instances: the numbers 1 to 8, and 101 to 108.
fn with_instances(experiment: &str) -> Sandbox {
    let sandbox = Sandbox::with(experiment);
    sandbox.write("scale.sh", SCALE);
    for number in 1..=8 {
        sandbox.write(&format!("small/{number}.txt"), number.to_string());
        sandbox.write(&format!("large/{number}.txt"), (100 + number).to_string());
    }
    sandbox.write("small/.hidden.txt", "0");
    sandbox
}

/// An experiment with the top-level `keys` that runs a shell script on one seed.
fn script(keys: &str, script: &str) -> Sandbox {
    let sandbox =
        Sandbox::with(&format!("kind: program\ncases: 1\nbaseline: {{command: [sh, s.sh]}}\n{keys}"));
    sandbox.write("s.sh", script);
    sandbox
}

fn run(sandbox: &Sandbox, flags: &str) -> Said {
    sandbox.exp(&format!("run e.yaml --allow-commands {flags}"))
}

fn column(rows: &[Row], name: &str) -> Vec<f64> {
    rows.iter().map(|row| number(row, name)).collect()
}

/// The output that the first trial saved.
fn output(sandbox: &Sandbox) -> String {
    let saved = &sandbox.table("r/timing/output.csv")[0]["output"];
    percent_encoding::percent_decode_str(saved).decode_utf8_lossy().into()
}

#[track_caller]
fn assert_no_word_of_paths(text: &str) {
    let text = text.to_lowercase().replace("heat map", "");
    let is_foreign =
        |word: &&str| ["map", "path", "route", "waypoint", "case"].contains(&word.trim_end_matches('s'));
    let found: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).filter(is_foreign).collect();
    assert!(found.is_empty(), "{found:?} in:\n{text}");
}

#[test]
fn a_sweep_is_compared_with_its_first_variant_and_gives_the_same_files_however_it_is_run() {
    let sandbox = with_instances(SWEEP);
    sandbox.exp("run e.yaml --out r").exits(2).says("--allow-commands");
    run(&sandbox, "--out r --jobs 1").exits(0);

    let trials = sandbox.table("r/trials.csv");
    assert_eq!((trials.len(), &column(&trials, "cost")[3..6]), (48, &[6.0, 4.0, 2.0][..]));
    assert!(sandbox.read("r/trials.csv").starts_with("map,case,variant,repeat,status,cost,error\nsmall,0,"));
    assert_eq!(sandbox.table("r/variants.csv")[0]["role"], "baseline");
    let best = &sandbox.table("r/ranking.csv")[0];
    assert_eq!((&*best["variant"], &*best["score"]), ("scale params.factor=1", "66.6667"));
    assert_eq!(sandbox.table("r/cases.csv")[8]["instance"], "large/1.txt");
    assert!(!sandbox.path("r/paths.csv").exists());

    run(&sandbox, "--out b --jobs 2 --shard 2/2").exits(0);
    sandbox.exp("resume b --allow-commands").exits(0);
    sandbox.exp("run r/experiment.yaml --allow-commands --out c").exits(0);
    for other in ["b", "c"] {
        sandbox.assert_same("r", other);
        sandbox.exp(&format!("diff r {other}")).exits(0);
    }
}

#[test]
fn every_view_speaks_of_instances_and_shows_the_output() {
    let sandbox = with_instances(&format!("{SWEEP}trace: true\nrepeats: 2"));
    let said = run(&sandbox, "--out r").exits(0).says("16 instances");
    assert_no_word_of_paths(&(said.out + &said.err));
    run(&sandbox, "--out b --set contenders.scale.sweep.params.factor=[3,4]").exits(0);
    for command in [
        "check e.yaml",
        "show r --metric all",
        "show r --map small",
        "diff r b",
        "try e.yaml --allow-commands",
    ] {
        assert_no_word_of_paths(&sandbox.exp(command).out);
    }
    sandbox
        .exp("try e.yaml --allow-commands --map large --case 1")
        .exits(0)
        .says("large/2.txt")
        .says("cost 204");

    sandbox.exp("report r").exits(0);
    let page = sandbox.read("r/report/index.html");
    // The page ends with the experiment file, whose keys are the same for every kind.
    let (prose, _) = page.split_once("</style>").unwrap().1.rsplit_once("experiment.yaml").unwrap();
    let text: Vec<_> = prose.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect();
    assert_no_word_of_paths(&text.join(" "));
    assert!(page.contains("cost 999") && page.contains("by time"));

    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("finished").press("3").shows("cost 999").shows("large/8.txt");
}

#[test]
fn a_name_stays_one_argument_whatever_it_holds() {
    let sandbox = Sandbox::with(
        "{kind: program, instances: '*.in', metrics: {n: {pattern: '\\d+'}}, baseline: {command: [cat, '{instance}']}}",
    );
    let names = ["$(touch x); \"a\" 'b'.in", "-n.in", "=1+1.in", "line\nbreak, é.in", "{seed}.in"];
    for (number, name) in names.iter().enumerate() {
        sandbox.write(name, number.to_string());
    }
    run(&sandbox, "--out r").exits(0);
    assert_eq!(column(&sandbox.table("r/trials.csv"), "n"), [0.0, 1.0, 2.0, 3.0, 4.0]);
    assert_eq!(sandbox.table("r/cases.csv")[2]["instance"], "./=1+1.in");
}

#[test]
fn placeholders_are_filled_in_words_variables_and_standard_input() {
    let sandbox = with_instances(
        r#"
kind: program
instances: [large/1.txt]
repeats: 2
metrics: {seed: , input: higher, words: , files: }
baseline:
  command: [sh, ../s.sh, "{tmp}", "--on={on}", "--off={off}", [--size, "{off}"], "{{on}}"]
  params: {on: 0.5, off: null}
  env: {SEED: "{seed}"}
  stdin: "{instance}"
  directory: small
"#,
    );
    let json = r#"{\"seed\": $SEED, \"input\": $(cat), \"words\": $#, \"files\": $(ls $1 | wc -l)}"#;
    sandbox.write("s.sh", format!("echo \"$2 $3\"; echo \"{json}\"; touch $1/left-over"));
    fs::create_dir(sandbox.path("tmp")).unwrap();
    Said::by(sandbox.command("run e.yaml --allow-commands --out r").env("TMPDIR", sandbox.path("tmp")))
        .exits(0);

    let trials = sandbox.table("r/trials.csv");
    assert_eq!(
        ["input", "words", "files"].map(|name| column(&trials, name)),
        [[101.0; 2], [3.0; 2], [0.0; 2]]
    );
    assert_ne!(trials[0]["seed"], trials[1]["seed"]);
    assert!(output(&sandbox).starts_with("--on=0.5 {on}\n"));
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_mistake_in_the_file_is_found_by_check() {
    let mistakes = [
        ("{instance}", "{instnace}", "unknown placeholder `instnace`; did you mean `instance`?"),
        ("\"{factor}\"", "\"{factr}\"", "the command has `{factr}`"),
        ("\"{factor}\"", "3", "nothing uses this parameter"),
        ("\"{instance}\"", "{instance}", "put a placeholder in quotes"),
        ("instances: [small/*.txt, large]", "", "the experiment has no `instances`"),
        ("small/*.txt", "small/*.cnf", "e.yaml:3: instances[0].file: no file matches"),
        (r"(\d+)", r"(\d+", "e.yaml:4: metrics.cost"),
        ("{cost:", "{cpu_time:", "built into exp"),
        ("objective: cost", "timeout: soon", "as in 30s"),
        ("objective: cost", "memory_limit: 512", "as in 512MB"),
        ("objective: cost", "objective: {limits: {cpu_time: 5}}", "as in 2ms"),
    ];
    let sandbox = with_instances("");
    for (right, wrong, advice) in mistakes {
        sandbox.write("e.yaml", SWEEP.replace(right, wrong));
        sandbox.exp("check e.yaml").exits(2).says(advice);
    }
    sandbox.write("e.yaml", "kind: program");
    sandbox.exp("check e.yaml").exits(2).says("name a program");
}

#[test]
fn a_missing_value_and_a_bad_exit_are_errors_that_show_the_end_of_the_output() {
    let cost = "metrics: {cost: {pattern: 'cost (\\S+)'}}";
    let failures = [
        (
            "echo starting; echo gave up",
            "gave no `cost`: no line matches its pattern; its output ends: starting | gave up",
        ),
        ("echo cost 1,5", "`1,5` is not a number"),
        (
            "echo cost 1; echo in $PWD/s.sh >&2; exit 10",
            "status 10, which is not in `ok_exit`; its output ends: cost 1 | in ./s.sh",
        ),
        ("kill -SEGV $$", "killed by SIGSEGV; it printed nothing"),
    ];
    for (text, message) in failures {
        let sandbox = script(cost, text);
        run(&sandbox, "--out r").exits(3);
        assert!(
            sandbox.table("r/trials.csv")[0]["error"].contains(message),
            "{}",
            sandbox.read("r/trials.csv")
        );
    }
    run(&script(&format!("{cost}\nok_exit: [10, 20]"), "echo cost 1 >&2; exit 10"), "--out r").exits(0);
    run(&script("", ""), "--out r --set baseline.command=[no-such-program]")
        .exits(3)
        .says("cannot start `no-such-program`");
}

#[test]
fn a_time_out_is_a_result_that_costs_the_penalty_times_the_limit_for_the_baseline_too() {
    let sandbox = with_instances(
        r#"
kind: program
instances: ['small/[12].txt']
timeout: 1s
objective: {penalty: 10}
baseline: {command: [sh, s.sh, "1", "{instance}"]}
contenders:
  solver: {command: [sh, s.sh, "0", "{instance}"]}
"#,
    );
    sandbox.write("s.sh", "if [ $(cat $2) = $1 ]; then setsid sleep 600 & sleep 600; fi");
    run(&sandbox, "--out r").exits(0);
    assert_eq!(sandbox.processes(), []);
    let statuses: Vec<_> = sandbox.table("r/trials.csv").iter().map(|row| row["status"].clone()).collect();
    assert_eq!(statuses, ["timeout", "ok", "ok", "ok"]);

    let times = column(&sandbox.table("r/timing/trials.csv"), "wall_ns");
    let score = 100.0 * (1.0 - (times[1] + times[3]) / (10e9 + times[2]));
    let best = &sandbox.table("r/timing/ranking.csv")[0];
    assert!(best["variant"] == "solver" && (number(best, "score") - score).abs() < 1e-3, "{best:?}");
}

#[test]
fn a_program_that_prints_without_end_fills_neither_memory_nor_disk() {
    let sandbox = script("timeout: 1s\nmetrics: {cost: {pattern: 'cost (\\d+)'}}", "yes >&2 & cat /dev/zero");
    sandbox.shell("ulimit -d 300000; exec $EXP run e.yaml --allow-commands --jobs 1 --out r").exits(0);
    assert_eq!(sandbox.table("r/trials.csv")[0]["status"], "timeout");
    let bytes: usize = crate::sandbox::files(&sandbox.path("r"), "").values().map(Vec::len).sum();
    assert!(bytes < 100_000, "{bytes}");
}

#[test]
fn nothing_outlives_exp_however_it_ends() {
    for signal in [Signal::KILL, Signal::INT] {
        let sandbox = script("", "setsid sleep 600 & touch started; sleep 600");
        let exp = sandbox.spawn("run e.yaml --allow-commands --out r");
        wait_until("the program starts", || sandbox.path("started").exists());
        exp.signal(signal);
        exp.exit_code();
        wait_until("every process has ended", || sandbox.processes().is_empty());
        assert_eq!(sandbox.journalled("r"), 0);
    }
}

#[test]
fn resources_are_the_programs_own_and_can_be_ranked_limited_and_capped() {
    let sandbox = Sandbox::with(
        r#"
kind: program
cases: 3
memory_limit: 100MB
objective: {metric: peak_memory, limits: {peak_memory.max: 20MB, cpu_time: 10s}}
baseline: {command: [dd, if=/dev/zero, of=/dev/null, count=1, bs=40M]}
contenders:
  idle: {command: [sleep, 0.1]}
  greedy: {command: [sh, -c, "dd if=/dev/zero of=/dev/null bs=200M; true"]}
"#,
    );
    run(&sandbox, "--out r").exits(0).says("MB");
    assert!(
        sandbox
            .read("r/timing/trials.csv")
            .starts_with("map,case,variant,repeat,wall_ns,cpu_ns,reused,peak_memory\n")
    );
    let times = sandbox.table("r/timing/trials.csv");
    let memory = column(&times, "peak_memory");
    assert!((41e6..50e6).contains(&memory[0]) && memory[1] < 4e6, "{memory:?}");
    assert!(
        number(&times[1], "wall_ns") >= 1e8
            && number(&times[1], "cpu_ns") < 5e7
            && number(&times[0], "cpu_ns") > 1e6
    );
    assert_eq!(sandbox.table("r/trials.csv")[2]["status"], "out_of_memory");

    let ranking = sandbox.table("r/timing/ranking.csv");
    let is_within =
        |name: &str| ranking.iter().any(|row| row["variant"] == name && row["within_limits"] == "true");
    assert!(is_within("idle") && !is_within("baseline") && !is_within("greedy"));
    assert!(!sandbox.read("r/summary.csv").contains("peak_memory"));
}

#[test]
fn best_known_values_add_the_gap_and_its_curve() {
    let sandbox = with_instances(
        &format!("{SWEEP}best_known: best.csv\ntrace: true").replace("objective: cost", "objective: gap"),
    );
    let rows =
        (1..=8).map(|number| format!("small/{number};{number}\r\nlarge/{number};{}\r\n", 100 + number));
    sandbox.write("best.csv", format!("\u{feff}instance;optimum\r\n{}", rows.collect::<String>()));
    run(&sandbox, "--out r").exits(0);
    assert_eq!(column(&sandbox.table("r/trials.csv"), "gap"), [200.0, 100.0, 0.0].repeat(16));
    assert!(sandbox.table("r/timing/traces.csv")[0]["trace"].contains(":200@"));
    let curve = sandbox.table("r/timing/curves.csv");
    let last = curve.last().unwrap();
    assert!(number(last, "time_ns") > 1e4 && number(last, "score") == 100.0, "{last:?}");

    sandbox.edit("best.csv", |table| table.replace("large/8", "other"));
    sandbox.exp("check e.yaml").exits(2).says("no value for large/8.txt");
    sandbox.exp("check r/experiment.yaml").exits(0);
}

#[test]
fn a_changed_instance_is_noticed_and_the_others_are_reused() {
    let sandbox = with_instances(&format!("{SWEEP}trace: true"));
    run(&sandbox, "--out r").exits(0);
    run(&sandbox, "--out half --shard 1/2").exits(0);
    assert!(!sandbox.read("r/maps/large.instances.json").contains(sandbox.path("").to_str().unwrap()));

    sandbox.write("small/1.txt", "50");
    sandbox.write("small/2.txt", "60");
    sandbox.write("small/0.txt", "70");
    sandbox.exp("resume half --allow-commands").says(".txt has changed since the run began");
    assert!(!sandbox.is_finished("half"));
    sandbox.exp("resume half --allow-commands --allow-changed-files").exits(0);
    sandbox.exp("show half").says("changed");

    run(&sandbox, "--out reused --reuse r").exits(0).says("Reused 42 trials");
    run(&sandbox, "--out fresh").exits(0);
    sandbox.assert_same("reused", "fresh");
    sandbox.exp("diff r fresh").exits(1).says("42 trials");

    sandbox.edit("scale.sh", |text| text + "\n");
    run(&sandbox, "--out edited --reuse fresh").exits(0).says("scale.sh differs");
}

#[test]
fn a_program_from_the_search_path_is_reused_until_it_is_rebuilt() {
    let sandbox =
        with_instances("{kind: program, instances: small, baseline: {command: [solver, '{instance}']}}");
    let install =
        |program: &str| sandbox.shell(&format!("mkdir -p bin; cp /bin/{program} bin/solver")).exits(0);
    let run = |flags: &str| {
        sandbox.shell(&format!("PATH=$PWD/bin:$PATH $EXP run e.yaml --allow-commands {flags}")).exits(0)
    };
    install("cat");
    run("--out a");
    run("--out b --reuse a").says("Reused 8 trials");
    install("true");
    run("--out c --reuse a").says("Reused 0 trials");
}

#[test]
fn tuning_drops_the_word_of_an_inactive_parameter_and_confirms_on_other_instances() {
    let sandbox = with_instances(
        r#"
kind: program
instances: [small]
test_instances: [large]
metrics: {cost: {pattern: 'cost (\d+)'}}
objective: cost
budget: 80
contenders:
  solver:
    command: [sh, s.sh, "{instance}", "{mode}", "{extra}"]
    params: {mode: slow, extra: 5}
    tune:
      params.mode: [slow, fast]
      params.extra: {from: 1, to: 20, when: {params.mode: slow}}
"#,
    );
    sandbox.write("s.sh", "case $2-$# in fast-2 | slow-3) echo cost $(($(cat $1) + ${3:-0})) ;; esac");
    let said = sandbox.exp("tune e.yaml --allow-commands --out r").exits(0).says("tuned solver is better");
    assert_no_word_of_paths(&said.out);
    assert!(sandbox.table("r/race.csv").iter().all(|row| row["status"] == "ok" && row["map"] == "small"));
    assert!(
        sandbox.read("r/best.yaml").contains("\ninstances:")
            && sandbox.read("r/best.yaml").contains("mode: fast")
    );
    sandbox.exp("run r/best.yaml --allow-commands --out best").exits(0);
}

#[test]
#[ignore = "needs python3"]
fn the_python_ga_of_exp_init_does_best_by_reversing_and_never_beats_an_optimum() {
    let sandbox = Sandbox::with("");
    sandbox.exp("init").exits(0);
    sandbox.exp("run experiments/tsp.yaml --allow-commands --cases 2 --out r").exits(0);
    assert!(column(&sandbox.table("r/trials.csv"), "gap").iter().all(|&gap| gap >= 0.0));
    let ranking = sandbox.table("r/ranking.csv");
    assert!(
        ranking.iter().find(|row| row["map"] == "(all)").unwrap()["variant"].contains("mutation=reverse")
    );
}

#[test]
#[ignore = "needs minisat and python3"]
fn the_minisat_example_of_the_guide_runs() {
    let example = fs::read_to_string(project("examples/minisat/minisat.yaml")).unwrap();
    let guide = fs::read_to_string(project("docs/guides/any-program.md")).unwrap();
    assert!(guide.contains(example.split_once('\n').unwrap().1));

    let sandbox = Sandbox::with(&example);
    fs::copy(project("examples/minisat/generate.py"), sandbox.path("generate.py")).unwrap();
    sandbox
        .shell("python3 generate.py cnf/easy --variables 75 && python3 generate.py cnf/hard --variables 125")
        .exits(0);
    run(&sandbox, "--out r").exits(0);
    let summary = sandbox.table("r/summary.csv");
    let verdict = |variant: &str| &summary.iter().rfind(|row| row["variant"] == variant).unwrap()["verdict"];
    // minisat's default is 0.95.
    assert_eq!([verdict("decay params.decay=0.6"), verdict("decay params.decay=0.95")], ["worse", "equal"]);
}

#[test]
fn no_answer_costs_more_than_an_answer_near_the_optimum() {
    let sandbox = Sandbox::with(
        r#"{kind: program, instances: '*.in', timeout: 2s, metrics: {cost: {pattern: '\d+'}}, best_known: best.csv, objective: gap,
            baseline: {command: [echo, 100]},
            contenders: {worse: {command: [echo, 101]}, quits: {command: [sh, -c, 'grep 100 "$0" || sleep 60', '{instance}']}}}"#,
    );
    for (name, text) in [("a.in", "100"), ("b.in", "100"), ("c.in", "100"), ("d.in", "none")] {
        sandbox.write(name, text);
    }
    sandbox.write("best.csv", "a,100\nb,100\nc,100\nd,100\n");
    run(&sandbox, "--out r").exits(0);
    let ranking = sandbox.table("r/ranking.csv");
    assert!(ranking.iter().map(|row| &row["variant"]).eq(["baseline", "worse", "quits"]), "{ranking:?}");
}

#[test]
fn equal_files_in_two_folders_are_two_instances() {
    let sandbox =
        Sandbox::with("{kind: program, instances: 'd/**/*.in', baseline: {command: [cat, '{instance}']}}");
    sandbox.write("d/x/p.in", "1");
    sandbox.write("d/y/p.in", "1");
    run(&sandbox, "--out r").exits(0);
    assert!(sandbox.table("r/cases.csv").iter().map(|row| &row["instance"]).eq(["d/x/p.in", "d/y/p.in"]));
}

#[test]
fn an_error_reveals_neither_the_experiments_folder_nor_the_scratch_folder() {
    let sandbox = Sandbox::with("");
    sandbox.write("work/in/a.in", "");
    sandbox.write("work/build/keep", "");
    sandbox.write(
        "work/e.yaml",
        "{kind: program, instances: in, baseline: {directory: build, command: [sh, -c, 'echo $0 $1; exit 1', '{instance}', '{tmp}']}}",
    );
    sandbox.exp("run work/e.yaml --allow-commands --out r").exits(3);
    assert!(sandbox.table("r/trials.csv")[0]["error"].contains("./in/a.in {tmp}"));
}

#[test]
fn a_program_behind_a_wrapper_is_hashed_and_a_respelt_number_is_refused() {
    let sandbox = Sandbox::with("{kind: program, cases: 1, baseline: {command: [nice, -n, 1, cat]}}");
    run(&sandbox, "--out r").exits(0);
    assert!(sandbox.read("r/manifest.json").contains("PATH:cat"));
    sandbox.write("e.yaml", "kind: program\nbaseline: {command: [echo, 0.5, 3.10]}");
    sandbox.exp("check e.yaml").exits(2).says("e.yaml:2: put quotes around 3.10");
}

#[test]
fn when_time_outs_decide_the_ranking_the_answer_counts_them() {
    let sandbox = Sandbox::with(
        "{kind: program, cases: 2, timeout: 2s, baseline: {command: [sleep, 60]}, contenders: {quick: {command: [echo]}}}",
    );
    let said = run(&sandbox, "--out r").exits(0).says("with failures counted");
    assert!(!said.out.contains("Nothing is ranked"), "{}", said.out);
}
