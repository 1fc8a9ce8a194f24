//! `exp diff`.

use crate::sandbox::{Sandbox, number, rows};
use crate::terminal::Terminal;

const EXPERIMENT: &str = "{cases: 40, maps: [caves-48.map], contenders: {ea: {}, mine: {use: astar}}}";

/// Runs `a` as it is written, and `b` with `flags`.
fn two_runs(flags: &str) -> Sandbox {
    let sandbox = Sandbox::with(EXPERIMENT);
    sandbox.exp("run e.yaml --out a").exits(0);
    sandbox.exp(&format!("run e.yaml --out b {flags}")).exits(0);
    sandbox
}

#[test]
fn two_runs_of_one_experiment_are_the_same_and_no_regression() {
    let sandbox = two_runs("--jobs 1");
    sandbox.exp("diff a b").exits(0).says("all 120 trials are the same");
    sandbox.exp("diff a b --fail-on-regression 0").exits(0).says("No regression");
    sandbox.edit("b/timing/run.json", |info| info.replacen(r#""host": ""#, r#""host": "other-"#, 1));
    sandbox.exp("diff a b").exits(0).says("different hosts");
}

#[test]
fn another_seed_is_a_difference_but_seldom_a_regression() {
    let sandbox = two_runs("--seed 5");
    assert_eq!(sandbox.exp("diff a b --format json").exits(1).json()["setup"][0]["what"], "seed");

    // Any one seed may be significantly unlucky, but that must be rare.
    let fails_the_gate = |seed: &u32| {
        sandbox.exp(&format!("run e.yaml --out {seed} --seed {seed} --set timings=1")).exits(0);
        sandbox.exp(&format!("diff a {seed} --fail-on-regression 0")).code != Some(0)
    };
    assert!((1..=10).filter(fails_the_gate).count() <= 2);
}

#[test]
fn the_gate_does_not_pass_on_the_baseline_alone() {
    let sandbox = two_runs("--set contenders=[jps]");
    sandbox.exp("diff a b --fail-on-regression 1").exits(2).says("no contender in common");
}

#[test]
fn a_large_loss_on_too_few_cases_passes_with_a_warning() {
    let sandbox = two_runs("--cases 5 --set contenders.mine.use=greedy");
    sandbox
        .exp("diff a b --fail-on-regression 0")
        .exits(0)
        .says("not significant on 5 cases")
        .says("only the 15 trials");
}

#[test]
fn longer_paths_are_a_regression_only_past_the_threshold_and_only_that_way_round() {
    let sandbox = two_runs("--set contenders.mine.weight=9");
    let said = sandbox.exp("diff a b").exits(1).says("mine: weight").says("The cases that changed most");
    assert!(said.out.find("weight") < said.out.find("grid_length"));
    let table = rows(&sandbox.exp("diff a b --format csv").out);
    let row = table.iter().find(|row| row["variant"] == "mine" && row["metric"] == "grid_length").unwrap();
    let (before, after) = (number(row, "before"), number(row, "after"));
    assert!(
        (number(row, "diff_pct") - (before - after) / before * 100.0).abs() < 1e-4
            && number(row, "ci_high") < 0.0
    );
    sandbox
        .exp("diff a b --fail-on-regression 0.5")
        .exits(1)
        .says("mine on caves-48: grid_length ")
        .says("% longer");
    sandbox.exp("diff a b --fail-on-regression 50%").exits(0);
    sandbox.exp("diff b a --fail-on-regression 0.5").exits(0);
}

#[test]
fn failing_more_often_is_a_regression() {
    let sandbox = two_runs("--set contenders.ea.generations=0 --set contenders.ea.population=2");
    sandbox.exp("diff a b --fail-on-regression 1000").exits(1).says("ea on caves-48: fails");
}

#[test]
fn time_counts_only_when_asked() {
    let sandbox = two_runs("");
    let slower = |row: &str| {
        let [reused, cpu, rest] = row.rsplitn(3, ',').collect::<Vec<_>>().try_into().unwrap();
        if row.starts_with("map,") { format!("{row}\n") } else { format!("{rest}0000,{cpu},{reused}\n") }
    };
    sandbox.edit("b/timing/trials.csv", |table| table.lines().map(slower).collect());
    sandbox.exp("diff a b --fail-on-regression 10").exits(0);
    sandbox.exp("diff a b --fail-on-regression 10 --with-time").exits(1).says("x slower");
}

#[test]
fn cases_pair_by_content_and_the_rest_is_listed_and_left_out() {
    let sandbox = two_runs(
        "--cases 50 --set maps=[{file:\\ caves-48.map,name:\\ renamed},keep-80.map] --set contenders.jps={}",
    );
    let diff = sandbox.exp("diff a b --format json").exits(1).json();
    assert_eq!(
        (&diff["trials_compared"], &diff["trials_differing"], &diff["rows"][0]["cases"]),
        (&120.into(), &0.into(), &40.into())
    );
    sandbox
        .exp("diff a b")
        .says("only in B: the variant jps")
        .says("only in B: the map keep-80")
        .says("only in B: 10 cases on renamed");
}

#[test]
fn an_unfinished_run_is_compared_as_far_as_it_goes() {
    let sandbox = two_runs("--shard 1/2");
    sandbox
        .exp("diff a b")
        .exits(1)
        .says("B is unfinished")
        .says("only in A: 60 trials")
        .says("60 trials that both have are the same");
}

#[test]
fn the_gate_gives_no_verdict_on_an_unfinished_run() {
    let sandbox = two_runs("--shard 1/2 --set contenders.mine.weight=9 --set objective=turns");
    for (arguments, words) in [
        ("a b --fail-on-regression 90", "No verdict, because B is unfinished."),
        ("b a --fail-on-regression 90", "No verdict, because A is unfinished."),
        ("a b --fail-on-regression 0", "Regressions so far:\nmine on caves-48"),
    ] {
        assert!(
            !sandbox.exp(&format!("diff {arguments}")).exits(3).says(words).out.contains("No regression")
        );
    }
    sandbox.exp("resume b").exits(0);
    sandbox.exp("diff a b --fail-on-regression 500").exits(0).says("No regression");
}

/// Dijkstra's algorithm finds paths as short as A* does, but expands more cells.
fn astar_then_dijkstra(objective: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!(
        "{{cases: 60, maps: [keep-80.map], objective: {objective}, contenders: {{mine: {{use: astar}}}}}}"
    ));
    sandbox.exp("run e.yaml --out a").exits(0);
    sandbox.exp("run e.yaml --out b --set contenders.mine.use=dijkstra").exits(0);
    sandbox
}

#[test]
fn the_gate_checks_the_objective_whichever_metric_it_is() {
    astar_then_dijkstra("grid_length").exp("diff a b --fail-on-regression 20").exits(0);

    let sandbox = astar_then_dijkstra("expansions");
    sandbox.exp("diff a b --fail-on-regression 20").exits(1).says("mine on keep-80: expansions");
    sandbox.exp("diff b a --fail-on-regression 20").exits(0);

    // A run cannot escape the check by choosing another objective.
    sandbox.exp("run e.yaml --out c --set contenders.mine.use=dijkstra --set objective=grid_length").exits(0);
    sandbox.exp("diff a c --fail-on-regression 20").exits(1).says("objective.metric");
}

#[test]
fn a_newly_broken_limit_is_a_regression_whatever_the_threshold() {
    let sandbox = astar_then_dijkstra("{limits: {expansions: 1.5x}}");
    sandbox
        .exp("diff a b --fail-on-regression 100000")
        .exits(1)
        .says("mine has expansions")
        .says("limit of 1.5x");
    sandbox.exp("diff b a --fail-on-regression 20").exits(0);
    sandbox.exp("diff b b --fail-on-regression 20").exits(0).says("which it also broke in A");
}

#[test]
fn a_figure_that_was_already_past_its_limit_must_not_get_worse() {
    let sandbox = astar_then_dijkstra("{limits: {expansions: 0.5x}}");
    sandbox.exp("diff a b --fail-on-regression 20").exits(1).says("mine on keep-80: expansions");
    sandbox.exp("diff a b --fail-on-regression 100000").exits(0);
}

/// A room that is 12 cells wide and 5 high. Each of `walls` is a blocked cell.
fn room(walls: &[(usize, usize)]) -> String {
    let row = |y| (0..12).map(|x| if walls.contains(&(x, y)) { '@' } else { '.' }).collect::<String>() + "\n";
    format!("type octile\nheight 5\nwidth 12\nmap\n{}", (0..5).map(row).collect::<String>())
}

/// Runs `a`, and then `b` after a wall was built across most of the room and a pillar was removed.
fn edited_room(entry: &str) -> Sandbox {
    let sandbox = Sandbox::with(&format!("{{maps: [{entry}], contenders: [jps]}}"));
    sandbox.write("room.map", room(&[(10, 4)]));
    sandbox.exp("run e.yaml --out a").exits(0);
    sandbox.write("room.map", room(&[(5, 0), (5, 1), (5, 2), (5, 3)]));
    sandbox.exp("run e.yaml --out b").exits(0);
    sandbox
}

#[test]
fn an_edited_map_pairs_by_name_and_its_changed_cells_are_drawn() {
    let sandbox = edited_room("{file: room.map, pairs: [[0, 0, 11, 0], [0, 0, 3, 0]]}");
    let sentence = "The map room changed: 4 cells blocked and 1 cell opened. B has 2 of A's 2 cases.";
    let said =
        sandbox.exp("diff a b").exits(1).says(sentence).says("differ in 2 of 4 trials").says("% blocked");
    assert!(
        said.out.starts_with("What changed on room")
            && said.out.contains("%%")
            && !said.out.contains("case_file")
    );

    let json = sandbox.exp("diff a b --format json").json();
    assert_eq!(
        (&json["edited_maps"][0]["cells_blocked"], &json["changed_most"][0]["before"]),
        (&4.into(), &11.0.into())
    );

    sandbox.exp("report a b --out report").exits(0);
    assert!(sandbox.read("report/index.html").contains("What changed on room"));
    Terminal::exp(&sandbox, "watch a b")
        .shows(sentence)
        .press("3")
        .shows(" opened ")
        .press(crate::terminal::RIGHT)
        .shows("room, case 0")
        .shows(" blocked ");
}

#[test]
fn an_edit_that_leaves_few_cases_says_how_to_keep_them_and_that_advice_works() {
    let sandbox = edited_room("{file: room.map, cases: 40}");
    let advice = sandbox.exp("diff a b").exits(1).out;
    assert!(!advice.contains("The 0 trials"));
    let key = advice.split('`').find(|quoted| quoted.starts_with("case_file:")).unwrap();

    sandbox.write("e.yaml", format!("{{maps: [{{file: room.map, {key}}}], contenders: [jps]}}"));
    sandbox.exp("run e.yaml --out c").exits(0);
    sandbox.exp("diff a c").exits(1).says("B has 40 of A's 40 cases");
}
