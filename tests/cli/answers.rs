//! The objective, the ranking, the effects, and the slices of `exp show`.

use crate::sandbox::{Row, Sandbox, finished, number, rows};

/// A sweep in which `correct` has a large effect on the length, and `repair_heuristic` has almost none.
const SWEEP: &str = "
cases: 100
timings: 1
objective: line_length
maps: [keep-80.map, caves-48.map]
contenders:
  ea: {sweep: {mutation_weights.correct: [1, 25], repair_heuristic: [octile, euclidean]}}
  theta: {}
";

fn over_all_maps(table: Vec<Row>) -> Vec<Row> {
    table.into_iter().filter(|row| row["map"] == "(all)").collect()
}

fn winner(sandbox: &Sandbox, flags: &str) -> String {
    let json = sandbox.exp(&format!("show r --format json {flags}")).exits(0).json();
    let first = json["ranking"].as_array().unwrap().iter().rfind(|row| row["rank"] == 1);
    first.unwrap()["variant"].as_str().unwrap().into()
}

#[test]
fn a_run_gives_its_answer_and_saves_it() {
    let sandbox = Sandbox::with(SWEEP);
    let said = sandbox.exp("run e.yaml --out r").exits(0).says("Best line length over all maps: theta.");
    said.says("What matters for ea's line length: mutation_weights.correct")
        .says("repair_heuristic is within noise");

    assert!(
        sandbox.read("r/ranking.csv").starts_with("map,variant,rank,score,within_limits,tied_with_best\n")
    );
    let ranking = over_all_maps(sandbox.table("r/ranking.csv"));
    assert!(ranking.iter().map(|row| number(row, "rank")).eq([1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
    assert!(ranking.is_sorted_by(|a, b| number(a, "score") >= number(b, "score")));
    assert!(ranking.iter().all(|row| (row["tied_with_best"] == "true") == (row["variant"] == "theta")));
    assert_eq!(ranking.iter().find(|row| row["variant"] == "astar").unwrap()["score"], "0.0000");

    let effects = over_all_maps(sandbox.table("r/effects.csv"));
    let of_length: Vec<_> = effects.iter().filter(|row| row["metric"] == "line_length").collect();
    assert_eq!(
        [&of_length[0]["parameter"], &of_length[0]["value"], &of_length[0]["evidence"]],
        ["mutation_weights.correct", "1", "real"]
    );
    let scores =
        ranking.iter().filter(|row| row["variant"].contains("correct=1 ")).map(|row| number(row, "score"));
    assert!(
        (number(of_length[0], "diff_pct") - scores.sum::<f64>() / 2.0).abs() < 1e-3
            && number(of_length[0], "share_pct") > 90.0
    );
    assert!(effects.iter().all(|row| row["metric"] != "time"));
    assert!(sandbox.table("r/timing/effects.csv").iter().all(|row| row["metric"] == "time"));
}

#[test]
fn another_objective_needs_no_new_run_and_the_winner_can_be_pasted() {
    let sandbox = finished(SWEEP);
    assert_eq!(winner(&sandbox, "--objective time"), "astar");
    assert_eq!(
        winner(&sandbox, "--objective grid_length"),
        "astar",
        "an equal score leaves the earlier variant first"
    );
    assert_eq!(winner(&sandbox, "--limit expansions=1x"), "astar");
    assert!(winner(&sandbox, "--variant 'ea*'").contains("correct=25"));
    sandbox
        .exp("show r --limit time=1ns")
        .exits(0)
        .says("Nothing is within time 1ns over all maps.\nThe nearest is astar");
    sandbox.exp("show r --limit time=1ns --best").exits(2).says("there is no best");
    sandbox.exp("show r --limit time=5").exits(2).says("--limit time").says("as in 2ms");
    sandbox.exp("report r --objective time").exits(0);
    assert!(sandbox.read("r/report/index.html").contains("No contender beats astar in time"));
    sandbox.exp("watch r --objective time").exits(0).says("No contender beats astar in time");

    let best = sandbox.exp("show r --best --variant 'correct=25 octile'").exits(0).out;
    sandbox.write("pasted.yaml", format!("{SWEEP}{best}"));
    sandbox.exp("check pasted.yaml").exits(0).says("best");
    sandbox.write("e.yaml", format!("{}contenders:\n{best}", SWEEP.split("contenders").next().unwrap()));
    sandbox.exp("run e.yaml --out again").exits(0);
    sandbox.exp("diff r again").says("renamed").says("400 trials that both have are the same");
}

#[test]
fn a_ranking_that_depends_on_time_goes_under_timing() {
    let sandbox = finished("{cases: 5, maps: keep-80.map, objective: {limits: {time.p95: 2x}}}");
    assert!(sandbox.path("r/timing/ranking.csv").exists() && !sandbox.path("r/ranking.csv").exists());
    sandbox.exp("run r/experiment.yaml --out again").exits(0).says("within time.p95 2x");
    sandbox.assert_same("r", "again");
    sandbox.exp("check e.yaml --set objective=lenght").exits(2).says("objective: unknown metric");
}

#[test]
fn a_failure_is_priced_and_a_variant_that_fails_most_cases_cannot_win() {
    let sandbox = finished(
        "{cases: 60, maps: keep-80.map, objective: {metric: expansions, penalty: 1},
          contenders: {ea: {generations: 0, population: 2, genome_length: 2}}}",
    );
    let [astar, ea] = sandbox.table("r/ranking.csv").try_into().unwrap();
    assert_eq!([&astar["variant"], &ea["within_limits"]], ["astar", "false"]);
    assert!(number(&ea, "score") >= 0.0, "it expands nothing where it does not fail");
    sandbox.exp("show r").says("of its trials, over the limit of 50%");

    sandbox.exp("run e.yaml --out priced --set objective=line_length").exits(0);
    let trials = sandbox.table("priced/trials.csv");
    let lengths = trials.chunks(2).map(|case| {
        let shortest = number(&case[0], "line_length");
        (shortest, (case[1]["status"] == "ok").then(|| number(&case[1], "line_length")))
    });
    let solved = lengths.clone().filter_map(|(shortest, own)| Some((shortest, own?)));
    let usual_ratio =
        solved.clone().map(|(_, own)| own).sum::<f64>() / solved.map(|(shortest, _)| shortest).sum::<f64>();
    let lengths =
        lengths.map(|(shortest, own)| (shortest, own.unwrap_or(2.0 * shortest * usual_ratio.max(1.0))));
    let (baseline, own) = lengths.fold((0.0, 0.0), |sums, lengths| (sums.0 + lengths.0, sums.1 + lengths.1));
    assert!(
        (number(&sandbox.table("priced/ranking.csv")[1], "score") - (baseline - own) / baseline * 100.0)
            .abs()
            < 1e-3
    );
}

fn baseline_trials(sandbox: &Sandbox) -> Vec<Row> {
    sandbox.table("r/trials.csv").into_iter().filter(|row| row["variant"] == "jps").collect()
}

/// A finished run of two copies of A*. Its table is edited so that `flaky` has failed the longest third of the
/// cases.
fn with_a_flaky_twin(objective: &str) -> Sandbox {
    let sandbox = finished(&format!(
        "{{cases: 30, maps: keep-80.map, objective: {objective}, baseline: jps, contenders: {{flaky: astar, steady: astar}}}}"
    ));
    let mut lengths: Vec<_> = baseline_trials(&sandbox)
        .iter()
        .map(|row| (number(row, "grid_length"), row["case"].clone()))
        .collect();
    lengths.sort_by(|a, b| b.0.total_cmp(&a.0));
    sandbox.edit("r/trials.csv", |trials| {
        lengths[..10].iter().fold(trials, |trials, (_, case)| {
            trials.replace(&format!(",{case},flaky,0,ok,"), &format!(",{case},flaky,0,collides,"))
        })
    });
    sandbox
}

#[test]
fn giving_up_on_hard_cases_neither_raises_a_score_nor_meets_a_limit() {
    // A* expands far more than twice as many nodes as jump point search, so the penalty alone would reward failing.
    let sandbox = with_a_flaky_twin("expansions");
    let ranking = sandbox.exp("show r --format json").exits(0).json()["ranking"].clone();
    let score = |name: &str| {
        ranking.as_array().unwrap().iter().find(|row| row["variant"] == name).unwrap()["score"]
            .as_f64()
            .unwrap()
    };
    assert!(score("steady") < -200.0 && score("flaky") < 0.7 * score("steady"), "{ranking}");

    let mean = baseline_trials(&sandbox).iter().map(|row| number(row, "grid_length")).sum::<f64>() / 30.0;
    sandbox.exp(&format!("show r --limit grid_length={}", mean * 0.99)).says("Nothing is within");
    sandbox.exp("show r --variant flaky --metric grid_length --stat max").says("among the 1 chosen");
    sandbox.exp("show r --variant flaky --variant jps").says(&format!("{mean:.2}"));
}

#[test]
fn a_twin_of_a_baseline_that_fails_some_repeats_scores_the_same() {
    let sandbox = finished(
        "{cases: 20, repeats: 5, maps: keep-80.map, baseline: &weak {use: ea, generations: 2, population: 4}, contenders: {twin: *weak}}",
    );
    assert!(sandbox.table("r/trials.csv").iter().any(|row| row["status"] != "ok"));
    assert!(sandbox.table("r/ranking.csv").iter().all(|row| number(row, "score") == 0.0));
}

#[test]
fn an_analysis_of_times_that_are_missing_is_refused() {
    let sandbox = finished("{cases: 5, maps: keep-80.map}");
    sandbox.shell("rm -r r/timing").exits(0);
    for flags in ["--limit time=5x", "--objective time --best", "--by time"] {
        sandbox.exp(&format!("show r {flags}")).exits(2).says("has no times");
    }
    assert_eq!(rows(&sandbox.exp("show r --top 1 --metric turns --format csv").exits(0).out).len(), 1);
}

#[test]
fn tails_are_saved_and_compared_and_marked_where_the_cases_are_too_few() {
    let sandbox = finished("{cases: 101, maps: keep-80.map, contenders: jps}");
    let of_astar = sandbox.table("r/trials.csv").into_iter().filter(|row| row["variant"] == "astar");
    let mut expansions: Vec<_> = of_astar.map(|row| number(&row, "expansions")).collect();
    expansions.sort_by(f64::total_cmp);
    let row = rows(&sandbox.exp("show r --format csv --metric expansions").out).remove(0);
    assert_eq!(
        ["p50", "p95", "p99", "max"].map(|stat| number(&row, &format!("baseline_{stat}"))),
        [50, 95, 99, 100].map(|index| expansions[index])
    );

    let table = |stat| sandbox.exp(&format!("show r --stat {stat} --metric expansions")).exits(0).out;
    assert!(table("p99").contains(&format!("{:.2}?", number(&row, "p99"))));
    assert!(table("p95").contains(&format!("{:.2}\n", number(&row, "p95"))));
}

#[test]
fn slices_choose_maps_variants_and_bands() {
    let sandbox = finished(SWEEP);
    let sliced = |flags: &str| {
        rows(&sandbox.exp(&format!("show r --format csv --metric line_length {flags}")).exits(0).out)
    };
    let table = sliced("--map 'keep*' --variant correct=1");
    assert!(
        table.len() == 2
            && table.iter().all(|row| row["map"] == "keep-80" && row["variant"].contains("correct=1 "))
    );
    assert_eq!(sliced("--map caves --sort line_length --top 1")[0]["variant"], "theta");
    sandbox.exp("show r --baseline octile").exits(2).says("part of 2 variants' names");
    sandbox.exp("show r --baseline thet").exits(0).says("against theta");

    let bands = sliced("--map keep-80 --variant theta --by length");
    assert_eq!((bands.len(), bands.iter().map(|row| number(row, "cases")).sum::<f64>()), (4, 100.0));
    assert!(bands.is_sorted_by(|a, b| number(a, "band_high") < number(b, "band_low")));
    sandbox.exp("show r --by length").exits(0).says("where astar's grid_length is");
}

#[test]
fn a_large_sweep_fits_a_screen_and_says_what_was_left_out() {
    let maps: Vec<_> = (0..30)
        .map(|seed| {
            format!(
                "{{generate: {{style: random, size: 12, seed: {seed}}}, name: a-map-with-a-long-name-{seed}}}"
            )
        })
        .collect();
    let sandbox = finished(&format!(
        "{{cases: 3, repeats: 2, timings: 1, maps: [{}], contenders: {{a_contender_with_a_long_label: {{use: ea, generations: 3,
           sweep: {{elitism_ratio: [0.1, 0.5], tournament_ratio: [0.1, 0.5], mutation_rate: [0.1, 0.5], crossover_rate: [0.1, 0.5],
                    mutation_weights.correct: [1, 24.75], repair_heuristic: [octile, euclidean]}}}}}}}}",
        maps.join(", ")
    ));
    let shown = sandbox
        .exp("show r")
        .exits(0)
        .says("Left out: 41 more variants")
        .says("--map GLOB")
        .says("elitism")
        .out;
    assert!(shown.lines().count() <= 70 && shown.lines().all(|line| line.chars().count() <= 100), "{shown}");
}

#[test]
fn latex_keeps_names_as_text() {
    let sandbox = finished("{cases: 5, maps: keep-80.map, contenders: {'a_b & 50%': jps}}");
    sandbox.exp("show r --format latex").exits(0).says(r"\toprule").says(r"& a\_b \& 50\% &");
}
