//! Two versions of a program are never mixed unnoticed, and a folder does not reveal where the program is.

use std::fs;

use crate::sandbox::{Sandbox, files};

/// `main.sh` loads `lib/answer.sh` for every case. That file does `$MISCHIEF` when the goal's x is 2.
fn with_program(keys: &str) -> Sandbox {
    let sandbox = Sandbox::with("");
    sandbox.write(
        "study/e.yaml",
        format!(
            "maps: [{{generate: {{style: empty, size: 5}}, pairs: [[0, 0, 1, 0], [0, 0, 2, 0], [0, 0, 3, 0]]}}]
contenders: {{mine: {{use: command, command: [sh, main.sh], {keys}}}}}"
        ),
    );
    sandbox.write(
        "study/main.sh",
        "read map; echo '{\"ready\": true}'\nwhile read case; do . ./lib/answer.sh; done",
    );
    sandbox.write(
        "study/lib/answer.sh",
        r#"x=${case#*goal\":?}; x=${x%%,*}
if [ $x = 2 ]; then eval "$MISCHIEF"; fi
echo "{\"waypoints\": [[0, 0], [$x, 0]]}"
"#,
    );
    sandbox
}

const RUN: &str = "run study/e.yaml --allow-commands --jobs 1";
const EDIT: &str = "export MISCHIEF='echo \\# edited >> lib/answer.sh'";
const MIXED: &str = "lib/answer.sh was changed during the run";

#[test]
fn an_edit_to_a_file_that_the_script_loads_is_seen_by_resume_diff_and_reuse() {
    let sandbox = with_program("");
    sandbox.exp(&format!("{RUN} --out before")).exits(0);
    sandbox.exp(&format!("{RUN} --out half --shard 1/2")).exits(0);
    assert!(!sandbox.path("before/programs").exists());

    sandbox.write("study/another-planner.py", "");
    sandbox.exp(&format!("{RUN} --out same --reuse before")).exits(0).says("Reused 6 trials");

    sandbox.edit("study/lib/answer.sh", |text| text + "# faster");
    sandbox.exp("resume half --allow-commands").exits(2).says("lib/answer.sh has changed");
    sandbox
        .exp(&format!("{RUN} --out after --reuse before"))
        .says("lib/answer.sh differs")
        .says("Reused 3 trials");
    sandbox.exp("diff before after").says("mine: content of lib/answer.sh");
}

#[test]
fn an_edit_during_a_run_stops_it_before_that_trial_is_saved() {
    let sandbox = with_program("");
    let original = sandbox.read("study/lib/answer.sh");
    sandbox.shell(&format!("{EDIT}; $EXP {RUN} --out r")).exits(3).says("lib/answer.sh has changed");
    let journal = fs::read_to_string(&sandbox.live_files("r", "journal")[0]).unwrap();
    assert!(!journal.contains("\t0\t1\t1\t0\tok\t"), "{journal}");

    sandbox.write("study/lib/answer.sh", original);
    sandbox.exp("resume r --allow-commands").exits(0);
    sandbox.exp(&format!("{RUN} --out whole")).exits(0);
    sandbox.assert_same("whole", "r");
}

#[test]
fn an_allowed_edit_is_named_by_every_reader_even_without_the_timing_folder() {
    let sandbox = with_program("");
    sandbox.shell(&format!("{EDIT}; $EXP {RUN} --out r")).exits(3);
    sandbox.exp("resume r --allow-commands --allow-changed-files").exits(0).says(MIXED);
    crate::terminal::Terminal::exp(&sandbox, "watch r").shows(MIXED);

    fs::remove_dir_all(sandbox.path("r/timing")).unwrap();
    for look in ["show r", "show r --format csv", "diff r r", "report r"] {
        sandbox.exp(look).says(MIXED);
    }
    assert!(sandbox.exp("show r --format markdown").out.contains(MIXED));
    assert_eq!(sandbox.exp("show r --format json").json()["changed_files"][0], "lib/answer.sh");
    assert!(sandbox.read("r/report/index.html").contains(MIXED));
}

#[test]
fn an_edit_during_a_tuning_stops_it_and_marks_it_if_allowed() {
    let sandbox = with_program("params: {a: 1}, tune: {params.a: [1, 2, 3]}");
    sandbox.edit("study/e.yaml", |text| text.replace("[0, 0, 3, 0]", "[0, 0, 3, 0], [1, 0, 2, 0]"));
    sandbox.edit("study/lib/answer.sh", |text| text.replace("$x = 2", "$x != 0"));
    let original = sandbox.read("study/lib/answer.sh");
    let tune = "$EXP tune study/e.yaml --allow-commands --budget 50 --jobs 1 --out r";
    sandbox.shell(&format!("{EDIT}; {tune}")).exits(3).says("lib/answer.sh has changed");

    sandbox.exp("resume r --allow-commands --allow-changed-files").says(MIXED);
    sandbox.write("study/lib/answer.sh", original);
    sandbox.exp("show r").says(MIXED);
    sandbox.exp("show r/confirm").says(MIXED);
}

#[test]
fn the_retry_that_exp_suggests_works_after_a_fix() {
    let sandbox = with_program("");
    let said = sandbox.shell(&format!("MISCHIEF=exit $EXP {RUN} --out r")).exits(3).out.replace('\n', " ");
    let suggestion =
        said.split("`exp ").find(|text| text.starts_with("resume")).unwrap().split('`').next().unwrap();
    sandbox.edit("study/lib/answer.sh", |text| text + "# fixed");
    sandbox.exp(suggestion).exits(0).says("Running 1 trial ");
}

#[test]
fn the_programs_directory_and_the_host_are_only_under_timing() {
    let sandbox = with_program("files: [main.sh, lib]");
    let root = sandbox.path("").to_str().unwrap().trim_end_matches('/').to_owned();
    let run = format!("MISCHIEF='echo $PWD/main.sh broke >&2; exit' $EXP {RUN}");
    sandbox.shell(&format!("{run} --out r")).exits(3).says("./main.sh broke");
    sandbox.shell(&format!("{run} --out deep/s --set contenders.mine.directory={root}/study")).exits(3);
    sandbox.assert_same("r", "deep/s");

    for (folder, host) in [("r", "first-host"), ("deep/s", "second-host")] {
        sandbox.edit(&format!("{folder}/timing/run.json"), |info| {
            info.replacen(r#""host": ""#, &format!(r#""host": "{host}"#), 1)
        });
    }
    sandbox.edit("r/summary.csv", |text| text + "\n");
    sandbox.exp(&format!("report {root}/r")).exits(3);
    sandbox.exp(&format!("report {root}/r {root}/deep/s --out both")).exits(3);
    assert!(sandbox.read("both/index.html").contains("different hosts"));
    for (name, bytes) in ["r", "both"].into_iter().flat_map(|folder| files(&sandbox.path(folder), "timing")) {
        let text = String::from_utf8_lossy(&bytes);
        for private in [&root, "first-host", "second-host"] {
            assert!(!text.contains(private), "{private} is in {}", name.display());
        }
    }
}

#[test]
fn a_run_is_resumed_and_repeated_from_any_directory() {
    let sandbox = with_program("");
    sandbox.exp(&format!("{RUN} --out r --shard 1/2")).exits(0);
    sandbox.shell("mkdir far && mv r far && cd far && $EXP resume r --allow-commands").exits(0);
    sandbox.exp("run far/r/experiment.yaml --allow-commands --out again").exits(0);
    sandbox.assert_same("far/r", "again");

    sandbox
        .shell("mv study moved && cd moved && $EXP run ../again/experiment.yaml --allow-commands")
        .exits(0);
}

#[test]
fn listed_files_are_copied_and_repeat_the_run_after_an_edit_or_on_another_machine() {
    let sandbox = with_program("files: ['**/*.sh', '!plot.sh']");
    sandbox.edit("study/e.yaml", |text| text.replace("[sh, main.sh]", "[./main.sh]"));
    sandbox.edit("study/main.sh", |text| format!("#!/bin/sh\n{text}"));
    sandbox.shell("chmod +x study/main.sh && touch study/plot.sh study/secret.txt").exits(0);
    sandbox.exp(&format!("{RUN} --out r")).exits(0);
    let copied = files(&sandbox.path("r/programs/1"), "");
    assert!(copied.keys().map(|name| name.to_str().unwrap()).eq(["lib", "lib/answer.sh", "main.sh"]));

    sandbox.write("study/lib/answer.sh", "exit 1");
    sandbox.exp("run r/experiment.yaml --allow-commands --out edited").exits(0).says("so the copy in");
    sandbox.assert_same("r", "edited");

    sandbox.shell("rm -r study r/timing && mv r colleague").exits(0);
    sandbox.exp("run colleague/experiment.yaml --allow-commands --out repeated").exits(0);
    sandbox.assert_same("colleague", "repeated");
}

#[test]
fn a_wrong_list_of_files_is_refused_with_its_line() {
    with_program("files: [lib/*.py]")
        .exp("check study/e.yaml")
        .exits(2)
        .says("e.yaml:2")
        .says("matches no file");
}

#[test]
#[ignore = "needs python3"]
fn reuse_after_an_edit_to_a_python_module_gives_the_rows_of_a_fresh_run() {
    let sandbox = crate::own_planner::field("edited-module");
    let run = "run experiment.yaml --allow-commands";
    sandbox.exp(&format!("{run} --out before")).exits(0);
    sandbox.edit("planner.py", |text| text.replace("LONGEST = 1000", "LONGEST = 27"));
    sandbox.exp(&format!("{run} --out reusing --reuse before")).exits(0).says("planner.py differs");
    sandbox.exp(&format!("{run} --out fresh")).exits(0);
    sandbox.assert_same("fresh", "reusing");
    assert_ne!(sandbox.read("before/trials.csv"), sandbox.read("fresh/trials.csv"));
}
