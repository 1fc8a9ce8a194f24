//! `when` and `require`.

use rand::{RngExt, SeedableRng};

use super::{assert_same_tuning, tuned, with_field_folder, with_program};
use crate::sandbox::{Sandbox, finished, number, wait_until};

const CONDITIONAL: &str = "
cases: 30
budget: 300
maps: [keep-80.map]
test_maps: [caves-48.map]
contenders:
  ea:
    max_evaluations: 300
    tune:
      selection: [tournament, roulette]
      tournament_ratio: {from: 0.01, to: 1, when: {selection: tournament}}
      genome_length: {values: [[2, 5], [4, 20]], when: {tournament_ratio: {from: 0.3, to: 1}}}
      population: {from: 4, to: 200, scale: log}
      max_evaluations: {from: 20, to: 400}
    require: [population < max_evaluations]
";

#[test]
fn a_parameter_has_a_value_only_while_it_is_active_and_no_candidate_breaks_a_rule() {
    let (sandbox, _) = tuned(CONDITIONAL, "");
    let candidates = sandbox.table("r/candidates.csv");
    for row in &candidates {
        let is_tournament = row["selection"] == "tournament";
        assert_eq!(!row["tournament_ratio"].is_empty(), is_tournament, "{row:?}");
        assert_eq!(!row["genome_length"].is_empty(), is_tournament && number(row, "tournament_ratio") >= 0.3);
        assert!(number(row, "population") < number(row, "max_evaluations"), "{row:?}");
    }
    for (key, value) in [("selection", "roulette"), ("genome_length", "4..20")] {
        assert!(candidates.iter().any(|row| row[key] == value), "no candidate has {key}={value}");
    }

    sandbox.exp("check e.yaml").says("when selection is tournament").says("population < max_evaluations");
    sandbox.exp("tune r/experiment.yaml --out again").exits(0);
    assert_same_tuning(&sandbox, "r", "again");
}

#[test]
fn a_program_is_not_given_an_inactive_parameter_and_it_is_no_change() {
    // The program goes by way of a far corner unless `x` is 0, and fails if it is given `y` then.
    let sandbox = with_program("x * 14 + 15");
    sandbox.edit("planner.sh", |script| {
        script.replace("; x=${x%%\\}*};", "; x=${x%%[,\\}]*}; case $x$map in 0*\\\"y\\\":*) exit 1;; esac;")
    });
    for (untuned, winner_changes) in [(1, &["params.x"][..]), (0, &[])] {
        sandbox.write(
            "e.yaml",
            format!(
                "{{cases: 30, budget: 60, maps: [{{generate: {{style: empty, size: 30}}}}], contenders: {{mine: {{
                use: command, command: [sh, planner.sh], params: {{x: {untuned}, y: 3}},
                tune: {{params: {{x: [0, 1], y: {{values: [1, 2, 3], when: {{params.x: 1}}}}}}}}}}}}}}"
            ),
        );
        sandbox.exp(&format!("tune e.yaml --out r{untuned} --allow-commands")).exits(0);
        assert!(sandbox.table(&format!("r{untuned}/race.csv")).iter().all(|row| row["status"] == "ok"));
        assert_eq!(sandbox.table(&format!("r{untuned}/candidates.csv")).len(), 4);
        let changes = sandbox.table(&format!("r{untuned}/changes.csv"));
        assert_eq!(changes.iter().map(|row| &row["parameter"]).collect::<Vec<_>>(), winner_changes);
        assert!(
            !sandbox
                .read(&format!("r{untuned}/best.yaml"))
                .lines()
                .any(|line| line.ends_with(": 3") && line.contains(" y"))
        );
    }
}

#[test]
fn random_kills_change_no_byte_of_a_conditional_tuning() {
    let (sandbox, _) = tuned(CONDITIONAL, "--jobs 1");
    let rng = &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut process = sandbox.spawn("tune e.yaml --out k --jobs 2");
    let mut lines = 0;
    for folder in ["k", "k", "k", "k", "k/confirm", "k/test", "k/undone"] {
        lines = if folder == "k" { lines + rng.random_range(1..80) } else { 1 };
        wait_until("there is progress", || {
            sandbox.journalled(folder) >= lines || sandbox.is_finished(folder) || sandbox.is_finished("k")
        });
        std::thread::sleep(std::time::Duration::from_millis(rng.random_range(0..10)));
        process.kill();
        assert!(folder != "k" || !sandbox.is_finished("k"), "the kill came too late to prove anything");
        process = sandbox.spawn(&format!("resume k --jobs {}", rng.random_range(1..4)));
    }
    assert_eq!(process.exit_code(), Some(0));
    assert_same_tuning(&sandbox, "r", "k");
}

#[test]
#[ignore = "needs python3"]
fn a_python_program_with_ordered_parameters_has_no_error() {
    let sandbox = with_field_folder("ordered-params");
    sandbox.exp("tune experiment.yaml --out r --allow-commands").exits(0);
    let trials = sandbox.table("r/race.csv");
    assert!(trials.len() > 50 && trials.iter().all(|row| row["status"] != "error"));
}

#[test]
fn a_narrow_rule_still_fills_the_rounds() {
    let (sandbox, _) = tuned(
        "{cases: 10, budget: 100, maps: [caves-48.map], contenders: {ea: {generations: 2,
        mutation_weights: {add: 1, delete: 2, change: 3, shorten: 4}, tune: {mutation_weights: {
        add: &weight {from: 0, to: 9}, delete: *weight, change: *weight, shorten: *weight}}, require: [
        mutation_weights.add < mutation_weights.delete, mutation_weights.delete < mutation_weights.change,
        mutation_weights.change < mutation_weights.shorten]}}}",
        "",
    );
    assert!(sandbox.table("r/candidates.csv").len() > 30);
}

#[test]
fn a_sweep_leaves_out_the_variants_that_break_a_rule() {
    let sandbox = finished(
        "{cases: 2, maps: [caves-48.map], contenders: {ea: {require: [population < max_evaluations, 10 <= population],
        sweep: {population: [5, '20', 40], max_evaluations: [20, 30, none]}}}}",
    );
    let variants = sandbox.table("r/variants.csv");
    let swept: Vec<_> =
        variants[1..].iter().map(|row| [&row["population"], &row["max_evaluations"]]).collect();
    assert_eq!(swept, [["20", "30"], ["20", "none"], ["40", "none"]]);
    sandbox.exp("run r/experiment.yaml --out again").exits(0);
    sandbox.assert_same("r", "again");
    sandbox.exp("report r").exits(0);
}

#[test]
fn a_planners_own_rules_are_kept_where_ranges_overlap() {
    let siege = |fsm: &str| {
        format!("{{kind: siege, cases: 2, waves: 1, maps: [caves-48.map], contenders: {{fsm: {fsm}}}}}")
    };
    let sandbox = Sandbox::with(&siege("{sweep: {min_range: [2, 10, 14], max_range: [8, 12]}}"));
    sandbox.exp("check e.yaml").exits(0).says("4 variants").says("leaves out 3 of its 6 combinations");

    let ranges = "{tune: {min_range: {from: 0, to: 16}, max_range: {from: 2, to: 20}}}";
    let (sandbox, _) = tuned(&siege(ranges), "--budget 50");
    let candidates = sandbox.table("r/candidates.csv");
    assert!(candidates.iter().all(|row| number(row, "min_range") <= number(row, "max_range")));
    assert!(candidates.len() > 20);

    for fsm in
        ["{min_range: 13}", "{sweep: {min_range: [13, 14]}}", "{tune: {min_range: {from: 13, to: 16}}}"]
    {
        Sandbox::with(&siege(fsm)).exp("check e.yaml").exits(2).says("is more than `max_range`");
    }
}

#[test]
fn mistakes_in_conditions_and_rules_are_named() {
    let when = |condition: &str| {
        format!(
            "tune: {{selection: [tournament, roulette], elitism_ratio: {{from: 0, to: 0.5}}, \
             population: {{from: 4, to: 9, when: {condition}}}}}"
        )
    };
    for (ea, message) in [
        (when("{selecton: roulette}"), "did you mean `selection`"),
        (when("{selection: rank}"), "`selection` is never rank"),
        (when("{selection: [roulette, rulette]}"), "did you mean `roulette`"),
        (when("{elitism_ratio: 0.2}"), "give a range"),
        (when("{elitism_ratio: {from: 0.6, to: 1}}"), "never in this range"),
        (when("{population: 5}"), "depends on itself"),
        (when("selection == roulette"), "when: {selection: tournament}"),
        ("tune: {population: {values: [4, 8], wen: {a: 1}}}".into(), "only `when` can go with `values`"),
        ("sweep: {population: {values: [4, 8], when: {a: 1}}}".into(), "a list of blocks"),
        ("require: [populaton < 50]".into(), "did you mean `population`"),
        ("require: [selection < 5]".into(), "compares numbers"),
        ("require: [mutation_rate < 0,5]".into(), "0.25"),
        ("require: [2 * population < 99]".into(), "no arithmetic"),
        ("require: population < 9".into(), "`population` is 40"),
        ("require: [population < 9], sweep: {population: [10, 20]}".into(), "no other combination"),
        ("require: [population < 9], tune: {population: [4, 8]}".into(), "the untuned settings must keep"),
        ("require: [population > 9], tune: {population: [4, 8]}".into(), "change the ranges"),
        (format!("require: {:?}", ["population > 1"; 101]), "at most 100"),
    ] {
        let sandbox = Sandbox::with(&format!("maps: [keep-80.map]\ncontenders: {{ea: {{{ea}}}}}"));
        sandbox.exp("check e.yaml").exits(2).says(message).says("e.yaml:2");
    }
}
