//! Finding out why a planner fails: its standard error, its first error, `exp try`, and the Python helper.

use crate::own_planner::{field, with_planner};
use crate::sandbox::{Sandbox, files, number};
use crate::terminal::Terminal;

const CRASH: &str = "printf 'File planner.sh, line 4\\n\\033[2Jout of cheese\\n' >&2; exit 7";

#[test]
fn the_first_error_is_shown_with_its_traceback_while_the_run_goes_on() {
    // Every other case waits until the test has seen the error.
    let sandbox = with_planner(CRASH);
    sandbox.edit("planner.sh", |script| {
        script.replace("else echo", "else while [ $x != 0 ] && [ ! -e seen ]; do sleep 0.05; done; echo")
    });
    let run = "run e.yaml --allow-commands --jobs 6 --set contenders.mine.timeout=100";
    let mut plain = Terminal::exp(&sandbox, &format!("{run} --plain --out r"));
    plain.shows("First error in empty-5, case 1, mine").shows("| File planner.sh, line 4");
    let mut dashboard = Terminal::exp(&sandbox, "watch r");
    dashboard.shows("File planner.sh, line 4").press("e").shows("Errors").shows("out of cheese");
    assert!(!sandbox.is_finished("r"));

    sandbox.write("seen", "");
    plain.exits(3);
    assert!(
        sandbox.read("r/timing/stderr.log").contains("== empty-5, case 1, mine ==\nFile planner.sh, line 4")
    );
    sandbox.exp("show r").exits(3).says("r/timing/stderr.log");
}

#[test]
fn a_sweep_shows_each_variants_first_error_and_the_same_traceback_once() {
    let sandbox = with_planner(CRASH);
    let said = sandbox.exp("run e.yaml --allow-commands --set contenders.mine.sweep.params.a=[5,6,7]");
    let said = said.exits(3).err;
    assert_eq!(
        ["First error in", "line 4", "\x1b"].map(|text| said.matches(text).count()),
        [3, 1, 0],
        "{said}"
    );
}

#[test]
fn the_log_keeps_the_end_of_a_flood() {
    let sandbox = with_planner("yes chatter | head -c 3000000 >&2; echo 'last words' >&2; exit 1");
    sandbox.exp("run e.yaml --allow-commands --out r --set contenders.mine.timeout=60").exits(3);
    let log = sandbox.read("r/timing/stderr.log");
    assert!(log.len() < 20_000 && log.ends_with("last words\n"));
}

#[test]
fn try_passes_standard_error_through_saves_the_input_and_no_folder() {
    let sandbox = with_planner("echo 'first words' >&2; echo 'last words' >&2; exit 7");
    sandbox.exp("try e.yaml").exits(2).says("--allow-commands");
    assert!(!sandbox.path("ran").exists());

    let said = sandbox.exp("try e.yaml --allow-commands --case 1 --save-input in.jsonl").exits(3);
    assert!(said.err.starts_with("first words\nlast words\n"), "{}", said.err);
    assert_eq!(sandbox.read("in.jsonl").lines().count(), 2);
    sandbox.shell("sh planner.sh < in.jsonl").exits(7).says("first words");
    sandbox.exp("try e.yaml --allow-commands --save-input in.jsonl").exits(2).says("already exists");

    let said =
        sandbox.exp("try e.yaml --allow-commands --case 2 --ascii").exits(0).says("astar").says("mine");
    let lengths = said.out.lines().find(|line| line.contains("grid length")).unwrap();
    assert_eq!(lengths.matches("3.00").count(), 2, "{}", said.out);
    assert!(!sandbox.path("results").exists());
}

#[test]
fn try_gives_the_trial_that_a_run_gives_and_names_what_it_cannot_find() {
    let sandbox = crate::sandbox::finished(crate::sandbox::SMALL);
    let variant = "ea elitism_ratio=0.5 population=20";
    let is_wanted = |row: &&crate::sandbox::Row| {
        ["map", "case", "variant", "repeat"].map(|key| &row[key]) == ["caves-48", "7", variant, "1"]
    };
    let length = number(sandbox.table("r/trials.csv").iter().find(is_wanted).unwrap(), "line_length");
    let said =
        sandbox.exp(&format!("try e.yaml --variant '{variant}' --map caves --case 7 --repeat 1")).exits(0);
    let row = said.out.lines().find(|line| line.contains("line length")).unwrap();
    let shown: f64 = row.split_whitespace().last().unwrap().parse().unwrap();
    assert!((shown - length).abs() <= 0.05, "{length} in {}", said.out);

    for (flags, message) in [
        ("--case 12", "up to 11"),
        ("--repeat 2", "up to 1"),
        ("--variant population=10", "give more of the name"),
        ("--map nowhere", "unknown map"),
        ("--map '*'", "give more of the name"),
        ("--save-input in.jsonl", "is not a program"),
        ("--reuse r", "leave out --reuse"),
    ] {
        sandbox.exp(&format!("try e.yaml {flags}")).exits(2).says(message);
    }
}

#[test]
fn try_works_for_every_kind_and_for_a_tuning() {
    let sandbox = Sandbox::with("");
    sandbox.exp("init").exits(0);
    let before = files(&sandbox.path(""), "");
    for name in ["navmesh", "siege", "towers", "duel", "tune"] {
        sandbox.exp(&format!("try experiments/{name}.yaml --cases 2")).exits(0).says("status").says("time");
    }
    assert!(files(&sandbox.path(""), "") == before);
}

#[test]
#[ignore = "needs python3"]
fn a_python_path_that_cuts_a_corner_is_told_which_and_about_corner_cutting() {
    let sandbox = field("why-collides");
    let run = "run experiment.yaml --allow-commands --out r";
    for command in [run, "show r", "try experiment.yaml --allow-commands"] {
        let said = sandbox.exp(command).exits(0).out.replace('\n', " ");
        assert!(said.contains("the step from (0, 0) to (1, 1) cuts the corner of (1, 0)"), "{said}");
        assert!(said.contains("`corner_cutting"), "{said}");
    }
    Terminal::exp(&sandbox, "watch r").shows("finished").press("3").shows("corner_cutting");
}

/// A sandbox with the examples, in which `plan` is the body of the planner `examples/planner.py`.
fn with_python(plan: &str) -> Sandbox {
    let sandbox = Sandbox::with("");
    sandbox.exp("init").exits(0);
    let script = format!(
        "print('early', end='', flush=True)\nimport os, random\nfrom exp_planner import serve\n\n\
                          def plan(grid, case):\n    {plan}\n\nserve(plan)\n"
    );
    sandbox.write("examples/planner.py", script);
    sandbox
}

#[test]
#[ignore = "needs python3"]
fn the_python_helper_survives_printing_and_agrees_with_exp_on_which_lines_are_clear() {
    let sandbox = with_python(
        "print('stray'); os.system('echo foreign'); case.report(open_peak=grid.is_clear(case.start, case.goal))
    return [case.start, case.goal]",
    );
    for (number, rule) in ["moves=8", "moves=4", "corner_cutting=true"].iter().enumerate() {
        let map = "maps=[{generate: {style: town, size: 24}}]";
        let run =
            format!("run examples/own-planner.yaml --allow-commands --cases 100 --set {rule} --set '{map}'");
        sandbox
            .exp(&format!("{run} --set contenders.python.sweep.params.weight=[1] --out {number}"))
            .exits(0);
        let mut trials = sandbox.table(&format!("{number}/trials.csv"));
        trials.retain(|row| row["variant"] != "astar");
        assert!(
            trials.iter().all(|row| (row["status"] == "ok") == (row["open_peak"] == "1.000000")),
            "{rule}"
        );
        assert!(["ok", "collides"].iter().all(|status| trials.iter().any(|row| row["status"] == *status)));
    }
    let log = sandbox.read("0/timing/stderr.log");
    assert!(["early", "stray", "foreign"].iter().all(|word| log.contains(word)));
}

#[test]
#[ignore = "needs python3"]
fn a_python_ga_with_a_bug_shows_its_line_and_then_gets_a_curve_beside_the_eas() {
    let sandbox = with_python("pass");
    let good = sandbox.read("examples/ga.py");
    sandbox.write("examples/ga.py", good.replace("x, y = child[index]", "x, y = child[index + 1]"));
    let line = good.lines().position(|line| line.contains("x, y = child[index]")).unwrap() + 1;
    let run = "run examples/ga.yaml --allow-commands --cases 4";
    let said =
        sandbox.exp(&format!("{run} --out broken")).exits(3).says("Traceback").says("child[index + 1]");
    said.says(&format!("IndexError: list index out of range (ga.py, line {line})"));
    sandbox.exp("try examples/ga.yaml --allow-commands --variant ga --save-input case.jsonl").exits(3);
    sandbox.shell("EXP_INPUT=case.jsonl python3 examples/ga.py").exits(1).says(&format!("line {line}"));

    sandbox.write("examples/ga.py", good);
    sandbox.exp(&format!("{run} --out r --reuse broken")).exits(0).says("Reused 8 trials");
    let curves = sandbox.table("r/curves.csv");
    let last = curves.iter().rfind(|row| row["variant"] == "ga").unwrap();
    assert_eq!(last["evaluations"], "600");
    sandbox.exp("report r").exits(0);
    let report = files(&sandbox.path("r/report"), "");
    let (_, table) =
        report.iter().find(|(name, _)| name.to_str().unwrap().ends_with("convergence.csv")).unwrap();
    assert!([",ea,", ",ga,"].iter().all(|variant| String::from_utf8_lossy(table).contains(variant)));
}
