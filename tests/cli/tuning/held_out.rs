//! `test_maps`, and carrying a tuning on with `--reuse`.

use std::collections::HashSet;

use super::{assert_same_tuning, tuned, with_field_folder, with_program};
use crate::sandbox::{Sandbox, number, wait_until};
use crate::terminal::Terminal;

const WITH_TEST_MAP: &str = "
cases: 20
budget: 60
maps: [keep-80.map]
test_maps: [caves-48.map]
contenders: {ea: {generations: 10, tune: {mutation_weights.correct: {from: 1, to: 100, scale: log}}}}
";

/// The cases of a follow-up run, or of a tuning.
fn cases(sandbox: &Sandbox, folder: &str) -> Vec<[String; 5]> {
    let table = sandbox.table(&format!("{folder}/cases.csv"));
    table
        .iter()
        .map(|row| ["map", "start_x", "start_y", "goal_x", "goal_y"].map(|key| row[key].clone()))
        .collect()
}

#[test]
fn test_maps_are_never_raced_on_and_their_figures_lead_the_result() {
    let (sandbox, winner) = tuned(WITH_TEST_MAP, "");
    let maps = |table: &str| {
        Vec::from_iter(sandbox.table(table).iter().map(|row| row["map"].clone()).collect::<HashSet<_>>())
    };
    for (table, map) in
        [("race.csv", "keep-80"), ("confirm/trials.csv", "keep-80"), ("test/trials.csv", "caves-48")]
    {
        assert_eq!(maps(&format!("r/{table}")), [map], "{table}");
    }

    for (figures, folder) in [(&winner, "test"), (&winner["on_raced_maps"], "confirm")] {
        let ranking = sandbox.table(&format!("r/{folder}/ranking.csv"));
        let tuned = ranking.iter().find(|row| row["variant"] == "ea (tuned)").unwrap();
        assert!((figures["score"].as_f64().unwrap() - number(tuned, "score")).abs() < 1e-3);
    }
    sandbox.exp("show r").exits(0).says("caves-48").says("On the test maps, ").says("On the race's maps, ");
    sandbox.exp("diff r r/test").exits(0);
    sandbox.exp("run r/test/experiment.yaml --out again").exits(0);
    assert_eq!(sandbox.read("again/trials.csv"), sandbox.read("r/test/trials.csv"));
    sandbox.exp("run r/best.yaml --out best").exits(0);

    let mut terminal = Terminal::exp(&sandbox, "watch r");
    terminal.shows("open the test maps").press("\r").shows("caves-48").shows("back to the race");
    terminal.press("\x1b").shows("The finalists").press("c").shows("keep-80");
    terminal.press("\x7f").shows("The finalists").press("q").exits(0);
}

#[test]
fn a_test_map_must_differ_from_the_others_and_needs_a_tuning() {
    for (from, to, message) in [
        ("[caves-48.map]", "[{file: keep-80.map, name: copy}]", "the same map as keep-80"),
        ("[caves-48.map]", "[keep-80.map]", "two maps are named"),
        ("[caves-48.map]", "[nowhere.map]", "test_maps[0]"),
    ] {
        Sandbox::with(&WITH_TEST_MAP.replace(from, to))
            .exp("tune e.yaml")
            .exits(2)
            .says(message)
            .says("e.yaml:5");
    }
    let sandbox = Sandbox::with("{maps: [keep-80.map], test_maps: [caves-48.map]}");
    sandbox.exp("run e.yaml").exits(2).says("this is for tuning");
}

#[test]
fn more_budget_carries_the_race_on_without_running_its_trials_again() {
    let sandbox = with_field_folder("more-budget");
    sandbox.exp("tune experiment.yaml --out first").exits(0);
    sandbox
        .exp("tune experiment.yaml --budget 120 --reuse first --out second")
        .exits(0)
        .says("from an earlier tuning");
    let [first, second] = ["first", "second"].map(|folder| sandbox.table(&format!("{folder}/race.csv")));
    assert!(first.iter().all(|row| second.contains(row)));
    assert!((40..=75).contains(&(second.len() - first.len())), "{} and {}", first.len(), second.len());
    assert!(second.iter().filter(|row| row["candidate"] != "0").count() <= 120);
}

#[test]
fn a_program_is_asked_no_earlier_trial_again_and_must_be_unchanged() {
    let sandbox = with_program("x");
    sandbox.edit("planner.sh", |script| {
        script.replace("; via=", "; echo \"$x $case\" >> \"$HOME/calls\"; via=")
    });
    sandbox.exp("tune e.yaml --out first --allow-commands").exits(0);
    let before = sandbox.read("calls");
    sandbox.write("calls", "");
    sandbox.exp("tune e.yaml --budget 200 --reuse first --out second --allow-commands").exits(0);
    let (before, after): (HashSet<_>, _) = (before.lines().collect(), sandbox.read("calls"));
    assert!(after.lines().count() > 100 && after.lines().all(|call| !before.contains(call)));

    sandbox.edit("planner.sh", |script| script + "\n# edited");
    sandbox.exp("tune e.yaml --budget 200 --reuse first --allow-commands").exits(2).says("has changed");
}

#[test]
fn each_confirmation_has_cases_that_no_earlier_tuning_saw() {
    let (sandbox, _) = tuned(WITH_TEST_MAP, "");
    sandbox.exp("tune e.yaml --budget 120 --reuse r --out second").exits(0);
    sandbox.exp("tune second/experiment.yaml --budget 180 --reuse second --out third").exits(0);
    let mut seen: HashSet<_> = cases(&sandbox, "r").into_iter().collect();
    for folder in ["second/confirm", "second/test", "third/confirm", "third/test"] {
        let fresh = cases(&sandbox, folder);
        assert!(fresh.len() == 20 && fresh.into_iter().all(|case| seen.insert(case)), "{folder}");
    }

    // The new folder needs nothing of the earlier one, even to resume.
    let process = sandbox.spawn("tune e.yaml --budget 120 --reuse r --out killed");
    wait_until("there is progress", || sandbox.journalled("killed") > 0 || sandbox.is_finished("killed"));
    process.kill();
    std::fs::remove_dir_all(sandbox.path("r")).unwrap();
    sandbox.exp("resume killed").exits(0);
    assert_same_tuning(&sandbox, "second", "killed");
}

#[test]
fn new_cases_keep_to_the_maps_region() {
    let sandbox = Sandbox::with(
        "{cases: 10, budget: 50, maps: [{file: halves.txt, region: [0, 0]}],
        contenders: {ea: {generations: 2, tune: {population: {from: 4, to: 99}}}}}",
    );
    sandbox.write("halves.txt", "....#.........\n".repeat(8));
    sandbox.exp("tune e.yaml --out r").exits(0);
    sandbox.exp("tune e.yaml --budget 100 --reuse r --out second").exits(0).says("No earlier tuning saw");
    assert!(sandbox.table("second/confirm/cases.csv").iter().all(|row| number(row, "start_x") < 4.0));
}

#[test]
fn listed_cases_are_used_up_and_then_the_result_says_so() {
    let pairs: Vec<_> = (1..=12).map(|x| [0, 0, x, 9]).collect();
    let (sandbox, _) = tuned(
        &format!(
            "{{cases: 8, budget: 50, maps: [{{generate: {{style: empty, size: 16}}, pairs: {pairs:?}}}],
            contenders: {{ea: {{generations: 2, tune: {{population: {{from: 4, to: 99}}}}}}}}}}"
        ),
        "",
    );
    sandbox.exp("tune e.yaml --budget 100 --reuse r --out second").exits(0).says("No earlier tuning saw");
    sandbox.exp("tune e.yaml --budget 150 --reuse second --out third").exits(0).says("too few cases left");
    for folder in ["second/confirm", "third/confirm"] {
        assert_eq!(
            Vec::from_iter(cases(&sandbox, folder).iter().map(|case| &case[3])),
            ["9", "10", "11", "12"]
        );
    }
}

#[test]
fn a_tuning_of_another_problem_is_not_carried_on() {
    let (sandbox, _) = tuned(WITH_TEST_MAP, "");
    let range = "--set 'contenders.ea.tune.mutation_weights.correct";
    for (flags, message) in [
        ("--seed 1", "its seed is 0"),
        ("--set case_seed=1", "other cases"),
        ("--set corner_cutting=true", "its `corner_cutting` differs"),
        ("--set 'maps=[{generate: {style: maze, size: 20}}]'", "other maps"),
        ("--set contenders.ea.generations=11", "other settings"),
        ("--set 'contenders.ea.tune.population=[4, 8]'", "other parameters"),
        (&format!("{range}.to=2'"), "outside the range"),
        ("--set 'contenders.ea.require=mutation_weights.correct < 2'", "break a rule"),
        ("--set objective=time", "no times"),
        ("--reuse r", "only one tuning"),
    ] {
        sandbox.exp(&format!("tune e.yaml --budget 200 --reuse r {flags}")).exits(2).says(message);
    }
    sandbox.exp("tune e.yaml --reuse r").exits(2).says("--budget of at least");
    assert!(!sandbox.path("results").exists());

    sandbox
        .exp(&format!("tune e.yaml --budget 120 --reuse r {range}.to=500' --set objective=turns"))
        .exits(0);
}

#[test]
fn a_race_on_time_is_carried_on_with_its_times() {
    let (sandbox, _) = tuned(WITH_TEST_MAP, "--cases 4 --set objective=time --set timings=1");
    sandbox.exp("tune r/experiment.yaml --budget 120 --reuse r --out second").exits(0);
    let times = sandbox.table("second/timing/race.csv");
    assert!(sandbox.table("r/timing/race.csv").iter().all(|row| times.contains(row)));
}
