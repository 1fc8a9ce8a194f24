//! Finding and comparing many runs: descriptions, `exp list`, the picker and `exp show A B C`.

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::sandbox::{Row, Sandbox, number, rows};
use crate::terminal::Terminal;

const EXPERIMENT: &str =
    "{name: study, cases: 60, maps: [caves-48.map], contenders: {mine: {use: astar, weight: 2}}}";

/// A sandbox with a run under `results/` for each folder name and its flags.
fn with_runs(runs: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(EXPERIMENT);
    for (folder, flags) in runs {
        sandbox.exp(&format!("run e.yaml --out results/{folder} {flags}")).exits(0);
    }
    sandbox
}

fn listed(sandbox: &Sandbox, folder: &str) -> Row {
    let all = rows(&sandbox.exp("list --format csv").exits(0).out);
    all.into_iter().find(|row| row["folder"] == format!("results/{folder}")).unwrap()
}

fn run_info(sandbox: &Sandbox, folder: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{folder}/timing/run.json"))).unwrap()
}

#[test]
fn a_description_is_kept_as_typed_and_affects_neither_reuse_nor_a_diff() {
    let sandbox = with_runs(&[("a", "--description '=1+1: # \"none\"'")]);
    assert_eq!(listed(&sandbox, "a")["description"], "'=1+1: # \"none\"");
    sandbox.exp("run results/a/experiment.yaml --out again").exits(0);
    sandbox.assert_same("results/a", "again");

    sandbox.write("e.yaml", "description: |\n  Two\n  lines\nname: study\ncases: 60\nmaps: [caves-48.map]\ncontenders: {mine: {use: astar, weight: 2}}");
    sandbox.exp("run e.yaml --out results/b --reuse results/a").exits(0).says("Reused 120 trials");
    sandbox.exp("show results/b").exits(0).says("Two lines");
    sandbox.exp("diff results/a results/b").exits(0).says("Two lines");
    sandbox.exp("diff results/a results/b --fail-on-regression 0").exits(0);

    sandbox.exp(&format!("check e.yaml --description {}", "x".repeat(1001))).exits(2).says("limit of 1,000");
}

#[test]
fn a_run_records_its_command_and_its_commit_even_if_another_process_finishes_it() {
    let sandbox = with_runs(&[("outside", "")]);
    assert_eq!(run_info(&sandbox, "results/outside")["git"], Value::Null);

    let commit =
        "git add e.yaml && git -c user.name=t -c user.email=t@localhost commit -qm e && git rev-parse HEAD";
    let commit = sandbox.shell(&format!("git init -q && {commit}")).exits(0).out;
    sandbox.exp("run e.yaml --out clean --shard 1/2 --description 'two words'").exits(0);
    sandbox.exp("resume clean").exits(0);
    let info = run_info(&sandbox, "clean");
    assert!(info["command"] == "exp run e.yaml --out clean --shard 1/2 --description 'two words'");
    assert_eq!(info["git"], json!({"commit": commit.trim(), "has_changes": false}));

    sandbox.write("untracked.yaml", EXPERIMENT);
    sandbox.exp("run untracked.yaml --out untracked").exits(0);
    assert_eq!(run_info(&sandbox, "untracked")["git"]["has_changes"], true);

    // The repository's own configuration names programs, and none of them may run.
    sandbox.write(".gitattributes", "* filter=mine");
    sandbox
        .shell("git config filter.mine.clean 'touch ran; cat' && git config core.fsmonitor 'touch ran'")
        .exits(0);
    sandbox.edit("e.yaml", |text| text.replace("60", "61"));
    sandbox.exp("run e.yaml --out edited").exits(0);
    assert_eq!(run_info(&sandbox, "edited")["git"]["has_changes"], true);
    assert!(!sandbox.path("ran").exists());
    sandbox.exp("diff clean edited").says("git commit").says("with changes");
}

#[test]
fn the_list_gives_each_run_a_line_with_the_settings_in_which_it_is_unusual() {
    let sandbox = with_runs(&[
        ("a", ""),
        ("b", "--description again"),
        ("c", "--set contenders.mine.weight=3"),
        ("old/d", "--seed 4 --shard 1/2"),
        ("e", "--set name=other --seed 9"),
    ]);
    let settings = ["a", "b", "c", "old/d", "e"].map(|folder| listed(&sandbox, folder)["settings"].clone());
    assert_eq!(settings, ["", "", "mine.weight=3", "seed=4", ""]);

    let text = sandbox.exp("list").exits(0).out;
    let lines: Vec<_> = text.lines().skip(1).collect();
    assert!(
        lines.iter().map(|line| line.split(' ').next().unwrap()).eq(["e", "old/d", "c", "b", "a"]),
        "{text}"
    );
    assert!(lines[1].contains("stopped") && lines[1].contains("at 50%"), "{text}");
    assert!(["done", "[weight=3]", "no win"].iter().all(|part| lines[2].contains(part)), "{text}");
    sandbox.exp("list --long").exits(0).says("run e.yaml --out results/c --set");
    assert_eq!(sandbox.exp("list results/b --format json").json()[0]["description"], "again");
    sandbox.exp("list nowhere").exits(2).says("cannot list nowhere");
}

#[test]
fn the_list_fits_80_columns_and_a_shell_expands_its_short_names() {
    let long = "迷路のような長い名前".repeat(6);
    let sandbox = with_runs(&[(&long, &format!("--description {long} --set contenders={{{long}:\\ jps}}"))]);
    sandbox.exp("run e.yaml --description 'the one to find'").exits(0);
    let said = sandbox.exp("list").exits(0);
    assert!(
        said.out.lines().chain(said.err.lines()).all(|line| line.width() <= 80),
        "{}{}",
        said.out,
        said.err
    );

    let name = said.out.lines().nth(1).unwrap().split(' ').next().unwrap();
    assert!(name.starts_with("study*"), "{name}");
    sandbox.shell(&format!("\"$EXP\" show results/{name}")).exits(0).says("the one to find");
}

#[test]
fn the_list_survives_damaged_folders_and_says_what_is_wrong() {
    let sandbox = with_runs(&[("whole", "")]);
    let damages = [
        ("truncate -s 50 manifest.json", "manifest.json is damaged"),
        ("rm manifest.json", "has no manifest.json"),
        ("truncate -s 300 trials.csv", "trials.csv"),
        ("rm trials.csv", "trials.csv"),
    ];
    for (index, (damage, problem)) in damages.into_iter().enumerate() {
        sandbox
            .shell(&format!("cp -a results/whole results/{index} && cd results/{index} && {damage}"))
            .exits(0);
        let row = listed(&sandbox, &index.to_string());
        assert!(row["state"] == "damaged" && row["problem"].contains(problem), "{row:?}");
    }
    sandbox.write("results/notes/plan.txt", "not a run");
    assert_eq!(sandbox.exp("list").exits(0).out.lines().count(), 1 + 5);
    assert_eq!(listed(&sandbox, "whole")["state"], "done");
}

#[test]
fn the_lists_answer_is_that_of_show_whether_it_was_saved_or_not() {
    let sandbox = with_runs(&[
        ("unbeaten", ""),
        ("winner", "--set objective=expansions"),
        ("unfair", "--set objective=line_length"),
        ("limits", "--set objective={limits:\\ {expansions:\\ 0.001x}}"),
    ]);
    for (folder, conclusion) in
        [("unbeaten", "baseline_unbeaten"), ("winner", "winner"), ("limits", "none_within_limits")]
    {
        let saved = listed(&sandbox, folder);
        assert_eq!((&*saved["conclusion"], &*saved["variant"]), (conclusion, "mine"));
        let shown = sandbox.exp(&format!("show results/{folder} --format csv --metric {}", saved["metric"]));
        assert_eq!(number(&saved, "diff_pct"), number(&rows(&shown.out)[0], "diff_pct"));

        std::fs::remove_file(sandbox.path(&format!("results/{folder}/timing/answer.json"))).unwrap();
        assert_eq!(listed(&sandbox, folder), saved);
    }

    let unfair = listed(&sandbox, "unfair");
    assert!(
        unfair["answer"].starts_with("! ") && unfair["caution"].contains("smoothing alone"),
        "{unfair:?}"
    );
    std::fs::remove_file(sandbox.path("results/unfair/timing/answer.json")).unwrap();
    assert_eq!(listed(&sandbox, "unfair"), unfair);

    // A saved answer is not believed once the trials have been edited.
    sandbox.exp("resume results/winner").exits(0).says("answer.json");
    sandbox.edit("results/winner/trials.csv", |table| table.replace(",mine,0,ok,", ",mine,0,no_path,"));
    assert_eq!(listed(&sandbox, "winner")["conclusion"], "baseline_unbeaten");
}

#[test]
fn the_picker_filters_and_compares_the_marked_runs() {
    let sandbox = with_runs(&[
        ("a", "--description 'Gentle start'"),
        ("b", "--set contenders.mine.weight=7"),
        ("c", "--description unrelated"),
    ]);
    Terminal::exp(&sandbox, "watch")
        .shows("[weight=7]")
        .press("/weight=7\r")
        .shows("1 of 3 runs match")
        .hides("unrelated")
        .press(" /gentle\r ")
        .shows("2 marked")
        .press("\r")
        .shows("A results/a  B results/b")
        .press("q")
        .exits(0);
    Terminal::exp(&sandbox, "watch")
        .shows("3 runs")
        .press("/qq")
        .shows("No run matches")
        .press("\r\r q")
        .exits(0);
    Terminal::exp(&sandbox, "watch").shows("3 runs").press("   \r").exits(0).shows("3 runs side by side");
}

#[test]
fn runs_side_by_side_have_the_figures_of_one_run_on_their_shared_cases() {
    let sandbox = with_runs(&[
        ("a", "--description first"),
        ("b", "--cases 80 --set contenders.mine.weight=5"),
        ("c", "--set maps=[keep-80.map,caves-48.map] --set contenders=[greedy]"),
    ]);
    sandbox
        .exp("show results/a results/b results/c")
        .exits(0)
        .says("3 runs side by side, on the 60 cases that they share")
        .says("A is results/a: first [")
        .says("mine.weight=5")
        .says("Left out of B: 20 cases")
        .says("Left out of C: keep-80")
        .says("Left out of B and C: the baseline");

    sandbox.exp("run e.yaml --out one --set contenders.five={use:\\ astar,weight:\\ 5} --set contenders.greedy={}").exits(0);
    let figures = |folders: &str| {
        let mut table = rows(
            &sandbox
                .exp(&format!("show {folders} --format csv --metric grid_length,expansions"))
                .exits(0)
                .out,
        );
        let names: Vec<_> = table.iter_mut().filter_map(|row| row.remove("variant")).collect();
        (table, names)
    };
    let (merged, names) = figures("results/a results/b results/c");
    assert_eq!(merged, figures("one").0);
    assert!(names.iter().step_by(2).eq(["A: mine", "B: mine", "C: greedy"]));

    let json = sandbox.exp("show results/a results/b --format json --baseline 'A: mine'").exits(0).json();
    assert_eq!((&json["baseline"], &json["runs"][1]["settings"]["cases"]), (&"A: mine".into(), &"80".into()));
}

#[test]
fn side_by_side_says_when_runs_are_unfinished_unlike_or_have_nothing_in_common() {
    let sandbox = with_runs(&[
        ("a", ""),
        ("half", "--shard 1/2"),
        ("cutting", "--set corner_cutting=true"),
        ("apart", "--set maps=[keep-80.map]"),
    ]);
    sandbox.exp("show results/a results/half").exits(3).says("B is unfinished").says("on the 30 cases");
    sandbox
        .exp("show results/a results/cutting")
        .exits(0)
        .says("Caution: B and A differ in `corner_cutting`")
        .says("B: astar");
    sandbox
        .exp("show results/a results/half results/apart")
        .exits(2)
        .says("results/a and results/apart have no finished case");
}

#[test]
fn the_list_shows_a_setting_that_other_runs_leave_at_its_default_and_marks_an_edited_run() {
    let sandbox = Sandbox::with("{cases: 4, maps: [caves-48.map], contenders: [greedy]}");
    for flags in ["--out results/a", "--out results/b", "--out results/c --set moves=4"] {
        sandbox.exp(&format!("run e.yaml {flags}")).exits(0);
    }
    sandbox.edit("results/a/trials.csv", |table| table.replacen(",ok,", ",no_path,", 1));
    let runs = sandbox.exp("list --format json").json();
    let run = |name: &str| runs.as_array().unwrap().iter().find(|run| run["folder"] == name).unwrap();
    assert_eq!(run("results/c")["settings"].to_string(), r#"{"moves":"4"}"#);
    assert_eq!(run("results/b")["settings"].to_string(), "{}");
    assert!(
        run("results/a")["caution"].as_str().unwrap().contains("edited")
            && run("results/b")["caution"].is_null()
    );
}
